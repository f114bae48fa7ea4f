#include "export/sw-cells.h"

#include "export/sw-digits.h"
#include "export/sw-export.h"
#include "store/sw-row.h"

guint sw_cells_count_labels(const SwColumn *column)
{
  return column->labels && !sw_scalar_info(column->scalar)->is_float ? g_strv_length(column->labels)
                                                                     : 0;
}

gboolean sw_cells_is_number(const char *text)
{
  char *end = NULL;

  if (text[strspn(text, G_CSET_DIGITS "+-.eE")] != '\0')
    return FALSE;
  g_ascii_strtod(text, &end);
  return end != text && *end == '\0';
}

gboolean sw_cells_is_formula(const char *text)
{
  /* A spreadsheet may be told to trim spaces. */
  text += strspn(text, " ");
  return *text && strchr("=+-@\t\r\n", *text);
}

gboolean sw_cells_needs_quotes(const char *text)
{
  /* Spreadsheets also split at semicolons and tabs. */
  return strpbrk(text, ",\"\r\n;\t") != NULL;
}

void sw_cells_append_escaped(GString *out, const char *text)
{
  for (; *text; text++)
    g_string_append_len(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
}

void sw_export_append_field(GString *out, const char *text)
{
  const char *quote = sw_cells_needs_quotes(text) ? "\"" : "";
  gboolean is_guarded =
      sw_cells_is_formula(text) && !sw_cells_is_number(text) && !g_str_equal(text, "-inf");

  g_string_append(out, quote);
  if (is_guarded)
    g_string_append_c(out, '\'');
  sw_cells_append_escaped(out, text);
  g_string_append(out, quote);
}

GStrv sw_export_get_header(const SwTable *table)
{
  const SwSchema *schema = sw_table_get_schema(table);
  gboolean is_indexed = schema->kind == SW_TABLE_INDEXED;
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();

  if (is_indexed)
    g_strv_builder_add(names, "index");
  for (guint i = 0; i < schema->columns->len; i++) {
    const char *name = g_array_index(schema->columns, SwColumn, i).name;
    g_strv_builder_add(names, is_indexed && g_str_equal(name, "index") ? "index_value" : name);
  }
  return g_strv_builder_end(names);
}

static char *show_values(const SwColumn *column, guint n_labels, const guint8 *values, guint64 n)
{
  guint size_bytes = sw_scalar_info(column->scalar)->size_bytes;
  GString *cell = g_string_new(NULL);
  char text[SW_DIGITS_ROOM];

  for (guint64 i = 0; i < n; i++, values += size_bytes) {
    guint64 number = sw_digits_load(values, size_bytes);

    if (i > 0)
      g_string_append_c(cell, ' ');
    if (number < n_labels)
      g_string_append(cell, column->labels[number]);
    else
      g_string_append_len(cell, text, sw_digits_put(text, values, column->scalar) - text);
  }
  return g_string_free(cell, FALSE);
}

static void add_rows(GPtrArray *shown, const SwSchema *schema, const guint *n_labels,
                     const SwRows *rows)
{
  const guint8 *at = g_bytes_get_data(rows->bytes, NULL), *end = at + g_bytes_get_size(rows->bytes);

  for (guint64 row = 0; row < rows->rows; row++, at = sw_row_skip(schema, at, end, 1)) {
    GStrv cells = g_new0(char *, schema->columns->len + 2), cell = cells;

    if (schema->kind == SW_TABLE_INDEXED)
      *cell++ = g_strdup_printf("%" G_GUINT64_FORMAT, rows->first_index + row);
    for (guint i = 0; i < schema->columns->len; i++) {
      const SwColumn *column = &g_array_index(schema->columns, SwColumn, i);
      guint64 n = 1;
      const guint8 *values = schema->ends_in_list && i + 1 == schema->columns->len
                                 ? sw_row_read_length(at + schema->row_bytes, end, &n)
                                 : at + column->offset_bytes;

      *cell++ = show_values(column, n_labels[i], values, n);
    }
    g_ptr_array_add(shown, cells);
  }
}

GPtrArray *sw_export_get_cells(SwTable *table, guint64 first_row, guint n_rows, GError **error)
{
  const SwSchema *schema = sw_table_get_schema(table);
  g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
  g_autofree guint *n_labels = g_new(guint, schema->columns->len + 1);

  for (guint i = 0; i < schema->columns->len; i++)
    n_labels[i] = sw_cells_count_labels(&g_array_index(schema->columns, SwColumn, i));
  while (shown->len < n_rows && first_row + shown->len < sw_table_get_n_rows(table)) {
    SwRows rows;

    if (!sw_table_read(table, first_row + shown->len, n_rows - shown->len, &rows, error))
      return NULL;
    add_rows(shown, schema, n_labels, &rows);
    g_bytes_unref(rows.bytes);
  }
  return g_steal_pointer(&shown);
}
