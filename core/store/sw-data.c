#include "store/sw-data.h"

#include <fcntl.h>

#include "store/sw-checksum.h"
#include "store/sw-layout.h"
#include "store/sw-segment.h"

#define READ_AHEAD_BYTES (1 << 20)

char *sw_data_path(const char *folder, guint32 number)
{
  char name[16];

  g_snprintf(name, sizeof name, "%06u", number);
  return g_build_filename(folder, SW_NAME_DATA, name, NULL);
}

GArray *sw_data_list(const char *folder)
{
  g_autofree char *path = g_build_filename(folder, SW_NAME_DATA, NULL);
  g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
  const char *name;
  guint64 value;

  while (dir && (name = g_dir_read_name(dir))) {
    if (g_ascii_string_to_unsigned(name, 10, 0, G_MAXINT32, &value, NULL)) {
      guint32 number = (guint32)value;
      g_array_append_val(numbers, number);
    }
  }
  return numbers;
}

/* Many small pieces come in with one read. */
typedef struct {
  const SwFile *file;
  GByteArray *bytes;
  guint64 offset;
  SwPieceFunc func;
  gpointer data;
} Reader;

static gboolean visit_piece(Reader *self, const SwSegment *segment, const SwCursor *cursor,
                            GError **error)
{
  const SwEntry *entry = &cursor->entry;

  if (entry->offset + entry->size_bytes > self->offset + self->bytes->len) {
    guint64 ahead_bytes = MIN(READ_AHEAD_BYTES, segment->directory - entry->offset);

    self->offset = entry->offset;
    g_byte_array_set_size(self->bytes, (guint)MAX(entry->size_bytes, ahead_bytes));
    if (!sw_file_read(self->file, self->offset, self->bytes->data, self->bytes->len, error))
      return FALSE;
  }

  SwPiece piece = {cursor->key, entry->key_bytes, entry->rows,
                   self->bytes->data + (entry->offset - self->offset), entry->size_bytes};
  if (sw_checksum(piece.data, piece.size_bytes, 0) != entry->checksum)
    return sw_file_fail_damaged(self->file->path, error);
  return !self->func || self->func(segment->table, &piece, self->data, error);
}

static gboolean visit_segment(Reader *self, const SwSegment *segment, GError **error)
{
  g_autoptr(SwCursor) cursor = sw_cursor_new(self->file, 0, segment);

  while (sw_cursor_advance(cursor, error)) {
    if (!cursor->key)
      return TRUE;
    if (!visit_piece(self, segment, cursor, error))
      return FALSE;
  }
  return FALSE;
}

gboolean sw_data_foreach(const char *folder, guint32 number, guint64 length_bytes, SwPieceFunc func,
                         gpointer data, GError **error)
{
  g_autofree char *path = sw_data_path(folder, number);
  g_autoptr(SwFile) file = sw_file_open(path, O_RDONLY, error);
  g_autoptr(GByteArray) bytes = g_byte_array_sized_new(1);
  Reader reader = {file, bytes, 0, func, data};

  if (!file)
    return FALSE;
  for (SwSegment segment = {0}; segment.end < length_bytes;)
    if (!sw_segment_read(file, segment.end, length_bytes, &segment, error) ||
        !visit_segment(&reader, &segment, error))
      return FALSE;
  return TRUE;
}
