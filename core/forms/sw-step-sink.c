#include "forms/sw-step-sink.h"

#include "input/sw-reader.h"

/* Blocks are gathered over several slices, so that each task's records make one long piece. */
#define BATCH_BYTES (56u << 20)
#define MOST_PARCELS 3
#define PLACE_WORDS (sizeof(SwStepPlace) / sizeof(guint64))

/* A segment on its way to the disk. They are used again, since touching fresh memory costs more
 * than filling it. */
typedef struct {
  GAsyncQueue *spares;
  GByteArray *records;
  GArray *keys; /* guint64 */
  GArray *pieces;
} Parcel;

struct SwStepSink {
  SwWorker *worker;
  const SwStepKernel *kernel;
  SwStepKeep keep;
  GAsyncQueue *spares;
  guint n_parcels;
  guint8 *batch;
  gsize room_bytes;
  gsize batch_bytes;
  GPtrArray *blocks; /* in the batch */
  guint64 best_rank; /* of a report, which is then the batch's only block */
};

static void free_parcel(gpointer data)
{
  Parcel *parcel = data;

  g_byte_array_unref(parcel->records);
  g_array_unref(parcel->keys);
  g_array_unref(parcel->pieces);
  g_free(parcel);
}

static void release_parcel(gpointer data)
{
  g_autoptr(GAsyncQueue) spares = ((Parcel *)data)->spares;

  g_async_queue_push(spares, data);
}

static Parcel *take_parcel(SwStepSink *self)
{
  Parcel *parcel = self->n_parcels < MOST_PARCELS ? g_async_queue_try_pop(self->spares)
                                                  : g_async_queue_pop(self->spares);

  if (!parcel) {
    self->n_parcels++;
    parcel = g_new(Parcel, 1);
    parcel->records = g_byte_array_sized_new((guint)self->batch_bytes);
    parcel->keys = g_array_new(FALSE, FALSE, sizeof(guint64));
    parcel->pieces = g_array_new(FALSE, FALSE, sizeof(SwPiece));
  }
  parcel->spares = g_async_queue_ref(self->spares);
  g_byte_array_set_size(parcel->records, 0);
  g_array_set_size(parcel->keys, 0);
  g_array_set_size(parcel->pieces, 0);
  return parcel;
}

SwStepSink *sw_step_sink_new(SwWorker *worker, const SwStepKernel *kernel, SwStepKeep keep)
{
  const SwStepShape *shape = sw_step_kernel_get_shape(kernel);
  SwStepSink *self = g_new0(SwStepSink, 1);

  self->worker = worker;
  self->kernel = kernel;
  self->keep = keep;
  self->spares = g_async_queue_new_full(free_parcel);
  self->room_bytes = MAX(BATCH_BYTES, (gsize)shape->pool_bytes + shape->slack_bytes);
  self->batch = g_malloc(self->room_bytes);
  self->blocks = g_ptr_array_new();
  return self;
}

void sw_step_sink_free(SwStepSink *self)
{
  g_async_queue_unref(self->spares);
  g_ptr_array_unref(self->blocks);
  g_free(self->batch);
  g_free(self);
}

static int compare_blocks(gconstpointer a, gconstpointer b)
{
  const guint64 *first = *(const guint64 *const *)a, *second = *(const guint64 *const *)b;

  for (gsize i = 0; i < PLACE_WORDS; i++)
    if (first[i] != second[i])
      return first[i] < second[i] ? -1 : 1;
  return 0;
}

static void append_key_word(Parcel *parcel, guint64 word)
{
  guint64 big_endian = GUINT64_TO_BE(word);

  g_array_append_val(parcel->keys, big_endian);
}

static void begin_piece(const SwStepSink *self, Parcel *parcel, const SwStepPlace *place)
{
  guint first_word = parcel->keys->len;
  gboolean splits = sw_step_kernel_get_shape(self->kernel)->splits;

  if (self->keep == SW_STEP_KEEP_BEST) {
    append_key_word(parcel, self->best_rank);
  } else {
    append_key_word(parcel, place->item);
    for (guint i = 0; splits && i < SW_STEP_LABEL_WORDS; i++)
      append_key_word(parcel, place->label[i]);
    append_key_word(parcel, place->emitted);
  }

  SwPiece piece = {.key_bytes = (parcel->keys->len - first_word) * sizeof(guint64)};
  g_array_append_val(parcel->pieces, piece);
}

/* Only now have the arrays stopped moving. */
static void point_pieces(Parcel *parcel)
{
  const guint8 *key = (const guint8 *)parcel->keys->data, *data = parcel->records->data;

  for (guint i = 0; i < parcel->pieces->len; i++) {
    SwPiece *piece = &g_array_index(parcel->pieces, SwPiece, i);

    piece->key = key;
    piece->data = data;
    key += piece->key_bytes;
    data += piece->size_bytes;
  }
}

void sw_step_sink_flush(SwStepSink *self)
{
  const SwStepBlock *previous = NULL;

  if (self->blocks->len == 0)
    return;

  Parcel *parcel = take_parcel(self);
  g_ptr_array_sort(self->blocks, compare_blocks);
  for (guint i = 0; i < self->blocks->len; i++) {
    const SwStepBlock *block = self->blocks->pdata[i];
    guint size_bytes = block->used_bytes - sizeof *block;

    if (!previous || memcmp(previous, block, G_STRUCT_OFFSET(SwStepPlace, emitted)) != 0)
      begin_piece(self, parcel, &block->place);

    SwPiece *piece = &g_array_index(parcel->pieces, SwPiece, parcel->pieces->len - 1);
    piece->rows += block->rows;
    piece->size_bytes += size_bytes;
    g_byte_array_append(parcel->records, (const guint8 *)(block + 1), size_bytes);
    previous = block;
  }
  point_pieces(parcel);
  g_ptr_array_set_size(self->blocks, 0);
  self->batch_bytes = 0;
  sw_worker_write(
      self->worker, SW_FILE_RESULTS, (guint)sw_worker_get_plan(self->worker)->record_table,
      (const SwPiece *)parcel->pieces->data, parcel->pieces->len, release_parcel, parcel);
}

static gboolean check_block(const SwStepBlock *block, guint32 block_bytes, GError **error)
{
  return (block->used_bytes >= sizeof *block && block->used_bytes <= block_bytes) ||
         sw_fail(error, SW_ERROR_KERNEL,
                 _("The step function wrote outside its state, and damaged its records."));
}

static gboolean check_best(const SwPlan *plan, const SwStepBlock *block, guint64 rank,
                           GError **error)
{
  const SwReader *reader = plan->reader ? sw_reader_find(plan->reader) : NULL;

  if (!reader || !reader->check_best)
    return TRUE;

  g_autoptr(GHashTable) arrays = g_hash_table_new(g_str_hash, g_str_equal);
  SwBest best = {arrays, plan->manifest->notes, sw_step_rank_to_score(rank), block + 1,
                 block->rows};

  for (guint i = 0; i < plan->buffers->len; i++) {
    const SwBuffer *buffer = plan->buffers->pdata[i];
    g_hash_table_insert(arrays, buffer->name, buffer->contents);
  }
  return reader->check_best(&best, error);
}

/* A report replaces the one before it, if that is still waiting. */
static gboolean collect_report(SwStepSink *self, const SwLaunch *launch, guint64 rank,
                               GError **error)
{
  SwStepBlock *block = (SwStepBlock *)self->batch;

  if (!sw_step_kernel_fetch(self->kernel, launch, block, sizeof *block, error) ||
      !check_block(block, sw_step_kernel_get_shape(self->kernel)->pool_bytes, error) ||
      !sw_step_kernel_fetch(self->kernel, launch, block, block->used_bytes, error) ||
      !check_best(sw_worker_get_plan(self->worker), block, rank, error))
    return FALSE;
  self->best_rank = rank;
  g_ptr_array_set_size(self->blocks, 0);
  if (block->rows > 0)
    g_ptr_array_add(self->blocks, block);
  return TRUE;
}

gboolean sw_step_sink_collect(SwStepSink *self, const SwLaunch *launch, SwStepTally *tally,
                              GError **error)
{
  guint32 block_bytes = tally->orders.block_bytes;
  gsize size_bytes = (gsize)tally->blocks * block_bytes;

  if (tally->blocks == 0)
    return TRUE;
  if (self->keep == SW_STEP_KEEP_BEST)
    return collect_report(self, launch, tally->best_rank, error);

  if (self->batch_bytes + size_bytes > self->room_bytes)
    sw_step_sink_flush(self);
  if (!sw_step_kernel_fetch(self->kernel, launch, self->batch + self->batch_bytes, size_bytes,
                            error))
    return FALSE;
  for (guint32 i = 0; i < tally->blocks; i++, self->batch_bytes += block_bytes) {
    SwStepBlock *block = (SwStepBlock *)(self->batch + self->batch_bytes);

    if (!check_block(block, block_bytes, error))
      return FALSE;
    tally->used_bytes += block->used_bytes;
    g_ptr_array_add(self->blocks, block);
  }
  return TRUE;
}
