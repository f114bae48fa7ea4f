#include "run/sw-supervisor.h"

#include <glib/gstdio.h>

#define SAVE_US (2 * G_USEC_PER_SEC)
#define TICK_MS 20
#define IDLE_TICK_MS 500
#define LATE_PATIENCE_US G_USEC_PER_SEC /* with a launch, after a stop */
#define SILENT_PATIENCE_US (3 * G_USEC_PER_SEC)

static SwPost *get_post(const SwSupervisor *self, guint index)
{
  return self->posts->pdata[index];
}

double sw_supervisor_get_time_s(const SwSupervisor *self, gint64 time_us)
{
  if (self->paused_us)
    time_us = MIN(time_us, self->paused_us);
  return (double)(time_us - self->origin_us) / 1e6;
}

static void send_controls(SwSupervisor *self)
{
  for (guint i = 0; i < self->posts->len; i++)
    sw_post_send_control(get_post(self, i), self);
}

void sw_supervisor_set_wish(SwSupervisor *self, SwWish wish)
{
  gint64 now_us = g_get_monotonic_time();

  if (self->wish == wish || self->wish == SW_WISH_STOP)
    return;
  if (self->paused_us)
    self->origin_us += now_us - self->paused_us;
  self->paused_us = wish == SW_WISH_PAUSE ? now_us : 0;
  if (wish == SW_WISH_RUN)
    g_clear_error(&self->error);
  self->stop_us = now_us;
  self->wish = wish;
  send_controls(self);
}

void sw_supervisor_set_profile(SwSupervisor *self, SwProfile profile)
{
  if (self->profile == profile)
    return;
  self->profile = profile;
  self->meter.count = 0;
  send_controls(self);
}

void sw_supervisor_fail(SwSupervisor *self, GError *error)
{
  if (self->has_failed) {
    g_error_free(error);
    return;
  }
  sw_supervisor_set_wish(self, SW_WISH_STOP);
  g_clear_error(&self->error);
  self->error = error;
  self->has_failed = TRUE;
}

gboolean sw_supervisor_load(SwSupervisor *self, GError **error)
{
  const char *folder = sw_folder_lock_get_path(self->lock);
  g_autoptr(SwManifest) manifest = sw_manifest_load(folder, error);
  g_autoptr(SwCheckpoint) checkpoint = manifest ? sw_checkpoint_load_verified(folder, error) : NULL;

  if (!checkpoint || !(self->log = sw_slice_log_open(folder, checkpoint->slices, error)))
    return FALSE;
  self->folder = g_strdup(folder);
  self->manifest = g_steal_pointer(&manifest);
  self->checkpoint = g_steal_pointer(&checkpoint);
  self->saver = sw_saver_new(folder, self->checkpoint, self->wake);
  self->ledger = sw_ledger_new(self->manifest, self->checkpoint);
  self->checkpoint->outcome = SW_OUTCOME_STOPPED;
  g_clear_pointer(&self->checkpoint->message, g_free);
  if (self->checkpoint->damage)
    self->notice =
        g_strdup_printf(_("%s Going on from before the damage."), self->checkpoint->damage);
  g_clear_pointer(&self->checkpoint->damage, g_free);
  self->origin_us -= (gint64)(self->checkpoint->wall_s * 1e6);
  self->saved_generation = ++self->generation;
  return TRUE;
}

static gboolean take_folder(SwSupervisor *self, GError **error)
{
  const SwRunParams *params = self->params;

  if (!params->job)
    return (self->lock = sw_folder_lock(params->folder, error)) && sw_supervisor_load(self, error);

  if (params->n_shards > 1 && params->shard >= params->n_shards)
    return sw_fail(error, SW_ERROR_INPUT, _("There is no shard %u of %u; they count from 0."),
                   params->shard, params->n_shards);
  if (params->n_shards > 1 && params->max_results > 0)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("A shard cannot know which results are the first, so it cannot stop at a "
                     "number of them."));

  g_autofree char *name = g_path_get_basename(sw_job_get_origin(params->job));
  name[strcspn(name + 1, ".") + 1] = '\0';
  self->found_folder = params->folder && g_file_test(params->folder, G_FILE_TEST_IS_DIR);
  return (self->lock = sw_folder_create(params->folder, name, error)) != NULL;
}

SwSupervisor *sw_supervisor_new(const SwRunParams *params, GCancellable *wake)
{
  SwSupervisor *self = g_new0(SwSupervisor, 1);
  GError *error = NULL;

  self->params = params;
  self->wake = wake;
  self->profile = params->profile;
  self->posts = g_ptr_array_new_with_free_func((GDestroyNotify)sw_post_free);
  self->origin_us = g_get_monotonic_time();
  self->first_slice_s = -1;
  g_ptr_array_add(self->posts, sw_post_new(NULL));
  if (!take_folder(self, &error))
    sw_supervisor_fail(self, error);
  return self;
}

void sw_supervisor_free(SwSupervisor *self)
{
  g_ptr_array_unref(self->posts);
  g_clear_pointer(&self->ledger, sw_ledger_free);
  g_clear_pointer(&self->checkpoint, sw_checkpoint_free);
  g_clear_pointer(&self->manifest, sw_manifest_free);
  g_clear_error(&self->error);
  g_free(self->folder);
  g_free(self->notice);
  g_free(self);
}

static gboolean has_runner(const SwSupervisor *self)
{
  for (guint i = 0; i < self->posts->len; i++)
    if (get_post(self, i)->process)
      return TRUE;
  return FALSE;
}

static gboolean has_unsaved(const SwSupervisor *self)
{
  return self->generation != self->saved_generation;
}

static void save_now_and_then(SwSupervisor *self, gint64 now_us)
{
  GError *error = NULL;

  if (!self->saver || sw_saver_is_busy(self->saver, &error))
    return;
  if (error) {
    sw_supervisor_fail(self, error);
  } else if (has_unsaved(self) && self->checkpoint->done->len > 0 && self->wish != SW_WISH_STOP &&
             (self->wish == SW_WISH_PAUSE || now_us - self->saved_us >= SAVE_US)) {
    self->checkpoint->wall_s = sw_supervisor_get_time_s(self, now_us);
    sw_saver_start(self->saver, self->checkpoint);
    self->saved_generation = self->generation;
    self->saved_us = now_us;
    for (guint i = 0; i < self->posts->len; i++)
      get_post(self, i)->pending_flags |= SW_SLICE_CHECKPOINT;
  }
}

static gboolean is_past_patience(const SwSupervisor *self, const SwPost *post, gint64 now_us)
{
  gint64 silent_us = now_us - MAX(post->heard_us, self->stop_us);

  return !post->account || silent_us > (post->late_ms > 0 ? LATE_PATIENCE_US : SILENT_PATIENCE_US);
}

/* Waiting for a slow device's last work can take longer than doing it again on a fast one. */
static void relieve_straggler(SwSupervisor *self, const SwPost *idle)
{
  const SwAccount *straggler = sw_ledger_find_straggler(self->ledger, idle->account);

  for (guint i = 0; straggler && i < self->posts->len; i++) {
    SwPost *post = get_post(self, i);
    if (post->account == straggler) {
      sw_post_dismiss(post, self);
      post->is_retired = TRUE;
      return;
    }
  }
}

static void tend_post(SwSupervisor *self, SwPost *post, gint64 now_us)
{
  if (self->wish == SW_WISH_STOP) {
    if (is_past_patience(self, post, now_us))
      sw_post_dismiss(post, self);
  } else if (post->is_waiting) {
    relieve_straggler(self, post);
    sw_post_offer_work(post, self);
  } else if (!post->process && !post->is_retired && self->wish == SW_WISH_RUN &&
             now_us >= post->start_at_us && (self->manifest || post == get_post(self, 0))) {
    sw_post_start(post, self);
  }
}

static void check_limits(SwSupervisor *self, gint64 now_us)
{
  double max_time_s = self->params->max_time_s;

  if (self->wish == SW_WISH_STOP || !self->ledger)
    return;
  self->reached_limit =
      sw_ledger_has_enough(self->ledger) ||
      (max_time_s > 0 && self->first_slice_s >= 0 &&
       sw_supervisor_get_time_s(self, now_us) - self->first_slice_s >= max_time_s);
  if (self->reached_limit)
    sw_supervisor_set_wish(self, SW_WISH_STOP);
}

static void save_outcome(SwSupervisor *self)
{
  SwCheckpoint *checkpoint = self->checkpoint;
  gboolean is_complete = sw_ledger_is_complete(self->ledger);
  gboolean durable = !is_complete || !self->params->is_temporary;
  GError *error = NULL;

  if (is_complete) {
    self->has_failed = self->reached_limit = FALSE;
    g_clear_error(&self->error);
    checkpoint->fraction = 1;
  }
  checkpoint->outcome = is_complete        ? SW_OUTCOME_COMPLETE
                        : self->has_failed ? SW_OUTCOME_FAILED
                                           : SW_OUTCOME_STOPPED;
  checkpoint->message = self->error ? g_strdup(self->error->message) : NULL;
  checkpoint->wall_s = sw_supervisor_get_time_s(self, g_get_monotonic_time());
  self->generation++;

  /* First, since the disk may be full. */
  sw_saver_tidy(self->saver, checkpoint);
  /* Saved twice, a finished run's previous checkpoint holds on to no older snapshot. */
  if (!sw_saver_save(self->saver, checkpoint, durable, &error) ||
      (is_complete && !sw_saver_save(self->saver, checkpoint, durable, &error)))
    sw_supervisor_fail(self, error);
  else
    sw_saver_tidy(self->saver, checkpoint);
}

static void finish(SwSupervisor *self)
{
  /* A driver takes a while to let go of a process, so all of them go at once. */
  for (guint i = 0; i < self->posts->len; i++)
    if (get_post(self, i)->process)
      sw_process_kill(get_post(self, i)->process);
  for (guint i = 0; i < self->posts->len; i++)
    sw_post_dismiss(get_post(self, i), self);

  if (self->manifest) {
    save_outcome(self);
  } else if (self->lock && self->params->job) {
    sw_folder_delete(self->lock, NULL);
    if (self->found_folder)
      g_mkdir(self->params->folder, 0777);
  }
  g_clear_pointer(&self->saver, sw_saver_free);
  g_clear_pointer(&self->log, sw_slice_log_free);
  g_clear_pointer(&self->lock, sw_folder_lock_free);
}

static void await_messages(SwSupervisor *self, int timeout_ms)
{
  guint n = self->posts->len;
  g_autofree GPollFD *polls = g_new0(GPollFD, n + 1);

  for (guint i = 0; i < n; i++) {
    const SwProcess *process = get_post(self, i)->process;
    polls[i] = (GPollFD){process ? sw_channel_get_fd(process->channel) : -1, G_IO_IN, 0};
  }
  g_cancellable_make_pollfd(self->wake, &polls[n]);
  g_poll(polls, n + 1, timeout_ms);
  g_cancellable_release_fd(self->wake);

  for (guint i = 0; i < n; i++) {
    SwPost *post = get_post(self, i);
    if (!polls[i].revents || !post->process)
      continue;
    sw_post_receive(post, self);
    if (self->saver && !has_runner(self))
      sw_saver_tidy(self->saver, self->checkpoint);
  }
}

static gboolean awaits_a_time(const SwSupervisor *self)
{
  for (guint i = 0; i < self->posts->len; i++)
    if (!get_post(self, i)->process && !get_post(self, i)->is_retired)
      return TRUE;
  return self->wish == SW_WISH_STOP || self->params->max_time_s > 0;
}

gboolean sw_supervisor_turn(SwSupervisor *self, int timeout_ms)
{
  gint64 now_us = g_get_monotonic_time();
  gboolean is_complete = self->ledger && sw_ledger_is_complete(self->ledger);

  check_limits(self, now_us);
  for (guint i = 0; i < self->posts->len && !is_complete; i++)
    tend_post(self, get_post(self, i), now_us);
  if (is_complete || (self->wish == SW_WISH_STOP && !has_runner(self))) {
    finish(self);
    return FALSE;
  }
  save_now_and_then(self, now_us);

  if (self->wish != SW_WISH_PAUSE) {
    int tick_ms = awaits_a_time(self) ? TICK_MS : IDLE_TICK_MS;
    timeout_ms = timeout_ms < 0 ? tick_ms : MIN(timeout_ms, tick_ms);
  }
  await_messages(self, timeout_ms);
  return TRUE;
}
