#include "slicer/sw-item-packing.h"

gsize sw_item_count_deferred(const GPtrArray *first_pass)
{
  gsize count = 0;

  for (guint i = 0; i < first_pass->len; i++) {
    const SwItemBatch *batch = first_pass->pdata[i];
    for (guint stripe = 0; stripe < SW_STRIPES; stripe++)
      count += batch->streams[SW_STREAM_RECORDS][stripe]->len / sizeof(guint64);
  }
  return count;
}

GArray *sw_item_list_deferred(const GPtrArray *first_pass)
{
  GArray *list = g_array_new(FALSE, FALSE, sizeof(guint64));

  for (guint i = 0; i < first_pass->len; i++) {
    const SwItemBatch *batch = first_pass->pdata[i];
    for (guint stripe = 0; stripe < SW_STRIPES; stripe++) {
      const GByteArray *indices = batch->streams[SW_STREAM_RECORDS][stripe];
      g_array_append_vals(list, indices->data, indices->len / sizeof(guint64));
    }
  }
  return list;
}

/* One stream of a whole range, in the order of its items. */
static GByteArray *join(const GPtrArray *batches, SwStream stream)
{
  GByteArray *joined = g_byte_array_sized_new(1);

  for (guint stripe = 0; stripe < SW_STRIPES; stripe++) {
    for (guint i = 0; i < batches->len; i++) {
      const GByteArray *part = ((const SwItemBatch *)batches->pdata[i])->streams[stream][stripe];
      g_byte_array_append(joined, part->data, part->len);
    }
  }
  return joined;
}

void sw_item_unpack(GPtrArray *first_pass, const GPtrArray *second_pass, gsize record_bytes,
                    gsize result_bytes)
{
  g_autoptr(GByteArray) records = join(second_pass, SW_STREAM_RECORDS);
  g_autoptr(GByteArray) results = join(second_pass, SW_STREAM_RESULTS);
  g_autoptr(GByteArray) counts = join(second_pass, SW_STREAM_COUNTS);
  const guint8 *record = records->data;
  gsize listed = 0;

  for (guint i = 0; i < first_pass->len; i++) {
    SwItemBatch *batch = first_pass->pdata[i];

    for (guint stripe = 0; stripe < SW_STRIPES; stripe++) {
      GByteArray *indices = batch->streams[SW_STREAM_RECORDS][stripe];
      guint8 *rows = batch->streams[SW_STREAM_RESULTS][stripe]->data;
      guint64 first_item = sw_item_batch_get_items(batch, stripe).first;
      gsize size_bytes = 0;

      for (gsize k = 0; k < indices->len / sizeof(guint64); k++, listed++) {
        guint64 row = ((const guint64 *)indices->data)[k] - first_item;
        if (result_bytes > 0)
          memcpy(rows + row * result_bytes, results->data + listed * result_bytes, result_bytes);
        size_bytes += ((const guint32 *)counts->data)[listed] * record_bytes;
      }
      batch->size_bytes -= indices->len;
      g_byte_array_set_size(indices, 0);
      sw_item_batch_append(batch, SW_STREAM_RECORDS, stripe, record, size_bytes);
      record += size_bytes;
    }
  }
}
