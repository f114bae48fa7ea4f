#include "sw-run-row.h"

#include "model/sw-watch.h"
#include "model/sw-words.h"
#include "widgets/sw-widget.h"

struct _SwRunRow {
  GtkListBoxRow parent;
  GtkImage *icon;
  GtkLabel *title, *when, *about, *state;
};

G_DEFINE_FINAL_TYPE(SwRunRow, sw_run_row, GTK_TYPE_LIST_BOX_ROW)

static char *format_when(gint64 time_s)
{
  g_autoptr(GDateTime) then = g_date_time_new_from_unix_local(time_s);
  g_autoptr(GDateTime) now = g_date_time_new_now_local();

  if (!then)
    return NULL;
  if (g_date_time_get_year(then) != g_date_time_get_year(now))
    return g_date_time_format(then, "%x");
  /* Translators: formats of g_date_time_format() for today, and for another day of this year. */
  return g_date_time_format(
      then, g_date_time_get_day_of_year(then) == g_date_time_get_day_of_year(now) ? _("%H:%M")
                                                                                  : _("%b %-d"));
}

void sw_run_row_show_progress(SwRunRow *self, const SwProgress *progress)
{
  static const struct {
    const char *icon;
    const char *css_class;
  } looks[] = {
      [SW_RUN_STARTING] = {"media-playback-start-symbolic", "accent"},
      [SW_RUN_RUNNING] = {"media-playback-start-symbolic", "accent"},
      [SW_RUN_PAUSED] = {"media-playback-pause-symbolic", "warning"},
      [SW_RUN_STOPPING] = {"media-playback-stop-symbolic", "dim-label"},
      [SW_RUN_STOPPED] = {"media-playback-stop-symbolic", "dim-label"},
      [SW_RUN_COMPLETE] = {"object-select-symbolic", "success"},
      [SW_RUN_FAILED] = {"dialog-warning-symbolic", "error"},
  };
  g_autofree char *state = sw_words_state(progress->state, progress->fraction, progress->is_guess);
  g_autofree char *disk = g_format_size(progress->disk_bytes);

  if (g_strcmp0(gtk_image_get_icon_name(self->icon), looks[progress->state].icon) != 0) {
    gtk_image_set_from_icon_name(self->icon, looks[progress->state].icon);
    gtk_widget_set_css_classes(GTK_WIDGET(self->icon),
                               (const char *[]){looks[progress->state].css_class, NULL});
  }
  sw_label_take(self->state, g_strjoin(" · ", state, disk, NULL));
}

void sw_run_row_show_info(SwRunRow *self, const SwRunInfo *info)
{
  SwProgress progress = {.state = sw_run_info_get_state(info),
                         .fraction = info->checkpoint->fraction,
                         .disk_bytes = info->disk_bytes};

  sw_label_show(self->title, info->manifest->title);
  sw_label_show(self->about, info->manifest->description);
  sw_label_take(self->when, format_when(info->manifest->created_s));
  sw_run_row_show_progress(self, &progress);
}

static void sw_run_row_class_init(SwRunRowClass *klass)
{
  sw_template_load(klass, "sw-run-row.ui");
  sw_template_child(klass, SwRunRow, icon);
  sw_template_child(klass, SwRunRow, title);
  sw_template_child(klass, SwRunRow, when);
  sw_template_child(klass, SwRunRow, about);
  sw_template_child(klass, SwRunRow, state);
}

static void sw_run_row_init(SwRunRow *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
