#include "run/sw-run.h"

#include "run/sw-supervisor.h"

#define PUBLISH_US 50000

struct SwRun {
  SwRunParams params; /* pointing to the next three */
  SwJob *job;
  char *folder;
  GStrv devices;
  GCancellable *wake;
  GThread *thread;

  GMutex lock; /* guards the rest, and is never held while waiting */
  GCond ended;
  gboolean has_request;
  SwWish request;
  SwProfile profile;
  SwProgress *progress;
  SwCheckpoint *checkpoint;
  gboolean has_ended;
};

/* Hands other threads a copy of how things stand. */
static void publish(SwRun *self, SwProgress *progress, const SwCheckpoint *current)
{
  gboolean is_news = current && progress->generation != self->progress->generation;
  SwCheckpoint *checkpoint = is_news ? sw_checkpoint_copy(current) : NULL;

  g_mutex_lock(&self->lock);
  sw_progress_free(self->progress);
  self->progress = progress;
  if (is_news) {
    sw_checkpoint_free(self->checkpoint);
    self->checkpoint = checkpoint;
  }
  g_mutex_unlock(&self->lock);
  if (self->params.changed)
    self->params.changed(self->params.changed_data);
}

static void pass_on_requests(SwRun *self, SwSupervisor *supervisor)
{
  g_cancellable_reset(self->wake);
  g_mutex_lock(&self->lock);
  gboolean has_request = self->has_request;
  SwWish request = self->request;
  SwProfile profile = self->profile;
  self->has_request = FALSE;
  g_mutex_unlock(&self->lock);

  if (has_request)
    sw_supervisor_set_wish(supervisor, request);
  sw_supervisor_set_profile(supervisor, profile);
}

static gpointer supervise(gpointer data)
{
  SwRun *self = data;
  SwSupervisor *supervisor = sw_supervisor_new(&self->params, self->wake);
  SwWish published_wish = SW_WISH_RUN;
  gint64 published_us = g_get_monotonic_time();
  int timeout_ms = -1;

  do {
    pass_on_requests(self, supervisor);

    gint64 due_us = published_us + PUBLISH_US - g_get_monotonic_time();
    timeout_ms = due_us > 0 && supervisor->wish == published_wish ? (int)(due_us / 1000) + 1 : -1;
    if (timeout_ms < 0) {
      publish(self, sw_progress_new(supervisor, FALSE), supervisor->checkpoint);
      published_wish = supervisor->wish;
      published_us = g_get_monotonic_time();
    }
  } while (sw_supervisor_turn(supervisor, timeout_ms));

  publish(self, sw_progress_new(supervisor, TRUE), supervisor->checkpoint);
  sw_supervisor_free(supervisor);

  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  self->has_ended = TRUE;
  g_cond_broadcast(&self->ended);
  return NULL;
}

SwRun *sw_run_start(const SwRunParams *params)
{
  SwRun *self = g_new0(SwRun, 1);

  self->params = *params;
  self->params.job = self->job = params->job ? sw_job_copy(params->job) : NULL;
  self->params.folder = self->folder = g_strdup(params->folder);
  self->devices = g_strdupv((GStrv)params->devices);
  self->params.devices = (const char *const *)self->devices;
  self->wake = g_cancellable_new();
  self->profile = params->profile;
  self->progress = sw_progress_new(NULL, FALSE);
  self->checkpoint = sw_checkpoint_new();
  g_mutex_init(&self->lock);
  g_cond_init(&self->ended);
  self->thread = g_thread_new("sw-run", supervise, self);
  return self;
}

static void request(SwRun *self, SwWish wish)
{
  g_mutex_lock(&self->lock);
  self->has_request = TRUE;
  if (self->request != SW_WISH_STOP)
    self->request = wish;
  g_mutex_unlock(&self->lock);
  g_cancellable_cancel(self->wake);
}

void sw_run_pause(SwRun *self)
{
  request(self, SW_WISH_PAUSE);
}

void sw_run_continue(SwRun *self)
{
  request(self, SW_WISH_RUN);
}

void sw_run_stop(SwRun *self)
{
  request(self, SW_WISH_STOP);
}

void sw_run_set_profile(SwRun *self, SwProfile profile)
{
  g_mutex_lock(&self->lock);
  self->profile = profile;
  g_mutex_unlock(&self->lock);
  g_cancellable_cancel(self->wake);
}

gboolean sw_run_wait(SwRun *self, double timeout_s)
{
  gint64 until_us = g_get_monotonic_time() + (gint64)(timeout_s * 1e6);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  while (!self->has_ended) {
    if (timeout_s < 0)
      g_cond_wait(&self->ended, &self->lock);
    else if (!g_cond_wait_until(&self->ended, &self->lock, until_us))
      break;
  }
  return self->has_ended;
}

void sw_run_free(SwRun *self)
{
  sw_run_stop(self);
  g_thread_join(self->thread);
  g_clear_pointer(&self->job, sw_job_free);
  g_free(self->folder);
  g_strfreev(self->devices);
  g_object_unref(self->wake);
  sw_progress_free(self->progress);
  sw_checkpoint_free(self->checkpoint);
  g_mutex_clear(&self->lock);
  g_cond_clear(&self->ended);
  g_free(self);
}

SwProgress *sw_run_get_progress(SwRun *self)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  return sw_progress_copy(self->progress);
}

SwCheckpoint *sw_run_get_checkpoint(SwRun *self)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  return sw_checkpoint_copy(self->checkpoint);
}
