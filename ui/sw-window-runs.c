/* The run that is going: starting or resuming it, and what the desktop is told of it. */

#include "base/sw-size.h"
#include "model/sw-settings.h"
#include "model/sw-words.h"
#include "sw-window-private.h"
#include "widgets/sw-widget.h"

/* The user may well have turned to something else after this long. */
#define LONG_RUN_US (10 * G_TIME_SPAN_SECOND)

static SwChoices *get_choices(SwWindow *self)
{
  return sw_draft_get_choices(sw_setup_page_get_draft(self->setup_page));
}

static void keep_awake(SwWindow *self, gboolean is_wanted)
{
  GtkApplication *application = gtk_window_get_application(GTK_WINDOW(self));

  if (!application || is_wanted == self->keeps_awake)
    return;
  self->keeps_awake = is_wanted;
  if (is_wanted)
    self->inhibit_cookie = gtk_application_inhibit(
        application, GTK_WINDOW(self), GTK_APPLICATION_INHIBIT_SUSPEND, _("A job is running"));
  else if (self->inhibit_cookie)
    gtk_application_uninhibit(application, self->inhibit_cookie);
}

static void notify(SwWindow *self, SwWatch *watch)
{
  const SwProgress *progress = sw_watch_get_progress(watch);
  GApplication *application = g_application_get_default();

  if (gtk_window_is_active(GTK_WINDOW(self)) || !g_application_get_dbus_connection(application) ||
      g_get_monotonic_time() - self->live_since_us < LONG_RUN_US)
    return;

  g_autofree char *state = sw_words_state(progress->state, progress->fraction, progress->is_guess);
  g_autofree char *title = g_strdup_printf(_("%s: %s"), sw_watch_get_title(watch), state);
  g_autofree char *valid_title = g_utf8_make_valid(title, -1);
  g_autofree char *body =
      progress->error ? sw_words_error(progress->error)
      : progress->results > 0
          ? sw_words_results(progress->results)
          : sw_words_fill(_("It took %s"), sw_format_duration(progress->wall_s));
  g_autoptr(GNotification) notification = g_notification_new(valid_title);
  g_notification_set_body(notification, body);
  g_application_send_notification(application, "run", notification);
  self->has_notified = TRUE;
}

static void on_progress(SwWindow *self, SwWatch *watch)
{
  const SwProgress *progress = sw_watch_get_progress(watch);
  gboolean is_working = progress->state <= SW_RUN_RUNNING;

  /* A run that pauses by itself needs the user as much as one that has ended. */
  if (self->keeps_awake && progress->state == SW_RUN_PAUSED && progress->error)
    notify(self, watch);
  keep_awake(self, is_working);
}

static void on_ended(SwWindow *self, SwWatch *watch)
{
  g_autoptr(SwWatch) ended = g_steal_pointer(&self->live);
  const SwProgress *progress = sw_watch_get_progress(watch);
  gboolean is_shown = sw_window_get_shown(self) == watch;

  sw_run_list_set_live(self->run_list, NULL);
  sw_setup_page_set_blocked(self->setup_page, FALSE);
  /* A mistake in the job is shown where it can be mended. */
  if (!self->is_live_new ||
      (progress->folder && !g_error_matches(progress->error, SW_ERROR, SW_ERROR_BUILD))) {
    sw_window_enable_actions(self);
    notify(self, watch);
    return;
  }
  if (is_shown)
    sw_window_show(self, NULL);
  if (progress->error)
    sw_setup_page_report(self->setup_page, progress->error);
}

static void go(SwWindow *self, const SwRunParams *params, const char *title)
{
  sw_setup_page_set_blocked(self->setup_page, TRUE);
  self->live = sw_watch_start(params, title);
  self->live_since_us = g_get_monotonic_time();
  self->is_live_new = params->job != NULL;
  sw_listen(self->live, "changed", on_progress, self);
  sw_listen(self->live, "ended", on_ended, self);
  sw_run_list_set_live(self->run_list, self->live);
  sw_window_show(self, self->live);
  gtk_widget_grab_focus(GTK_WIDGET(self->run_page));
  keep_awake(self, TRUE);
}

static void start(SwWindow *self)
{
  SwRunParams params = sw_choices_get_params(get_choices(self));
  g_autofree char *title = sw_job_dup_title(params.job);

  go(self, &params, title);
}

/* Floats may round differently on another model of device, so a run keeps to its own if it can. */
static GStrv find_own_devices(SwWindow *self, SwWatch *watch)
{
  g_autoptr(SwCheckpoint) checkpoint = sw_watch_copy_checkpoint(watch);
  const GPtrArray *devices = sw_setup_page_get_devices(self->setup_page);
  g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
  guint n_found = 0;

  for (guint i = 0; devices && i < devices->len; i++) {
    const SwDevice *device = devices->pdata[i];
    g_autofree char *name = g_strdup_printf("%s (%s)", device->name, device->id);

    if ((n_found > 0 && sw_watch_get_manifest(watch)->indivisible) ||
        !g_ptr_array_find_with_equal_func(checkpoint->devices, name, g_str_equal, NULL))
      continue;
    g_strv_builder_add(ids, device->id);
    n_found++;
  }
  return n_found > 0 ? g_strv_builder_end(ids) : NULL;
}

static void resume(GSimpleAction *action, GVariant *device, gpointer data)
{
  SwWindow *self = data;
  g_autoptr(SwWatch) watch = g_object_ref(sw_window_get_shown(self));
  const char *asked[] = {g_variant_get_string(device, NULL), NULL};

  if (!sw_watch_can_resume(watch))
    return;

  g_auto(GStrv) own = find_own_devices(self, watch);
  const SwChoices *choices = get_choices(self);
  go(self,
     &(SwRunParams){.folder = sw_watch_get_progress(watch)->folder,
                    .devices = *asked[0] ? asked : (const char *const *)own,
                    .profile = choices->profile,
                    .slice_ms = choices->slice_ms,
                    .limit_ms = choices->limit_ms},
     sw_watch_get_title(watch));
}

static void on_profile_changed(SwWindow *self)
{
  if (self->live && sw_watch_get_run(self->live))
    sw_run_set_profile(sw_watch_get_run(self->live),
                       g_settings_get_enum(sw_settings_get(), "profile"));
}

static void on_devices_found(SwWindow *self)
{
  sw_run_page_set_devices(self->run_page, sw_setup_page_get_devices(self->setup_page));
}

void sw_window_init_runs(SwWindow *self)
{
  static const GActionEntry entries[] = {
      {.name = "resume", .activate = resume, .parameter_type = "s"}};

  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
  sw_listen(self->setup_page, "start", start, self);
  sw_listen(self->setup_page, "devices-found", on_devices_found, self);
  sw_listen(sw_settings_get(), "changed::profile", on_profile_changed, self);
}
