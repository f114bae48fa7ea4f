#pragma once

#include "base/sw-intervals.h"
#include "export/sw-encoder.h"

/* Reads and encodes a range of rows on several threads, and hands the text over in order. Only so
 * much is made ahead. */
typedef struct SwChunks SwChunks;

typedef struct {
  GString *text;
  guint64 rows;
} SwChunk;

/* `table` and `encoder` must outlive it. */
SwChunks *sw_chunks_new(SwTable *table, SwEncoder *encoder, SwInterval rows);
void sw_chunks_free(SwChunks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwChunks, sw_chunks_free)

/* Waits for the next chunk, which is good until the next call. Not to be called once all rows have
 * come, or after an error. */
const SwChunk *sw_chunks_next(SwChunks *self, GError **error);

/* Appends the text of some rows, on this thread. */
gboolean sw_chunks_encode(SwTable *table, SwEncoder *encoder, SwInterval rows, GString *text,
                          GError **error);
