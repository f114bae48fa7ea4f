#pragma once

#include "base/sw-schema.h"
#include "program/sw-program.h"

typedef enum {
  SW_FORM_PLAIN,
  SW_FORM_ITEM,
  SW_FORM_STEP,
} SwForm;

typedef enum {
  SW_SPACE_VALUE,
  SW_SPACE_GLOBAL,
  SW_SPACE_CONSTANT,
  SW_SPACE_LOCAL,
  SW_SPACE_UNSUPPORTED, /* images, samplers, pipes */
} SwSpace;

typedef struct {
  char *name;
  char *type_name; /* of the value or the element, as the source spells it */
  SwType type;
  SwSpace space;
  gboolean is_const; /* the kernel cannot write through it */
} SwParam;

typedef struct {
  char *name;
  SwForm form;
  GPtrArray *params;         /* SwParam: the user's own, without those that the form supplies */
  guint64 required_local[3]; /* zeros unless declared */
} SwKernelInfo;

/* What a source offers, as the compiler sees it. */
typedef struct {
  GPtrArray *kernels; /* SwKernelInfo */
  SwSchema *record;   /* struct sw_record, or NULL */
  SwSchema *result;   /* struct sw_result, or NULL */
  guint state_bytes;  /* of struct sw_state, or 0 */
} SwSignature;

/* Cached like a built program. */
SwSignature *sw_signature_inspect(const SwCompute *compute, const SwSource *source, GError **error);
void sw_signature_free(SwSignature *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwSignature, sw_signature_free)

/* Returns a floating reference. */
GVariant *sw_signature_to_variant(const SwSignature *self);
SwSignature *sw_signature_from_variant(GVariant *variant);
