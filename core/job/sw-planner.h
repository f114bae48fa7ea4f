#pragma once

#include "input/sw-reader.h"
#include "job/sw-job-private.h"
#include "job/sw-plan.h"
#include "job/sw-suggest.h"

/* The state of sw_plan_new(), shared by the files that do its parts. Sizes, buffers and values may
 * refer to each other, so each is worked out when it is first asked for. */

typedef struct {
  guint dims; /* 0 until worked out */
  guint64 size[3];
  guint64 local[3];
} SwExtent;

typedef struct {
  SwStage *stage;
  const SwKernelInfo *kernel;
  char *group; /* of the job file; NULL in a job without stages */
} SwStageDraft;

typedef struct {
  SwBuffer *buffer;
  const SwStageDraft *first_stage; /* whose local size its count may use */
  const char *type_name;
  gboolean is_filled;
  gboolean is_absent; /* optional, and not given */
  gboolean is_zeros;
  guint64 rows;
  guint64 columns;
} SwBufferDraft;

typedef struct {
  const SwJob *job;
  const SwDevice *device;
  SwPlan *plan;
  SwSignature *signature;
  const SwReader *reader;
  SwReading reading; /* holds the job's values, whether or not it has a reader */
  char *size_text;
  SwExtent range;  /* the job's; only its size */
  GArray *stages;  /* SwStageDraft */
  GArray *buffers; /* SwBufferDraft, numbered as the plan's */
  guint depth;     /* of names being looked up */
  guint look_ups;
} SwPlanner;

static inline gboolean sw_is_file_value(const char *text)
{
  return text && text[0] == '@';
}

/* sw-plan-names.c: formulas. `stage` gives `local` and `groups` a meaning, and may be NULL. */
gboolean sw_planner_count(SwPlanner *self, const SwStageDraft *stage, const char *text,
                          const char *what, guint64 least, guint64 *count, GError **error);
gboolean sw_planner_counts(SwPlanner *self, const char *text, const char *what, guint *n,
                           guint64 counts[3], GError **error);
gboolean sw_planner_number(SwPlanner *self, const SwStageDraft *stage, const char *text,
                           const char *name, SwScalar scalar, void *value, GError **error);
gboolean sw_planner_check_names(const SwPlanner *self, GError **error);

/* sw-plan-stages.c */
gboolean sw_planner_choose_stages(SwPlanner *self, GError **error);
gboolean sw_planner_settle_size(SwPlanner *self, GError **error);
gboolean sw_planner_settle_range(SwPlanner *self, const SwStageDraft *draft, GError **error);

/* sw-plan-rounds.c */
gboolean sw_planner_settle_rounds(SwPlanner *self, GError **error);

/* sw-plan-buffers.c. `what` names the key that refers to the buffer. */
gboolean sw_planner_add_buffer(SwPlanner *self, const SwStageDraft *stage, const SwParam *param,
                               GError **error);
SwBufferDraft *sw_planner_get_buffer(SwPlanner *self, const char *name, const char *what,
                                     GError **error);
guint sw_planner_number_buffer(const SwPlanner *self, const SwBufferDraft *draft);
const char *sw_planner_name_buffer(const SwPlanner *self, const SwStageDraft *stage,
                                   const SwParam *param);
gboolean sw_planner_settle_buffers(SwPlanner *self, GError **error);

/* sw-plan-values.c. The text is the stage's own or else the job's; NULL if there is none. */
const char *sw_planner_get_text(const SwPlanner *self, const SwStageDraft *stage, const char *name);
gboolean sw_planner_bind(SwPlanner *self, const SwStageDraft *stage, GError **error);
gboolean sw_planner_load(const SwPlanner *self, const char *name, const char *path, SwType type,
                         GStrv columns, SwArray *array, GError **error);

/* What follows `prefix` and its colon, such as "zeros", in any case; or NULL. */
const char *sw_value_after(const char *text, const char *prefix);

/* sw-plan-tables.c */
gboolean sw_planner_add_tables(SwPlanner *self, GError **error);

/* sw-plan.c. What is added belongs to the plan. */
SwPlan *sw_plan_new_empty(void);
SwStage *sw_plan_add_stage(SwPlan *self, const char *kernel);
SwBuffer *sw_plan_add_buffer(SwPlan *self, const char *name);
