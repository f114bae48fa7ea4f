#pragma once

#include "base/sw-stripes.h"

typedef enum {
  SW_STREAM_RECORDS, /* in the first of two passes, the indices of the deferred items */
  SW_STREAM_RESULTS, /* one for each item */
  SW_STREAM_COUNTS,  /* in a second pass: each item's number of records, as a guint32 */
  SW_N_STREAMS,
} SwStream;

/* The output of consecutive positions of one window: for each stripe, that of consecutive items, in
 * order. An item with more records than a batch holds spreads over several; all but the last of
 * them are marked `is_unfinished`. */
typedef struct {
  SwWindow window;
  SwInterval positions;
  gboolean is_unfinished;
  gsize size_bytes;
  GByteArray *streams[SW_N_STREAMS][SW_STRIPES];
  GAsyncQueue *pool;
} SwItemBatch;

/* Batches are used again, since touching fresh memory costs more than filling it. */
GAsyncQueue *sw_item_batch_pool_new(void);

/* An empty batch that starts at `position`. */
SwItemBatch *sw_item_batch_new(GAsyncQueue *pool, const SwWindow *window, guint64 position);

/* May be called on any thread. */
void sw_item_batch_free(SwItemBatch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwItemBatch, sw_item_batch_free)

void sw_item_batch_append(SwItemBatch *self, SwStream stream, guint stripe, const void *data,
                          gsize size_bytes);

/* The indices of the items of one stripe. */
SwInterval sw_item_batch_get_items(const SwItemBatch *self, guint stripe);
