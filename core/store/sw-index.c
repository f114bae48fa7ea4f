#include "store/sw-index.h"

#include <fcntl.h>

#include "store/sw-checksum.h"
#include "store/sw-row.h"
#include "store/sw-sorter.h"

#define PAGE_PLACES 256

/* Files are held open so that a replaced snapshot can be deleted; but a merge of a thousand shards
 * must not run out of descriptors. */
#define MOST_OPEN_FILES 128

/* A piece, in the table's order. */
typedef struct {
  guint64 first_row;
  guint64 first_index;
  guint64 offset;
  guint64 checksum;
  guint32 size_bytes;
  guint32 rows;
  guint32 file;
} Place;

struct SwIndex {
  const SwSchema *schema;
  GPtrArray *files; /* SwFile, as in the checkpoint */
  guint n_used_files;
  SwSpill *places;
  guint64 n_places;
  GArray *pages; /* guint64: the first row of every PAGE_PLACES-th piece */
  SwIndexTotals totals;
  guint64 boundary;
  guint64 next_index;
};

void sw_index_free(SwIndex *self)
{
  g_ptr_array_unref(self->files);
  sw_spill_free(self->places);
  g_array_unref(self->pages);
  g_free(self);
}

SwIndexTotals sw_index_get_totals(const SwIndex *self)
{
  return self->totals;
}

static gboolean fail_damaged(const SwIndex *self, guint32 file, GError **error)
{
  return sw_file_fail_damaged(((const SwFile *)self->files->pdata[file])->path, error);
}

static gboolean add_place(const SwEntry *entry, const guint8 *key, gpointer data, GError **error)
{
  SwIndex *self = data;
  const SwSchema *schema = self->schema;
  guint64 fixed_bytes = (guint64)entry->rows * schema->row_bytes;
  guint64 prefix = sw_key_get_prefix(key, entry->key_bytes);
  Place place = {self->totals.n_rows, prefix,      entry->offset, entry->checksum,
                 entry->size_bytes,   entry->rows, entry->file};

  if (schema->kind == SW_TABLE_BEST && self->n_places > 0)
    return TRUE;
  if (entry->size_bytes < entry->rows ||
      (!schema->ends_in_list && entry->size_bytes != fixed_bytes))
    return fail_damaged(self, entry->file, error);
  if (schema->kind == SW_TABLE_INDEXED) {
    if (prefix < self->next_index || !g_uint64_checked_add(&self->next_index, prefix, entry->rows))
      return sw_fail(error, SW_ERROR_CORRUPT,
                     _("The table “%s” holds some rows twice, so the run is damaged."),
                     schema->name);
    self->totals.is_dense &= prefix == place.first_row;
  }
  if (self->n_places++ % PAGE_PLACES == 0)
    g_array_append_val(self->pages, place.first_row);
  self->totals.n_rows += entry->rows;
  self->totals.rows_before += prefix < self->boundary ? entry->rows : 0;
  return sw_spill_append(self->places, &place, sizeof place, error);
}

static gboolean add_file(SwIndex *self, const char *folder, const SwDataFile *listed, guint table,
                         SwSorter *sorter, GError **error)
{
  g_autofree char *path = sw_data_path(folder, listed->number);
  SwFile *file = sw_file_open(path, O_RDONLY, error);
  guint32 place = self->files->len;
  gboolean is_used = FALSE;

  if (!file)
    return FALSE;
  g_ptr_array_add(self->files, file);
  for (SwSegment segment = {0}; segment.end < listed->length_bytes;) {
    if (!sw_segment_read(file, segment.end, listed->length_bytes, &segment, error))
      return FALSE;
    if (segment.table == table &&
        !sw_sorter_add(sorter, sw_cursor_new(file, place, &segment), error))
      return FALSE;
    is_used |= segment.table == table;
  }
  if (!is_used || ++self->n_used_files > MOST_OPEN_FILES)
    sw_file_release(file);
  return TRUE;
}

SwIndex *sw_index_new(const char *folder, const SwCheckpoint *checkpoint, guint table,
                      const SwSchema *schema, guint64 boundary, GError **error)
{
  g_autoptr(SwIndex) self = g_new0(SwIndex, 1);
  g_autoptr(SwSorter) sorter = sw_sorter_new(folder);

  self->schema = schema;
  self->files = g_ptr_array_new_with_free_func((GDestroyNotify)sw_file_free);
  self->places = sw_spill_new(folder);
  self->pages = g_array_new(FALSE, FALSE, sizeof(guint64));
  self->totals.is_dense = TRUE;
  self->boundary = boundary;
  for (guint i = 0; i < checkpoint->files->len; i++)
    if (!add_file(self, folder, &g_array_index(checkpoint->files, SwDataFile, i), table, sorter,
                  error))
      return NULL;
  return sw_sorter_finish(sorter, add_place, self, error) ? g_steal_pointer(&self) : NULL;
}

/* Consecutive pieces that are read together. */
typedef struct {
  Place loaded[2 * PAGE_PLACES];
  const Place *first, *end;
  gsize size_bytes;
  guint64 rows; /* from the row that was asked for */
} Span;

static guint find_page(const SwIndex *self, guint64 row)
{
  guint low = 0, high = self->pages->len;

  while (high - low > 1) {
    guint middle = low + (high - low) / 2;
    *(g_array_index(self->pages, guint64, middle) <= row ? &low : &high) = middle;
  }
  return low;
}

static gboolean find_span(const SwIndex *self, guint64 row, guint64 most, gboolean stops_at_gaps,
                          Span *span, GError **error)
{
  guint64 first_place = (guint64)find_page(self, row) * PAGE_PLACES;
  gsize n = MIN(G_N_ELEMENTS(span->loaded), self->n_places - first_place);
  const Place *place = span->loaded;

  if (!sw_spill_read(self->places, first_place * sizeof(Place), span->loaded, n * sizeof(Place),
                     error))
    return FALSE;
  while (place->first_row + place->rows <= row)
    place++;
  span->first = place;
  span->size_bytes = 0;
  do {
    span->size_bytes += place->size_bytes;
    span->rows = MIN(place->first_row + place->rows - row, most);
    place++;
  } while (place < span->loaded + n && span->rows < most &&
           span->size_bytes + place->size_bytes <= SW_PIECE_BYTES &&
           (!stops_at_gaps || place->first_index == place[-1].first_index + place[-1].rows));
  span->end = place;
  return TRUE;
}

guint64 sw_index_measure_span(const SwIndex *self, guint64 first_row, guint64 most, GError **error)
{
  Span span;

  return find_span(self, first_row, most, FALSE, &span, error) ? span.rows : 0;
}

static gboolean read_span(const SwIndex *self, const Span *span, guint8 *bytes, GError **error)
{
  guint8 *loaded_end = bytes;

  for (const Place *place = span->first; place < span->end; bytes += place++->size_bytes) {
    const guint8 *end = bytes + place->size_bytes;

    if (bytes == loaded_end) {
      /* Neighbours in one file come in with one read. */
      for (const Place *next = place; next < span->end && next->file == place->file &&
                                      next->offset == place->offset + (gsize)(loaded_end - bytes);)
        loaded_end += next++->size_bytes;
      if (!sw_file_read(self->files->pdata[place->file], place->offset, bytes,
                        (gsize)(loaded_end - bytes), error))
        return FALSE;
    }
    if (sw_checksum(bytes, place->size_bytes, 0) != place->checksum ||
        sw_row_skip(self->schema, bytes, end, place->rows) != end)
      return fail_damaged(self, place->file, error);
  }
  return TRUE;
}

gboolean sw_index_read(const SwIndex *self, guint64 first_row, guint64 most, SwRows *rows,
                       GError **error)
{
  Span span;

  if (!find_span(self, first_row, most, self->schema->kind == SW_TABLE_INDEXED, &span, error))
    return FALSE;

  g_autofree guint8 *bytes = g_malloc(span.size_bytes);
  if (!read_span(self, &span, bytes, error))
    return FALSE;

  const Place *last = span.end - 1;
  guint64 skipped = first_row - span.first->first_row;
  const guint8 *end = bytes + span.size_bytes;
  const guint8 *start = sw_row_skip(self->schema, bytes, end, skipped);

  if (first_row + span.rows < last->first_row + last->rows)
    end = sw_row_skip(self->schema, start, end, span.rows);
  rows->bytes =
      g_bytes_new_with_free_func(start, (gsize)(end - start), g_free, g_steal_pointer(&bytes));
  rows->rows = span.rows;
  rows->first_index = span.first->first_index + skipped;
  return TRUE;
}
