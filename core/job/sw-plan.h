#pragma once

#include "job/sw-job.h"
#include "program/sw-signature.h"
#include "store/sw-manifest.h"

/* A job with everything resolved and checked. It is saved in the run folder with its source and
 * inputs, and a runner needs nothing else. */

typedef struct {
  char *name;
  SwType type;
  guint64 count;       /* elements; at least 1 */
  GBytes *contents;    /* NULL for zeros */
  gboolean is_written; /* some stage takes it without const */
  guint table;         /* into the manifest's tables, if written */
  guint64 per_item; /* if declared: work-item i writes only these many elements, from i times it */
  int counter;      /* the buffer whose first element counts the rows appended here, or -1 */
} SwBuffer;

typedef enum {
  SW_BIND_VALUE,
  SW_BIND_BUFFER,
  SW_BIND_LOCAL,
  SW_BIND_ITERATION, /* the number of the round, from 0, in the parameter's integer type */
} SwBindKind;

typedef struct {
  SwParam param;
  SwBindKind kind;
  GBytes *value;
  guint buffer; /* into the plan's buffers */
  guint64 local_bytes;
} SwBinding;

typedef enum {
  SW_STAGE_BEFORE, /* once, before the rounds */
  SW_STAGE_EACH,
  SW_STAGE_AFTER,
} SwStageTime;

typedef struct {
  char *kernel;
  SwStageTime when;
  guint dims;
  guint64 size[3];  /* 1 past `dims` */
  guint64 local[3]; /* zeros until chosen, if neither the user nor the kernel states it */
  GArray *bindings; /* SwBinding, in the order of the user's parameters */
} SwStage;

typedef struct {
  SwManifest *manifest;
  SwForm form;
  SwSource *source;
  GPtrArray *stages;      /* SwStage, in the order they run; exactly one for an item or step job */
  GPtrArray *buffers;     /* SwBuffer */
  guint64 repeat;         /* rounds, or the most rounds if there is a flag; at least 1 */
  int flag;               /* the buffer that ends the rounds, or -1; zeroed before each round */
  gboolean stops_on_zero; /* the rounds end when the flag stays zero, else when it is set */
  GArray *swaps;          /* guint pairs: buffers that change places after each round */
  int record_table;       /* into the manifest's tables, or -1 */
  int result_table;       /* likewise */
  guint record_bytes;     /* of struct sw_record, with the whole array of a list */
  guint state_bytes;
  char *reader;         /* its name, or NULL */
  GHashTable *settings; /* the job file's [step] group: key -> text */
} SwPlan;

/* Builds the job's source for `compute`, reads its inputs and checks every value. The manifest gets
 * its title, tables and notes; the rest of it is left to the form. */
SwPlan *sw_plan_new(const SwJob *job, const SwCompute *compute, GError **error);

/* The kernels of a job whose values may still be missing, for a form to fill in. */
SwSignature *sw_plan_inspect(const SwJob *job, const SwCompute *compute, GError **error);

/* Whether the buffers and local sizes fit a device. sw_plan_new() has checked its own. */
gboolean sw_plan_check_device(const SwPlan *self, const SwDevice *device, GError **error);

void sw_plan_free(SwPlan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwPlan, sw_plan_free)

/* Saves the plan, its source and its inputs into a run folder, and last the manifest, whose
 * fingerprint it sets. Loading checks them all, and maps the inputs rather than reading them. */
gboolean sw_plan_save(SwPlan *self, const char *folder, GError **error);
SwPlan *sw_plan_load(const char *folder, GError **error);

/* Appends macros for an engine's kernel that wraps the stage's function: SW_FUNCTION, its name;
 * SW_PARAMETERS, such as `, __global const float *sw_arg0`; and SW_ARGUMENTS, `, sw_arg0`. */
void sw_stage_append_macros(const SwStage *self, GString *text);
