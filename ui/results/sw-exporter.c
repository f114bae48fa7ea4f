#include "results/sw-exporter.h"

#include <stdatomic.h>

#include "base/sw-size.h"
#include "model/sw-settings.h"
#include "model/sw-task.h"
#include "model/sw-words.h"
#include "widgets/sw-banner.h"
#include "widgets/sw-widget.h"

typedef struct {
  char *folder;
  char *table;
  char *path;
  SwCheckpoint *checkpoint;
  SwExportParams params;
  _Atomic guint64 rows_done;
  _Atomic guint64 rows_total;
  char *partial_note;
  GError *error;
} Export;

struct _SwExporter {
  GtkBox parent;
  SwWatch *watch; /* with `choice`: what the file is being chosen for */
  SwExportChoice choice;
  Export *export; /* the one under way, which its task owns */
  guint timer;
  SwBanner *banner;
  GtkProgressBar *bar;
  GtkWidget *cancel_button, *close_button;
};

G_DEFINE_FINAL_TYPE(SwExporter, sw_exporter, GTK_TYPE_BOX)

static guint busy_signal;

const char *sw_exporter_get_size_warning(SwExportFormat format, guint64 n_rows)
{
  return format == SW_EXPORT_CSV && n_rows >= SW_SPREADSHEET_ROWS
             ? _("A spreadsheet opens only the first 1,048,576 rows.")
             : NULL;
}

static void note_progress(guint64 rows_done, guint64 rows_total, gpointer data)
{
  ((Export *)data)->rows_done = rows_done;
}

static void write_file(gpointer data)
{
  Export *export = data;
  g_autoptr(SwTable) table =
      sw_table_open(export->folder, export->checkpoint, export->table, &export->error);

  if (!table)
    return;

  guint64 n_rows = sw_table_get_n_rows(table);
  n_rows -= MIN(export->params.first_row, n_rows);
  export->rows_total = export->params.n_rows > 0 ? MIN(export->params.n_rows, n_rows) : n_rows;
  export->partial_note = g_strdup(sw_table_get_partial_note(table));
  sw_export(table, &export->params, &export->error);
}

static GString *describe(const Export *export, gboolean is_done)
{
  g_autofree char *name = g_filename_display_basename(export->path);
  g_autofree char *rows = sw_words_rows(export->rows_total);
  const char *warning = sw_exporter_get_size_warning(export->params.format, export->rows_total);
  GString *text = g_string_new(NULL);

  g_string_printf(text, is_done ? _("Exported %s to “%s”.") : _("Exporting %s to “%s”…"), rows,
                  name);
  if (warning)
    g_string_append_printf(text, " %s", warning);
  return text;
}

static gboolean show_progress(gpointer data)
{
  SwExporter *self = data;
  guint64 total = self->export->rows_total;
  g_autoptr(GString) text = describe(self->export, FALSE);

  sw_banner_show(self->banner, SW_TONE_INFO, total > 0 ? text->str : _("Exporting…"));
  gtk_progress_bar_set_fraction(self->bar, (double)self->export->rows_done / (double)MAX(total, 1));
  return G_SOURCE_CONTINUE;
}

static void set_export(SwExporter *self, Export *export)
{
  self->export = export;
  g_clear_handle_id(&self->timer, g_source_remove);
  if (export) {
    self->timer = g_timeout_add(100, show_progress, self);
    show_progress(self);
  }
  gtk_widget_set_visible(GTK_WIDGET(self->bar), export != NULL);
  gtk_widget_set_visible(self->cancel_button, export != NULL);
  gtk_widget_set_visible(self->close_button, export == NULL);
  g_signal_emit(self, busy_signal, 0);
}

static void show_outcome(gpointer owner, gpointer data)
{
  SwExporter *self = owner;
  const Export *export = data;
  g_autoptr(GString) text = describe(export, TRUE);

  set_export(self, NULL);
  if (export->partial_note)
    g_string_append_printf(text, " %s", export->partial_note);
  if (!export->error)
    sw_banner_show(self->banner, export->partial_note ? SW_TONE_WARNING : SW_TONE_SUCCESS,
                   text->str);
  else if (g_cancellable_is_cancelled(export->params.cancellable))
    sw_banner_show(self->banner, SW_TONE_INFO, _("The export was cancelled, and left no file."));
  else
    sw_banner_show(self->banner, SW_TONE_ERROR, export->error->message);
}

static void free_export(gpointer data)
{
  g_autofree Export *export = data;

  g_free(export->folder);
  g_free(export->table);
  g_free(export->path);
  g_free(export->partial_note);
  g_clear_pointer(&export->checkpoint, sw_checkpoint_free);
  g_object_unref(export->params.cancellable);
  g_clear_error(&export->error);
}

static void on_file_chosen(gpointer widget, const char *path)
{
  static const SwTaskFuncs funcs = {NULL, write_file, show_outcome, free_export};
  SwExporter *self = widget;
  g_autoptr(SwWatch) watch = g_steal_pointer(&self->watch);
  g_autofree char *folder = g_path_get_dirname(path);
  Export *export = g_new0(Export, 1);

  export->folder = g_strdup(sw_watch_get_progress(watch)->folder);
  export->table = g_strdup(self->choice.table);
  export->path = g_strdup(path);
  /* From the folder's own checkpoint, damage is an error and not a shorter table. */
  export->checkpoint = sw_watch_get_run(watch) ? sw_watch_copy_checkpoint(watch) : NULL;
  export->params = (SwExportParams){.path = export->path,
                                    .format = g_str_has_suffix(path, ".npy") ? SW_EXPORT_NPY
                                                                             : self->choice.format,
                                    .first_row = self->choice.first_row,
                                    .n_rows = self->choice.n_rows,
                                    .cancellable = g_cancellable_new(),
                                    .progress = note_progress,
                                    .progress_data = export};
  g_settings_set(sw_settings_get(), "export-folder", "^ay", folder);
  set_export(self, export);
  sw_task_run(&funcs, self, export);
}

static char *suggest_name(SwWatch *watch, const SwExportChoice *choice)
{
  static const char *const endings[] = {
      [SW_EXPORT_CSV] = ".csv", [SW_EXPORT_NPY] = ".npy", [SW_EXPORT_TRACE] = ".json"};
  g_auto(GStrv) tables = sw_table_list(sw_watch_get_manifest(watch));
  const char *table = g_str_equal(choice->table, SW_SLICES_TABLE) ? "slices" : choice->table;
  g_autofree char *title = g_utf8_strdown(sw_watch_get_title(watch), -1);
  gboolean is_main = g_str_equal(table, tables[0]);
  gboolean is_whole = sw_watch_get_progress(watch)->state == SW_RUN_COMPLETE ||
                      sw_watch_get_progress(watch)->reached_limit;

  return g_strdelimit(g_strconcat(title, is_main ? "" : "-", is_main ? "" : table,
                                  is_whole ? "" : _("-partial"), endings[choice->format], NULL),
                      " /", '-');
}

void sw_exporter_begin(SwExporter *self, SwWatch *watch, const SwExportChoice *choice)
{
  g_autofree char *name = suggest_name(watch, choice);
  g_autofree char *folder = NULL;

  g_settings_get(sw_settings_get(), "export-folder", "^ay", &folder);
  g_set_object(&self->watch, watch);
  self->choice = *choice;
  self->choice.table = g_intern_string(choice->table);
  sw_widget_choose_file(self, &(SwFileQuestion){.title = _("Export"),
                                                .action = GTK_FILE_CHOOSER_ACTION_SAVE,
                                                .name = name,
                                                .folder = folder,
                                                .chosen = on_file_chosen});
}

gboolean sw_exporter_is_busy(SwExporter *self)
{
  return self->export != NULL;
}

void sw_exporter_dismiss(SwExporter *self)
{
  if (!self->export)
    sw_banner_show(self->banner, SW_TONE_INFO, NULL);
}

static void cancel(SwExporter *self)
{
  if (self->export)
    g_cancellable_cancel(self->export->params.cancellable);
}

static void sw_exporter_dispose(GObject *object)
{
  SwExporter *self = SW_EXPORTER(object);

  cancel(self);
  g_clear_handle_id(&self->timer, g_source_remove);
  g_clear_object(&self->watch);
  G_OBJECT_CLASS(sw_exporter_parent_class)->dispose(object);
}

static void sw_exporter_class_init(SwExporterClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = sw_exporter_dispose;
  busy_signal = sw_signal_new(klass, "busy-changed");
  g_type_ensure(SW_TYPE_BANNER);
  sw_template_load(klass, "results/sw-exporter.ui");
  sw_template_child(klass, SwExporter, banner);
  sw_template_child(klass, SwExporter, bar);
  sw_template_child(klass, SwExporter, cancel_button);
  sw_template_child(klass, SwExporter, close_button);
  sw_template_callback(klass, cancel);
  sw_template_callback(klass, sw_exporter_dismiss);
}

static void sw_exporter_init(SwExporter *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
