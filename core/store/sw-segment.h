#pragma once

#include "store/sw-data.h"
#include "store/sw-file.h"
#include "store/sw-spill.h"

/* A segment on the disk: a header, the pieces' bytes, then a directory with an entry for each. */

#define SW_SEGMENT_MAGIC 0x47455357u /* "WSEG" */

/* Pieces are cut to this size, which a core's cache holds while it is checked and formatted. */
#define SW_PIECE_BYTES (256 << 10)

typedef struct {
  guint64 check; /* of the rest of the header, seeded with its offset in the file */
  guint32 magic;
  guint32 table;
  guint64 payload_bytes;
  guint64 directory_bytes;
} SwSegmentHeader;

/* The piece's key follows, with no padding. */
typedef struct {
  guint64 check;    /* of the rest of the entry and the key */
  guint64 checksum; /* of the piece's bytes */
  guint64 offset;
  guint32 size_bytes;
  guint32 rows;
  guint32 key_bytes;
  guint32 file; /* 0 on the disk; while indexing, the file's place in the checkpoint */
} SwEntry;

/* The value for `check` of a header or an entry that starts at `bytes`. */
guint64 sw_segment_check(const void *bytes, gsize size_bytes, guint64 seed);

/* The first 8 bytes of a key as a big-endian number; a shorter key is padded with zeros. */
guint64 sw_key_get_prefix(const guint8 *key, guint key_bytes);
int sw_key_compare(const guint8 *a, guint a_bytes, const guint8 *b, guint b_bytes);

typedef struct {
  guint table;
  guint64 payload; /* offsets in the file */
  guint64 directory;
  guint64 end;
} SwSegment;

/* Reads the header at `offset`. The segment has to end within `length_bytes`. */
gboolean sw_segment_read(const SwFile *file, guint64 offset, guint64 length_bytes,
                         SwSegment *segment, GError **error);

/* Walks a list of entries through a small buffer. */
typedef struct {
  SwEntry entry;
  const guint8 *key; /* NULL before the first entry and after the last */

  /* private */
  const SwFile *file;
  const SwSpill *spill;
  guint32 file_place;
  guint64 next_piece, payload_end;
  guint64 offset, end;
  guint8 *buffer;
  gsize at, filled;
} SwCursor;

/* Over a segment's directory, checking each entry. */
SwCursor *sw_cursor_new(const SwFile *file, guint32 file_place, const SwSegment *segment);

/* Over entries that were put aside after they had been checked. */
SwCursor *sw_cursor_new_spilled(const SwSpill *spill, guint64 offset, guint64 end);
void sw_cursor_free(SwCursor *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwCursor, sw_cursor_free)

/* FALSE only on error; the end is a NULL `key`. */
gboolean sw_cursor_advance(SwCursor *self, GError **error);
