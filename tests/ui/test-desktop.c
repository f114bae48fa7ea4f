/* What the window tells the desktop, heard by stand-ins on a session bus of the test's own. */

#include "sw-test-ui.h"

static const char interfaces[] =
    "<node>"
    "<interface name='org.gnome.SessionManager'>"
    "<method name='Inhibit'><arg type='s'/><arg type='u'/><arg type='s'/><arg type='u'/>"
    "<arg type='u' direction='out'/></method>"
    "<method name='Uninhibit'><arg type='u'/></method>"
    "</interface>"
    "<interface name='org.gtk.Notifications'>"
    "<method name='AddNotification'><arg type='s'/><arg type='s'/><arg type='a{sv}'/></method>"
    "<method name='RemoveNotification'><arg type='s'/><arg type='s'/></method>"
    "</interface>"
    "</node>";

static GTestDBus *session;
static GAsyncQueue *calls;

static void on_call(GDBusConnection *bus, const char *sender, const char *path,
                    const char *interface, const char *method, GVariant *arguments,
                    GDBusMethodInvocation *call, gpointer data)
{
  g_autofree char *text = g_variant_print(arguments, FALSE);

  g_async_queue_push(calls, g_strconcat(method, text, NULL));
  g_dbus_method_invocation_return_value(
      call, g_str_equal(method, "Inhibit") ? g_variant_new("(u)", 77) : NULL);
}

/* On a thread of its own, since GTK waits for some answers. */
static gpointer serve(gpointer address)
{
  static const GDBusInterfaceVTable table = {.method_call = on_call};
  GMainContext *context = g_main_context_new();

  g_main_context_push_thread_default(context);

  GDBusNodeInfo *node = g_dbus_node_info_new_for_xml(interfaces, NULL);
  g_autoptr(GDBusConnection) bus =
      g_dbus_connection_new_for_address_sync(address,
                                             G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                                 G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION,
                                             NULL, NULL, NULL);
  for (GDBusInterfaceInfo **interface = node->interfaces; *interface; interface++) {
    g_autofree char *path = g_strdelimit(g_strconcat("/", (*interface)->name, NULL), ".", '/');

    g_dbus_connection_register_object(bus, path, *interface, &table, NULL, NULL, NULL);
    g_variant_unref(g_dbus_connection_call_sync(
        bus, "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "RequestName",
        g_variant_new("(su)", (*interface)->name, 0), NULL, G_DBUS_CALL_FLAGS_NONE, -1, NULL,
        NULL));
  }
  g_dbus_node_info_unref(node);
  g_async_queue_push(calls, g_strdup("ready"));
  for (;;)
    g_main_context_iteration(context, TRUE);
  return NULL;
}

static void hear(const char *beginning, const char *part)
{
  g_autofree char *call = NULL;

  sw_ui_wait((call = g_async_queue_try_pop(calls)));
  g_assert_true(g_str_has_prefix(call, beginning));
  sw_assert_contains(call, part);
}

static void test_suspend_and_notification(void)
{
  SwWindow *window = sw_ui_open(NULL);
  GtkWindow *other = GTK_WINDOW(gtk_window_new());

  sw_ui_fill("size", "1e13");
  sw_ui_press("Smooth Desktop");
  sw_ui_press("Start");
  hear("Inhibit(", "'A job is running', 4)");
  sw_ui_wait(sw_ui_progress(window)->results > 0);

  /* The user has been at something else for a minute. */
  window->live_since_us -= G_TIME_SPAN_MINUTE;
  gtk_window_present(other);
  sw_ui_key("Escape");
  sw_ui_wait(!gtk_window_is_active(GTK_WINDOW(window)));
  sw_run_stop(sw_watch_get_run(window->live));
  hear("Uninhibit(", "77");
  hear("AddNotification(", "Primes: Stopped at");

  gtk_window_destroy(other);
  sw_ui_key("Escape");
  hear("RemoveNotification(", "'run'");
  sw_ui_close(window);
}

static void test_dropping_a_file(void)
{
  g_autoptr(GFile) file = g_file_new_for_path(
      sw_test_write("dropped.cl", "__kernel void dropped(__global int *caught) {}"));
  g_autoptr(GdkContentProvider) content = gdk_content_provider_new_typed(G_TYPE_FILE, file);
  SwWindow *window = sw_ui_open(NULL);
  GtkWidget *source =
      g_object_new(GTK_TYPE_WINDOW, "decorated", FALSE, "child", gtk_label_new("A file"), NULL);
  GtkDragSource *drag = g_object_new(GTK_TYPE_DRAG_SOURCE, "content", content, NULL);

  gtk_widget_add_controller(source, GTK_EVENT_CONTROLLER(drag));
  gtk_window_present(GTK_WINDOW(source));
  sw_ui_point(sw_ui_see("A file"), 0.5, 0.5);
  sw_ui_do("mousedown", "1");
  sw_ui_rest(0.3);
  for (int step = 0; step < 5; step++)
    sw_ui_do("mousemove_relative", step == 0 ? "15" : "120", step == 0 ? "15" : "90");
  sw_ui_rest(0.3);
  sw_ui_do("mouseup", "1");
  sw_ui_see_exactly("caught");
  gtk_window_destroy(GTK_WINDOW(source));
  sw_ui_close(window);
}

static gboolean has_words(GtkWidget *widget)
{
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    if (gtk_widget_get_mapped(child) && has_words(child))
      return TRUE;
  return GTK_IS_LABEL(widget);
}

/* Returns how many controls there are. GTK names the parts of its own composite widgets. */
static guint check_names(GtkWidget *widget)
{
  GtkAccessible *accessible = GTK_ACCESSIBLE(widget);
  guint n_controls = 0;

  if (!gtk_widget_get_mapped(widget) || GTK_IS_WINDOW_CONTROLS(widget))
    return 0;
  if (GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) ||
      GTK_IS_ENTRY(widget) || GTK_IS_SCALE(widget) || GTK_IS_DROP_DOWN(widget) ||
      (gtk_widget_get_focusable(widget) && g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Sw"))) {
    if (!gtk_test_accessible_has_property(accessible, GTK_ACCESSIBLE_PROPERTY_LABEL) &&
        !gtk_test_accessible_has_relation(accessible, GTK_ACCESSIBLE_RELATION_LABELLED_BY) &&
        !has_words(widget) && !ADW_IS_SPLIT_BUTTON(gtk_widget_get_parent(widget)))
      g_error("A %s in a %s has no name", G_OBJECT_TYPE_NAME(widget),
              G_OBJECT_TYPE_NAME(gtk_widget_get_parent(widget)));
    return 1;
  }
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    n_controls += check_names(child);
  return n_controls;
}

static void test_every_control_has_a_name(void)
{
  SwWindow *window = sw_ui_open(NULL);

  sw_ui_press("More Options");
  g_assert_cmpuint(check_names(GTK_WIDGET(window)), >, 20);
  sw_ui_fill("size", "1e13");
  sw_ui_press("Start");
  sw_ui_get("results_chart");
  g_assert_cmpuint(check_names(GTK_WIDGET(window)), >, 15);
  sw_ui_close(window);
}

int main(int argc, char **argv)
{
  session = g_test_dbus_new(G_TEST_DBUS_NONE);
  g_test_dbus_up(session);
  calls = g_async_queue_new_full(g_free);
  g_thread_unref(g_thread_new("desktop", serve, (gpointer)g_test_dbus_get_bus_address(session)));
  g_free(g_async_queue_pop(calls));

  sw_ui_init_on_bus(&argc, &argv, g_test_dbus_get_bus_address(session));
  g_test_add_func("/desktop/suspend-and-notification", test_suspend_and_notification);
  g_test_add_func("/desktop/dropping-a-file", test_dropping_a_file);
  g_test_add_func("/desktop/every-control-has-a-name", test_every_control_has_a_name);
  return sw_ui_run_tests();
}
