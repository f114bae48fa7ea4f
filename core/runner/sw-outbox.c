#include "runner/sw-outbox.h"

#include "store/sw-folder.h"

#define MOST_QUEUED_BYTES (128u << 20)
#define MOST_QUEUED_LETTERS 256

/* A segment to write, or a commit if it has a `tail`. */
typedef struct {
  SwFileKind file;
  guint table;
  const SwPiece *pieces;
  gsize n_pieces;
  gsize size_bytes;
  GDestroyNotify release;
  gpointer owner;

  SwCommitted commit;
  GByteArray *tail;
} Letter;

struct SwOutbox {
  SwChannel *channel;
  const char *folder;
  const SwManifest *manifest;

  GMutex lock;
  GCond changed;
  GQueue letters; /* the one being handled stays at the head */
  gsize queued_bytes;

  SwDataWriter *results;
  SwDataWriter *snapshot;
  SwDataFile previous_snapshot;
};

static gboolean write_segment(SwOutbox *self, const Letter *letter, GError **error)
{
  SwDataWriter **writer = letter->file == SW_FILE_RESULTS ? &self->results : &self->snapshot;

  if (letter->n_pieces == 0)
    return TRUE;
  if (sw_folder_get_room_bytes(self->folder) < (gint64)letter->size_bytes)
    return sw_fail(error, SW_ERROR_DISK_FULL,
                   _("The disk that holds %s is nearly full. Free some space, then continue the "
                     "run."),
                   self->folder);
  if (!*writer && !(*writer = sw_data_writer_new(self->folder, error)))
    return FALSE;
  return sw_data_writer_append(*writer, letter->table, self->manifest->tables->pdata[letter->table],
                               letter->pieces, letter->n_pieces, error);
}

static SwDataFile describe(const SwDataWriter *writer, SwFileKind kind)
{
  if (!writer)
    return (SwDataFile){0};
  return (SwDataFile){sw_data_writer_get_number(writer), kind, sw_data_writer_get_length(writer)};
}

static void announce(SwOutbox *self, Letter *letter)
{
  SwMessage message = {SW_MESSAGE_COMMIT, .commit = letter->commit};

  message.commit.results = describe(self->results, SW_FILE_RESULTS);
  if (letter->file != SW_FILE_RESULTS) {
    if (self->previous_snapshot.length_bytes > 0)
      g_byte_array_append(letter->tail, (const guint8 *)&self->previous_snapshot.number,
                          sizeof(guint32));
    message.commit.snapshot = self->previous_snapshot = describe(self->snapshot, letter->file);
    g_clear_pointer(&self->snapshot, sw_data_writer_free);
  }
  sw_channel_send(self->channel, message, letter->tail->data, letter->tail->len);
  g_byte_array_unref(letter->tail);
}

static void handle(SwOutbox *self, Letter *letter)
{
  g_autoptr(GError) error = NULL;

  if (letter->tail) {
    announce(self, letter);
    return;
  }
  if (!write_segment(self, letter, &error)) {
    sw_channel_send_failure(self->channel, error);
    _Exit(1);
  }
  if (letter->release)
    letter->release(letter->owner);
  sw_channel_send(self->channel, (SwMessage){.kind = SW_MESSAGE_WROTE}, NULL, 0);
}

G_NORETURN static gpointer serve(gpointer data)
{
  SwOutbox *self = data;

  g_mutex_lock(&self->lock);
  for (;;) {
    Letter *letter;

    while (!(letter = g_queue_peek_head(&self->letters)))
      g_cond_wait(&self->changed, &self->lock);
    g_mutex_unlock(&self->lock);
    handle(self, letter);
    g_mutex_lock(&self->lock);
    self->queued_bytes -= letter->size_bytes;
    g_free(g_queue_pop_head(&self->letters));
    g_cond_broadcast(&self->changed);
  }
}

SwOutbox *sw_outbox_new(SwChannel *channel, const char *folder, const SwManifest *manifest)
{
  SwOutbox *self = g_new0(SwOutbox, 1);

  self->channel = channel;
  self->folder = folder;
  self->manifest = manifest;
  g_mutex_init(&self->lock);
  g_cond_init(&self->changed);
  g_thread_unref(g_thread_new("sw-outbox", serve, self));
  return self;
}

static void post(SwOutbox *self, const Letter *letter)
{
  g_mutex_lock(&self->lock);
  while (self->letters.length >= MOST_QUEUED_LETTERS ||
         (self->queued_bytes > 0 && letter->size_bytes > 0 &&
          self->queued_bytes + letter->size_bytes > MOST_QUEUED_BYTES))
    g_cond_wait(&self->changed, &self->lock);
  self->queued_bytes += letter->size_bytes;
  g_queue_push_tail(&self->letters, g_memdup2(letter, sizeof *letter));
  g_cond_broadcast(&self->changed);
  g_mutex_unlock(&self->lock);
}

gsize sw_outbox_write(SwOutbox *self, SwFileKind file, guint table, const SwPiece *pieces,
                      gsize n_pieces, GDestroyNotify release, gpointer owner)
{
  Letter letter = {file, table, pieces, n_pieces, .release = release, .owner = owner};

  for (gsize i = 0; i < n_pieces; i++)
    letter.size_bytes += pieces[i].size_bytes;
  post(self, &letter);
  return letter.size_bytes;
}

void sw_outbox_commit(SwOutbox *self, const SwTally *tally, const SwInterval *done, gsize n_done,
                      SwFileKind snapshot, const GArray *taken)
{
  Letter letter = {
      .file = snapshot,
      .commit = {.tally = *tally, .n_done = (guint)n_done},
      .tail = g_byte_array_new(),
  };

  g_byte_array_append(letter.tail, (const guint8 *)done, (guint)(n_done * sizeof *done));
  if (snapshot != SW_FILE_RESULTS)
    g_byte_array_append(letter.tail, (const guint8 *)taken->data, taken->len * sizeof(guint32));
  post(self, &letter);
}

void sw_outbox_drain(SwOutbox *self)
{
  g_mutex_lock(&self->lock);
  while (self->letters.length > 0)
    g_cond_wait(&self->changed, &self->lock);
  g_mutex_unlock(&self->lock);
}
