/* Runs a step job: takes items and snapshots, keeps slices in flight, and commits. */

#include "forms/sw-forms.h"
#include "forms/sw-step-backlog.h"
#include "forms/sw-step-settings.h"
#include "forms/sw-step-sink.h"
#include "runner/sw-buffers.h"

#define DEPTH 3      /* enough for the host to sleep; more would only delay what it learns */
#define LEASE_S 0.25 /* of fresh items to ask for at a time */
#define SAVED_BYTES_PER_MS 2e6
/* Anything longer was a wait for the disk, and is no reason to risk more work. */
#define MOST_STALL_MS 45

typedef struct {
  SwWorker *worker;
  const SwPlan *plan;
  SwStepKernelParams params;
  const SwPace *pace;
  SwBuffers *buffers;
  SwStepKernel *kernel;
  SwPipeline *pipeline;
  SwStepSink *sink;
  SwStepBacklog *backlog;
  SwStepThrottle throttle;
  SwSizer shown; /* tells the pipeline how long to sleep; what it records here is not used */

  SwStepTally standing; /* after the last slice that has ended */
  SwStepFeed feed;      /* its end is what the device has been offered */
  guint64 held_end;     /* like the feed's end, for all the positions that were taken */
  guint64 noted;        /* so many fed items are in `done`, or committed */
  double feed_per_s;
  gboolean is_refused; /* there was nothing more to take */
  double loaded_items;

  GArray *done;
  SwCommit commit;
  guint64 results;
  double stall_ms; /* of the last commit; 0 before the first */
} Form;

static void clear_form(Form *self)
{
  g_clear_pointer(&self->backlog, sw_step_backlog_free);
  g_clear_pointer(&self->sink, sw_step_sink_free);
  g_clear_pointer(&self->pipeline, sw_pipeline_free);
  g_clear_pointer(&self->kernel, sw_step_kernel_free);
  g_clear_pointer(&self->buffers, sw_buffers_free);
  g_clear_pointer(&self->done, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Form, clear_form)

static gboolean bind_arguments(cl_kernel kernel, gpointer data, GError **error)
{
  Form *self = data;

  return sw_buffers_bind(self->buffers, self->plan->stages->pdata[0], kernel,
                         SW_STEP_FIRST_ARGUMENT, 0, error);
}

static gboolean open_form(Form *self, GError **error)
{
  const SwCompute *compute = sw_worker_get_compute(self->worker);
  SwPipelineParams pipeline = sw_worker_get_pipeline_params(self->worker);
  g_autoptr(GString) macros = g_string_new(NULL);

  if (!sw_step_read_settings(self->plan, compute->device, &self->params, error))
    return FALSE;
  sw_stage_append_macros(self->plan->stages->pdata[0], macros);

  SwStepKernelParams params = self->params;
  params.macros = macros->str;
  params.bind = bind_arguments;
  params.bind_data = self;
  params.buffer_bytes = sw_worker_get_buffer_bytes(self->worker);
  pipeline.depth = DEPTH;
  if (!(self->buffers = sw_buffers_new(self->plan, compute, error)) ||
      !(self->kernel = sw_step_kernel_new(compute, &params, error)) ||
      !(self->pipeline = sw_pipeline_new(compute, &pipeline, error)))
    return FALSE;

  self->pace = pipeline.pace;
  self->sink = sw_step_sink_new(self->worker, self->kernel, params.keep);
  self->backlog = sw_step_backlog_new(self->worker, self->kernel);
  self->throttle = sw_step_throttle_make(sw_step_kernel_get_shape(self->kernel));
  self->standing.best_rank = SW_STEP_NO_RANK;
  self->done = sw_intervals_new();
  return TRUE;
}

static gboolean is_idle(const Form *self)
{
  return sw_pipeline_is_empty(self->pipeline) && self->standing.live == 0;
}

static void note_fed(Form *self)
{
  sw_intervals_add(self->done, (SwInterval){self->feed.base + self->noted,
                                            self->feed.base + self->standing.fed});
  self->noted = self->standing.fed;
}

/* Only once the device has started every item that is held. */
static gboolean take(Form *self, guint64 want, GError **error)
{
  SwWork work;

  self->is_refused = !sw_worker_take(self->worker, want, &work);
  if (self->is_refused)
    return TRUE;
  if (work.positions.first == work.positions.end)
    return sw_step_backlog_read(self->backlog, &work.snapshot, error);

  note_fed(self);
  self->feed.base = work.positions.first - self->held_end;
  self->held_end += work.positions.end - work.positions.first;
  return TRUE;
}

static gboolean top_up(Form *self, guint64 feed, GError **error)
{
  guint32 lanes = self->throttle.shape.lanes;
  guint64 want = feed;

  if (feed == SW_STEP_FEED_ALL && self->params.is_endless)
    want = lanes - self->standing.live;
  else if (feed == SW_STEP_FEED_ALL)
    want = MAX(lanes - self->standing.live, (guint64)(self->feed_per_s * LEASE_S));

  /* An endless job's tasks never make room, so they have to be loaded together. */
  gsize enough = self->params.is_endless && is_idle(self) ? lanes : 1;
  while (want > 0 && !self->is_refused && self->standing.fed == self->held_end &&
         sw_step_backlog_get_length(self->backlog) < enough)
    if (!take(self, want, error))
      return FALSE;

  if (is_idle(self) && sw_step_backlog_get_length(self->backlog) > 0) {
    if (!sw_step_backlog_load(self->backlog, &self->standing, error))
      return FALSE;
    self->loaded_items += self->standing.live_items;
    self->throttle.running = self->standing.live;
  }
  self->feed.end += MIN(feed, self->held_end - self->feed.end);
  return TRUE;
}

static gboolean has_work(const Form *self)
{
  return self->standing.live > 0 || self->standing.fed < self->feed.end;
}

static gboolean launch_slice(Form *self, const SwStepOrders *orders, GError **error)
{
  SwLaunch *launch = sw_pipeline_begin(self->pipeline, &self->shown);
  guint64 budget = CLAMP(orders->volume / self->throttle.running, 1, orders->budget);

  launch->units = budget * orders->rounds;
  return sw_step_kernel_enqueue(self->kernel, launch, orders, self->feed, error) &&
         sw_pipeline_submit(self->pipeline, launch, error);
}

static void report(Form *self, SwSlice *slice)
{
  const SwStepTally *tally = &self->standing;
  double finished = (double)tally->fed + self->loaded_items - tally->live_items;

  slice->items = tally->steps;
  slice->results = self->params.keep == SW_STEP_KEEP_BEST ? 0 : tally->results;
  self->commit.items += slice->items;
  self->commit.results += slice->results;
  self->results += slice->results;
  if (tally->best_rank != SW_STEP_NO_RANK)
    sw_worker_report_score(self->worker, sw_step_rank_to_score(tally->best_rank));
  if (!self->params.is_endless)
    sw_worker_report_fraction(self->worker, MAX(finished, 0) / (double)self->params.items, TRUE);
  sw_worker_report(self->worker, slice);
}

static gboolean collect_slice(Form *self, GError **error)
{
  SwLaunch *launch = sw_pipeline_wait(self->pipeline, error);
  SwStepTally tally;

  if (!launch || !sw_step_kernel_get_tally(self->kernel, launch, &tally, error) ||
      !sw_step_sink_collect(self->sink, launch, &tally, error))
    return FALSE;
  sw_step_throttle_record(&self->throttle, &tally, launch->slice.time_ms);
  self->shown = self->throttle.depth;
  if (tally.fed > self->standing.fed)
    self->feed_per_s =
        (double)(tally.fed - self->standing.fed) * 1e3 / MAX(launch->slice.time_ms, 1);
  self->standing = tally;
  report(self, &launch->slice);
  return TRUE;
}

static gboolean commit(Form *self, GError **error)
{
  while (!sw_pipeline_is_empty(self->pipeline))
    if (!collect_slice(self, error))
      return FALSE;

  gint64 stopped_us = g_get_monotonic_time();
  if (!sw_step_backlog_save(self->backlog, &self->standing, error))
    return FALSE;
  self->stall_ms = CLAMP((double)(g_get_monotonic_time() - stopped_us) / 1e3, 0.2, MOST_STALL_MS);
  sw_step_sink_flush(self->sink);

  note_fed(self);
  self->commit.done = (const SwInterval *)self->done->data;
  self->commit.n_done = self->done->len;
  self->commit.has_snapshot = TRUE;
  self->commit.is_pending = self->standing.live + sw_step_backlog_get_length(self->backlog) > 0;
  sw_worker_commit(self->worker, &self->commit);
  self->commit = (SwCommit){0};
  g_array_set_size(self->done, 0);
  /* Another device may have been lost meanwhile. */
  self->is_refused = FALSE;
  return TRUE;
}

static gboolean is_commit_due(const Form *self)
{
  guint64 most = self->plan->manifest->max_results;
  double saved_bytes = (double)self->standing.live * self->params.state_bytes;

  /* The run stops once enough results are committed. */
  if (most > 0 && self->results >= most && self->commit.results > 0)
    return TRUE;
  return sw_worker_is_commit_due(
      self->worker,
      self->stall_ms > 0 ? self->stall_ms : MIN(saved_bytes / SAVED_BYTES_PER_MS, MOST_STALL_MS));
}

/* Launches a slice if there is room and work for one, or else waits for one that is in flight. Sets
 * `is_out` if there is neither. */
static gboolean advance(Form *self, gboolean *is_out, GError **error)
{
  if (sw_pipeline_has_room(self->pipeline, &self->shown)) {
    SwStepOrders orders = sw_step_throttle_next(&self->throttle, is_idle(self),
                                                self->pace->target_ms, self->pace->limit_ms / 16);
    if (!top_up(self, orders.feed, error))
      return FALSE;
    if (has_work(self))
      return launch_slice(self, &orders, error);
  }
  *is_out = sw_pipeline_is_empty(self->pipeline);
  return *is_out || collect_slice(self, error);
}

gboolean sw_step_form_run(SwWorker *worker, GError **error)
{
  g_auto(Form) form = {.worker = worker, .plan = sw_worker_get_plan(worker)};

  if (!open_form(&form, error))
    return FALSE;
  for (;;) {
    gboolean is_out = FALSE;

    if (!advance(&form, &is_out, error))
      return FALSE;
    if (!is_out && !is_commit_due(&form))
      continue;
    if (!commit(&form, error))
      return FALSE;
    if (!(is_out ? sw_worker_await_work(worker) : sw_worker_proceed(worker)))
      return TRUE;
  }
}
