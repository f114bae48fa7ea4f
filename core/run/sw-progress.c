#include "run/sw-supervisor.h"

#include <math.h>

static void clear_lane(gpointer data)
{
  sw_device_free(((SwLane *)data)->device);
}

static GArray *new_lanes(void)
{
  GArray *lanes = g_array_new(FALSE, FALSE, sizeof(SwLane));

  g_array_set_clear_func(lanes, clear_lane);
  return lanes;
}

static SwRunState get_state(const SwSupervisor *run, gboolean has_ended)
{
  if (has_ended && run->has_failed)
    return SW_RUN_FAILED;
  if (has_ended)
    return run->checkpoint && run->checkpoint->outcome == SW_OUTCOME_COMPLETE ? SW_RUN_COMPLETE
                                                                              : SW_RUN_STOPPED;
  if (run->wish != SW_WISH_RUN)
    return run->wish == SW_WISH_PAUSE ? SW_RUN_PAUSED : SW_RUN_STOPPING;
  return run->first_slice_s < 0 ? SW_RUN_STARTING : SW_RUN_RUNNING;
}

static void add_lanes(SwProgress *self, const SwSupervisor *run)
{
  for (guint i = 0; i < run->posts->len; i++) {
    const SwPost *post = run->posts->pdata[i];
    SwTotals rates =
        self->state == SW_RUN_RUNNING ? sw_meter_get_rates(&post->meter) : (SwTotals){0};

    if (!post->device)
      continue;

    SwLane lane = {
        .device = sw_device_copy(post->device),
        .number = (guint)post->number,
        .pace = sw_post_get_pace(post, run),
        .is_lost = post->is_lost,
        .items = post->earlier_items + (post->account ? post->account->reported.items : 0),
        .items_per_s = rates.items,
        .busy_share = MIN(rates.busy_s, 1),
        .late_ms = post->late_ms,
    };
    g_array_append_val(self->lanes, lane);
  }
}

static void add_figures(SwProgress *self, const SwSupervisor *run)
{
  const SwCheckpoint *checkpoint = run->checkpoint;
  SwTally tally = sw_ledger_get_tally(run->ledger);

  self->fraction = tally.fraction;
  self->is_guess = tally.is_guess;
  self->items = tally.items;
  self->results = tally.results;
  self->score = tally.score;
  self->slices = checkpoint->slices;
  self->longest_slice_ms = checkpoint->longest_slice_ms;
  self->restarts = checkpoint->restarts;
  self->slicing_s = run->first_slice_s < 0 ? 0 : run->last_slice_s - run->first_slice_s;
  self->left_s = self->state == SW_RUN_COMPLETE ? 0 : sw_meter_get_left_s(&run->meter);
  for (guint i = 0; i < checkpoint->files->len; i++)
    self->disk_bytes += g_array_index(checkpoint->files, SwDataFile, i).length_bytes;

  if (self->state != SW_RUN_PAUSED) {
    SwTotals rates = sw_meter_get_rates(&run->meter);
    self->items_per_s = rates.items;
    self->results_per_s = rates.results;
  }
}

SwProgress *sw_progress_new(const SwSupervisor *run, gboolean has_ended)
{
  SwProgress *self = g_new0(SwProgress, 1);

  *self = (SwProgress){.fraction = -1, .left_s = -1, .score = NAN, .lanes = new_lanes()};
  if (!run)
    return self;

  self->state = get_state(run, has_ended);
  self->folder = g_strdup(run->folder);
  self->error = run->error ? g_error_copy(run->error) : NULL;
  self->notice = g_strdup(run->notice);
  self->reached_limit = run->reached_limit;
  self->wall_s = sw_supervisor_get_time_s(run, g_get_monotonic_time());
  self->generation = run->generation;
  add_lanes(self, run);
  if (run->ledger)
    add_figures(self, run);
  return self;
}

SwProgress *sw_progress_copy(const SwProgress *self)
{
  SwProgress *copy = g_memdup2(self, sizeof *self);

  copy->folder = g_strdup(self->folder);
  copy->error = self->error ? g_error_copy(self->error) : NULL;
  copy->notice = g_strdup(self->notice);
  copy->lanes = g_array_ref(self->lanes);
  return copy;
}

void sw_progress_free(SwProgress *self)
{
  g_free(self->folder);
  g_clear_error(&self->error);
  g_free(self->notice);
  g_array_unref(self->lanes);
  g_free(self);
}
