#include "slicer/sw-item-haul.h"

/* A device delivers several times what one core can copy. */
#define MOST_THREADS 4
#define THREAD_BYTES (2u << 20)

#define DIGIT_BITS 10
#define DIGITS (1u << DIGIT_BITS)
G_STATIC_ASSERT(SW_MOST_TILES == DIGITS * DIGITS);

/* One thread's rows. */
typedef struct {
  const SwItemHaul *haul;
  SwItemBatch *batch;
  guint first_row, end_row;
} Share;

/* A radix sort by tile. */
static void sort_entries(SwTileEntry *entries, guint32 n)
{
  g_autofree SwTileEntry *spare = g_new(SwTileEntry, n);

  for (guint shift = 0; shift <= DIGIT_BITS && n > 1; shift += DIGIT_BITS) {
    const SwTileEntry *from = shift ? spare : entries;
    SwTileEntry *to = shift ? entries : spare;
    guint32 places[DIGITS + 1] = {0};

    for (guint32 i = 0; i < n; i++)
      places[(from[i].tile >> shift) % DIGITS + 1]++;
    for (guint digit = 1; digit < DIGITS; digit++)
      places[digit] += places[digit - 1];
    for (guint32 i = 0; i < n; i++)
      to[places[(from[i].tile >> shift) % DIGITS]++] = from[i];
  }
}

/* Cuts the count of an item that comes in parts down to the part that is here. */
static gboolean check_entries(SwItemHaul *self)
{
  guint64 records = self->stream_bytes[SW_STREAM_RECORDS] / self->record_bytes, listed = 0;

  for (SwTileEntry *entry = self->entries; entry < self->entries + self->n_entries; entry++) {
    entry->count = (guint32)MIN(entry->count, records);
    listed += entry->count;
    if (entry->tile >= self->lattice.rows * self->tiles_per_row ||
        entry->start > records - entry->count)
      return FALSE;
  }
  return listed == records;
}

static void append(const Share *share, SwStream stream, guint row, gsize offset, gsize size_bytes)
{
  const SwLattice *lattice = &share->haul->lattice;
  guint stripe = lattice->stripe + (row << lattice->spacing_bits);

  g_byte_array_append(share->batch->streams[stream][stripe], share->haul->streams[stream] + offset,
                      (guint)size_bytes);
}

static gpointer append_share(gpointer data)
{
  const Share *share = data;
  const SwItemHaul *haul = share->haul;

  for (guint stream = SW_STREAM_RESULTS; stream < SW_N_STREAMS; stream++) {
    gsize row_bytes = haul->stream_bytes[stream] / haul->lattice.rows;
    for (guint row = share->first_row; row < share->end_row && row_bytes > 0; row++)
      append(share, stream, row, row * row_bytes, row_bytes);
  }
  for (const SwTileEntry *entry = haul->entries; entry < haul->entries + haul->n_entries; entry++) {
    guint row = entry->tile / haul->tiles_per_row;
    if (row >= share->first_row && row < share->end_row)
      append(share, SW_STREAM_RECORDS, row, entry->start * haul->record_bytes,
             entry->count * haul->record_bytes);
  }
  return NULL;
}

gboolean sw_item_haul_append(SwItemHaul *self, SwItemBatch *batch, GError **error)
{
  GThread *threads[MOST_THREADS] = {NULL};
  Share shares[MOST_THREADS];
  gsize size_bytes = 0;

  if (!check_entries(self))
    return sw_fail(error, SW_ERROR_KERNEL, _("The kernel wrote to memory that is not its own."));
  sort_entries(self->entries, self->n_entries);
  for (guint stream = 0; stream < SW_N_STREAMS; stream++)
    size_bytes += self->stream_bytes[stream];
  batch->size_bytes += size_bytes;

  guint n = (guint)CLAMP(size_bytes / THREAD_BYTES, 1, MOST_THREADS);
  if (n > 1)
    n = MIN(n, g_get_num_processors());
  for (guint i = n; i-- > 0;) {
    shares[i] = (Share){self, batch, self->lattice.rows * i / n, self->lattice.rows * (i + 1) / n};
    if (i == 0 || !(threads[i] = g_thread_try_new("sw-haul", append_share, &shares[i], NULL)))
      append_share(&shares[i]);
  }
  for (guint i = 0; i < n; i++)
    if (threads[i])
      g_thread_join(threads[i]);
  return TRUE;
}
