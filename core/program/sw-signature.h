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

#define SW_PARAM_VARIANT_TYPE "(ss(uuub)ub)"

void sw_param_clear(SwParam *self);

/* Returns a floating reference. */
GVariant *sw_param_to_variant(const SwParam *self);

/* FALSE if the variant describes no possible parameter; `self` must be cleared either way. */
gboolean sw_param_from_variant(SwParam *self, GVariant *variant);

typedef struct {
  char *name;
  SwForm form;
  GPtrArray *params;         /* SwParam: the user's own, without those that the form supplies */
  guint64 required_local[3]; /* zeros unless declared */
} SwKernelInfo;

/* Refuses, by name, a parameter that Slicewatch or the kernel's form does not allow. */
gboolean sw_kernel_info_check(const SwKernelInfo *self, GError **error);

/* What a source offers, as the compiler sees it. */
typedef struct {
  GPtrArray *kernels; /* SwKernelInfo */
  SwSchema *record;   /* struct sw_record, or NULL */
  SwSchema *result;   /* struct sw_result, or NULL */
  guint record_bytes; /* of struct sw_record, with the whole array of a list; or 0 */
  guint state_bytes;  /* of struct sw_state, or 0 */
} SwSignature;

SwSignature *sw_signature_new(void);

/* Borrowed, and without parameters. */
SwKernelInfo *sw_signature_add_kernel(SwSignature *self, const char *name);

/* Cached like a built program. */
SwSignature *sw_signature_inspect(const SwCompute *compute, const SwSource *source, GError **error);
SwSignature *sw_signature_inspect_uncached(const SwCompute *compute, const SwSource *source,
                                           GError **error);
void sw_signature_free(SwSignature *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwSignature, sw_signature_free)

#define SW_SIGNATURE_VARIANT_TYPE                                                                  \
  "(a(su(ttt)a" SW_PARAM_VARIANT_TYPE ")m" SW_SCHEMA_VARIANT_TYPE "m" SW_SCHEMA_VARIANT_TYPE "uu)"

/* Returns a floating reference. */
GVariant *sw_signature_to_variant(const SwSignature *self);

/* NULL if the variant describes no possible signature. */
SwSignature *sw_signature_from_variant(GVariant *variant);
