#include "model/sw-task.h"

struct SwLoader {
  const SwTaskFuncs *funcs;
  gpointer owner;
  guint rest_ms;
  guint rest_factor;
  guint rest_source;
  gboolean is_busy;
  gboolean is_wanted;
  gboolean is_stale;
};

typedef struct {
  const SwTaskFuncs *funcs;
  GWeakRef owner;
  gpointer data;
  GApplication *application;
  SwLoader *loader; /* a reference, or NULL */
  gint64 took_us;
} Call;

static guint n_calls;

static void advance(SwLoader *self);

static void end_rest(gpointer data)
{
  SwLoader *self = data;

  self->rest_source = 0;
  advance(self);
}

static void finish_load(SwLoader *self, gint64 took_us)
{
  self->is_busy = FALSE;
  if (self->is_stale)
    advance(self);
  else
    self->rest_source = g_timeout_add_once(
        MAX(self->rest_ms, (guint)(self->rest_factor * took_us / 1000)), end_rest, self);
}

static void work(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Call *call = data;
  gint64 start_us = g_get_monotonic_time();

  call->funcs->work(call->data);
  call->took_us = g_get_monotonic_time() - start_us;
  g_task_return_boolean(task, TRUE);
}

static void finish(GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Call *call = data;
  g_autoptr(GObject) owner = g_weak_ref_get(&call->owner);

  if (owner && call->funcs->done && !(call->loader && call->loader->is_stale))
    call->funcs->done(owner, call->data);
  if (call->funcs->free)
    call->funcs->free(call->data);
  if (owner && call->loader && call->loader->owner)
    finish_load(call->loader, call->took_us);
  g_clear_pointer(&call->loader, g_rc_box_release);
  g_clear_pointer(&call->application, g_application_release);
  g_weak_ref_clear(&call->owner);
  n_calls--;
}

static void start(const SwTaskFuncs *funcs, gpointer owner, gpointer data, SwLoader *loader)
{
  Call *call = g_new(Call, 1);
  g_autoptr(GTask) task = g_task_new(NULL, NULL, finish, call);

  *call = (Call){
      .funcs = funcs, .data = data, .application = g_application_get_default(), .loader = loader};
  n_calls++;
  g_weak_ref_init(&call->owner, owner);
  if (call->application)
    g_application_hold(call->application);
  g_task_set_task_data(task, call, NULL);
  g_task_run_in_thread(task, work);
}

void sw_task_run(const SwTaskFuncs *funcs, gpointer owner, gpointer data)
{
  start(funcs, owner, data, NULL);
}

guint sw_task_count(void)
{
  return n_calls;
}

static void advance(SwLoader *self)
{
  if (self->is_busy || self->rest_source || !self->is_wanted)
    return;

  gpointer data = self->funcs->prepare(self->owner);
  self->is_wanted = self->is_stale = FALSE;
  self->is_busy = data != NULL;
  if (data)
    start(self->funcs, self->owner, data, g_rc_box_acquire(self));
}

SwLoader *sw_loader_new(const SwTaskFuncs *funcs, gpointer owner, guint rest_ms, guint rest_factor)
{
  SwLoader *self = g_rc_box_new(SwLoader);

  *self =
      (SwLoader){.funcs = funcs, .owner = owner, .rest_ms = rest_ms, .rest_factor = rest_factor};
  return self;
}

void sw_loader_free(SwLoader *self)
{
  g_clear_handle_id(&self->rest_source, g_source_remove);
  self->owner = NULL;
  self->is_stale = TRUE;
  g_rc_box_release(self);
}

void sw_loader_request(SwLoader *self)
{
  self->is_wanted = TRUE;
  advance(self);
}

void sw_loader_restart(SwLoader *self)
{
  g_clear_handle_id(&self->rest_source, g_source_remove);
  self->is_stale = TRUE;
  sw_loader_request(self);
}
