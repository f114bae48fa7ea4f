#pragma once

#include "base/sw-error.h"
#include "base/sw-schema.h"

/* A data file is a series of checksummed segments, each holding pieces of one table. A table's
 * rows are those of all its pieces, in all files, ordered by key. */

#define SW_KEY_MAX_BYTES 4096
#define SW_ROW_MAX_BYTES (256 << 20)

typedef struct {
  /* Compared as bytes, the shorter first if one begins the other. Pieces of one file with equal
   * keys keep the order in which they were written. For an indexed table the key is the first
   * row's index as 8 big-endian bytes. */
  const guint8 *key;
  guint key_bytes;
  guint64 rows; /* at least 1 */
  const void *data;
  gsize size_bytes; /* any size: the writer cuts long pieces between rows */
} SwPiece;

char *sw_data_path(const char *folder, guint32 number);

/* The numbers (guint32) of the data files in the folder, in no particular order. */
GArray *sw_data_list(const char *folder);

typedef struct SwDataWriter SwDataWriter;

/* Creates the data file with the lowest number above all that are in the folder. Safe beside other
 * processes that do the same. One thread at a time may use a writer. */
SwDataWriter *sw_data_writer_new(const char *folder, GError **error);
void sw_data_writer_free(SwDataWriter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwDataWriter, sw_data_writer_free)

/* Appends a segment. The pieces are sorted by key. SW_ERROR_DISK_FULL if the disk is; after
 * any failure the file's length is what it was. */
gboolean sw_data_writer_append(SwDataWriter *self, guint table, const SwSchema *schema,
                               const SwPiece *pieces, gsize n_pieces, GError **error);
guint32 sw_data_writer_get_number(const SwDataWriter *self);
guint64 sw_data_writer_get_length(const SwDataWriter *self);

typedef gboolean (*SwPieceFunc)(guint table, const SwPiece *piece, gpointer data, GError **error);

/* Calls `func` for each piece in the first `length_bytes` of a file, in the order written, once
 * its checksum has passed. A piece that the writer cut comes as its cuts, and its bytes may not be
 * aligned. With a NULL `func` the file is only checked. */
gboolean sw_data_foreach(const char *folder, guint32 number, guint64 length_bytes, SwPieceFunc func,
                         gpointer data, GError **error);
