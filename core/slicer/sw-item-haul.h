#pragma once

#include "base/sw-error.h"
#include "slicer/sw-item-batch.h"

/* What one launch of kernels/engine/item-tile.cl wrote, as read back from the device. */

#define SW_MOST_TILES (1u << 20)

/* A line of the directory: where one tile's records lie. */
typedef struct {
  guint32 tile, start, count;
} SwTileEntry;

typedef struct {
  SwLattice lattice;
  guint32 tiles_per_row;
  SwTileEntry *entries; /* in any order */
  guint32 n_entries;
  gsize record_bytes;
  const guint8 *streams[SW_N_STREAMS];
  gsize stream_bytes[SW_N_STREAMS];
} SwItemHaul;

/* Appends it to the batch, in order. Fails if the directory makes no sense. */
gboolean sw_item_haul_append(SwItemHaul *self, SwItemBatch *batch, GError **error);
