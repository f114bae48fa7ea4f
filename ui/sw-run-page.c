#include "sw-run-page.h"

#include "model/sw-words.h"
#include "monitor/sw-monitor.h"
#include "results/sw-copy.h"
#include "results/sw-export-dialog.h"
#include "results/sw-results.h"
#include "widgets/sw-banner.h"
#include "widgets/sw-widget.h"

#define NARROW_RESULTS 320
#define ZOOM_FACTOR 2.0

struct _SwRunPage {
  GtkBox parent;
  SwWatch *watch;
  GSimpleActionGroup *actions;
  AdwWindowTitle *title;
  GtkButton *pause_button;
  GtkWidget *stop_button, *pace_button, *resume_button, *export_button;
  GMenu *resume_menu;
  SwBanner *banner;
  GtkPaned *panes;
  SwMonitor *monitor;
  SwResults *results;
  SwExporter *exporter;
};

G_DEFINE_FINAL_TYPE(SwRunPage, sw_run_page, GTK_TYPE_BOX)

static void show_banner(SwRunPage *self, const SwProgress *progress)
{
  if (progress->error) {
    g_autofree char *text = sw_words_error(progress->error);

    sw_banner_show(self->banner, progress->state == SW_RUN_FAILED ? SW_TONE_ERROR : SW_TONE_WARNING,
                   text);
  } else {
    sw_banner_show(self->banner, SW_TONE_INFO, progress->notice);
  }
}

static char *describe_run(SwWatch *watch)
{
  const SwManifest *manifest = sw_watch_get_manifest(watch);
  const GArray *lanes = sw_watch_get_progress(watch)->lanes;
  g_autofree char *device = lanes->len > 1 ? g_strdup_printf(_("%u devices"), lanes->len)
                            : lanes->len == 1
                                ? g_strdup(g_array_index(lanes, SwLane, 0).device->name)
                                : sw_watch_dup_device_name(watch, 0);
  g_autofree char *text = g_strjoin(" · ", manifest ? manifest->description : "",
                                    manifest && *device ? device : NULL, NULL);

  return g_utf8_make_valid(text, -1);
}

static void show_controls(SwRunPage *self)
{
  const SwProgress *progress = sw_watch_get_progress(self->watch);
  gboolean is_live = sw_watch_get_run(self->watch) != NULL;
  gboolean is_paused = progress->state == SW_RUN_PAUSED;
  const char *pause = is_paused ? _("Continue") : _("Pause");
  const char *icon = is_paused ? "media-playback-start-symbolic" : "media-playback-pause-symbolic";

  if (g_strcmp0(gtk_button_get_icon_name(self->pause_button), icon) != 0) {
    gtk_button_set_icon_name(self->pause_button, icon);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->pause_button), pause);
    sw_widget_set_label(self->pause_button, pause);
  }
  gtk_widget_set_visible(GTK_WIDGET(self->pause_button), is_live);
  gtk_widget_set_visible(self->stop_button, is_live);
  gtk_widget_set_visible(self->pace_button, is_live);
  gtk_widget_set_visible(self->resume_button, sw_watch_can_resume(self->watch));
  sw_widget_set_class(self->export_button, "suggested-action",
                      progress->state == SW_RUN_COMPLETE || progress->reached_limit);
}

static void enable_actions(SwRunPage *self)
{
  static const char *const viewing[] = {"zoom-in",   "zoom-out", "zoom-all",
                                        "go-to-row", "copy",     "show-folder"};
  static const char *const exporting[] = {"export", "export-rows", "export-slices", "export-trace"};
  gboolean is_shown = self->watch && gtk_widget_get_mapped(GTK_WIDGET(self));
  gboolean is_going = self->watch && sw_watch_get_run(self->watch) &&
                      sw_watch_get_progress(self->watch)->state < SW_RUN_STOPPING;
  gboolean has_tables = is_shown && sw_results_get_table_name(self->results);

  sw_action_enable(self->actions, "pause", is_going);
  sw_action_enable(self->actions, "stop", is_going);
  for (gsize i = 0; i < G_N_ELEMENTS(viewing); i++)
    sw_action_enable(self->actions, viewing[i], has_tables);
  for (gsize i = 0; i < G_N_ELEMENTS(exporting); i++)
    sw_action_enable(self->actions, exporting[i],
                     has_tables && !sw_exporter_is_busy(self->exporter));
}

static void refresh(SwRunPage *self)
{
  if (!self->actions)
    return;
  enable_actions(self);
  if (!self->watch)
    return;

  g_autofree char *title = g_utf8_make_valid(sw_watch_get_title(self->watch), -1);
  g_autofree char *subtitle = describe_run(self->watch);
  adw_window_title_set_title(self->title, title);
  adw_window_title_set_subtitle(self->title, subtitle);
  show_banner(self, sw_watch_get_progress(self->watch));
  show_controls(self);
}

/* A drawing or many columns get more of the page. */
static void split(SwRunPage *self)
{
  int width = gtk_widget_get_width(GTK_WIDGET(self->panes));

  if (width > 0)
    gtk_paned_set_position(self->panes, sw_results_is_wide(self->results) ? width * 3 / 5
                                                                          : width - NARROW_RESULTS);
}

static void pause_or_continue(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SwWatch *watch = SW_RUN_PAGE(data)->watch;

  if (sw_watch_get_progress(watch)->state == SW_RUN_PAUSED)
    sw_run_continue(sw_watch_get_run(watch));
  else
    sw_run_pause(sw_watch_get_run(watch));
}

static void stop(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  sw_run_stop(sw_watch_get_run(SW_RUN_PAGE(data)->watch));
}

static void export(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SwRunPage *self = data;
  const char *name = g_action_get_name(G_ACTION(action));
  SwExportChoice choice = {
      .table =
          g_str_equal(name, "export") ? sw_results_get_table_name(self->results) : SW_SLICES_TABLE,
      .format = g_str_equal(name, "export-trace") ? SW_EXPORT_TRACE : SW_EXPORT_CSV};

  sw_exporter_begin(self->exporter, self->watch, &choice);
}

static void export_rows(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SwRunPage *self = data;

  sw_export_dialog_present(self->exporter, self->watch, sw_results_get_table_name(self->results),
                           sw_results_get_rows(self->results));
}

static void zoom(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SwTimeline *timeline = sw_monitor_get_timeline(SW_RUN_PAGE(data)->monitor);
  const char *name = g_action_get_name(G_ACTION(action));

  if (g_str_equal(name, "zoom-all"))
    sw_timeline_show_all(timeline);
  else
    sw_timeline_zoom(timeline, g_str_equal(name, "zoom-in") ? ZOOM_FACTOR : 1 / ZOOM_FACTOR, -1);
}

static void go_to_row(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  sw_results_ask_for_row(SW_RUN_PAGE(data)->results);
}

static void copy(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  sw_copy_selection(data, sw_results_get_rows(SW_RUN_PAGE(data)->results));
}

static void show_folder(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  g_autofree char *uri =
      g_filename_to_uri(sw_watch_get_progress(SW_RUN_PAGE(data)->watch)->folder, NULL, NULL);

  gtk_show_uri(GTK_WINDOW(gtk_widget_get_root(data)), uri, GDK_CURRENT_TIME);
}

void sw_run_page_set_watch(SwRunPage *self, SwWatch *watch)
{
  if (watch == self->watch)
    return;
  if (self->watch)
    g_signal_handlers_disconnect_by_data(self->watch, self);
  g_set_object(&self->watch, watch);
  sw_monitor_set_watch(self->monitor, watch);
  sw_results_set_watch(self->results, watch);
  sw_exporter_dismiss(self->exporter);
  if (watch)
    sw_listen(watch, "changed", refresh, self);
  refresh(self);
}

SwWatch *sw_run_page_get_watch(SwRunPage *self)
{
  return self->watch;
}

void sw_run_page_set_devices(SwRunPage *self, GPtrArray *devices)
{
  g_menu_remove_all(self->resume_menu);
  for (guint i = 0; i < devices->len; i++) {
    const SwDevice *device = devices->pdata[i];
    g_autoptr(GString) label = g_string_new(NULL);

    g_string_printf(label, "%s · %s", device->id, device->name);
    g_string_replace(label, "_", "__", 0);

    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target(item, "win.resume", "s", device->id);
    g_menu_append_item(self->resume_menu, item);
  }
  if (devices->len > 1)
    g_menu_append(self->resume_menu, _("All Devices"), "win.resume::all");
}

GActionGroup *sw_run_page_get_actions(SwRunPage *self)
{
  return G_ACTION_GROUP(self->actions);
}

gboolean sw_run_page_is_exporting(SwRunPage *self)
{
  return sw_exporter_is_busy(self->exporter);
}

/* The table, where no key can do harm. */
static gboolean sw_run_page_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(SW_RUN_PAGE(widget)->results));
}

static void sw_run_page_dispose(GObject *object)
{
  g_clear_object(&SW_RUN_PAGE(object)->watch);
  g_clear_object(&SW_RUN_PAGE(object)->actions);
  G_OBJECT_CLASS(sw_run_page_parent_class)->dispose(object);
}

static void sw_run_page_class_init(SwRunPageClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = sw_run_page_dispose;
  GTK_WIDGET_CLASS(klass)->grab_focus = sw_run_page_grab_focus;
  g_type_ensure(SW_TYPE_BANNER);
  g_type_ensure(SW_TYPE_MONITOR);
  g_type_ensure(SW_TYPE_RESULTS);
  g_type_ensure(SW_TYPE_EXPORTER);
  sw_template_load(klass, "sw-run-page.ui");
  sw_template_child(klass, SwRunPage, title);
  sw_template_child(klass, SwRunPage, pause_button);
  sw_template_child(klass, SwRunPage, stop_button);
  sw_template_child(klass, SwRunPage, pace_button);
  sw_template_child(klass, SwRunPage, resume_button);
  sw_template_child(klass, SwRunPage, export_button);
  sw_template_child(klass, SwRunPage, resume_menu);
  sw_template_child(klass, SwRunPage, banner);
  sw_template_child(klass, SwRunPage, panes);
  sw_template_child(klass, SwRunPage, monitor);
  sw_template_child(klass, SwRunPage, results);
  sw_template_child(klass, SwRunPage, exporter);
  sw_template_callback(klass, refresh);
  sw_template_callback(klass, split);
}

static void sw_run_page_init(SwRunPage *self)
{
  static const GActionEntry entries[] = {
      {.name = "pause", .activate = pause_or_continue},
      {.name = "stop", .activate = stop},
      {.name = "export", .activate = export},
      {.name = "export-rows", .activate = export_rows},
      {.name = "export-slices", .activate = export},
      {.name = "export-trace", .activate = export},
      {.name = "zoom-in", .activate = zoom},
      {.name = "zoom-out", .activate = zoom},
      {.name = "zoom-all", .activate = zoom},
      {.name = "go-to-row", .activate = go_to_row},
      {.name = "copy", .activate = copy},
      {.name = "show-folder", .activate = show_folder},
  };

  gtk_widget_init_template(GTK_WIDGET(self));
  self->actions = g_simple_action_group_new();
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                  self);
  refresh(self);
}
