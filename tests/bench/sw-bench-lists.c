#include "sw-bench-lists.h"

#include <slicewatch/items.h>

#include "sw-test-plain.h"

typedef struct {
  guint64 first_item;
  GBytes *records;
} Part;

static int count_records(const SlicewatchOutput *output, void *count)
{
  *(guint64 *)count += output->n_records;
  return 0;
}

static int keep_records(const SlicewatchOutput *output, void *parts)
{
  Part part = {output->first_item,
               g_bytes_new(output->records, output->n_records * output->record_bytes)};

  g_array_append_val(parts, part);
  return 0;
}

static int compare_parts(gconstpointer a, gconstpointer b)
{
  guint64 first_a = ((const Part *)a)->first_item, first_b = ((const Part *)b)->first_item;

  return (first_a > first_b) - (first_a < first_b);
}

static GBytes *join_in_order(GArray *parts)
{
  GByteArray *joined = g_byte_array_new();

  g_array_sort(parts, compare_parts);
  for (guint i = 0; i < parts->len; i++) {
    g_autoptr(GBytes) records = g_array_index(parts, Part, i).records;

    g_byte_array_append(joined, g_bytes_get_data(records, NULL), (guint)g_bytes_get_size(records));
  }
  return g_byte_array_free_to_bytes(joined);
}

GBytes *sw_bench_lists_run(const char *path, const char *macro, guint64 items, double *time_s)
{
  g_autofree char *source = g_strdup_printf("#include \"%s\"", path);
  g_autofree char *options = g_strconcat("-DVALUE=uint -DLIST=", macro, NULL);
  g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
  guint64 count = 0;
  SlicewatchParams keeping = {.data = parts}, counting = {.data = &count};
  SlicewatchItems *function = NULL;

  g_assert_cmpint(slicewatch_items_new(&function, sw_test_plain_get_compute()->queue, source,
                                       "work", options, NULL),
                  ==, CL_SUCCESS);
  g_assert_cmpint(slicewatch_items_run(function, items, keep_records, &keeping), ==, CL_SUCCESS);

  gint64 start_us = g_get_monotonic_time();
  g_assert_cmpint(slicewatch_items_run(function, items, count_records, &counting), ==, CL_SUCCESS);
  *time_s = (double)(g_get_monotonic_time() - start_us) / 1e6;
  slicewatch_items_free(function);

  GBytes *records = join_in_order(parts);
  g_assert_cmpuint(g_bytes_get_size(records), ==, count * sizeof(cl_uint));
  return records;
}
