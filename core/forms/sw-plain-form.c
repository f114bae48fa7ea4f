#include "base/sw-size.h"
#include "forms/sw-forms.h"
#include "forms/sw-plain-snapshot.h"

/* NULL if devices can share the job. */
static char *explain_indivisible(const SwPlan *plan, gboolean is_shared)
{
  if (plan->stages->len > 1 || plan->repeat > 1 || plan->flag >= 0 || plan->swaps->len > 0)
    return g_strdup(_("A job with stages or rounds runs on one device, because each step needs all "
                      "that the one before it wrote."));

  for (guint i = 0; i < plan->buffers->len; i++) {
    const SwBuffer *buffer = plan->buffers->pdata[i];

    if (buffer->is_written && (buffer->per_item == 0 || buffer->counter >= 0))
      return g_strdup_printf(
          _("This kernel runs on one device, because any work-item may write any part of “%s”; if "
            "each writes only its own elements, declare the buffer per-item in a job file."),
          buffer->name);
  }
  return is_shared ? NULL : g_strdup(_("This run was started on one device, and stays on one."));
}

/* 0 if there is no telling. */
static guint64 count_items(const SwPlan *plan)
{
  guint64 total = 0;

  for (guint i = 0; i < plan->stages->len; i++) {
    const SwStage *stage = plan->stages->pdata[i];
    guint64 items;

    if (!g_uint64_checked_mul(&items, sw_extent_count(stage->size),
                              sw_stage_count_passes(stage, plan)) ||
        !g_uint64_checked_add(&total, total, items))
      return 0;
  }
  return plan->flag >= 0 ? 0 : total;
}

gboolean sw_plain_form_settle(SwPlan *plan, const SwCompute *compute, gboolean is_shared,
                              GError **error)
{
  g_auto(SwStageBuilder) builder = sw_stage_builder_make(plan, compute);
  SwManifest *manifest = plan->manifest;

  manifest->indivisible = explain_indivisible(plan, is_shared);
  for (guint i = 0; i < plan->stages->len; i++)
    if (!sw_stage_builder_settle(&builder, plan->stages->pdata[i], error))
      return FALSE;

  const SwStage *stage = plan->stages->pdata[0];
  guint last = stage->dims - 1;
  manifest->items = count_items(plan);
  manifest->positions =
      sw_plain_is_banded(plan) ? sw_divide_up(stage->size[last], stage->local[last]) : 1;
  sw_plain_add_hidden_table(manifest);
  return TRUE;
}

gboolean sw_plain_form_run(SwWorker *worker, GError **error)
{
  gboolean is_banded = sw_plain_is_banded(sw_worker_get_plan(worker));
  SwWork work = {0};

  if (!is_banded && !sw_worker_take(worker, 1, &work))
    return TRUE;

  g_autoptr(SwPlainRun) run = sw_plain_run_new(worker, error);
  if (!run)
    return FALSE;
  return is_banded ? sw_plain_run_bands(run, error) : sw_plain_run_rounds(run, &work, error);
}
