#include "export/sw-chunks.h"

#include "store/sw-segment.h"

#define MOST_THREADS 16
#define CHUNK_BYTES (4 << 20)   /* at worst, lists apart */
#define AHEAD_BYTES (128 << 20) /* at worst */

typedef struct {
  SwChunk chunk;
  SwInterval rows;
  GError *error;
  gboolean is_ready;
} Slot;

struct SwChunks {
  SwTable *table;
  SwEncoder *encoder;
  SwInterval left;
  GThreadPool *pool;
  Slot *slots; /* a ring */
  guint n_slots;
  guint64 n_started, n_taken;
  GMutex mutex;
  GCond ready;
};

gboolean sw_chunks_encode(SwTable *table, SwEncoder *encoder, SwInterval rows, GString *text,
                          GError **error)
{
  for (SwRows read; rows.first < rows.end; rows.first += read.rows) {
    if (!sw_table_read(table, rows.first, rows.end - rows.first, &read, error))
      return FALSE;
    encoder->append(encoder, &read, text);
    g_bytes_unref(read.bytes);
  }
  return TRUE;
}

static void fill(gpointer item, gpointer data)
{
  SwChunks *self = data;
  Slot *slot = item;

  g_mutex_lock(&self->mutex);
  SwInterval rows = slot->rows;
  g_mutex_unlock(&self->mutex);

  g_string_truncate(slot->chunk.text, 0);
  if (!slot->error)
    sw_chunks_encode(self->table, self->encoder, rows, slot->chunk.text, &slot->error);

  g_mutex_lock(&self->mutex);
  slot->is_ready = TRUE;
  g_cond_signal(&self->ready);
  g_mutex_unlock(&self->mutex);
}

SwChunks *sw_chunks_new(SwTable *table, SwEncoder *encoder, SwInterval rows)
{
  SwChunks *self = g_new0(SwChunks, 1);
  guint n_threads = encoder->keeps_state ? 1 : MIN(g_get_num_processors(), MOST_THREADS);
  gsize worst_bytes = CHUNK_BYTES + encoder->list_growth * SW_PIECE_BYTES;

  self->table = table;
  self->encoder = encoder;
  self->left = rows;
  self->n_slots = (guint)CLAMP(AHEAD_BYTES / worst_bytes, 2, 2 * n_threads + 2);
  self->slots = g_new0(Slot, self->n_slots);
  for (guint i = 0; i < self->n_slots; i++)
    self->slots[i].chunk.text = g_string_new(NULL);
  g_mutex_init(&self->mutex);
  g_cond_init(&self->ready);
  self->pool = g_thread_pool_new(fill, self, (int)n_threads, FALSE, NULL);
  return self;
}

void sw_chunks_free(SwChunks *self)
{
  g_thread_pool_free(self->pool, TRUE, TRUE);
  for (guint i = 0; i < self->n_slots; i++) {
    g_string_free(self->slots[i].chunk.text, TRUE);
    g_clear_error(&self->slots[i].error);
  }
  g_free(self->slots);
  g_mutex_clear(&self->mutex);
  g_cond_clear(&self->ready);
  g_free(self);
}

static void start(SwChunks *self, Slot *slot)
{
  guint64 most =
      MIN(MAX(CHUNK_BYTES / self->encoder->row_bytes, 1), self->left.end - self->left.first);

  slot->chunk.rows = sw_table_measure_span(self->table, self->left.first, most, &slot->error);
  g_mutex_lock(&self->mutex);
  slot->rows = (SwInterval){self->left.first, self->left.first + slot->chunk.rows};
  slot->is_ready = FALSE;
  g_mutex_unlock(&self->mutex);
  self->left.first = slot->chunk.rows > 0 ? slot->rows.end : self->left.end;

  /* A table of one chunk is not worth a thread. */
  if (self->n_started++ == 0 && self->left.first == self->left.end)
    fill(slot, self);
  else
    g_thread_pool_push(self->pool, slot, NULL);
}

const SwChunk *sw_chunks_next(SwChunks *self, GError **error)
{
  while (self->n_started - self->n_taken < self->n_slots && self->left.first < self->left.end)
    start(self, &self->slots[self->n_started % self->n_slots]);

  Slot *slot = &self->slots[self->n_taken++ % self->n_slots];
  g_mutex_lock(&self->mutex);
  while (!slot->is_ready)
    g_cond_wait(&self->ready, &self->mutex);
  g_mutex_unlock(&self->mutex);
  if (!slot->error)
    return &slot->chunk;
  g_propagate_error(error, g_steal_pointer(&slot->error));
  return NULL;
}
