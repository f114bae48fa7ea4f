#pragma once

#include "slicer/sw-item-batch.h"

/* Moves deferred items from a first pass's batches into a packed list, and their output back. */

gsize sw_item_count_deferred(const GPtrArray *first_pass);

/* The deferred items' indices, as guint64s. */
GArray *sw_item_list_deferred(const GPtrArray *first_pass);

/* Turns the first pass's batches into finished ones, given the batches of a second pass over that
 * whole list: records take the place of the indices, and later results that of earlier ones. */
void sw_item_unpack(GPtrArray *first_pass, const GPtrArray *second_pass, gsize record_bytes,
                    gsize result_bytes);
