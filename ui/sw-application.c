#include "sw-application.h"

#include <glib-unix.h>

#include "model/sw-settings.h"
#include "sw-config.h"
#include "sw-window.h"
#include "widgets/sw-widget.h"

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

struct _SwApplication {
  AdwApplication parent;
  guint signal_sources[G_N_ELEMENTS(ending_signals)];
};

G_DEFINE_FINAL_TYPE(SwApplication, sw_application, ADW_TYPE_APPLICATION)

static GtkWindow *find_window(gpointer self)
{
  for (const GList *item = gtk_application_get_windows(self); item; item = item->next)
    if (SW_IS_WINDOW(item->data))
      return item->data;
  return NULL;
}

static void sw_application_activate(GApplication *self)
{
  GtkWindow *window = find_window(self);

  gtk_window_present(window ? window : g_object_new(SW_TYPE_WINDOW, "application", self, NULL));
}

static void sw_application_open(GApplication *self, GFile **files, int n_files, const char *hint)
{
  sw_application_activate(self);
  if (g_file_peek_path(files[0]))
    sw_window_open(SW_WINDOW(find_window(self)), g_file_peek_path(files[0]));
  else
    sw_widget_toast(find_window(self), _("Only files on this computer can be used"));
}

static void show_about(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  adw_show_about_window(find_window(self), "application-name", "Slicewatch", "application-icon",
                        SW_APP_ID, "version", SW_VERSION, "comments",
                        _("Runs long OpenCL jobs in slices too short for a GPU’s watchdog to stop, "
                          "keeps every result, and shows it all live."),
                        "translator-credits", _("translator-credits"), NULL);
}

static void quit(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  if (find_window(self))
    gtk_window_close(find_window(self));
}

static gboolean on_ending_signal(gpointer self)
{
  if (find_window(self))
    sw_window_close_now(SW_WINDOW(find_window(self)));
  return G_SOURCE_CONTINUE;
}

static void apply_style(SwApplication *self)
{
  g_autofree char *style = g_settings_get_string(sw_settings_get(), "style");

  adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                     g_str_equal(style, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                     : g_str_equal(style, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                   : ADW_COLOR_SCHEME_DEFAULT);
}

static void add_actions(SwApplication *self)
{
  static const GActionEntry entries[] = {{.name = "about", .activate = show_about},
                                         {.name = "quit", .activate = quit}};
  static const char *const keys[] = {"profile", "style"};
  static const char *const shortcuts[][4] = {
      {"app.quit", "<Control>q"},
      {"window.close", "<Control>w"},
      {"win.new-run", "<Control>n"},
      {"win.open-run", "<Control><Shift>o"},
      {"win.sidebar", "F9"},
      {"win.resume::", "<Control>r"},
      {"setup.start", "<Control>Return", "<Control>KP_Enter"},
      {"setup.open", "<Control>o"},
      {"setup.save", "<Control>s"},
      {"setup.save-as", "<Control><Shift>s"},
      {"setup.copy-command", "<Control><Shift>c"},
      {"run.pause", "<Control>p"},
      {"run.stop", "<Control>k"},
      {"run.export", "<Control>e"},
      {"run.export-rows", "<Control><Shift>e"},
      {"run.go-to-row", "<Control>g"},
      {"run.zoom-in", "<Control>plus", "<Control>equal"},
      {"run.zoom-out", "<Control>minus"},
      {"run.zoom-all", "<Control>0"},
  };

  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
    g_autoptr(GAction) action = g_settings_create_action(sw_settings_get(), keys[i]);

    g_action_map_add_action(G_ACTION_MAP(self), action);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
    gtk_application_set_accels_for_action(GTK_APPLICATION(self), shortcuts[i][0], shortcuts[i] + 1);
}

static void sw_application_startup(GApplication *application)
{
  SwApplication *self = SW_APPLICATION(application);

  G_APPLICATION_CLASS(sw_application_parent_class)->startup(application);
  gtk_window_set_default_icon_name(SW_APP_ID);
  add_actions(self);
  apply_style(self);
  sw_listen(sw_settings_get(), "changed::style", apply_style, self);
  for (gsize i = 0; i < G_N_ELEMENTS(ending_signals); i++)
    self->signal_sources[i] = g_unix_signal_add(ending_signals[i], on_ending_signal, self);
}

static void sw_application_shutdown(GApplication *application)
{
  for (gsize i = 0; i < G_N_ELEMENTS(ending_signals); i++)
    g_clear_handle_id(&SW_APPLICATION(application)->signal_sources[i], g_source_remove);
  sw_settings_close();
  G_APPLICATION_CLASS(sw_application_parent_class)->shutdown(application);
}

static int sw_application_handle_local_options(GApplication *application, GVariantDict *options)
{
  if (!g_variant_dict_contains(options, "version"))
    return -1;
  g_print("slicewatch %s\n", SW_VERSION);
  return EXIT_SUCCESS;
}

SwApplication *sw_application_new(void)
{
  return g_object_new(SW_TYPE_APPLICATION, "application-id", SW_APP_ID, "flags",
                      G_APPLICATION_HANDLES_OPEN, NULL);
}

static void sw_application_class_init(SwApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS(klass);

  sw_ui_register_resource();
  application_class->startup = sw_application_startup;
  application_class->shutdown = sw_application_shutdown;
  application_class->activate = sw_application_activate;
  application_class->open = sw_application_open;
  application_class->handle_local_options = sw_application_handle_local_options;
}

static void sw_application_init(SwApplication *self)
{
  GApplication *application = G_APPLICATION(self);

  g_application_set_option_context_parameter_string(application,
                                                    _("[FILE.cl | FILE.job | RUN_FOLDER]"));
  g_application_add_main_option(application, "version", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE,
                                _("Print the version"), NULL);
}
