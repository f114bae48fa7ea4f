#include "run/sw-supervisor.h"

SwPost *sw_post_new(const SwDevice *device)
{
  SwPost *self = g_new0(SwPost, 1);

  self->device = device ? sw_device_copy(device) : NULL;
  self->number = -1;
  return self;
}

void sw_post_free(SwPost *self)
{
  g_clear_pointer(&self->process, sw_process_free);
  g_clear_pointer(&self->device, sw_device_free);
  g_clear_error(&self->error);
  g_free(self);
}

SwPace sw_post_get_pace(const SwPost *self, const SwSupervisor *run)
{
  SwPace pace = sw_pace_make(self->device, run->profile, run->params->slice_ms);

  pace.target_ms = sw_recovery_shorten(&self->recovery, pace.target_ms);
  return pace;
}

void sw_post_send_control(SwPost *self, const SwSupervisor *run)
{
  if (self->account)
    sw_channel_send(
        self->process->channel,
        (SwMessage){SW_MESSAGE_CONTROL, .control = {run->wish, sw_post_get_pace(self, run)}}, NULL,
        0);
}

static gboolean gives_way(const SwPost *self, const SwSupervisor *run)
{
  if (!self->device || self->device->kind != SW_DEVICE_CPU)
    return FALSE;
  for (guint i = 0; i < run->posts->len; i++)
    if (((const SwPost *)run->posts->pdata[i])->device->kind != SW_DEVICE_CPU)
      return TRUE;
  return FALSE;
}

void sw_post_start(SwPost *self, SwSupervisor *run)
{
  const SwRunParams *params = run->params;
  const char *own_id[] = {self->device ? self->device->id : NULL, NULL};
  SwOpen open = {params->max_results,  params->shard,      params->n_shards,
                 params->buffer_bytes, params->is_watched, gives_way(self, run)};
  GError *error = NULL;

  /* The runner that creates the run has to know whether others will share it. */
  self->process = sw_process_start((SwMessage){SW_MESSAGE_OPEN, .open = open},
                                   sw_folder_lock_get_path(run->lock),
                                   self->device && run->manifest ? own_id : params->devices,
                                   run->manifest ? NULL : params->job, &error);
  if (!self->process)
    sw_supervisor_fail(run, error);
}

static SwDeath end_runner(SwPost *self, SwSupervisor *run)
{
  SwDeath death = sw_process_end(self->process);

  g_clear_pointer(&self->process, sw_process_free);
  if (self->account) {
    self->earlier_items += self->account->committed.items;
    sw_ledger_close(run->ledger, g_steal_pointer(&self->account));
  }
  self->is_waiting = FALSE;
  self->late_ms = 0;
  self->meter.count = 0;
  return death;
}

void sw_post_dismiss(SwPost *self, SwSupervisor *run)
{
  if (self->process)
    end_runner(self, run);
}

static void set_notice(SwSupervisor *run, const SwPost *post, const GError *cause,
                       const char *sequel)
{
  g_free(run->notice);
  run->notice = g_strdup_printf("%s: %s %s", post->device ? post->device->name : _("Start-up"),
                                cause->message, sequel);
}

/* Whether the others can finish without this device. They would meet the same fault in the job. */
static gboolean can_be_spared(const SwPost *self, const SwSupervisor *run, const GError *cause)
{
  if (!run->manifest || cause->code == SW_ERROR_STORE || cause->code == SW_ERROR_CORRUPT ||
      (cause->code == SW_ERROR_INPUT && self == run->posts->pdata[0]))
    return FALSE;
  for (guint i = 0; i < run->posts->len; i++) {
    const SwPost *other = run->posts->pdata[i];
    if (other != self && !other->is_lost)
      return TRUE;
  }
  return FALSE;
}

static void give_up(SwPost *self, SwSupervisor *run, GError *cause)
{
  self->is_retired = self->is_lost = TRUE;
  if (!can_be_spared(self, run, cause)) {
    sw_supervisor_fail(run, cause);
    return;
  }
  set_notice(run, self, cause, _("The other devices finish its work."));
  g_error_free(cause);
  for (guint i = 0; i < run->posts->len; i++) {
    SwPost *other = run->posts->pdata[i];
    other->is_retired = other->is_lost;
  }
}

static void handle_end(SwPost *self, SwSupervisor *run)
{
  g_autoptr(GError) error = g_steal_pointer(&self->error);
  gint64 now_us = g_get_monotonic_time();
  SwLoss loss = {
      .error = error,
      .was_ready = self->account != NULL,
      .late_ms = self->late_ms,
      .was_smallest = self->late_ms > 0 && self->late_is_smallest,
      .limit_ms = self->device ? sw_device_get_working_limit_ms(self->device) : 0,
      .is_cpu = !self->device || self->device->kind == SW_DEVICE_CPU,
      .time_s = (double)now_us / 1e6,
  };

  loss.death = end_runner(self, run);
  if (run->wish == SW_WISH_STOP && (!error || error->code == SW_ERROR_LOST))
    return;

  if (run->manifest && g_error_matches(error, SW_ERROR, SW_ERROR_DISK_FULL)) {
    if (run->wish != SW_WISH_STOP)
      sw_supervisor_set_wish(run, run->params->waits_for_room ? SW_WISH_PAUSE : SW_WISH_STOP);
    if (!run->error)
      run->error = g_steal_pointer(&error);
    return;
  }

  SwVerdict verdict = sw_recovery_judge(&self->recovery, &loss);
  if (!verdict.retries) {
    give_up(self, run, verdict.error);
    return;
  }
  set_notice(run, self, verdict.error, _("Going on from the last good state."));
  g_error_free(verdict.error);
  self->start_at_us = now_us + (gint64)(verdict.delay_s * 1e6);
  self->pending_flags |= SW_SLICE_RESTART;
  if (run->checkpoint)
    run->checkpoint->restarts++;
}

static gboolean handle_devices(SwPost *self, SwSupervisor *run, GBytes *json, GError **error)
{
  if (self->device)
    return TRUE;

  g_autoptr(GPtrArray) devices = sw_device_list_from_json(g_bytes_get_data(json, NULL), error);
  if (!devices)
    return FALSE;
  for (guint i = 0; i < devices->len; i++) {
    if (run->params->limit_ms > 0)
      sw_device_state_limit(devices->pdata[i], run->params->limit_ms);
    if (i == 0)
      self->device = sw_device_copy(devices->pdata[i]);
    else
      g_ptr_array_add(run->posts, sw_post_new(devices->pdata[i]));
  }
  return TRUE;
}

static gboolean handle_ready(SwPost *self, SwSupervisor *run, GError **error)
{
  if (!run->manifest && !sw_supervisor_load(run, error))
    return FALSE;

  g_autofree char *name = g_strdup_printf("%s (%s)", self->device->name, self->device->id);
  GPtrArray *names = run->checkpoint->devices;
  guint number = names->len;
  if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &number))
    g_ptr_array_add(names, g_steal_pointer(&name));

  self->number = (int)number;
  self->account = sw_ledger_open(run->ledger);
  run->ledger->n_devices = run->posts->len;
  run->generation++;
  sw_post_send_control(self, run);
  return TRUE;
}

static void answer(SwPost *self, SwSupervisor *run, gboolean waits)
{
  SwWork work = sw_ledger_lend(run->ledger, self->account, self->want);

  self->is_waiting = waits && sw_work_is_empty(&work);
  if (!self->is_waiting)
    sw_channel_send(self->process->channel, (SwMessage){SW_MESSAGE_WORK, .work = work}, NULL, 0);
}

void sw_post_offer_work(SwPost *self, SwSupervisor *run)
{
  if (self->is_waiting)
    answer(self, run, TRUE);
}

static gboolean handle_report(SwPost *self, SwSupervisor *run, const SwTally *tally, GBytes *tail,
                              GError **error)
{
  gsize n = g_bytes_get_size(tail) / sizeof(SwSlice);
  g_autofree SwSlice *slices = g_memdup2(g_bytes_get_data(tail, NULL), n * sizeof(SwSlice));

  for (SwSlice *slice = slices; slice < slices + n; slice++) {
    slice->start_s = sw_supervisor_get_time_s(run, (gint64)(slice->start_s * 1e6));
    slice->device = (guint16)self->number;
    slice->flags |= self->pending_flags;
    self->pending_flags = 0;
    self->totals.busy_s += slice->work_ms / 1e3;
    self->totals.time_s = MAX(self->totals.time_s, slice->start_s + slice->time_ms / 1e3);
    if (run->first_slice_s < 0)
      run->first_slice_s = slice->start_s;
    run->checkpoint->longest_slice_ms = MAX(run->checkpoint->longest_slice_ms, slice->time_ms);
  }
  if (!sw_slice_log_append(run->log, slices, n, error))
    return FALSE;
  run->checkpoint->slices += n;
  run->last_slice_s = MAX(run->last_slice_s, self->totals.time_s);

  self->account->reported = *tally;
  self->totals.items = (double)(self->earlier_items + tally->items);
  sw_meter_add(&self->meter, self->totals);

  SwTally total = sw_ledger_get_tally(run->ledger);
  sw_meter_add(&run->meter, (SwTotals){run->last_slice_s, total.fraction, (double)total.items,
                                       (double)total.results, 0});
  return TRUE;
}

static gboolean handle_commit(SwPost *self, SwSupervisor *run, const SwCommitted *commit,
                              GBytes *tail, GError **error)
{
  g_autoptr(GArray) replaced = g_array_new(FALSE, FALSE, sizeof(guint32));

  if (commit->tally.items > self->account->committed.items)
    sw_recovery_note_progress(&self->recovery);
  if (!sw_ledger_commit(run->ledger, self->account, commit, tail, replaced))
    return sw_fail(error, SW_ERROR_KERNEL,
                   _("A runner claimed work that was not its own. The kernel may have written "
                     "outside its buffers."));
  for (guint i = 0; i < replaced->len; i++)
    sw_saver_retire(run->saver, g_array_index(replaced, guint32, i));
  run->generation++;
  return TRUE;
}

static gboolean handle(SwPost *self, SwSupervisor *run, const SwMessage *message, GBytes *tail,
                       GError **error)
{
  if (message->kind == SW_MESSAGE_DEVICES)
    return handle_devices(self, run, tail, error);
  if (message->kind == SW_MESSAGE_READY && self->device && !self->account)
    return handle_ready(self, run, error);
  if (!self->account)
    return TRUE;

  switch (message->kind) {
  case SW_MESSAGE_TAKE:
    self->want = message->take.want;
    answer(self, run, message->take.waits);
    return TRUE;
  case SW_MESSAGE_LATE:
    self->late_ms = message->late.running_ms;
    self->late_is_smallest = message->late.is_smallest;
    return TRUE;
  case SW_MESSAGE_REPORT:
    self->late_ms = 0;
    return handle_report(self, run, &message->tally, tail, error);
  case SW_MESSAGE_COMMIT:
    return handle_commit(self, run, &message->commit, tail, error);
  default:
    return TRUE;
  }
}

void sw_post_receive(SwPost *self, SwSupervisor *run)
{
  SwMessage message;
  g_autoptr(GBytes) tail = sw_channel_receive(self->process->channel, &message, NULL);

  if (tail && message.kind != SW_MESSAGE_LATE)
    self->heard_us = g_get_monotonic_time();
  if (tail && message.kind == SW_MESSAGE_FAILED)
    self->error = sw_message_get_error(&message, tail);
  else if (tail && handle(self, run, &message, tail, &self->error))
    return;
  handle_end(self, run);
}
