#pragma once

#include "store/sw-table.h"

/* The rows of a table that are in sight, read in the background, and the user's selection among
 * all of them. Signals: "changed" and "selection-changed". */
#define SW_TYPE_ROW_CACHE (sw_row_cache_get_type())
G_DECLARE_FINAL_TYPE(SwRowCache, sw_row_cache, SW, ROW_CACHE, GObject)

/* `table` may be NULL. If it `continues` the one before, the selection stays, and so do the old
 * cells until the new ones have been read. */
void sw_row_cache_set_table(SwRowCache *self, SwTable *table, gboolean continues);
SwTable *sw_row_cache_get_table(SwRowCache *self);
guint64 sw_row_cache_get_n_rows(SwRowCache *self);

/* The columns' names; none without a table. */
const char *const *sw_row_cache_get_header(SwRowCache *self);

/* The longest text that each column has shown, or its name if that is longer. */
const char *sw_row_cache_get_widest(SwRowCache *self, guint column);

/* Why rows could not be read, or NULL. */
const char *sw_row_cache_get_problem(SwRowCache *self);

void sw_row_cache_look_at(SwRowCache *self, guint64 first_row, guint n_rows);

/* NULL if the row is not at hand. */
const char *const *sw_row_cache_get_cells(SwRowCache *self, guint64 row);

/* Moves the cursor, within the table. If it `extends`, the selection's other end stays. */
void sw_row_cache_select(SwRowCache *self, guint64 row, gboolean extends);
guint64 sw_row_cache_get_cursor(SwRowCache *self);

/* Empty if nothing is selected. */
SwInterval sw_row_cache_get_selection(SwRowCache *self);
