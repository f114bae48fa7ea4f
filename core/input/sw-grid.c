#include "input/sw-packer.h"
#include "input/sw-sheet.h"

gboolean sw_grid_load(SwArray *array, const char *path, SwPacker *packer, GError **error)
{
  g_autoptr(SwSheet) sheet = sw_sheet_open(path, error);
  SwSheetRow row;
  gsize columns = 0;
  double number;

  while (sheet && sw_sheet_next(sheet, &row, error)) {
    if (row.n_cells == 0)
      return sw_packer_finish(packer, columns, array, error);
    if (!columns &&
        sw_number_parse(row.cells[0].text, row.cells[0].length, SW_SCALAR_DOUBLE, &number))
      continue;
    if (columns && row.n_cells != columns)
      return sw_sheet_fail(sheet, 0, error, _("this row is not as long as those above."));
    columns = row.n_cells;
    if (!sw_packer_reserve(packer, columns, error))
      return FALSE;
    for (gsize i = 0; i < columns; i++) {
      SwNumberStatus status = sw_number_parse(row.cells[i].text, row.cells[i].length,
                                              packer->type.scalar, sw_packer_next(packer));
      if (status != SW_NUMBER_OK) {
        g_autofree char *shown = sw_cell_show(row.cells[i]);
        g_autofree char *why = sw_number_explain(status, shown, packer->type.scalar);
        return sw_sheet_fail(sheet, i + 1, error, "%s", why);
      }
    }
  }
  return FALSE;
}
