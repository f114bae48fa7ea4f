/* Runs all of a plain job on one device: its stages in turn, round after round. */

#include "forms/sw-plain-flag.h"
#include "forms/sw-plain-snapshot.h"

#include <math.h>

#define READ_BYTES_PER_MS 10e6 /* at best; it stands in until a snapshot has been timed */

/* Work this much shorter than the limit stays under half of it if it turns 1000 times dearer. */
#define PROBES_PER_LIMIT 2500

typedef struct {
  SwPlainRun *run;
  gboolean rounds_differ;
  guint step;
  guint64 round;
  SwPipeline *pipeline; /* of the step's pass; NULL until that has begun */
  SwFlag flag;
  SwInterval untold; /* the job's one position, until a commit has claimed it */
  guint64 committed_items;
  double stall_ms;
} Rounds;

static void rounds_clear(Rounds *self)
{
  sw_flag_clear(&self->flag);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rounds, rounds_clear)

/* The flag, if there is one, has been read. */
static gboolean is_last_round(const Rounds *self)
{
  return self->round + 1 >= self->run->plan->repeat || sw_flag_says_stop(&self->flag);
}

static void end_round(Rounds *self)
{
  const SwPlainRun *run = self->run;
  const GArray *swaps = run->plan->swaps;

  for (guint i = 0; i + 1 < swaps->len; i += 2)
    sw_buffers_swap(run->buffers, g_array_index(swaps, guint, i),
                    g_array_index(swaps, guint, i + 1));
  self->step = is_last_round(self) ? run->round_end : run->round_first;
  self->round++;
}

static gboolean bind_step(const Rounds *self, const SwPlainStep *step, GError **error)
{
  return sw_buffers_bind(self->run->buffers, step->stage, step->slicer.kernel, 0, self->round,
                         error);
}

static gboolean is_at_round_start(const Rounds *self)
{
  const SwPlainStep *step = &self->run->steps[self->step];

  return self->step == self->run->round_first && step->stage->when == SW_STAGE_EACH &&
         step->slicer.place.box == 0 && step->slicer.place.position == 0;
}

/* Rounds that search or count are the ones whose cost can jump, as a frontier's does. */
static gboolean do_rounds_differ(const SwPlainRun *run)
{
  for (guint i = run->round_first; i < run->round_end; i++) {
    const GArray *bindings = run->steps[i].stage->bindings;

    for (guint k = 0; k < bindings->len; k++)
      if (g_array_index(bindings, SwBinding, k).kind == SW_BIND_ITERATION)
        return TRUE;
  }
  return run->plan->flag >= 0;
}

static double get_limit_ms(const Rounds *self)
{
  return sw_worker_get_pipeline_params(self->run->worker).pace->limit_ms;
}

/* The most work to launch on the word of earlier rounds alone. */
static double get_probe_ms(const Rounds *self)
{
  return self->rounds_differ && get_limit_ms(self) > 0 ? get_limit_ms(self) / PROBES_PER_LIMIT
                                                       : INFINITY;
}

static guint64 count_round_groups(const SwPlainRun *run)
{
  guint64 groups = 0;

  for (guint i = run->round_first; i < run->round_end; i++)
    groups += sw_plain_slicer_count_groups(&run->steps[i].slicer);
  return groups;
}

/* Timing each short launch would cost more than the launch, so short rounds are timed together.
 * Should they grow too long for that, each stage has to learn its own cost again. */
static gboolean are_rounds_short(const Rounds *self)
{
  SwPlainRun *run = self->run;
  double target_ms = MIN(sw_pipeline_get_work_ms(run->serial), get_probe_ms(self)), round_ms = 0;
  guint64 groups = count_round_groups(run);

  if (run->round_sizer.unit_ms * (double)groups > target_ms) {
    sw_sizer_forget(&run->round_sizer);
    for (guint i = run->round_first; i < run->round_end; i++)
      sw_plain_slicer_forget(&run->steps[i].slicer);
  }
  if (run->round_sizer.reach > 0)
    return TRUE;

  for (guint i = run->round_first; i < run->round_end; i++)
    round_ms += run->steps[i].went_whole
                    ? sw_plain_slicer_estimate_whole_ms(&run->steps[i].slicer, target_ms)
                    : INFINITY;
  if (round_ms > target_ms / 2)
    return FALSE;
  sw_sizer_record(&run->round_sizer, groups, round_ms, target_ms);
  return TRUE;
}

static SwLaunch *begin_rounds(SwPlainRun *run)
{
  SwLaunch *launch = sw_pipeline_begin(run->serial, &run->round_sizer);

  launch->slice.stage = (guint8)run->round_first;
  return launch;
}

static gboolean enqueue_round(Rounds *self, SwLaunch *launch, cl_command_queue queue,
                              gboolean is_last, GError **error)
{
  const SwPlainRun *run = self->run;

  for (guint i = run->round_first; i < run->round_end; i++) {
    const SwPlainStep *step = &run->steps[i];

    /* Launches that are flushed together may share one timeout. */
    if (!bind_step(self, step, error) ||
        !sw_plain_slicer_enqueue_whole(&step->slicer, queue, launch->first ? NULL : &launch->first,
                                       is_last && i + 1 == run->round_end ? &launch->last : NULL,
                                       error) ||
        (get_limit_ms(self) > 0 && !SW_CL(error, clFlush, queue)))
      return FALSE;
    launch->units += sw_plain_slicer_count_groups(&step->slicer);
    launch->slice.items += sw_extent_count(step->stage->size);
  }
  return TRUE;
}

/* A slice of as many whole rounds as their timings allow. */
static gboolean launch_counted_rounds(Rounds *self, GError **error)
{
  SwPlainRun *run = self->run;
  double most_groups = get_probe_ms(self) / run->round_sizer.unit_ms;
  /* A slice that is held to a probe's length has nowhere to grow, so others may queue behind it. */
  SwSizer held = {.unit_ms = INFINITY, .reach = 1};
  gboolean is_held = (double)run->round_sizer.reach * 2 > most_groups;

  if (!sw_plain_run_enter(run, run->serial, is_held ? &held : &run->round_sizer, TRUE))
    return sw_plain_run_retire(run, error);

  SwLaunch *launch = begin_rounds(run);
  guint64 rounds =
      (guint64)MIN((double)launch->units, most_groups) / MAX(count_round_groups(run), 1);

  launch->units = 0;
  for (rounds = CLAMP(rounds, 1, run->plan->repeat - self->round); rounds > 0; rounds--) {
    if (!enqueue_round(self, launch, launch->queue, rounds == 1, error))
      return FALSE;
    end_round(self);
  }
  return sw_plain_run_submit(run, launch, error);
}

/* Runs rounds one by one for about half a slice. Where there is a limit, it stops at a round that
 * takes long, and sets `late`. The last round is left for the caller to end. */
static gboolean run_while_prompt(Rounds *self, SwLaunch *launch, cl_event *late, GError **error)
{
  const SwPlainRun *run = self->run;
  double half_ms = sw_pipeline_get_work_ms(run->serial) / 2;
  gint64 end_us = g_get_monotonic_time() + (gint64)(half_ms * 1e3);

  for (;;) {
    if (!sw_flag_enqueue_reset(&self->flag, error) ||
        !enqueue_round(self, launch, run->compute->queue, FALSE, error) ||
        !sw_flag_read(&self->flag, get_limit_ms(self) > 0 ? late : NULL, error))
      return FALSE;
    if (*late || g_get_monotonic_time() >= end_us || is_last_round(self))
      return sw_sentinel_post(run->sentinel, run->compute->queue, error);
    end_round(self);
  }
}

/* A slice of whole rounds whose flag is read after each. A queue that times its commands nearly
 * doubles what such a round costs, so the pipeline's has only a marker on either side of them. */
static gboolean run_flagged_rounds(Rounds *self, GError **error)
{
  SwPlainRun *run = self->run;
  g_auto(cl_event) late = NULL;

  if (!sw_plain_run_drain(run, error))
    return FALSE;
  run->current = run->serial;

  SwLaunch *launch = begin_rounds(run);
  launch->units = 0;
  if (!SW_CL(error, clEnqueueMarkerWithWaitList, launch->queue, 0, NULL, &launch->first) ||
      !SW_CL(error, clFinish, launch->queue) || !run_while_prompt(self, launch, &late, error) ||
      !SW_CL(error, clEnqueueMarkerWithWaitList, launch->queue, late ? 1 : 0, late ? &late : NULL,
             &launch->last))
    return FALSE;

  /* Unless it finds the slice ended, the pipeline sleeps for as long as the whole should take. */
  if ((!late && !SW_CL(error, clFinish, launch->queue)) ||
      !sw_pipeline_submit(run->serial, launch, error) || !sw_plain_run_drain(run, error))
    return FALSE;
  end_round(self);
  return TRUE;
}

static gboolean begin_pass(Rounds *self, const SwPlainStep *step, GError **error)
{
  SwPlainRun *run = self->run;

  if (run->plan->flag >= 0 && is_at_round_start(self) &&
      (!sw_plain_run_drain(run, error) || !sw_flag_enqueue_reset(&self->flag, error) ||
       !SW_CL(error, clFinish, run->compute->queue)))
    return FALSE;
  self->pipeline = run->current;
  return bind_step(self, step, error);
}

static gboolean end_pass(Rounds *self, SwPlainStep *step, GError **error)
{
  SwPlainRun *run = self->run;

  step->slicer.place = (SwPlainPlace){0};
  self->pipeline = NULL;
  if (++self->step != run->round_end || step->stage->when != SW_STAGE_EACH)
    return TRUE;
  if (run->plan->flag >= 0 &&
      (!sw_plain_run_drain(run, error) || !sw_flag_read(&self->flag, NULL, error)))
    return FALSE;
  end_round(self);
  return TRUE;
}

/* Launches one slice, or waits for one. */
static gboolean advance(Rounds *self, GError **error)
{
  SwPlainRun *run = self->run;
  SwPlainStep *step = &run->steps[self->step];
  SwPipeline *pipeline = self->pipeline;

  if (!pipeline && is_at_round_start(self) && are_rounds_short(self))
    return run->plan->flag >= 0 ? run_flagged_rounds(self, error)
                                : launch_counted_rounds(self, error);

  if (!pipeline) {
    sw_plain_slicer_doubt(&step->slicer, get_probe_ms(self));

    double target_ms = sw_pipeline_get_work_ms(run->serial);
    gboolean fits = isfinite(sw_plain_slicer_estimate_whole_ms(&step->slicer, target_ms));
    pipeline = fits ? run->serial : run->overlapping;
  }
  if (!sw_plain_run_enter(run, pipeline, sw_plain_slicer_get_sizer(&step->slicer), !self->pipeline))
    return sw_plain_run_retire(run, error);
  return (self->pipeline || begin_pass(self, step, error)) &&
         sw_plain_run_launch(run, step, error) &&
         (!sw_plain_slicer_is_done(&step->slicer) || end_pass(self, step, error));
}

static gboolean commit(Rounds *self, GError **error)
{
  SwPlainRun *run = self->run;
  gboolean is_pending = self->step < run->n_steps;

  if (!sw_plain_run_drain(run, error))
    return FALSE;

  gint64 start_us = g_get_monotonic_time();
  guint64 results = 0;
  SwCursor cursor = {self->step, self->round, {0}, run->fraction};
  if (is_pending)
    cursor.place = run->steps[self->step].slicer.place;
  if (!sw_plain_run_verify(run, error) || !sw_plain_save(run, is_pending ? &cursor : NULL, error) ||
      (!is_pending && !sw_plain_count_appended(run, &results, error)))
    return FALSE;

  sw_worker_commit(run->worker, &(SwCommit){.done = &self->untold,
                                            .n_done = self->untold.end > self->untold.first,
                                            .items = run->items - self->committed_items,
                                            .results = results,
                                            .has_snapshot = TRUE,
                                            .is_pending = is_pending});
  self->committed_items = run->items;
  self->untold = (SwInterval){0};
  self->stall_ms = (double)(g_get_monotonic_time() - start_us) / 1e3;
  return TRUE;
}

static void go_to(Rounds *self, const SwCursor *cursor)
{
  SwPlainRun *run = self->run;

  self->step = cursor->step;
  self->round = cursor->round;
  run->steps[self->step].slicer.place = cursor->place;
  run->fraction = run->start_fraction = cursor->fraction;

  for (guint i = 0; i < run->n_steps; i++) {
    SwPlainStep *step = &run->steps[i];
    double passes =
        step->stage->when == SW_STAGE_EACH ? (double)(run->plan->repeat - self->round) : 1;

    step->left_items =
        MAX(passes - (i < self->step), 0) * (double)sw_extent_count(step->stage->size) -
        (double)sw_plain_slicer_count_items_done(&step->slicer);
  }
}

gboolean sw_plain_run_rounds(SwPlainRun *run, const SwWork *work, GError **error)
{
  g_auto(Rounds) self = {
      .run = run, .rounds_differ = do_rounds_differ(run), .untold = work->positions};
  gboolean is_resumed = work->positions.first == work->positions.end;
  SwCursor cursor = {0};

  if ((is_resumed && !sw_plain_restore(run, &work->snapshot, &cursor, error)) ||
      !sw_flag_init(&self.flag, run, error))
    return FALSE;
  go_to(&self, &cursor);
  self.stall_ms = (double)sw_plain_count_saved_bytes(run) / READ_BYTES_PER_MS;

  while (self.step < run->n_steps) {
    if (sw_worker_is_commit_due(run->worker, self.stall_ms)) {
      if (!commit(&self, error))
        return FALSE;
      if (!sw_worker_proceed(run->worker))
        return TRUE;
    }
    if (!advance(&self, error))
      return FALSE;
  }
  return commit(&self, error);
}
