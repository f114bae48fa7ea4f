#include "input/sw-layout.h"

#include "input/sw-spelling.h"

#define MAX_HEADING_ROWS 100

typedef enum {
  ROW_TEXT,  /* holds no value */
  ROW_MIXED, /* holds values, but begins with something else */
  ROW_DATA,
} RowKind;

static gsize measure_margin(const SwSheetRow *row)
{
  gsize margin = 0;

  while (row->cells[margin].length == 0)
    margin++;
  return margin;
}

/* What pandas calls columns that have no names. */
static gboolean counts_columns(const SwSheetRow *row, gsize first)
{
  for (gsize i = first; i < row->n_cells; i++) {
    char number[24];
    g_snprintf(number, sizeof number, "%zu", i - first);
    if (!sw_cell_is(row->cells[i], number))
      return FALSE;
  }
  return TRUE;
}

static RowKind classify(const SwSheetRow *row)
{
  gsize margin = measure_margin(row);

  if (margin == 1 && counts_columns(row, 1))
    return ROW_TEXT;
  for (gsize i = margin; i < row->n_cells; i++)
    if (sw_spelling_is_value(row->cells[i]))
      return i == margin ? ROW_DATA : ROW_MIXED;
  return ROW_TEXT;
}

/* "Speed (km/s)" is called "speed". */
static gboolean is_called(SwCell cell, const char *name)
{
  gsize end = strlen(name);

  if (cell.length < end || !sw_cell_is((SwCell){cell.text, end}, name))
    return FALSE;
  while (end < cell.length && cell.text[end] == ' ')
    end++;
  return end == cell.length || cell.text[end] == '(' || cell.text[end] == '[';
}

static gboolean pick_columns(SwLayout *self, const SwSheetRow *row, const char *const *wanted)
{
  for (; wanted && *wanted; wanted++) {
    gsize column = 0;
    while (column < row->n_cells && !is_called(row->cells[column], *wanted))
      column++;
    if (column == row->n_cells) {
      g_array_set_size(self->columns, 0);
      break;
    }
    g_array_append_val(self->columns, column);
  }
  self->width = row->n_cells;
  self->is_picked = self->columns->len > 0;
  return self->is_picked;
}

/* A row with both words and values is a title, unless it is as wide as the table that it runs on
 * into: then it is a row with a name or a bad cell, and must not be passed over. */
static gboolean count_heading_rows(SwLayout *self, SwSheet *sheet, const char *file,
                                   const char *const *wanted, GError **error)
{
  RowKind kind, last_kind = ROW_TEXT;
  gsize last_width = 0;
  SwSheetRow row;

  for (guint i = 0; i < MAX_HEADING_ROWS && last_kind != ROW_DATA; i++) {
    if (!sw_sheet_next(sheet, &row, error))
      return FALSE;
    if (row.n_cells == 0)
      break;
    if (pick_columns(self, &row, wanted)) {
      self->heading_rows = i + 1;
      return TRUE;
    }
    kind = classify(&row);
    if (kind == ROW_TEXT || last_kind == ROW_TEXT ||
        (row.n_cells != last_width && (kind == ROW_DATA || i == self->heading_rows + 1)))
      self->heading_rows = i;
    last_kind = kind;
    last_width = row.n_cells;
  }
  if (last_kind != ROW_TEXT)
    return TRUE;
  return row.n_cells == 0
             ? sw_fail(error, SW_ERROR_INPUT, _("%s holds no numbers."), file)
             : sw_fail(error, SW_ERROR_INPUT, _("%s has no numbers in its first %d rows."), file,
                       MAX_HEADING_ROWS);
}

static gboolean has_digit(SwCell cell)
{
  g_autofree char *text = sw_cell_show(cell);

  for (const char *at = text; *at; at = g_utf8_next_char(at))
    if (g_unichar_isdigit(g_utf8_get_char(at)))
      return TRUE;
  return FALSE;
}

static gboolean read_header(SwLayout *self, SwSheet *sheet, gboolean starts_at_zero,
                            GPtrArray *names, GError **error)
{
  char separator = sw_sheet_get_separator(sheet);
  SwSheetRow row;
  gboolean is_short;

  if (!sw_sheet_seek(sheet, self->heading_rows - 1, &row, error))
    return FALSE;
  /* R's write.table() leaves out the name of the rows' names. */
  is_short = row.n_cells + 1 == self->width &&
             (self->has_labels ||
              (separator == ' ' && sw_cell_begins_with(sw_sheet_get_text(sheet), "\"")));
  if (row.n_cells == 1 && self->width == 2 && !is_short && separator == ',')
    return sw_sheet_fail(sheet, 0, error,
                         _("one name heads two columns; if the commas are decimal commas, write "
                           "points instead, and otherwise name both columns."));
  /* Under the name of a single column, "about 5" is a bad cell and not a second header. */
  if (self->width == 1 && self->heading_rows > 1 && has_digit(row.cells[row.n_cells - 1])) {
    self->heading_rows--;
    return TRUE;
  }
  if ((row.n_cells != self->width && !is_short) || measure_margin(&row) > self->margin + 1)
    return TRUE; /* only a title */
  self->margin = MIN(self->margin, measure_margin(&row));
  self->has_index = !is_short && starts_at_zero && self->width > self->margin + 1 &&
                    sw_cell_is(row.cells[self->margin], "index");
  self->has_labels |= is_short || self->has_index || row.cells[self->margin].length == 0;
  for (gsize i = self->margin + (self->has_labels && !is_short); names && i < row.n_cells; i++)
    g_ptr_array_add(names, sw_cell_copy(row.cells[i]));
  return TRUE;
}

static gboolean refuse_numbered_header(const SwLayout *self, SwSheet *sheet, GError **error)
{
  SwSheetRow row;

  if (!sw_sheet_seek(sheet, 1, &row, error))
    return FALSE;
  for (gsize i = 0; i < self->width; i++)
    if (i >= row.n_cells || !memchr(row.cells[i].text, '.', row.cells[i].length))
      return TRUE;
  return sw_sheet_seek(sheet, 0, &row, error) &&
         sw_sheet_fail(sheet, 0, error,
                       _("this may be a header that numbers the columns; delete it, or if it is "
                         "data, put a row of names above it."));
}

static gboolean read_shape(SwLayout *self, SwSheet *sheet, SwArrayNames *names, GError **error)
{
  SwSheetRow row;

  if (!sw_sheet_seek(sheet, self->heading_rows, &row, error))
    return FALSE;
  self->width = row.n_cells;
  self->margin = measure_margin(&row);
  self->has_labels = names->rows && classify(&row) == ROW_MIXED;
  if (self->heading_rows > 0)
    return read_header(self, sheet, sw_cell_is(row.cells[self->margin], "0"), names->columns,
                       error);
  return self->width < 3 || !counts_columns(&row, 0) || refuse_numbered_header(self, sheet, error);
}

gboolean sw_layout_find(SwLayout *self, SwSheet *sheet, const char *file, SwArrayNames *names,
                        GError **error)
{
  *self = (SwLayout){.columns = g_array_new(FALSE, FALSE, sizeof(gsize))};
  if (!count_heading_rows(self, sheet, file, names->wanted, error))
    return FALSE;
  if (self->is_picked)
    return TRUE;
  if (!read_shape(self, sheet, names, error))
    return FALSE;
  for (gsize column = self->margin + (gsize)self->has_labels; column < self->width; column++)
    g_array_append_val(self->columns, column);
  return TRUE;
}

void sw_layout_clear(SwLayout *self)
{
  g_clear_pointer(&self->columns, g_array_unref);
}

gboolean sw_layout_check_row(const SwLayout *self, const SwSheet *sheet, const SwSheetRow *row,
                             guint64 index, GError **error)
{
  guint64 stated;

  if (row->n_cells > self->width || (row->n_cells < self->width && !self->is_picked))
    return sw_sheet_fail(sheet, MIN(row->n_cells, self->width) + 1, error,
                         _("the rows are ragged: this one ends at column %zu, the first at %zu."),
                         row->n_cells, self->width);
  if (self->margin > 0 && measure_margin(row) < self->margin)
    return sw_sheet_fail(sheet, measure_margin(row) + 1, error,
                         _("this column is empty in the first row of numbers, but not here."));
  if (self->has_index &&
      (sw_number_parse(row->cells[self->margin].text, row->cells[self->margin].length,
                       SW_SCALAR_ULONG, &stated) != SW_NUMBER_OK ||
       stated != index))
    return sw_sheet_fail(sheet, self->margin + 1, error,
                         _("the column “index” stops counting the rows here; if it is data, give "
                           "it another name."));
  return TRUE;
}
