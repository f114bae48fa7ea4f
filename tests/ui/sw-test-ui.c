#include "sw-test-ui.h"

#include <gdk/x11/gdkx.h>
#include <locale.h>
#include <sys/prctl.h>

#include "model/sw-settings.h"
#include "model/sw-task.h"
#include "sw-application.h"

#define PATIENCE_US (180 * G_TIME_SPAN_SECOND)

static GSubprocess *server;
static GApplication *application;
static gboolean has_used_chooser;

/* GTK 4.8's file chooser leaks, in frames that a suppression cannot tell from ours. That each
 * window is freed is checked all the same. */
int __lsan_is_turned_off(void); // NOLINT
int __lsan_is_turned_off(void)  // NOLINT
{
  return has_used_chooser;
}

static void end_with_parent(gpointer data)
{
  prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void start_server(void)
{
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr(GError) error = NULL;

  g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
  server = g_subprocess_launcher_spawn(launcher, &error, "Xvfb", "-displayfd", "1", "-screen", "0",
                                       "1400x1200x24", "-nolisten", "tcp", "-noreset", NULL);
  g_assert_no_error(error);

  g_autoptr(GDataInputStream) lines = g_data_input_stream_new(g_subprocess_get_stdout_pipe(server));
  g_autofree char *number = g_data_input_stream_read_line(lines, NULL, NULL, &error);
  g_assert_nonnull(number);

  g_autofree char *display = g_strconcat(":", number, NULL);
  g_setenv("DISPLAY", display, TRUE);
}

void sw_ui_init_on_bus(int *argc, char ***argv, const char *session_bus_address)
{
  static const char *const settings[][2] = {{"GDK_BACKEND", "x11"},
                                            {"GDK_DEBUG", "gl-disable"},
                                            {"GIO_USE_VFS", "local"},
                                            {"GIO_USE_VOLUME_MONITOR", "unix"},
                                            {"GSETTINGS_BACKEND", "memory"},
                                            {"GSK_RENDERER", "cairo"},
                                            {"GTK_A11Y", "test"},
                                            {"GTK_IM_MODULE", "simple"},
                                            {"LANGUAGE", "C"}};

  sw_test_init(argc, argv);
  g_log_set_default_handler(g_log_default_handler, NULL);

  g_autofree char *config = g_build_filename(g_getenv("XDG_DATA_HOME"), "config", NULL);
  g_setenv("XDG_CONFIG_HOME", config, TRUE);
  g_setenv("DBUS_SESSION_BUS_ADDRESS", session_bus_address, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
    g_setenv(settings[i][0], settings[i][1], TRUE);
  if (g_getenv("SW_TEST_DISPLAY"))
    g_setenv("DISPLAY", g_getenv("SW_TEST_DISPLAY"), TRUE);
  else
    start_server();

  /* The tests read the window's English words and numbers, unless they choose otherwise. */
  gtk_disable_setlocale();
  g_assert_nonnull(setlocale(LC_ALL, "C.UTF-8"));
  application = G_APPLICATION(sw_application_new());
  g_assert_true(g_application_register(application, NULL, NULL));
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
}

void sw_ui_finish(void)
{
  sw_settings_close();
}

int sw_ui_run_tests(void)
{
  int status = g_test_run();

  sw_ui_finish();
  return status;
}

typedef gboolean (*Match)(GtkWidget *widget, const char *text);

static GtkWidget *search(GtkWidget *widget, Match match, const char *text)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped(widget))
    return NULL;
  if (match(widget, text))
    return widget;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = search(child, match, text);
  return found;
}

static gpointer search_windows(Match match, const char *text)
{
  GListModel *windows = gtk_window_get_toplevels();
  GtkWidget *found = NULL;

  for (guint i = g_list_model_get_n_items(windows); !found && i-- > 0;) {
    g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);

    found = search(window, match, text);
  }
  return found;
}

static gboolean has_name(GtkWidget *widget, const char *name)
{
  return g_str_equal(gtk_widget_get_name(widget), name) ||
         g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), name) == 0;
}

static gboolean holds_text(GtkWidget *widget, const char *text)
{
  return GTK_IS_LABEL(widget) && strstr(gtk_label_get_text(GTK_LABEL(widget)), text);
}

static gboolean is_text(GtkWidget *widget, const char *text)
{
  return GTK_IS_LABEL(widget) && g_str_equal(gtk_label_get_text(GTK_LABEL(widget)), text);
}

static gboolean is_window(GtkWidget *widget, const char *text)
{
  return TRUE;
}

static gboolean print_text(GtkWidget *widget, const char *text)
{
  if (GTK_IS_LABEL(widget))
    g_printerr("on screen: %s\n", gtk_label_get_text(GTK_LABEL(widget)));
  return FALSE;
}

gpointer sw_ui_find(const char *name)
{
  return search_windows(has_name, name);
}

GtkLabel *sw_ui_find_text(const char *text)
{
  return search_windows(holds_text, text);
}

static gpointer await(Match match, const char *text)
{
  gint64 since_us = g_get_monotonic_time();
  GtkWidget *found;

  while (!(found = search_windows(match, text)) || gtk_widget_get_width(found) == 0)
    sw_ui_turn(since_us, text);
  return found;
}

gpointer sw_ui_get(const char *name)
{
  return await(has_name, name);
}

GtkLabel *sw_ui_see(const char *text)
{
  return await(holds_text, text);
}

GtkLabel *sw_ui_see_exactly(const char *text)
{
  return await(is_text, text);
}

static void set_flag(gpointer flag)
{
  *(gboolean *)flag = TRUE;
}

void sw_ui_rest(double seconds)
{
  gboolean is_over = FALSE;

  g_timeout_add_once((guint)(seconds * 1000), set_flag, &is_over);
  while (!is_over)
    g_main_context_iteration(NULL, TRUE);
}

void sw_ui_turn(gint64 since_us, const char *awaited)
{
  sw_ui_rest(0.01);
  if (g_get_monotonic_time() - since_us < PATIENCE_US)
    return;
  search_windows(print_text, NULL);
  g_error("Waited in vain for %s", awaited);
}

/* Events that were sent have been handled, and what they changed has been laid out. */
static void settle(void)
{
  for (int i = 0; i < 2; i++) {
    gdk_display_sync(gdk_display_get_default());
    sw_ui_rest(0.02);
    while (g_main_context_iteration(NULL, FALSE))
      ;
  }
}

void sw_ui_xdotool(const char *const *arguments)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autoptr(GError) error = NULL;

  g_strv_builder_add(builder, "xdotool");
  g_strv_builder_addv(builder, (const char **)arguments);

  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_autoptr(GSubprocess) child = g_subprocess_newv((const char *const *)command, 0, &error);
  g_assert_no_error(error);
  sw_ui_wait(!g_subprocess_get_identifier(child));
  g_assert_true(g_subprocess_wait_check(child, NULL, NULL));
  settle();
}

static char *get_x_window(GtkWidget *widget)
{
  return g_strdup_printf(
      "%lu", gdk_x11_surface_get_xid(gtk_native_get_surface(gtk_widget_get_native(widget))));
}

void sw_ui_point(gpointer widget, double across, double down)
{
  GtkNative *native = gtk_widget_get_native(widget);
  graphene_rect_t bounds;
  double left, top;

  settle();
  g_assert_true(gtk_widget_compute_bounds(widget, GTK_WIDGET(native), &bounds));
  gtk_native_get_surface_transform(native, &left, &top);

  g_autofree char *window = get_x_window(widget);
  g_autofree char *x = g_strdup_printf("%.0f", left + bounds.origin.x + across * bounds.size.width);
  g_autofree char *y = g_strdup_printf("%.0f", top + bounds.origin.y + down * bounds.size.height);
  sw_ui_do("mousemove", "--window", window, x, y);
}

void sw_ui_click(gpointer widget)
{
  sw_ui_wait(gtk_widget_is_sensitive(widget));
  /* Like a person, look before clicking: on a busy machine the layout may still have been moving.
   */
  for (int tries = 0;
       tries == 0 || (tries < 5 && !(gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_PRELIGHT));
       tries++)
    sw_ui_point(widget, 0.5, 0.5);

  /* Held down as a finger does. Between two events that arrive together GTK may make up a motion
   * from the pointer's present state, and so drop the click, as the button is already up. */
  sw_ui_do("mousedown", "1");
  sw_ui_do("mouseup", "1");
}

/* With no window manager, nobody else hands out the keyboard. */
static void focus_newest_window(void)
{
  GtkWindow *window = await(is_window, "a window");
  g_autofree char *id = get_x_window(GTK_WIDGET(window));

  settle();
  if (!gtk_window_is_active(window))
    sw_ui_do("windowfocus", id);
}

void sw_ui_key(const char *keys)
{
  g_autofree char *line = g_strconcat("key ", keys, NULL);
  g_auto(GStrv) arguments = g_strsplit(line, " ", -1);

  focus_newest_window();
  sw_ui_xdotool((const char *const *)arguments);
}

void sw_ui_type(const char *text)
{
  focus_newest_window();
  sw_ui_do("type", "--delay", "2", "--", text);
}

void sw_ui_fill(const char *field, const char *text)
{
  sw_ui_click(search(sw_ui_get(field), has_name, "entry"));
  sw_ui_key("ctrl+a BackSpace");
  sw_ui_type(text);
}

void sw_ui_choose_file(const char *path)
{
  GtkFileChooser *chooser = sw_ui_get("GtkFileChooserDialog");
  gboolean saves = gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_SAVE;

  has_used_chooser = TRUE;
  sw_ui_key(saves ? "ctrl+a" : "ctrl+l");
  sw_ui_type(path);

  /* The chooser takes no answer until it has looked into the folder. */
  for (int i = 0; sw_ui_find("GtkFileChooserDialog"); i++) {
    g_assert_cmpint(i, <, 2000);
    if (search_windows(is_text, "Replace"))
      sw_ui_press("Replace");
    else if (i % 100 == 10)
      sw_ui_key("Return");
    sw_ui_rest(0.02);
  }
}

static void take_text(GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **)text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
}

char *sw_ui_read_clipboard(SwWindow *window)
{
  char *text = NULL;

  gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(window)), NULL, take_text,
                                &text);
  sw_ui_wait(text);
  return text;
}

SwWindow *sw_ui_reopen(void)
{
  g_application_activate(application);
  return SW_WINDOW(gtk_application_get_windows(GTK_APPLICATION(application))->data);
}

SwWindow *sw_ui_open(const char *path)
{
  g_autoptr(GSettingsSchema) schema = NULL;
  g_autofree char *runs = sw_folder_get_runs_path();

  g_object_get(sw_settings_get(), "settings-schema", &schema, NULL);

  g_auto(GStrv) keys = g_settings_schema_list_keys(schema);
  for (char **key = keys; *key; key++)
    g_settings_reset(sw_settings_get(), *key);
  /* Tall, so that nothing has to be scrolled to. */
  g_settings_set(sw_settings_get(), "window-size", "(ii)", 1280, 1200);
  sw_test_remove_tree(runs);

  SwWindow *window = sw_ui_reopen();
  if (path)
    sw_window_open(window, path);
  sw_ui_wait(sw_setup_page_get_devices(window->setup_page));
  return window;
}

void sw_ui_wait_until_closed(SwWindow **weak)
{
  sw_ui_wait(!*weak && sw_task_count() == 0);
  gdk_clipboard_set_content(gdk_display_get_clipboard(gdk_display_get_default()), NULL);
  gdk_clipboard_set_content(gdk_display_get_primary_clipboard(gdk_display_get_default()), NULL);
}

void sw_ui_close(SwWindow *window)
{
  g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
  sw_window_close_now(window);
  sw_ui_wait_until_closed(&window);
}

const SwProgress *sw_ui_progress(SwWindow *window)
{
  sw_ui_wait(sw_run_page_get_watch(window->run_page));
  return sw_watch_get_progress(sw_run_page_get_watch(window->run_page));
}

void sw_ui_wait_for_end(SwWindow *window, SwRunState state)
{
  sw_ui_wait(sw_ui_progress(window)->state >= SW_RUN_STOPPED && !window->live);
  if (state != SW_RUN_FAILED)
    g_assert_no_error(sw_ui_progress(window)->error);
  g_assert_cmpint(sw_ui_progress(window)->state, ==, state);
}
