#include "forms/sw-plain-stage.h"

/* From so many work-items on, cheaper ids are worth a build for the one size. */
#define FIXED_ITEMS 0x1p25

/* Less local memory than this is a flag or a driver's own, not an array sized for a group. */
#define LOCAL_ARRAY_BYTES 16

static void release_program(gpointer program)
{
  clReleaseProgram(program);
}

SwStageBuilder sw_stage_builder_make(const SwPlan *plan, const SwCompute *compute)
{
  return (SwStageBuilder){plan, compute, sw_sight_make(plan->source),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_program)};
}

void sw_stage_builder_clear(SwStageBuilder *self)
{
  g_clear_pointer(&self->programs, g_hash_table_unref);
}

guint64 sw_stage_count_passes(const SwStage *self, const SwPlan *plan)
{
  return self->when == SW_STAGE_EACH ? plan->repeat : 1;
}

static SwRange get_range(const SwStage *stage)
{
  SwRange range = {.dims = stage->dims};

  for (guint d = 0; d < 3; d++) {
    range.size[d] = stage->size[d];
    range.local[d] = d < stage->dims ? stage->local[d] : 1;
  }
  return range;
}

static gboolean is_fixed(const SwStageBuilder *self, const SwStage *stage, const SwRange *range)
{
  double items =
      (double)sw_extent_count(range->size) * (double)sw_stage_count_passes(stage, self->plan);

  return items >= FIXED_ITEMS || sw_plain_is_banded(self->plan) || !sw_plain_fits_generic(range) ||
         (self->sight.sees_range && sw_range_has_edges(range));
}

static cl_kernel build(SwStageBuilder *self, const SwStage *stage, const SwRange *range,
                       GError **error)
{
  g_autofree char *prelude =
      sw_plain_prelude_new(is_fixed(self, stage, range) ? range : NULL, TRUE);
  cl_program program = g_hash_table_lookup(self->programs, prelude);

  if (!program) {
    program = sw_program_build(self->compute, self->plan->source,
                               &(SwBuildParams){.prelude = prelude}, error);
    if (!program)
      return NULL;
    g_hash_table_insert(self->programs, g_steal_pointer(&prelude), program);
  }
  return sw_program_create_kernel(program, stage->kernel, error);
}

static gboolean has_local_array(const SwStageBuilder *self, const SwStage *stage, cl_kernel kernel)
{
  cl_ulong size_bytes = 0;

  for (guint i = 0; i < stage->bindings->len; i++)
    if (g_array_index(stage->bindings, SwBinding, i).kind == SW_BIND_LOCAL)
      return TRUE;
  clGetKernelWorkGroupInfo(kernel, self->compute->device->handle, CL_KERNEL_LOCAL_MEM_SIZE,
                           sizeof size_bytes, &size_bytes, NULL);
  return self->sight.has_local_memory && size_bytes >= LOCAL_ARRAY_BYTES;
}

gboolean sw_stage_builder_settle(SwStageBuilder *self, SwStage *stage, GError **error)
{
  SwGroupRules rules = {stage->kernel, NULL, self->compute->device->handle,
                        !self->sight.sees_groups};
  SwRange range = get_range(stage);

  /* The kernel's own limits seldom change the choice, so this is the build that the run uses. */
  if (!sw_range_fix_local(&range, &rules, error))
    return FALSE;
  g_auto(cl_kernel) kernel = rules.kernel = build(self, stage, &range, error);
  if (!kernel)
    return FALSE;

  /* A guess could overrun the array, and nothing would notice. */
  if (stage->local[0] == 0 && has_local_array(self, stage, kernel))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("Kernel “%s” uses local memory, so give the local size that it was written "
                     "for (--local)."),
                   stage->kernel);

  range = get_range(stage);
  if (!sw_range_fix_local(&range, &rules, error))
    return FALSE;
  memcpy(stage->local, range.local, sizeof stage->local);
  return TRUE;
}

gboolean sw_stage_builder_load(SwStageBuilder *self, const SwStage *stage, SwPlainSlicer *slicer,
                               GError **error)
{
  SwRange range = get_range(stage);
  SwGroupRules rules = {stage->kernel, NULL, self->compute->device->handle, TRUE};

  /* This may be another device than the one that the stage was settled on. */
  if (!sw_range_fix_local(&range, &rules, error))
    return FALSE;
  sw_plain_slicer_init(slicer, build(self, stage, &range, error), self->compute->device);
  slicer->is_fixed = is_fixed(self, stage, &range);
  sw_plain_slicer_start(slicer, &range, SW_EVERYTHING);
  return slicer->kernel != NULL;
}
