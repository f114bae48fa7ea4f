#pragma once

#include "store/sw-table.h"

typedef enum {
  SW_EXPORT_CSV,
  SW_EXPORT_NPY,
  SW_EXPORT_TRACE, /* Chrome trace JSON; only for `slices` */
} SwExportFormat;

typedef struct {
  const char *path; /* "-" is standard output. A file is written under another name, then renamed */
  SwExportFormat format;
  guint64 first_row;
  guint64 n_rows;            /* 0: to the end */
  GCancellable *cancellable; /* may be NULL */
  /* Called on the exporting thread, now and then; may be NULL. */
  void (*progress)(guint64 rows_done, guint64 rows_total, gpointer data);
  gpointer progress_data;
} SwExportParams;

/* Blocks until done. Checks for room first, and leaves no file behind on failure. A pipe whose
 * reader has gone gives G_IO_ERROR_BROKEN_PIPE, and no signal. */
gboolean sw_export(SwTable *table, const SwExportParams *params, GError **error);

/* Whether `path` could be written, to be asked before a long run. Fails with SW_ERROR_INPUT. */
gboolean sw_export_check_path(const char *path, GError **error);

/* The header, and rows as the CSV has them but unquoted: a GStrv for each row, and fewer rows if
 * the table ends. */
GStrv sw_export_get_header(const SwTable *table);
GPtrArray *sw_export_get_cells(SwTable *table, guint64 first_row, guint n_rows, GError **error);

/* Appends a cell as a field of CSV or of tab-separated text: quoted if need be, and with an
 * apostrophe in front if a spreadsheet would take it for a formula. */
void sw_export_append_field(GString *out, const char *text);
