#include "model/sw-settings.h"
#include "setup/sw-setup-files.h"
#include "sw-window-private.h"
#include "widgets/sw-widget.h"

G_DEFINE_FINAL_TYPE(SwWindow, sw_window, ADW_TYPE_APPLICATION_WINDOW)

SwWatch *sw_window_get_shown(SwWindow *self)
{
  return gtk_stack_get_visible_child(self->pages) == GTK_WIDGET(self->run_page)
             ? sw_run_page_get_watch(self->run_page)
             : NULL;
}

void sw_window_enable_actions(SwWindow *self)
{
  SwWatch *watch = sw_window_get_shown(self);

  sw_action_enable(self, "delete-run",
                   watch && watch != self->live && sw_watch_get_progress(watch)->folder);
  sw_action_enable(self, "resume", watch && !self->live);
}

void sw_window_show(SwWindow *self, SwWatch *watch)
{
  self->opening++;
  /* A run that is going keeps its page, so that coming back to it costs nothing. */
  sw_run_page_set_watch(self->run_page, watch ? watch : self->live);
  gtk_stack_set_visible_child(self->pages,
                              watch ? GTK_WIDGET(self->run_page) : GTK_WIDGET(self->setup_page));
  sw_run_list_select(self->run_list, watch);
  sw_window_enable_actions(self);
  if (adw_flap_get_folded(self->flap))
    adw_flap_set_reveal_flap(self->flap, FALSE);
}

static void new_run(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  sw_window_show(data, NULL);
}

static gboolean on_drop(SwWindow *self, const GValue *value)
{
  const GSList *files = g_value_get_boxed(value);
  const char *path = files ? g_file_peek_path(files->data) : NULL;

  if (path)
    sw_window_open(self, path);
  return path != NULL;
}

/* Coming back from elsewhere, where the kernel may have been edited or a run made. */
static void on_activity_changed(SwWindow *self)
{
  if (!gtk_window_is_active(GTK_WINDOW(self)) || !gtk_window_get_application(GTK_WINDOW(self)))
    return;
  sw_draft_reload(sw_setup_page_get_draft(self->setup_page));
  sw_run_list_reload(self->run_list);
  if (self->has_notified)
    g_application_withdraw_notification(g_application_get_default(), "run");
  self->has_notified = FALSE;
}

void sw_window_close_now(SwWindow *self)
{
  GtkWindow *window = GTK_WINDOW(self);
  int width, height;

  gtk_window_get_default_size(window, &width, &height);
  g_settings_set(sw_settings_get(), "window-size", "(ii)", width, height);
  g_settings_set_boolean(sw_settings_get(), "window-maximized", gtk_window_is_maximized(window));
  sw_setup_page_remember(self->setup_page);
  if (self->live && sw_watch_get_run(self->live))
    sw_run_stop(sw_watch_get_run(self->live));
  gtk_window_destroy(window);
}

static void close_after_saving(SwSetupPage *page, const char *name)
{
  sw_window_close_now(SW_WINDOW(gtk_widget_get_root(GTK_WIDGET(page))));
}

static void settle_and_close(SwWindow *self)
{
  sw_setup_files_settle(self->setup_page, close_after_saving, NULL);
}

static gboolean sw_window_close_request(GtkWindow *window)
{
  SwWindow *self = SW_WINDOW(window);

  if (!self->live && !sw_run_page_is_exporting(self->run_page)) {
    settle_and_close(self);
    return GDK_EVENT_STOP;
  }

  AdwMessageDialog *dialog =
      self->live
          ? sw_widget_ask(self, _("Stop the Run and Close?"),
                          _("Its results are kept, and you can resume it from the list of runs."))
          : sw_widget_ask(self, _("Stop the Export and Close?"),
                          _("The file will not be written."));
  adw_message_dialog_add_response(dialog, "stop", _("_Stop and Close"));
  adw_message_dialog_set_response_appearance(dialog, "stop", ADW_RESPONSE_DESTRUCTIVE);
  sw_listen(dialog, "response::stop", settle_and_close, self);
  gtk_window_present(GTK_WINDOW(dialog));
  return GDK_EVENT_STOP;
}

static void sw_window_dispose(GObject *object)
{
  g_clear_object(&SW_WINDOW(object)->live);
  G_OBJECT_CLASS(sw_window_parent_class)->dispose(object);
}

static void sw_window_class_init(SwWindowClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = sw_window_dispose;
  GTK_WINDOW_CLASS(klass)->close_request = sw_window_close_request;
  g_type_ensure(SW_TYPE_RUN_LIST);
  g_type_ensure(SW_TYPE_SETUP_PAGE);
  g_type_ensure(SW_TYPE_RUN_PAGE);
  sw_template_load(klass, "sw-window.ui");
  sw_template_child(klass, SwWindow, flap);
  sw_template_child(klass, SwWindow, pages);
  sw_template_child(klass, SwWindow, run_list);
  sw_template_child(klass, SwWindow, setup_page);
  sw_template_child(klass, SwWindow, run_page);
  sw_template_callback(klass, on_activity_changed);
}

static void restore_size(GtkWindow *window)
{
  int width, height;

  g_settings_get(sw_settings_get(), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size(window, MAX(width, -1), MAX(height, -1));
  if (g_settings_get_boolean(sw_settings_get(), "window-maximized"))
    gtk_window_maximize(window);
}

static void sw_window_init(SwWindow *self)
{
  static const GActionEntry entries[] = {{.name = "new-run", .activate = new_run}};
  GtkWidget *widget = GTK_WIDGET(self);
  GtkDropTarget *drop = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  gtk_widget_init_template(widget);
  restore_size(GTK_WINDOW(self));

  g_autoptr(GPropertyAction) sidebar = g_property_action_new("sidebar", self->flap, "reveal-flap");
  g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(sidebar));
  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
  gtk_widget_insert_action_group(widget, "setup", sw_setup_page_get_actions(self->setup_page));
  gtk_widget_insert_action_group(widget, "run", sw_run_page_get_actions(self->run_page));
  sw_window_init_runs(self);
  sw_window_init_folders(self);

  /* Before the editor, which would take a dropped file as text. */
  gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(drop), GTK_PHASE_CAPTURE);
  sw_listen(drop, "drop", on_drop, self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drop));
  sw_window_show(self, NULL);
}
