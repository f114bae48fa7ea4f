#pragma once

#include "job/sw-plan.h"
#include "slicer/sw-plain-slicer.h"

/* Builds the kernels of a plain job's stages; those that can, share a program. */
typedef struct {
  const SwPlan *plan;
  const SwCompute *compute;
  SwSight sight;
  GHashTable *programs; /* prelude -> cl_program */
} SwStageBuilder;

/* Whether devices take the job in bands of its range, rather than one device taking all of it. */
static inline gboolean sw_plain_is_banded(const SwPlan *plan)
{
  return plan->manifest->indivisible == NULL;
}

SwStageBuilder sw_stage_builder_make(const SwPlan *plan, const SwCompute *compute);
void sw_stage_builder_clear(SwStageBuilder *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwStageBuilder, sw_stage_builder_clear)

/* Chooses the stage's local size, or checks the one that it has. */
gboolean sw_stage_builder_settle(SwStageBuilder *self, SwStage *stage, GError **error);

/* Readies a slicer at the start of a settled stage. The caller releases `slicer->kernel`. */
gboolean sw_stage_builder_load(SwStageBuilder *self, const SwStage *stage, SwPlainSlicer *slicer,
                               GError **error);

/* How often the stage runs, at most. */
guint64 sw_stage_count_passes(const SwStage *self, const SwPlan *plan);
