#include "runner/sw-worker.h"

#include <math.h>

#include "runner/sw-lookout.h"
#include "runner/sw-outbox.h"

struct SwWorker {
  SwChannel *channel;
  SwInbox *inbox;
  SwOutbox *outbox;
  SwLookout *lookout; /* NULL on a device with no limit */
  SwOpen open;
  const char *folder;
  const SwPlan *plan;
  const SwCompute *compute;
  SwPace pace;

  guint64 want;
  SwWork awaited;
  GArray *taken; /* numbers of the snapshots that the next one replaces */

  SwTally reported;
  SwTally committed;
  GArray *slices; /* not yet sent */
  gint64 reported_us;
  gint64 started_us;
  gint64 committed_us;
  gsize snapshot_bytes; /* written since the last commit */
  gsize last_snapshot_bytes;
};

static SwWish get_wish(SwWorker *self, gboolean outlasts_pause)
{
  SwControl control = sw_inbox_get_control(self->inbox, outlasts_pause);

  self->pace = control.pace;
  return control.wish;
}

SwWorker *sw_worker_new(SwChannel *channel, SwInbox *inbox, const SwOpen *open, const char *folder,
                        const SwPlan *plan, const SwCompute *compute)
{
  SwWorker *self = g_new0(SwWorker, 1);

  self->channel = channel;
  self->inbox = inbox;
  self->outbox = sw_outbox_new(channel, folder, plan->manifest);
  self->open = *open;
  self->folder = folder;
  self->plan = plan;
  self->compute = compute;
  self->want = 1;
  self->taken = g_array_new(FALSE, FALSE, sizeof(guint32));
  self->reported = self->committed = (SwTally){.fraction = -1, .score = NAN};
  self->slices = g_array_new(FALSE, FALSE, sizeof(SwSlice));
  get_wish(self, TRUE);
  if (self->pace.limit_ms > 0)
    self->lookout =
        sw_lookout_new(channel, self->pace.limit_ms, compute->device->compiles_at_launch);
  self->started_us = self->committed_us = g_get_monotonic_time();
  return self;
}

const SwPlan *sw_worker_get_plan(const SwWorker *self)
{
  return self->plan;
}

const SwCompute *sw_worker_get_compute(const SwWorker *self)
{
  return self->compute;
}

const char *sw_worker_get_folder(const SwWorker *self)
{
  return self->folder;
}

gsize sw_worker_get_buffer_bytes(const SwWorker *self)
{
  return self->open.buffer_bytes;
}

static void send_report(SwWorker *self)
{
  if (self->slices->len == 0)
    return;
  sw_channel_send(self->channel, (SwMessage){SW_MESSAGE_REPORT, .tally = self->reported},
                  self->slices->data, self->slices->len * sizeof(SwSlice));
  g_array_set_size(self->slices, 0);
  self->reported_us = g_get_monotonic_time();
}

void sw_worker_drain(SwWorker *self)
{
  send_report(self);
  sw_outbox_drain(self->outbox);
}

/* If the driver then aborts the process, this is how the supervisor knows it for a timeout. */
static void tell_late(double running_ms, gboolean is_smallest, gpointer data)
{
  SwWorker *self = data;

  send_report(self);
  sw_channel_send(self->channel, (SwMessage){SW_MESSAGE_LATE, .late = {running_ms, is_smallest}},
                  NULL, 0);
}

/* At once: a form's clean-up could wait on the launch, while the watchdog's time runs out. */
G_NORETURN static void leave(const GError *error, gpointer data)
{
  SwWorker *self = data;

  send_report(self);
  sw_channel_send_failure(self->channel, error);
  _Exit(1);
}

static void watch(const SwLaunch *launch, gboolean is_smallest, gpointer data)
{
  SwWorker *self = data;

  if (self->lookout)
    sw_lookout_add(self->lookout, launch, is_smallest);
}

SwPipelineParams sw_worker_get_pipeline_params(SwWorker *self)
{
  return (SwPipelineParams){
      .pace = &self->pace, .late = tell_late, .lost = leave, .submitted = watch, .data = self};
}

static gboolean ask(SwWorker *self, gboolean waits)
{
  sw_channel_send(self->channel, (SwMessage){SW_MESSAGE_TAKE, .take = {self->want, waits}}, NULL,
                  0);
  return sw_inbox_await_work(self->inbox, &self->awaited) && !sw_work_is_empty(&self->awaited);
}

gboolean sw_worker_take(SwWorker *self, guint64 want, SwWork *work)
{
  self->want = MAX(want, 1);
  if (sw_work_is_empty(&self->awaited) && !ask(self, FALSE))
    return FALSE;
  *work = self->awaited;
  self->awaited = (SwWork){0};
  if (work->snapshot.kind == SW_FILE_PENDING)
    g_array_append_val(self->taken, work->snapshot.number);
  return TRUE;
}

gboolean sw_worker_await_work(SwWorker *self)
{
  /* The supervisor judges what is left by the commits. */
  sw_worker_drain(self);
  return sw_worker_proceed(self) && (!sw_work_is_empty(&self->awaited) || ask(self, TRUE)) &&
         sw_worker_proceed(self);
}

/* Often at first, for a short run's time left, and then no more often than anyone looks. */
static gboolean is_report_due(const SwWorker *self)
{
  gint64 now_us = g_get_monotonic_time();
  gint64 longest_us = self->open.is_watched ? 50000 : 200000;

  return now_us - self->reported_us >= CLAMP((now_us - self->started_us) / 16, 10000, longest_us);
}

void sw_worker_report(SwWorker *self, const SwSlice *slice)
{
  gboolean is_second_pass = self->plan->form == SW_FORM_ITEM && slice->stage > 0;
  SwSlice logged = *slice;

  if (!(slice->flags & SW_SLICE_OVERFLOW)) {
    self->reported.items += is_second_pass ? 0 : slice->items;
    self->reported.results += slice->results;
  }
  logged.score = self->reported.score;
  g_array_append_val(self->slices, logged);
  if (is_report_due(self))
    send_report(self);
  get_wish(self, FALSE);
}

void sw_worker_report_fraction(SwWorker *self, double fraction, gboolean is_guess)
{
  self->reported.fraction = fraction;
  self->reported.is_guess = is_guess;
}

void sw_worker_report_score(SwWorker *self, double score)
{
  self->reported.score = fmin(self->reported.score, score);
}

void sw_worker_write(SwWorker *self, SwFileKind file, guint table, const SwPiece *pieces,
                     gsize n_pieces, GDestroyNotify release, gpointer owner)
{
  gsize size_bytes = sw_outbox_write(self->outbox, file, table, pieces, n_pieces, release, owner);

  if (file != SW_FILE_RESULTS)
    self->snapshot_bytes += size_bytes;
}

void sw_worker_commit(SwWorker *self, const SwCommit *commit)
{
  SwFileKind snapshot = !commit->has_snapshot ? SW_FILE_RESULTS
                        : commit->is_pending  ? SW_FILE_PENDING
                                              : SW_FILE_SNAPSHOT;

  /* Slices may have been reported and then dropped; the commit has the true counts. */
  self->reported.items = self->committed.items + commit->items;
  self->reported.results = self->committed.results + commit->results;
  self->committed = self->reported;
  send_report(self);
  sw_outbox_commit(self->outbox, &self->committed, commit->done, commit->n_done, snapshot,
                   self->taken);
  if (commit->has_snapshot) {
    g_array_set_size(self->taken, 0);
    self->last_snapshot_bytes = self->snapshot_bytes;
    self->snapshot_bytes = 0;
  }
  self->committed_us = g_get_monotonic_time();
}

gboolean sw_worker_is_halting(SwWorker *self)
{
  return get_wish(self, FALSE) != SW_WISH_RUN;
}

gboolean sw_worker_is_commit_due(SwWorker *self, double stall_ms)
{
  gint64 now_us = g_get_monotonic_time();
  double age_s = (double)(now_us - self->started_us) / 1e6;
  /* Every commit adds to the tables' indexes, so a long run commits less often. */
  double interval_s = CLAMP(age_s / 60, self->open.is_watched ? 0.25 : 1, 4);
  double disk_bytes_per_s = self->open.is_watched ? 100e6 : 25e6;

  interval_s = MAX(interval_s, (self->open.is_watched ? 120 : 200) * stall_ms / 1e3);
  interval_s = MAX(interval_s, (double)self->last_snapshot_bytes / disk_bytes_per_s);
  return sw_worker_is_halting(self) || (double)(now_us - self->committed_us) / 1e6 >= interval_s;
}

gboolean sw_worker_proceed(SwWorker *self)
{
  if (!sw_worker_is_halting(self))
    return TRUE;
  send_report(self);

  SwWish wish = get_wish(self, TRUE);
  self->committed_us = g_get_monotonic_time();
  return wish == SW_WISH_RUN;
}
