/* The cells of a table of numbers in text. */

#include "input/sw-layout.h"
#include "input/sw-packer.h"
#include "input/sw-spelling.h"

typedef struct {
  SwSheet *sheet;
  const SwLayout *layout;
  SwPacker *packer;
  GPtrArray *labels; /* or NULL */
  char mark;         /* the decimal mark; 0 until a cell with a comma raises the question */
} Grid;

static inline SwCell get_cell(const SwSheetRow *row, gsize column)
{
  return column < row->n_cells ? row->cells[column] : (SwCell){"", 0};
}

/* One cell such as 1,5 or 0.25 settles how the whole file is read. */
static gboolean find_mark(Grid *self, GError **error)
{
  const GArray *columns = self->layout->columns;
  SwSheetRow row;

  for (gboolean ok = sw_sheet_seek(self->sheet, self->layout->heading_rows, &row, error); ok;
       ok = sw_sheet_next(self->sheet, &row, error)) {
    for (guint i = 0; i < columns->len && !self->mark; i++)
      self->mark = sw_spelling_find_mark(get_cell(&row, g_array_index(columns, gsize, i)));
    if (self->mark || row.n_cells == 0)
      return TRUE;
  }
  return FALSE;
}

static gboolean refuse_cell(const Grid *self, SwCell cell, gsize column, SwNumberStatus status,
                            GError **error)
{
  g_autofree char *shown = sw_cell_show(cell);
  g_autofree char *why = sw_number_explain(status, shown, self->packer->type.scalar);

  if (cell.length == 0)
    return sw_sheet_fail(self->sheet, column + 1, error, _("the cell is empty."));
  if (status == SW_NUMBER_UNREADABLE && sw_spelling_find_mark(cell))
    return sw_sheet_fail(self->sheet, column + 1, error,
                         _("“%s” has another decimal mark than the “%c” of the cells above."),
                         shown, self->mark);
  return sw_sheet_fail(self->sheet, column + 1, error, "%s", why);
}

/* If the file's decimal mark has to be found first, sets `needs_mark` and the error to give should
 * no other cell tell. */
static gboolean read_odd_cell(Grid *self, SwCell cell, gsize column, void *place,
                              gboolean *needs_mark, GError **error)
{
  SwScalar scalar = self->packer->type.scalar;
  g_autofree char *shown = NULL;
  SwNumberStatus status;
  double number;

  if (self->mark || !memchr(cell.text, ',', cell.length)) {
    status = sw_spelling_parse(cell, self->mark ? self->mark : '.', scalar, place);
    return status == SW_NUMBER_OK || refuse_cell(self, cell, column, status, error);
  }
  if (!sw_spelling_find_mark(cell) &&
      sw_spelling_parse(cell, ',', SW_SCALAR_DOUBLE, &number) != SW_NUMBER_OK)
    return refuse_cell(self, cell, column, SW_NUMBER_UNREADABLE, error);
  *needs_mark = TRUE;
  shown = sw_cell_show(cell);
  return sw_sheet_fail(self->sheet, column + 1, error,
                       _("the comma in “%s” could mark decimals or thousands; write the numbers "
                         "with a decimal point and no grouping."),
                       shown);
}

static gboolean read_rows(Grid *self, gboolean *needs_mark, GError **error)
{
  const SwLayout *layout = self->layout;
  SwPacker *packer = self->packer;
  SwSheetRow row;

  if (!sw_sheet_seek(self->sheet, layout->heading_rows, &row, error))
    return FALSE;
  for (guint64 index = 0; row.n_cells > 0; index++) {
    if (!sw_layout_check_row(layout, self->sheet, &row, index, error) ||
        !sw_packer_reserve(packer, layout->columns->len, error))
      return FALSE;
    if (self->labels && layout->has_labels && index == self->labels->len)
      g_ptr_array_add(self->labels, sw_cell_copy(row.cells[layout->margin]));
    for (guint i = 0; i < layout->columns->len; i++) {
      gsize column = g_array_index(layout->columns, gsize, i);
      SwCell cell = get_cell(&row, column);
      void *place = sw_packer_next(packer);
      if ((self->mark == ',' ||
           sw_number_parse(cell.text, cell.length, packer->type.scalar, place) != SW_NUMBER_OK) &&
          !read_odd_cell(self, cell, column, place, needs_mark, error))
        return FALSE;
    }
    if (!sw_sheet_next(self->sheet, &row, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean read_with_any_mark(Grid *self, GError **error)
{
  g_autoptr(GError) doubt = NULL;
  gboolean needs_mark = FALSE;

  if (read_rows(self, &needs_mark, &doubt))
    return TRUE;
  if (needs_mark && !find_mark(self, error))
    return FALSE;
  if (!self->mark) {
    g_propagate_error(error, g_steal_pointer(&doubt));
    return FALSE;
  }
  sw_packer_restart(self->packer);
  return read_rows(self, &needs_mark, error);
}

gboolean sw_grid_load(SwArray *array, const char *path, SwPacker *packer, SwArrayNames *names,
                      GError **error)
{
  g_autoptr(SwSheet) sheet = sw_sheet_open(path, error);
  g_auto(SwLayout) layout = {0};
  Grid grid = {.sheet = sheet, .layout = &layout, .packer = packer, .labels = names->rows};

  return sheet && sw_layout_find(&layout, sheet, packer->name, names, error) &&
         read_with_any_mark(&grid, error) &&
         sw_packer_finish(packer, layout.columns->len, array, error);
}
