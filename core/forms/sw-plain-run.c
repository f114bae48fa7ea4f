#include "forms/sw-plain-run.h"

#include "forms/sw-plain-snapshot.h"

static gboolean load_steps(SwPlainRun *self, GError **error)
{
  g_auto(SwStageBuilder) builder = sw_stage_builder_make(self->plan, self->compute);
  const GPtrArray *stages = self->plan->stages;

  self->steps = g_new0(SwPlainStep, stages->len);
  self->n_steps = stages->len;
  for (guint i = 0; i < stages->len; i++) {
    const SwStage *stage = self->steps[i].stage = stages->pdata[i];

    self->round_first += stage->when == SW_STAGE_BEFORE;
    self->round_end += stage->when != SW_STAGE_AFTER;
    if (!sw_stage_builder_load(&builder, stage, &self->steps[i].slicer, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean make_pipelines(SwPlainRun *self, GError **error)
{
  SwPipelineParams params = sw_worker_get_pipeline_params(self->worker);

  params.overlap = FALSE;
  self->current = self->overlapping = self->serial = sw_pipeline_new(self->compute, &params, error);
  if (self->serial && self->compute->device->overlaps_shared_buffers) {
    params.overlap = TRUE;
    self->overlapping = sw_pipeline_new(self->compute, &params, error);
  }
  return self->overlapping != NULL;
}

SwPlainRun *sw_plain_run_new(SwWorker *worker, GError **error)
{
  g_autoptr(SwPlainRun) self = g_new0(SwPlainRun, 1);

  self->worker = worker;
  self->plan = sw_worker_get_plan(worker);
  self->compute = sw_worker_get_compute(worker);
  if (!load_steps(self, error))
    return NULL;
  self->buffers = sw_buffers_new(self->plan, self->compute, error);
  self->sentinel = self->buffers ? sw_sentinel_new(self->compute, error) : NULL;
  return self->sentinel && make_pipelines(self, error) ? g_steal_pointer(&self) : NULL;
}

void sw_plain_run_free(SwPlainRun *self)
{
  if (self->overlapping != self->serial)
    g_clear_pointer(&self->overlapping, sw_pipeline_free);
  g_clear_pointer(&self->serial, sw_pipeline_free);
  for (guint i = 0; i < self->n_steps; i++)
    g_clear_pointer(&self->steps[i].slicer.kernel, clReleaseKernel);
  g_free(self->steps);
  g_clear_pointer(&self->sentinel, sw_sentinel_free);
  g_clear_pointer(&self->buffers, sw_buffers_free);
  g_free(self);
}

gboolean sw_plain_run_enter(SwPlainRun *self, SwPipeline *pipeline, const SwSizer *sizer,
                            gboolean follows)
{
  /* Only a single queue keeps launches in order. */
  if (follows && (pipeline != self->serial || self->current != self->serial)
          ? !sw_pipeline_is_empty(self->current)
          : !sw_pipeline_has_room(self->current, sizer))
    return FALSE;
  self->current = pipeline;
  return TRUE;
}

gboolean sw_plain_run_submit(SwPlainRun *self, SwLaunch *launch, GError **error)
{
  return sw_sentinel_post(self->sentinel, launch->queue, error) &&
         sw_pipeline_submit(self->current, launch, error);
}

gboolean sw_plain_run_launch(SwPlainRun *self, SwPlainStep *step, GError **error)
{
  SwPlainSlicer *slicer = &step->slicer;
  guint64 box_groups = slicer->boxes[slicer->place.box].stripes.units;
  SwLaunch *launch = sw_pipeline_begin(self->current, sw_plain_slicer_get_sizer(slicer));

  launch->slice.stage = (guint8)(step - self->steps);
  if (!sw_plain_slicer_enqueue(slicer, launch, error))
    return FALSE;
  step->went_whole = launch->units == box_groups;
  return sw_plain_run_submit(self, launch, error);
}

static double count_items(const SwPlainStep *step)
{
  return (double)sw_extent_count(step->stage->size);
}

/* Shares a slice among the stages that it ran. */
static void charge(SwPlainRun *self, const SwLaunch *launch)
{
  gboolean is_rounds = launch->sizer == &self->round_sizer;
  double round_items = 0;

  for (guint i = self->round_first; i < self->round_end; i++)
    round_items += count_items(&self->steps[i]);

  for (guint i = 0; i < self->n_steps; i++) {
    SwPlainStep *step = &self->steps[i];
    if (is_rounds ? step->stage->when != SW_STAGE_EACH : i != launch->slice.stage)
      continue;

    double share = is_rounds ? count_items(step) / round_items : 1;
    step->left_items -= share * (double)launch->slice.items;
    step->timed_items += share * (double)launch->slice.items;
    step->timed_ms += share * launch->slice.work_ms;
  }
}

/* Stages differ in cost, so their work-items do not measure progress; their time does. */
static void report_fraction(SwPlainRun *self)
{
  double spent_ms = 0, spent_items = 0, left_ms = 0, untimed_items = 0;

  for (guint i = 0; i < self->n_steps; i++) {
    const SwPlainStep *step = &self->steps[i];

    spent_ms += step->timed_ms;
    spent_items += step->timed_items;
    if (step->timed_items > 0)
      left_ms += MAX(step->left_items, 0) * step->timed_ms / step->timed_items;
    else
      untimed_items += step->left_items;
  }
  if (spent_ms <= 0)
    return;

  double guessed_ms = untimed_items * spent_ms / spent_items;
  double gained = (1 - self->start_fraction) * spent_ms / (spent_ms + left_ms + guessed_ms);
  self->fraction = self->start_fraction + gained;
  /* One stage that runs once is little beside many rounds, whatever it costs. */
  sw_worker_report_fraction(self->worker, gained, guessed_ms > (spent_ms + left_ms) / 100);
}

gboolean sw_plain_run_retire(SwPlainRun *self, GError **error)
{
  SwLaunch *launch = sw_pipeline_wait(self->current, error);

  if (!launch)
    return FALSE;
  self->items += launch->slice.items;
  if (sw_plain_is_banded(self->plan)) {
    sw_worker_report_fraction(self->worker,
                              (double)self->items / (double)self->plan->manifest->items, FALSE);
  } else if (self->plan->flag < 0) {
    charge(self, launch);
    report_fraction(self);
  }
  sw_worker_report(self->worker, &launch->slice);
  return TRUE;
}

gboolean sw_plain_run_drain(SwPlainRun *self, GError **error)
{
  while (!sw_pipeline_is_empty(self->current))
    if (!sw_plain_run_retire(self, error))
      return FALSE;
  return TRUE;
}

gboolean sw_plain_run_verify(SwPlainRun *self, GError **error)
{
  guint64 rows;

  /* A counter past its capacity explains an overrun better than the guards can. */
  return sw_plain_run_drain(self, error) && sw_sentinel_check(self->sentinel, error) &&
         sw_plain_count_appended(self, &rows, error) &&
         sw_buffers_check_guards(self->buffers, error);
}
