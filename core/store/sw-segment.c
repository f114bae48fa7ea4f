#include "store/sw-segment.h"

#include "store/sw-checksum.h"

#define CURSOR_BYTES (32 << 10)

G_STATIC_ASSERT(sizeof(SwSegmentHeader) == 32 && sizeof(SwEntry) == 40);
G_STATIC_ASSERT(sizeof(SwEntry) + SW_KEY_MAX_BYTES <= CURSOR_BYTES);

guint64 sw_segment_check(const void *bytes, gsize size_bytes, guint64 seed)
{
  return sw_checksum((const guint8 *)bytes + sizeof(guint64), size_bytes - sizeof(guint64), seed);
}

guint64 sw_key_get_prefix(const guint8 *key, guint key_bytes)
{
  guint64 prefix = 0;

  if (key_bytes >= sizeof prefix)
    memcpy(&prefix, key, sizeof prefix);
  else if (key_bytes > 0)
    memcpy(&prefix, key, key_bytes);
  return GUINT64_FROM_BE(prefix);
}

int sw_key_compare(const guint8 *a, guint a_bytes, const guint8 *b, guint b_bytes)
{
  int order = a_bytes && b_bytes ? memcmp(a, b, MIN(a_bytes, b_bytes)) : 0;

  return order ? order : (a_bytes > b_bytes) - (a_bytes < b_bytes);
}

gboolean sw_segment_read(const SwFile *file, guint64 offset, guint64 length_bytes,
                         SwSegment *segment, GError **error)
{
  SwSegmentHeader header;
  guint64 room_bytes = length_bytes - offset - sizeof header;

  if (length_bytes - offset < sizeof header || length_bytes > G_MAXINT64)
    return sw_file_fail_damaged(file->path, error);
  if (!sw_file_read(file, offset, &header, sizeof header, error))
    return FALSE;
  if (header.magic != SW_SEGMENT_MAGIC ||
      header.check != sw_segment_check(&header, sizeof header, offset) ||
      header.payload_bytes > room_bytes ||
      header.directory_bytes > room_bytes - header.payload_bytes)
    return sw_file_fail_damaged(file->path, error);
  segment->table = header.table;
  segment->payload = offset + sizeof header;
  segment->directory = segment->payload + header.payload_bytes;
  segment->end = segment->directory + header.directory_bytes;
  return TRUE;
}

SwCursor *sw_cursor_new_spilled(const SwSpill *spill, guint64 offset, guint64 end)
{
  SwCursor *self = g_new0(SwCursor, 1);

  self->spill = spill;
  self->offset = offset;
  self->end = end;
  return self;
}

SwCursor *sw_cursor_new(const SwFile *file, guint32 file_place, const SwSegment *segment)
{
  SwCursor *self = sw_cursor_new_spilled(NULL, segment->directory, segment->end);

  self->file = file;
  self->file_place = file_place;
  self->next_piece = segment->payload;
  self->payload_end = segment->directory;
  return self;
}

void sw_cursor_free(SwCursor *self)
{
  g_free(self->buffer);
  g_free(self);
}

static gboolean fail(const SwCursor *self, GError **error)
{
  return sw_file_fail_damaged(self->file ? self->file->path : "", error);
}

/* Makes sure that `size_bytes` are in the buffer. */
static gboolean fill(SwCursor *self, gsize size_bytes, GError **error)
{
  gsize kept = self->filled - self->at;

  if (kept >= size_bytes)
    return TRUE;

  gsize more = MIN(CURSOR_BYTES - kept, self->end - self->offset);
  if (kept + more < size_bytes)
    return fail(self, error);
  if (!self->buffer)
    self->buffer = g_malloc(more);
  memmove(self->buffer, self->buffer + self->at, kept);
  self->at = 0;
  self->filled = kept + more;
  self->offset += more;
  return self->file
             ? sw_file_read(self->file, self->offset - more, self->buffer + kept, more, error)
             : sw_spill_read(self->spill, self->offset - more, self->buffer + kept, more, error);
}

static gboolean is_sound(const SwCursor *self, gsize entry_bytes)
{
  const SwEntry *entry = &self->entry;

  return entry->check == sw_segment_check(self->buffer + self->at, entry_bytes, 0) &&
         entry->rows > 0 && entry->offset == self->next_piece &&
         entry->size_bytes <= MIN(self->payload_end - entry->offset, SW_ROW_MAX_BYTES);
}

gboolean sw_cursor_advance(SwCursor *self, GError **error)
{
  self->key = NULL;
  if (self->at == self->filled && self->offset == self->end)
    return self->next_piece == self->payload_end || fail(self, error);
  if (!fill(self, sizeof(SwEntry), error))
    return FALSE;
  memcpy(&self->entry, self->buffer + self->at, sizeof(SwEntry));
  if (self->entry.key_bytes > SW_KEY_MAX_BYTES)
    return fail(self, error);

  gsize entry_bytes = sizeof(SwEntry) + self->entry.key_bytes;
  if (!fill(self, entry_bytes, error))
    return FALSE;
  if (self->file) {
    if (!is_sound(self, entry_bytes))
      return fail(self, error);
    self->next_piece += self->entry.size_bytes;
    self->entry.file = self->file_place;
  }
  self->key = self->buffer + self->at + sizeof(SwEntry);
  self->at += entry_bytes;
  return TRUE;
}
