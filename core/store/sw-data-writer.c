#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/uio.h>

#include "store/sw-checksum.h"
#include "store/sw-layout.h"
#include "store/sw-row.h"
#include "store/sw-segment.h"

/* From this size a segment is checksummed on a second thread while it is written. */
#define LARGE_BYTES (2 << 20)
#define BATCH_PARTS 1024 /* IOV_MAX */
#define WRITE_BACK_BYTES (32 << 20)

struct SwDataWriter {
  SwFile *file;
  guint32 number;
  guint64 length_bytes;

  GArray *cuts; /* SwPiece: the segment's pieces as they will be stored */
  GString *directory;
  struct iovec parts[BATCH_PARTS];
  int n_parts;
  guint64 batch_start, batch_end;

  /* Starting write-back can block on a busy disk, so another thread does it. */
  GThreadPool *write_back;
  guint64 written_back_bytes;
};

static SwFile *create_file(const char *folder, guint32 *number, GError **error)
{
  g_autofree char *parent = g_build_filename(folder, SW_NAME_DATA, NULL);
  g_autoptr(GArray) taken = sw_data_list(folder);

  if (g_mkdir(parent, 0777) != 0 && errno != EEXIST) {
    sw_file_fail_write(parent, errno, error);
    return NULL;
  }
  *number = 0;
  for (guint i = 0; i < taken->len; i++)
    *number = MAX(*number, g_array_index(taken, guint32, i));
  for (;;) {
    g_autofree char *path = sw_data_path(folder, ++*number);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (fd >= 0)
      return sw_file_new(path, fd);
    if (errno != EEXIST) {
      sw_file_fail_write(path, errno, error);
      return NULL;
    }
  }
}

SwDataWriter *sw_data_writer_new(const char *folder, GError **error)
{
  g_autoptr(SwDataWriter) self = g_new0(SwDataWriter, 1);

  self->cuts = g_array_new(FALSE, FALSE, sizeof(SwPiece));
  self->directory = g_string_new(NULL);
  self->file = create_file(folder, &self->number, error);
  return self->file ? g_steal_pointer(&self) : NULL;
}

void sw_data_writer_free(SwDataWriter *self)
{
  if (self->write_back)
    g_thread_pool_free(self->write_back, TRUE, TRUE);
  g_clear_pointer(&self->file, sw_file_free);
  g_array_unref(self->cuts);
  g_string_free(self->directory, TRUE);
  g_free(self);
}

guint32 sw_data_writer_get_number(const SwDataWriter *self)
{
  return self->number;
}

guint64 sw_data_writer_get_length(const SwDataWriter *self)
{
  return self->length_bytes;
}

/* `stretch` counts from 1, since a pool takes no NULL. */
static void write_back(gpointer stretch, gpointer file)
{
  sw_file_start_write_back(file, (GPOINTER_TO_SIZE(stretch) - 1) * (guint64)WRITE_BACK_BYTES,
                           WRITE_BACK_BYTES);
}

static void queue_write_back(SwDataWriter *self)
{
  while (self->written_back_bytes + WRITE_BACK_BYTES <= self->batch_start) {
    if (!self->write_back)
      self->write_back = g_thread_pool_new(write_back, self->file, 1, FALSE, NULL);
    self->written_back_bytes += WRITE_BACK_BYTES;
    g_thread_pool_push(self->write_back,
                       GSIZE_TO_POINTER(self->written_back_bytes / WRITE_BACK_BYTES), NULL);
  }
}

static gboolean flush(SwDataWriter *self, GError **error)
{
  gssize n = pwritev(self->file->fd, self->parts, self->n_parts, (off_t)self->batch_start);
  gsize written = (gsize)MAX(n, 0);

  /* What a short or failed write left is tried again in parts, which also finds the reason. */
  for (int i = 0; i < self->n_parts; i++) {
    const struct iovec *part = &self->parts[i];
    gsize skipped = MIN(written, part->iov_len);

    if (!sw_file_write(self->file, self->batch_start + skipped, (char *)part->iov_base + skipped,
                       part->iov_len - skipped, error))
      return FALSE;
    written -= skipped;
    self->batch_start += part->iov_len;
  }
  self->n_parts = 0;
  queue_write_back(self);
  return TRUE;
}

static gboolean put(SwDataWriter *self, const void *data, gsize size_bytes, GError **error)
{
  struct iovec *last = &self->parts[MAX(self->n_parts - 1, 0)];

  if (size_bytes == 0)
    return TRUE;
  if (self->n_parts > 0 && (char *)last->iov_base + last->iov_len == data)
    last->iov_len += size_bytes;
  else
    self->parts[self->n_parts++] = (struct iovec){(void *)data, size_bytes};
  self->batch_end += size_bytes;
  return self->n_parts < BATCH_PARTS || flush(self, error);
}

static gboolean has_rows(const SwSchema *schema, const SwPiece *piece)
{
  if (schema->ends_in_list)
    return TRUE;
  return schema->row_bytes > 0 && piece->size_bytes == piece->rows * schema->row_bytes;
}

/* The first rows of `rest` that make a piece of the usual size; at least one. */
static SwPiece cut_front(const SwSchema *schema, SwPiece rest)
{
  if (rest.size_bytes <= SW_PIECE_BYTES || schema->kind == SW_TABLE_BEST ||
      !has_rows(schema, &rest))
    return rest;

  const guint8 *start = rest.data, *at = start, *end = start + rest.size_bytes;
  guint64 step = schema->ends_in_list ? 1 : MAX(SW_PIECE_BYTES / schema->row_bytes, 1);
  SwPiece front = {rest.key, rest.key_bytes, 0, start, 0};

  for (; front.rows < rest.rows; front.rows += step) {
    at = sw_row_skip(schema, at, end, step);
    if (!at || (front.rows > 0 && at - start > SW_PIECE_BYTES))
      break;
    front.size_bytes = (gsize)(at - start);
  }
  return front.rows > 0 && front.rows < rest.rows ? front : rest;
}

static gboolean cut(SwDataWriter *self, const SwSchema *schema, SwPiece rest,
                    SwSegmentHeader *header, GError **error)
{
  for (;;) {
    SwPiece front = cut_front(schema, rest);

    if (front.size_bytes > SW_ROW_MAX_BYTES || front.rows > G_MAXUINT32)
      return sw_fail(error, SW_ERROR_INPUT, _("A row of “%s” is larger than the limit of %d MiB."),
                     schema->name, SW_ROW_MAX_BYTES >> 20);
    g_array_append_val(self->cuts, front);
    header->payload_bytes += front.size_bytes;
    header->directory_bytes += sizeof(SwEntry) + front.key_bytes;
    if (front.rows == rest.rows)
      return TRUE;
    rest.rows -= front.rows;
    rest.data = (const guint8 *)rest.data + front.size_bytes;
    rest.size_bytes -= front.size_bytes;
    /* In an indexed table a cut's key follows from the one before it: see make_directory(). */
    if (schema->kind == SW_TABLE_INDEXED)
      rest.key = NULL;
  }
}

static void add_entry(SwDataWriter *self, const SwPiece *piece, guint64 offset)
{
  gsize at = self->directory->len;
  SwEntry entry = {.checksum = sw_checksum(piece->data, piece->size_bytes, 0),
                   .offset = offset,
                   .size_bytes = (guint32)piece->size_bytes,
                   .rows = (guint32)piece->rows,
                   .key_bytes = piece->key_bytes};

  g_string_append_len(self->directory, (const char *)&entry, sizeof entry);
  g_string_append_len(self->directory, (const char *)piece->key, piece->key_bytes);
  entry.check = sw_segment_check(self->directory->str + at, self->directory->len - at, 0);
  memcpy(self->directory->str + at, &entry.check, sizeof entry.check);
}

static gpointer make_directory(gpointer data)
{
  SwDataWriter *self = data;
  guint64 offset = self->length_bytes + sizeof(SwSegmentHeader), next_key = 0;

  g_string_truncate(self->directory, 0);
  for (guint i = 0; i < self->cuts->len; i++) {
    SwPiece piece = g_array_index(self->cuts, SwPiece, i);

    if (!piece.key)
      piece.key = (const guint8 *)&next_key;
    add_entry(self, &piece, offset);
    next_key = GUINT64_TO_BE(sw_key_get_prefix(piece.key, piece.key_bytes) + piece.rows);
    offset += piece.size_bytes;
  }
  return NULL;
}

static gboolean put_pieces(SwDataWriter *self, const SwSegmentHeader *header, GError **error)
{
  gboolean is_put = put(self, header, sizeof *header, error);

  for (guint i = 0; i < self->cuts->len && is_put; i++) {
    const SwPiece *piece = &g_array_index(self->cuts, SwPiece, i);
    is_put = put(self, piece->data, piece->size_bytes, error);
  }
  return is_put;
}

static gboolean write_segment(SwDataWriter *self, const SwSegmentHeader *header, GError **error)
{
  gboolean is_put;

  self->n_parts = 0;
  self->batch_start = self->batch_end = self->length_bytes;
  if (header->payload_bytes < LARGE_BYTES) {
    make_directory(self);
    is_put = put_pieces(self, header, error);
  } else {
    GThread *summer = g_thread_new("sw-checksum", make_directory, self);

    sw_file_allocate(self->file, self->length_bytes,
                     sizeof *header + header->payload_bytes + header->directory_bytes);
    is_put = put_pieces(self, header, error) && flush(self, error);
    g_thread_join(summer);
  }
  return is_put && put(self, self->directory->str, self->directory->len, error) &&
         flush(self, error);
}

/* Hidden pieces are only ever read in the order written, and need not hold rows. */
static gboolean is_in_form(const SwSchema *schema, const SwPiece *pieces, gsize i)
{
  const SwPiece *piece = &pieces[i], *before = &pieces[i > 0 ? i - 1 : 0];

  if (piece->rows == 0 || piece->key_bytes > SW_KEY_MAX_BYTES)
    return FALSE;
  return schema->kind == SW_TABLE_HIDDEN ||
         (has_rows(schema, piece) &&
          (schema->kind != SW_TABLE_INDEXED || piece->key_bytes == sizeof(guint64)) &&
          sw_key_compare(before->key, before->key_bytes, piece->key, piece->key_bytes) <= 0);
}

gboolean sw_data_writer_append(SwDataWriter *self, guint table, const SwSchema *schema,
                               const SwPiece *pieces, gsize n_pieces, GError **error)
{
  SwSegmentHeader header = {.magic = SW_SEGMENT_MAGIC, .table = table};

  if (n_pieces == 0)
    return TRUE;
  g_array_set_size(self->cuts, 0);
  for (gsize i = 0; i < n_pieces; i++) {
    if (!is_in_form(schema, pieces, i))
      return sw_fail(error, SW_ERROR_STORE,
                     _("Results for “%s” came out of order or with the wrong size."), schema->name);
    if (!cut(self, schema, pieces[i], &header, error))
      return FALSE;
  }
  header.check = sw_segment_check(&header, sizeof header, self->length_bytes);
  if (!write_segment(self, &header, error))
    return FALSE;
  self->length_bytes = self->batch_end;
  return TRUE;
}
