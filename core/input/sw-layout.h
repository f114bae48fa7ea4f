#pragma once

#include "input/sw-array.h"
#include "input/sw-sheet.h"

/* Where a sheet's numbers are, among its titles, headers and row labels. Columns count from 0. */
typedef struct {
  guint heading_rows;
  gsize width;         /* cells in a row */
  gsize margin;        /* the empty ones that it begins with */
  gboolean has_labels; /* a cell that names or numbers the row follows the margin */
  gboolean has_index;  /* and it counts from 0, as in an exported buffer */
  gboolean is_picked;  /* the columns were picked by name, and the others may hold anything */
  GArray *columns;     /* gsize: those to read, in order */
} SwLayout;

/* `file` names the sheet in errors. Adds the columns' names to `names`. */
gboolean sw_layout_find(SwLayout *self, SwSheet *sheet, const char *file, SwArrayNames *names,
                        GError **error);
void sw_layout_clear(SwLayout *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwLayout, sw_layout_clear)

/* Whether the row just read, which is row `index` of the numbers, has the table's shape. */
gboolean sw_layout_check_row(const SwLayout *self, const SwSheet *sheet, const SwSheetRow *row,
                             guint64 index, GError **error);
