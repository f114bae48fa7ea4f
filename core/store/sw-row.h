#pragma once

#include "base/sw-schema.h"

/* Finding the rows in stored bytes. */

/* The size of a value of the list that ends each row; 0 if there is no list. */
guint sw_row_get_value_bytes(const SwSchema *schema);

/* Reads the LEB128 length of a list, and returns where its values start: NULL if it runs past `end`
 * or is absurd. */
static inline const guint8 *sw_row_read_length(const guint8 *at, const guint8 *end, guint64 *length)
{
  *length = 0;
  for (guint shift = 0; at < end && shift < 35; shift += 7) {
    *length |= (guint64)(*at & 0x7f) << shift;
    if (*at++ < 0x80)
      return at;
  }
  return NULL;
}

/* Where the row `rows` further on starts; NULL if the rows run past `end`. */
const guint8 *sw_row_skip(const SwSchema *schema, const guint8 *at, const guint8 *end,
                          guint64 rows);
