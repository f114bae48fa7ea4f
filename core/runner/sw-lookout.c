#include "runner/sw-lookout.h"

/* More than are ever in flight. */
#define MOST_LAUNCHES (G_GUINT64_CONSTANT(4) * SW_PIPELINE_SLOTS)

/* Time is counted in looks, so that a process that was suspended does not find itself late. */
#define LOOKS_PER_LIMIT 16
#define MOST_LOOKS 10

typedef struct {
  cl_event event;
  gboolean is_smallest;
  guint looks; /* at which it was running */
} Watched;

struct SwLookout {
  SwChannel *channel;
  double limit_ms;
  gboolean compiles_at_launch;

  GMutex lock;
  GCond has_launch;
  Watched ring[MOST_LAUNCHES];
  guint64 added, ended;
};

static void forget_oldest(SwLookout *self)
{
  clReleaseEvent(self->ring[self->ended++ % MOST_LAUNCHES].event);
}

G_NORETURN static void give_up(const SwLookout *self, const Watched *launch)
{
  double running_ms = self->limit_ms * MOST_LOOKS / LOOKS_PER_LIMIT;
  g_autoptr(GError) error = NULL;

  sw_pace_check_time(self->limit_ms, running_ms, &error);
  sw_channel_send(self->channel,
                  (SwMessage){SW_MESSAGE_LATE, .late = {running_ms, launch->is_smallest}}, NULL, 0);
  sw_channel_send_failure(self->channel, error);
  _Exit(1);
}

static void look(SwLookout *self)
{
  for (guint64 i = self->ended; i < self->added; i++) {
    Watched *launch = &self->ring[i % MOST_LAUNCHES];
    gboolean is_oldest = i == self->ended;
    cl_int status = CL_COMPLETE;

    clGetEventInfo(launch->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status <= CL_COMPLETE && is_oldest)
      forget_oldest(self);
    /* Not every driver says when a launch is running. */
    else if (status == CL_RUNNING || (is_oldest && !self->compiles_at_launch))
      launch->looks++;
    if (launch->looks > MOST_LOOKS)
      give_up(self, launch);
  }
}

G_NORETURN static gpointer keep_watch(gpointer data)
{
  SwLookout *self = data;

  for (;;) {
    g_usleep((gulong)(self->limit_ms * 1e3 / LOOKS_PER_LIMIT));
    g_mutex_lock(&self->lock);
    while (self->ended == self->added)
      g_cond_wait(&self->has_launch, &self->lock);
    look(self);
    g_mutex_unlock(&self->lock);
  }
}

SwLookout *sw_lookout_new(SwChannel *channel, double limit_ms, gboolean compiles_at_launch)
{
  SwLookout *self = g_new0(SwLookout, 1);

  self->channel = channel;
  self->limit_ms = limit_ms;
  self->compiles_at_launch = compiles_at_launch;
  g_mutex_init(&self->lock);
  g_cond_init(&self->has_launch);
  g_thread_unref(g_thread_new("sw-lookout", keep_watch, self));
  return self;
}

void sw_lookout_add(SwLookout *self, const SwLaunch *launch, gboolean is_smallest)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  cl_event event = launch->last ? launch->last : launch->first;

  if (self->added - self->ended == MOST_LAUNCHES)
    forget_oldest(self);
  clRetainEvent(event);
  self->ring[self->added++ % MOST_LAUNCHES] = (Watched){event, is_smallest, 0};
  g_cond_signal(&self->has_launch);
}
