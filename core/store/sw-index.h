#pragma once

#include "store/sw-table.h"

/* Where each stored row of one table is. Immutable and thread safe once built. */
typedef struct SwIndex SwIndex;

typedef struct {
  guint64 n_rows;
  guint64 rows_before; /* in the pieces whose keys start with a number below `boundary` */
  gboolean is_dense;
} SwIndexTotals;

/* `schema` must outlive the index. */
SwIndex *sw_index_new(const char *folder, const SwCheckpoint *checkpoint, guint table,
                      const SwSchema *schema, guint64 boundary, GError **error);
void sw_index_free(SwIndex *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwIndex, sw_index_free)

SwIndexTotals sw_index_get_totals(const SwIndex *self);

/* As sw_table_measure_span() and sw_table_read(), for rows that exist. */
guint64 sw_index_measure_span(const SwIndex *self, guint64 first_row, guint64 most, GError **error);
gboolean sw_index_read(const SwIndex *self, guint64 first_row, guint64 most, SwRows *rows,
                       GError **error);
