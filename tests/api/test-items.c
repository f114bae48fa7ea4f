#include "sw-test-api.h"

#define COUNT 300007
#define MODULUS 1000

static const char source[] =
    "struct sw_record { ulong item; ulong number; };\n"
    "struct sw_result { uint triple; };\n"
    "SW_ITEM void emits(sw_item item, ulong index, __global const uchar *counts, uint modulus) {\n"
    "  sw_write(item, (sw_result){FACTOR * index});\n"
    "  for (uint k = 0; k < counts[index % modulus]; k++)\n"
    "    sw_emit(item, (sw_record){index, k});\n"
    "}\n"
    "SW_ITEM void writes(sw_item item, ulong index, __global uint *scratch) {}\n";

typedef struct {
  guint8 counts[MODULUS];
  guint8 seen[COUNT];
  guint outputs;
  guint most_outputs;
} Tally;

static int receive(const SlicewatchOutput *output, void *data)
{
  Tally *tally = data;
  const cl_ulong *record = output->records;

  g_assert_cmpuint(output->record_bytes, ==, 2 * sizeof *record);
  g_assert_cmpuint(output->n_results, ==, output->n_items);
  for (guint64 i = 0; i < output->n_items; i++) {
    guint64 item = output->first_item + i;

    g_assert_cmpuint(((const cl_uint *)output->results)[i], ==, 3 * item);
    tally->seen[item]++;
    for (guint k = 0; k < tally->counts[item % MODULUS]; k++, record += 2)
      g_assert_true(record[0] == item && record[1] == k);
  }
  g_assert_cmpuint(record - (const cl_ulong *)output->records, ==, 2 * output->n_records);
  return ++tally->outputs == tally->most_outputs;
}

static void test_records(void)
{
  g_autofree Tally *tally = g_new0(Tally, 1);
  SlicewatchReport report;
  SlicewatchParams params = {.data = tally, .report = &report};
  SlicewatchItems *items;
  cl_uint modulus = MODULUS;

  for (guint i = 0; i < MODULUS; i++)
    tally->counts[i] = (guint8)g_test_rand_int_range(0, 4);
  g_auto(cl_mem) counts = sw_test_plain_buffer(tally->counts, MODULUS);

  g_assert_cmpint(slicewatch_items_new(&items, get_queue(), source, "emits", "-DFACTOR=3", &report),
                  ==, CL_SUCCESS);
  g_assert_cmpint(slicewatch_items_set_arg(items, 0, sizeof(cl_mem), &counts), ==, CL_SUCCESS);
  g_assert_cmpint(slicewatch_items_set_arg(items, 1, 8, &modulus), ==, CL_INVALID_ARG_SIZE);
  g_assert_cmpint(slicewatch_items_set_arg(items, 2, 4, &modulus), ==, CL_INVALID_ARG_INDEX);
  g_assert_cmpint(slicewatch_items_run(items, COUNT, receive, &params), ==, SLICEWATCH_INVALID);
  sw_assert_contains(report.message, "“modulus”");
  g_assert_cmpint(slicewatch_items_set_arg(items, 1, 4, &modulus), ==, CL_SUCCESS);

  tally->most_outputs = 5;
  g_assert_cmpint(slicewatch_items_run(items, COUNT, receive, &params), ==, SLICEWATCH_CANCELLED);
  g_assert_cmpuint(tally->outputs, ==, 5);

  /* A cancelled run leaves nothing behind for the next, and nor does a finished one. */
  memset(tally->seen, 0, sizeof tally->seen);
  for (guint runs = 1; runs <= 2; runs++) {
    g_assert_cmpint(slicewatch_items_run(items, COUNT, receive, &params), ==, CL_SUCCESS);
    for (guint i = 0; i < COUNT; i++)
      g_assert_cmpuint(tally->seen[i], ==, runs);
  }
  slicewatch_items_free(items);
}

static void test_mistakes(void)
{
  static const struct {
    const char *function, *options;
    cl_int status;
    const char *message;
  } cases[] = {
      {"emits", NULL, SLICEWATCH_BUILD_FAILED, ":4:"},
      {"absent", "-DFACTOR=3", SLICEWATCH_INVALID, "“absent”"},
      {"writes", "-DFACTOR=3", SLICEWATCH_INVALID, "“scratch”"},
      {NULL, NULL, SLICEWATCH_INVALID, "NULL"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    SlicewatchReport report;
    SlicewatchItems *items;

    g_assert_cmpint(slicewatch_items_new(&items, get_queue(), source, cases[i].function,
                                         cases[i].options, &report),
                    ==, cases[i].status);
    g_assert_null(items);
    sw_assert_contains(report.message, cases[i].message);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/items/records", test_records);
  g_test_add_func("/items/mistakes", test_mistakes);
  return g_test_run();
}
