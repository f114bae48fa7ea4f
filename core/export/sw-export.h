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

/* Blocks until done. Checks for room first, and leaves no file behind on failure. */
gboolean sw_export(SwTable *table, const SwExportParams *params, GError **error);

/* Whether `path` could be written, to be asked before a long run. Fails with SW_ERROR_INPUT. */
gboolean sw_export_check_path(const char *path, GError **error);

/* The header, and rows as the CSV has them but unquoted: a GStrv for each row. */
GStrv sw_export_get_header(const SwTable *table);
GPtrArray *sw_export_get_cells(SwTable *table, guint64 first_row, guint n_rows, GError **error);
