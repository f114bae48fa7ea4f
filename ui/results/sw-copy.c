#include "results/sw-copy.h"

#include "export/sw-export.h"
#include "model/sw-task.h"
#include "model/sw-words.h"
#include "widgets/sw-widget.h"

#define MOST_BYTES (64 << 20)
#define BATCH_ROWS 8192

typedef struct {
  SwTable *table;
  SwInterval rows;
  GString *text;
  GError *error;
} Copy;

static void append_row(GString *text, const char *const *cells)
{
  for (; *cells; cells++) {
    sw_export_append_field(text, *cells);
    g_string_append_c(text, cells[1] ? '\t' : '\n');
  }
}

static void gather(gpointer data)
{
  Copy *copy = data;

  for (guint64 row = copy->rows.first; row < copy->rows.end; row += BATCH_ROWS) {
    g_autoptr(GPtrArray) rows =
        sw_export_get_cells(copy->table, row, MIN(copy->rows.end - row, BATCH_ROWS), &copy->error);

    if (!rows)
      return;
    for (guint i = 0; i < rows->len; i++)
      append_row(copy->text, rows->pdata[i]);
    if ((double)copy->text->len / (double)(row + rows->len - copy->rows.first) *
            (double)(copy->rows.end - copy->rows.first) >
        MOST_BYTES) {
      g_set_error(&copy->error, SW_ERROR, SW_ERROR_INPUT,
                  _("That is too much for the clipboard. Export the rows instead."));
      return;
    }
  }
}

static void hand_over(gpointer widget, gpointer data)
{
  Copy *copy = data;
  g_autofree char *done =
      sw_words_fill(_("Copied %s"), sw_words_rows(copy->rows.end - copy->rows.first));

  if (!copy->error)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), copy->text->str);
  sw_widget_toast(widget, copy->error ? copy->error->message : done);
}

static void free_copy(gpointer data)
{
  g_autofree Copy *copy = data;

  sw_table_unref(copy->table);
  g_string_free(copy->text, TRUE);
  g_clear_error(&copy->error);
}

void sw_copy_selection(GtkWidget *widget, SwRowCache *rows)
{
  static const SwTaskFuncs funcs = {NULL, gather, hand_over, free_copy};
  Copy copy = {.rows = sw_row_cache_get_selection(rows)};

  if (copy.rows.first == copy.rows.end)
    return;
  copy.table = sw_table_ref(sw_row_cache_get_table(rows));
  copy.text = g_string_new(NULL);
  sw_task_run(&funcs, widget, g_memdup2(&copy, sizeof copy));
}
