#pragma once

#include "base/sw-error.h"

/* A text file read as rows of cells: CSV, TSV, or columns between spaces, in UTF-8 with any line
 * ending. Empty rows and comments (lines that begin with # or %) are passed over. */
typedef struct SwSheet SwSheet;

/* Without quotes and surrounding spaces, and not NUL-terminated. */
typedef struct {
  const char *text;
  gsize length;
} SwCell;

/* Valid until the next row is read. */
typedef struct {
  const SwCell *cells;
  gsize n_cells; /* at least 1, since empty cells at the row's end are dropped; 0 after the last */
  guint64 line;  /* from 1 */
} SwSheetRow;

/* An input file's bytes, mapped. Fails with SW_ERROR_INPUT. */
GBytes *sw_input_map(const char *path, GError **error);

/* The separator is the first of tab, semicolon, comma and | that most of the first lines hold; else
 * it is ' ', which stands for any run of spaces and tabs. */
SwSheet *sw_sheet_open(const char *path, GError **error);
void sw_sheet_free(SwSheet *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwSheet, sw_sheet_free)

/* The whole text, without a byte-order mark. */
SwCell sw_sheet_get_text(const SwSheet *self);
char sw_sheet_get_separator(const SwSheet *self);
void sw_sheet_set_separator(SwSheet *self, char separator);
void sw_sheet_rewind(SwSheet *self);

/* FALSE on an error, such as a quote that is never closed. At the end `row->n_cells` is 0. */
gboolean sw_sheet_next(SwSheet *self, SwSheetRow *row, GError **error);

/* Rewinds, and reads the row after the first `rows`. */
gboolean sw_sheet_seek(SwSheet *self, guint rows, SwSheetRow *row, GError **error);

/* Sets an SW_ERROR_INPUT of "FILE, line L, column C: " and the message, for the row last read.
 * `column` counts from 1; 0 leaves it out. Always FALSE. */
gboolean sw_sheet_fail(const SwSheet *self, gsize column, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* As valid UTF-8. */
char *sw_cell_copy(SwCell cell);

/* The cell for a message: valid UTF-8 on one line, and shortened if it is long. */
char *sw_cell_show(SwCell cell);

/* Whether the cell holds this word, in either case. */
gboolean sw_cell_is(SwCell cell, const char *word);
gboolean sw_cell_begins_with(SwCell cell, const char *prefix);

/* Whether it begins with a spreadsheet's error value, such as #N/A. */
gboolean sw_cell_is_error(SwCell cell);
