#include "runner/sw-inbox.h"

struct SwInbox {
  SwChannel *channel;
  GMutex lock;
  GCond changed;
  SwControl control;
  gboolean has_control;
  SwWork work;
  gboolean has_work;
};

G_NORETURN static gpointer serve(gpointer data)
{
  SwInbox *self = data;

  for (;;) {
    SwMessage message;
    g_autoptr(GBytes) tail = sw_channel_receive(self->channel, &message, NULL);

    if (!tail)
      _Exit(0);
    g_mutex_lock(&self->lock);
    if (message.kind == SW_MESSAGE_CONTROL) {
      self->control = message.control;
      self->has_control = TRUE;
    } else if (message.kind == SW_MESSAGE_WORK) {
      self->work = message.work;
      self->has_work = TRUE;
    }
    g_cond_broadcast(&self->changed);
    g_mutex_unlock(&self->lock);
  }
}

SwInbox *sw_inbox_new(SwChannel *channel)
{
  SwInbox *self = g_new0(SwInbox, 1);

  self->channel = channel;
  g_mutex_init(&self->lock);
  g_cond_init(&self->changed);
  g_thread_unref(g_thread_new("sw-inbox", serve, self));
  return self;
}

SwControl sw_inbox_get_control(SwInbox *self, gboolean outlasts_pause)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  while (!self->has_control || (outlasts_pause && self->control.wish == SW_WISH_PAUSE))
    g_cond_wait(&self->changed, &self->lock);
  return self->control;
}

gboolean sw_inbox_await_work(SwInbox *self, SwWork *work)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  while (!self->has_work && self->control.wish != SW_WISH_STOP)
    g_cond_wait(&self->changed, &self->lock);
  if (!self->has_work)
    return FALSE;
  self->has_work = FALSE;
  *work = self->work;
  return TRUE;
}
