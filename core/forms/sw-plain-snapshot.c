#include "forms/sw-plain-snapshot.h"

#include "base/sw-size.h"

#define CHUNK_BYTES (4u << 20)

/* The hidden table's rows are bytes, and its keys are buffers' numbers or else this. */
#define CURSOR_KEY G_MAXUINT64
#define CURSOR_WORDS 5
#define FRACTION_SCALE 0x1p53

typedef struct {
  SwPiece piece;
  guint64 key;
  guint8 data[];
} Chunk;

typedef struct {
  const SwPlainRun *run;
  guint64 *filled_bytes; /* of each buffer */
  SwCursor *cursor;
  gboolean has_cursor;
} Restoring;

void sw_plain_add_hidden_table(SwManifest *manifest)
{
  SwSchema *schema = sw_schema_new("(cursor)", SW_TABLE_HIDDEN, 1);

  sw_schema_add(schema, "byte", sw_type_make(SW_SCALAR_UCHAR, 1), 0);
  g_ptr_array_add(manifest->tables, schema);
}

static guint get_hidden_table(const SwPlainRun *run)
{
  return run->plan->manifest->tables->len - 1;
}

static const SwBuffer *get_buffer(const SwPlainRun *run, guint index)
{
  return run->plan->buffers->pdata[index];
}

/* The rows of a buffer that are results: as many as its counter says, or all. */
static gboolean count_rows(const SwPlainRun *run, const SwBuffer *buffer, guint64 *rows,
                           GError **error)
{
  *rows = buffer->count;
  if (buffer->counter < 0)
    return TRUE;

  const SwBuffer *counter = get_buffer(run, (guint)buffer->counter);
  guint64 count = 0;
  if (!SW_CL(error, clEnqueueReadBuffer, run->compute->queue,
             sw_buffers_get(run->buffers, (guint)buffer->counter), CL_TRUE, 0,
             sw_scalar_info(counter->type.scalar)->size_bytes, &count, 0, NULL, NULL))
    return FALSE;
  *rows = GUINT64_FROM_LE(count);
  if (*rows <= buffer->count)
    return TRUE;

  g_autofree char *counted = sw_format_count(*rows);
  g_autofree char *capacity = sw_format_count(buffer->count);
  return sw_fail(error, SW_ERROR_KERNEL,
                 _("The counter “%s” has reached %s, but “%s” has room for only %s rows."),
                 counter->name, counted, buffer->name, capacity);
}

gboolean sw_plain_count_appended(const SwPlainRun *run, guint64 *most, GError **error)
{
  *most = 0;
  for (guint i = 0; i < run->plan->buffers->len; i++) {
    guint64 rows = 0;

    if (get_buffer(run, i)->counter >= 0 && !count_rows(run, get_buffer(run, i), &rows, error))
      return FALSE;
    *most = MAX(*most, rows);
  }
  return TRUE;
}

static Chunk *chunk_new(guint64 key, guint64 rows, gsize size_bytes)
{
  Chunk *chunk = g_malloc(sizeof *chunk + size_bytes);

  chunk->key = GUINT64_TO_BE(key);
  chunk->piece = (SwPiece){(guint8 *)&chunk->key, sizeof chunk->key, rows, chunk->data, size_bytes};
  return chunk;
}

static gboolean write_elements(const SwPlainRun *run, SwFileKind file, guint index, SwInterval rows,
                               gboolean is_hidden, GError **error)
{
  const SwBuffer *buffer = get_buffer(run, index);
  gsize row_bytes = buffer->type.size_bytes;

  while (rows.first < rows.end) {
    guint64 count = MIN(rows.end - rows.first, MAX(CHUNK_BYTES / row_bytes, 1));
    gsize size_bytes = count * row_bytes;
    g_autofree Chunk *chunk = is_hidden ? chunk_new(index, size_bytes, size_bytes)
                                        : chunk_new(rows.first, count, size_bytes);
    const SwPiece *piece = &chunk->piece;

    if (!SW_CL(error, clEnqueueReadBuffer, run->compute->queue, sw_buffers_get(run->buffers, index),
               CL_TRUE, rows.first * row_bytes, size_bytes, chunk->data, 0, NULL, NULL))
      return FALSE;
    sw_worker_write(run->worker, file, is_hidden ? get_hidden_table(run) : buffer->table, piece, 1,
                    g_free, g_steal_pointer(&chunk));
    rows.first += count;
  }
  return TRUE;
}

gboolean sw_plain_write_rows(const SwPlainRun *run, SwFileKind file, guint buffer, SwInterval rows,
                             GError **error)
{
  return write_elements(run, file, buffer, rows, FALSE, error);
}

static void write_cursor(const SwPlainRun *run, const SwCursor *cursor)
{
  guint64 words[CURSOR_WORDS] = {cursor->step, cursor->round, cursor->place.box,
                                 cursor->place.position,
                                 (guint64)(cursor->fraction * FRACTION_SCALE)};
  Chunk *chunk = chunk_new(CURSOR_KEY, sizeof words, sizeof words);

  for (guint i = 0; i < CURSOR_WORDS; i++)
    words[i] = GUINT64_TO_LE(words[i]);
  memcpy(chunk->data, words, sizeof words);
  sw_worker_write(run->worker, SW_FILE_SNAPSHOT, get_hidden_table(run), &chunk->piece, 1, g_free,
                  chunk);
}

gboolean sw_plain_save(const SwPlainRun *run, const SwCursor *cursor, GError **error)
{
  for (guint i = 0; i < run->plan->buffers->len; i++) {
    const SwBuffer *buffer = get_buffer(run, i);
    guint64 rows;

    if (!buffer->is_written)
      continue;
    if (!count_rows(run, buffer, &rows, error) ||
        !write_elements(run, SW_FILE_SNAPSHOT, i, (SwInterval){0, rows}, FALSE, error))
      return FALSE;
    /* A later stage may still read what lies past the counter. */
    if (cursor &&
        !write_elements(run, SW_FILE_SNAPSHOT, i, (SwInterval){rows, buffer->count}, TRUE, error))
      return FALSE;
  }
  if (cursor)
    write_cursor(run, cursor);
  return TRUE;
}

static gboolean fail_foreign(GError **error)
{
  return sw_fail(error, SW_ERROR_CORRUPT, _("The saved state does not belong to this run’s job."));
}

static gboolean read_cursor(Restoring *self, const SwPiece *piece, GError **error)
{
  guint64 words[CURSOR_WORDS];

  if (piece->size_bytes != sizeof words)
    return fail_foreign(error);
  memcpy(words, piece->data, sizeof words);
  for (guint i = 0; i < CURSOR_WORDS; i++)
    words[i] = GUINT64_FROM_LE(words[i]);

  const SwPlainSlicer *slicer =
      words[0] < self->run->n_steps ? &self->run->steps[words[0]].slicer : NULL;
  if (!slicer || words[1] > self->run->plan->repeat || words[2] >= slicer->n_boxes ||
      words[3] >= sw_stripes_end(&slicer->boxes[words[2]].stripes))
    return fail_foreign(error);

  *self->cursor = (SwCursor){(guint)words[0],
                             words[1],
                             {(guint)words[2], words[3]},
                             MIN((double)words[4] / FRACTION_SCALE, 1)};
  self->has_cursor = TRUE;
  return TRUE;
}

static guint64 get_saved_bytes(const SwBuffer *buffer)
{
  return buffer->is_written ? buffer->count * buffer->type.size_bytes : 0;
}

guint64 sw_plain_count_saved_bytes(const SwPlainRun *run)
{
  guint64 size_bytes = 0;

  for (guint i = 0; i < run->plan->buffers->len; i++)
    size_bytes += get_saved_bytes(get_buffer(run, i));
  return size_bytes;
}

static guint64 find_buffer(const SwPlainRun *run, guint table)
{
  guint index = 0;

  while (index < run->plan->buffers->len &&
         !(get_buffer(run, index)->is_written && get_buffer(run, index)->table == table))
    index++;
  return index;
}

/* Each buffer's pieces were written from its start to its end. */
static gboolean restore_piece(guint table, const SwPiece *piece, gpointer data, GError **error)
{
  Restoring *self = data;
  const SwPlainRun *run = self->run;
  guint64 key;

  if (piece->key_bytes != sizeof key)
    return fail_foreign(error);
  memcpy(&key, piece->key, sizeof key);

  guint64 index = table == get_hidden_table(run) ? GUINT64_FROM_BE(key) : find_buffer(run, table);
  if (index == CURSOR_KEY)
    return read_cursor(self, piece, error);
  if (index >= run->plan->buffers->len ||
      piece->size_bytes >
          get_saved_bytes(get_buffer(run, (guint)index)) - self->filled_bytes[index])
    return fail_foreign(error);

  guint64 offset_bytes = self->filled_bytes[index];
  self->filled_bytes[index] += piece->size_bytes;
  return SW_CL(error, clEnqueueWriteBuffer, run->compute->queue,
               sw_buffers_get(run->buffers, (guint)index), CL_TRUE, offset_bytes, piece->size_bytes,
               piece->data, 0, NULL, NULL);
}

gboolean sw_plain_restore(const SwPlainRun *run, const SwDataFile *snapshot, SwCursor *cursor,
                          GError **error)
{
  g_autofree guint64 *filled_bytes = g_new0(guint64, run->plan->buffers->len + 1);
  Restoring restoring = {run, filled_bytes, cursor, FALSE};

  if (!sw_data_foreach(sw_worker_get_folder(run->worker), snapshot->number, snapshot->length_bytes,
                       restore_piece, &restoring, error))
    return FALSE;
  for (guint i = 0; i < run->plan->buffers->len; i++)
    if (filled_bytes[i] != get_saved_bytes(get_buffer(run, i)))
      return fail_foreign(error);
  /* A blocking write may return before other queues can see it. */
  return restoring.has_cursor ? SW_CL(error, clFinish, run->compute->queue) : fail_foreign(error);
}
