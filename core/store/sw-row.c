#include "store/sw-row.h"

guint sw_row_get_value_bytes(const SwSchema *schema)
{
  if (!schema->ends_in_list)
    return 0;

  const SwColumn *list = &g_array_index(schema->columns, SwColumn, schema->columns->len - 1);
  return sw_scalar_info(list->scalar)->size_bytes;
}

const guint8 *sw_row_skip(const SwSchema *schema, const guint8 *at, const guint8 *end, guint64 rows)
{
  guint value_bytes = sw_row_get_value_bytes(schema), row_bytes = schema->row_bytes;
  guint64 length;

  if (value_bytes == 0) {
    gboolean fits = g_uint64_checked_mul(&length, rows, row_bytes) && length <= (gsize)(end - at);
    return fits ? at + length : NULL;
  }
  for (; rows > 0; rows--) {
    if (row_bytes > (gsize)(end - at) || !(at = sw_row_read_length(at + row_bytes, end, &length)) ||
        length * value_bytes > (gsize)(end - at))
      return NULL;
    at += length * value_bytes;
  }
  return at;
}
