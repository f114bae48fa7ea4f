#include "model/sw-check.h"

#include "model/sw-object.h"
#include "model/sw-task.h"
#include "run/sw-query.h"

#define SETTLE_MS 400 /* longer than the gaps in typing */

struct _SwCheck {
  GObject parent;
  SwDraft *draft;
  SwLoader *loader;
  GCancellable *cancellable;
  guint timer;
  gboolean is_active;
  gboolean is_pending;
  gboolean needs_build;
  gboolean may_launch;
  SwSignature *signature;
  GError *error;
  gboolean has_estimate;
  SwEstimate estimate;
};

G_DEFINE_FINAL_TYPE(SwCheck, sw_check, G_TYPE_OBJECT)

static guint changed_signal, signature_signal;

typedef struct {
  SwChoices choices;
  GCancellable *cancellable;
  gboolean builds; /* for the signature; the trial follows as a step of its own */
  gboolean launches;
  SwSignature *signature;
  SwEstimate estimate;
  GError *error;
} Step;

static gpointer prepare(gpointer owner)
{
  SwCheck *self = owner;
  const SwChoices *choices = sw_draft_get_choices(self->draft);
  /* A job file can name a built-in source too, and change it with macros. */
  gboolean is_builtin = !g_path_is_absolute(sw_job_get_origin(choices->job));

  if (!self->is_active || !self->is_pending || self->timer)
    return NULL;
  g_clear_object(&self->cancellable);
  self->cancellable = g_cancellable_new();

  Step step = {.choices = sw_choices_copy(choices),
               .cancellable = g_object_ref(self->cancellable),
               .builds = self->needs_build,
               .launches = is_builtin || self->may_launch};
  return g_memdup2(&step, sizeof step);
}

static void take_step(gpointer data)
{
  Step *step = data;
  const SwChoices *choices = &step->choices;

  if (step->builds)
    step->signature =
        sw_query_signature(choices->job, choices->devices ? choices->devices[0] : NULL,
                           step->cancellable, &step->error);
  else if (step->launches)
    sw_trial_run(choices, &step->estimate, step->cancellable, &step->error);
  else
    sw_query_check(choices->job, (const char *const *)choices->devices, step->cancellable,
                   &step->error);
}

static void finish_step(gpointer owner, gpointer data)
{
  SwCheck *self = owner;
  Step *step = data;

  if (step->signature) {
    g_clear_pointer(&self->signature, sw_signature_free);
    self->signature = g_steal_pointer(&step->signature);
    self->needs_build = FALSE;
    g_signal_emit(self, signature_signal, 0);
    sw_loader_request(self->loader);
    return;
  }
  g_clear_error(&self->error);
  self->error = g_steal_pointer(&step->error);
  self->estimate = step->estimate;
  self->has_estimate = !self->error && step->launches;
  self->is_pending = FALSE;
  g_signal_emit(self, changed_signal, 0);
}

static void free_step(gpointer data)
{
  g_autofree Step *step = data;

  sw_choices_clear(&step->choices);
  g_object_unref(step->cancellable);
  g_clear_pointer(&step->signature, sw_signature_free);
  g_clear_error(&step->error);
}

static void start_over(SwCheck *self)
{
  g_cancellable_cancel(self->cancellable);
  sw_loader_restart(self->loader);
}

static void on_settled(gpointer data)
{
  SwCheck *self = data;

  self->timer = 0;
  sw_loader_request(self->loader);
}

static void on_changed(SwCheck *self)
{
  g_clear_handle_id(&self->timer, g_source_remove);
  self->timer = g_timeout_add_once(SETTLE_MS, on_settled, self);
  self->is_pending = TRUE;
  self->has_estimate = FALSE;
  start_over(self);
  g_signal_emit(self, changed_signal, 0);
}

static void on_source_changed(SwCheck *self)
{
  self->needs_build = TRUE;
  self->may_launch = FALSE;
}

static void on_replaced(SwCheck *self)
{
  g_clear_error(&self->error);
  g_clear_pointer(&self->signature, sw_signature_free);
  self->needs_build = TRUE;
  g_signal_emit(self, signature_signal, 0);
}

SwCheck *sw_check_new(SwDraft *draft)
{
  static const SwTaskFuncs funcs = {prepare, take_step, finish_step, free_step};
  SwCheck *self = g_object_new(SW_TYPE_CHECK, NULL);

  self->draft = g_object_ref(draft);
  self->loader = sw_loader_new(&funcs, self, 0, 0);
  self->is_pending = self->needs_build = TRUE;
  sw_listen(draft, "replaced", on_replaced, self);
  sw_listen(draft, "source-changed", on_source_changed, self);
  sw_listen(draft, "changed", on_changed, self);
  return self;
}

void sw_check_set_active(SwCheck *self, gboolean is_active)
{
  if (self->is_active == is_active)
    return;
  self->is_active = is_active;
  start_over(self);
}

void sw_check_allow_launch(SwCheck *self)
{
  self->may_launch = TRUE;
  on_changed(self);
}

void sw_check_report(SwCheck *self, const GError *error)
{
  g_clear_error(&self->error);
  self->error = g_error_copy(error);
  self->has_estimate = FALSE;
  g_signal_emit(self, changed_signal, 0);
}

gboolean sw_check_is_pending(SwCheck *self)
{
  return self->is_pending;
}

const SwSignature *sw_check_get_signature(SwCheck *self)
{
  return self->signature;
}

const GError *sw_check_get_error(SwCheck *self)
{
  return self->error;
}

const SwEstimate *sw_check_get_estimate(SwCheck *self)
{
  return self->has_estimate ? &self->estimate : NULL;
}

static void sw_check_finalize(GObject *object)
{
  SwCheck *self = SW_CHECK(object);

  g_cancellable_cancel(self->cancellable);
  g_clear_object(&self->cancellable);
  g_clear_handle_id(&self->timer, g_source_remove);
  sw_loader_free(self->loader);
  g_object_unref(self->draft);
  g_clear_pointer(&self->signature, sw_signature_free);
  g_clear_error(&self->error);
  G_OBJECT_CLASS(sw_check_parent_class)->finalize(object);
}

static void sw_check_class_init(SwCheckClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_check_finalize;
  changed_signal = sw_signal_new(klass, "changed");
  signature_signal = sw_signal_new(klass, "signature-changed");
}

static void sw_check_init(SwCheck *self)
{
}
