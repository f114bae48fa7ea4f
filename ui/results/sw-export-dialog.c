#include "results/sw-export-dialog.h"

#include "base/sw-size.h"
#include "model/sw-words.h"
#include "widgets/sw-field.h"
#include "widgets/sw-widget.h"

G_DECLARE_FINAL_TYPE(SwExportDialog, sw_export_dialog, SW, EXPORT_DIALOG, AdwWindow)

struct _SwExportDialog {
  AdwWindow parent;
  SwExporter *exporter;
  SwWatch *watch;
  guint64 n_rows;
  SwExportChoice choice;
  AdwComboRow *format;
  SwField *first, *last;
  GtkLabel *summary, *warning;
  GtkWidget *accept_button;
};

G_DEFINE_FINAL_TYPE(SwExportDialog, sw_export_dialog, ADW_TYPE_WINDOW)

/* An empty field leaves `row` as it is. */
static gboolean read_row(SwExportDialog *self, SwField *field, const char *what, guint64 least,
                         guint64 *row)
{
  const char *text = sw_field_get_text(field);
  g_autofree char *rows = sw_words_rows(self->n_rows);
  g_autoptr(GError) error = NULL;

  if (text && sw_size_parse(text, what, least, row, &error) && *row > self->n_rows)
    g_set_error(&error, SW_ERROR, SW_ERROR_INPUT, _("The table has %s."), rows);
  sw_field_set_problem(field, error ? error->message : NULL);
  return error == NULL;
}

static void check(SwExportDialog *self)
{
  guint64 first = 1, last = self->n_rows;
  gboolean is_valid = read_row(self, self->first, _("The first row"), 1, &first) &&
                      read_row(self, self->last, _("The last row"), first, &last);
  guint64 n_rows = is_valid ? last + 1 - first : 0;

  self->choice.format = adw_combo_row_get_selected(self->format) ? SW_EXPORT_NPY : SW_EXPORT_CSV;
  self->choice.first_row = first - 1;
  self->choice.n_rows = sw_field_get_text(self->last) ? n_rows : 0;
  sw_label_take(self->summary, is_valid ? sw_words_rows(n_rows) : g_strdup(""));
  sw_label_show(self->warning, sw_exporter_get_size_warning(self->choice.format, n_rows));
  gtk_widget_set_sensitive(self->accept_button, is_valid);
}

static void accept(SwExportDialog *self)
{
  sw_exporter_begin(self->exporter, self->watch, &self->choice);
  gtk_window_destroy(GTK_WINDOW(self));
}

void sw_export_dialog_present(SwExporter *exporter, SwWatch *watch, const char *table,
                              SwRowCache *rows)
{
  SwExportDialog *self = g_object_new(sw_export_dialog_get_type(), "transient-for",
                                      gtk_widget_get_root(GTK_WIDGET(exporter)), NULL);
  SwInterval selection = sw_row_cache_get_selection(rows);
  g_autofree char *first = g_strdup_printf("%" G_GUINT64_FORMAT, selection.first + 1);
  g_autofree char *last = g_strdup_printf("%" G_GUINT64_FORMAT, selection.end);

  self->exporter = exporter;
  self->watch = g_object_ref(watch);
  self->choice.table = g_intern_string(table);
  self->n_rows = sw_row_cache_get_n_rows(rows);
  if (selection.end - selection.first > 1) {
    sw_field_set_text(self->first, first);
    sw_field_set_text(self->last, last);
  }
  sw_listen(self->format, "notify::selected", check, self);
  check(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->first));
  gtk_window_present(GTK_WINDOW(self));
}

static void sw_export_dialog_dispose(GObject *object)
{
  g_clear_object(&SW_EXPORT_DIALOG(object)->watch);
  G_OBJECT_CLASS(sw_export_dialog_parent_class)->dispose(object);
}

static void sw_export_dialog_class_init(SwExportDialogClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = sw_export_dialog_dispose;
  gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(klass), GDK_KEY_Escape, 0, "window.close",
                                      NULL);
  g_type_ensure(SW_TYPE_FIELD);
  sw_template_load(klass, "results/sw-export-dialog.ui");
  sw_template_child(klass, SwExportDialog, format);
  sw_template_child(klass, SwExportDialog, first);
  sw_template_child(klass, SwExportDialog, last);
  sw_template_child(klass, SwExportDialog, summary);
  sw_template_child(klass, SwExportDialog, warning);
  sw_template_child(klass, SwExportDialog, accept_button);
  sw_template_callback(klass, check);
  sw_template_callback(klass, accept);
}

static void sw_export_dialog_init(SwExportDialog *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));

  g_autoptr(GtkStringList) formats =
      gtk_string_list_new((const char *const[]){_("CSV"), _("NumPy array"), NULL});
  adw_combo_row_set_model(self->format, G_LIST_MODEL(formats));
}
