#include "slicer/sw-item-slicer.h"

#include "sw-test.h"

#define NONE G_MAXUINT64

typedef struct {
  guint64 index;
  guint32 turn, padding;
} Record;

typedef struct {
  guint32 early, late;
} Result;

typedef struct {
  guint64 items;
  guint32 period; /* one item in so many emits */
  guint32 burst;  /* up to so many records */
  guint64 giant;
  guint32 giant_records;
  gboolean advancing;
} Pattern;

typedef struct {
  SwPace pace;
  SwSource *source;
  SwItemSlicer *slicer;
  Pattern pattern;
  gboolean is_halting;
  guint overflows;
  GArray *seen; /* items whose output has come, and was right */
  guint64 in_parts;
  guint32 giant_turns; /* its records so far */
} Rig;

static SwCompute *compute;

static guint32 hash_of(guint64 index)
{
  return (guint32)(index * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32);
}

static guint32 count_of(const Pattern *pattern, guint64 index)
{
  guint32 hash = hash_of(index);

  if (index == pattern->giant)
    return pattern->giant_records;
  return hash % pattern->period == 0 ? 1 + hash / pattern->period % pattern->burst : 0;
}

static void check_stripe(Rig *rig, const SwItemBatch *batch, guint stripe)
{
  const GByteArray *records = batch->streams[SW_STREAM_RECORDS][stripe];
  const GByteArray *results = batch->streams[SW_STREAM_RESULTS][stripe];
  SwInterval items = sw_item_batch_get_items(batch, stripe);
  gsize next = 0, n_records = records->len / sizeof(Record);

  g_assert_cmpuint(sw_intervals_count(rig->seen, items), ==, 0);
  g_assert_cmpuint(results->len, ==,
                   batch->is_unfinished ? 0 : (items.end - items.first) * sizeof(Result));
  for (guint64 index = items.first; index < items.end; index++) {
    guint32 count = count_of(&rig->pattern, index);
    guint32 turn = index == rig->in_parts ? rig->giant_turns : 0;

    for (; turn < count && next < n_records; turn++, next++) {
      const Record *record = (const Record *)records->data + next;
      g_assert_true(record->index == index && record->turn == turn);
    }
    if (batch->is_unfinished) {
      rig->in_parts = index;
      rig->giant_turns = turn;
      return;
    }
    if (index == rig->in_parts)
      rig->giant_turns = 0;

    Result result = ((const Result *)results->data)[index - items.first];
    g_assert_true(turn == count && result.early == hash_of(index));
    g_assert_true(result.late == (result.early & 0x100 ? count : 0));
  }
  g_assert_cmpuint(next, ==, n_records);
  sw_intervals_add(rig->seen, items);
}

static void deliver(SwItemBatch *batch, gpointer data)
{
  for (guint stripe = 0; stripe < SW_STRIPES; stripe++)
    check_stripe(data, batch, stripe);
  sw_item_batch_free(batch);
}

static gboolean bind_pattern(cl_kernel kernel, gpointer data, GError **error)
{
  const Pattern *pattern = &((Rig *)data)->pattern;
  cl_uint first = SW_ITEM_FIRST_ARGUMENT;

  return SW_CL(error, clSetKernelArg, kernel, first, 4, &pattern->period) &&
         SW_CL(error, clSetKernelArg, kernel, first + 1, 4, &pattern->burst) &&
         SW_CL(error, clSetKernelArg, kernel, first + 2, 8, &pattern->giant) &&
         SW_CL(error, clSetKernelArg, kernel, first + 3, 4, &pattern->giant_records);
}

static void report(const SwSlice *slice, gpointer data)
{
  ((Rig *)data)->overflows += (slice->flags & SW_SLICE_OVERFLOW) != 0;
}

static gboolean is_halting(gpointer data)
{
  return ((Rig *)data)->is_halting;
}

static void set_up(Rig *rig, gboolean defers, guint local_size, gsize buffer_bytes)
{
  g_autofree char *original =
      sw_test_read(g_test_get_filename(G_TEST_DIST, "item", "pattern.cl", NULL));
  g_autoptr(GString) text = g_string_new(original);
  g_autoptr(GError) error = NULL;

  if (defers)
    g_assert_cmpuint(g_string_replace(text, "/* DEFER */", "if (sw_defer(item)) return;", 0), ==,
                     1);
  *rig = (Rig){.pace = {.busy_share = 1}, .seen = sw_intervals_new()};
  rig->source = sw_source_new(&(SwSourceParams){.path = "pattern.cl", .text = text->str}, &error);
  g_assert_no_error(error);

  SwItemSlicerParams params = {
      .kernel = {rig->source,
                 "#define SW_FUNCTION pattern\n"
                 "#define SW_PARAMETERS , uint sw_a, uint sw_b, ulong sw_c, uint sw_d\n"
                 "#define SW_ARGUMENTS , sw_a, sw_b, sw_c, sw_d\n",
                 sizeof(Record), sizeof(Result), FALSE, local_size, buffer_bytes, TRUE},
      .pipeline = {.pace = &rig->pace, .overlap = TRUE},
      bind_pattern,
      report,
      deliver,
      is_halting,
      rig};
  rig->slicer = sw_item_slicer_new(compute, &params, &error);
  g_assert_no_error(error);
}

static void tear_down(Rig *rig)
{
  sw_item_slicer_free(rig->slicer);
  sw_source_free(rig->source);
  g_array_unref(rig->seen);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, tear_down)

/* At a random slice time, with flushes and pauses at random moments. */
static void run_positions(Rig *rig, SwInterval positions)
{
  g_autoptr(GError) error = NULL;

  sw_item_slicer_add(rig->slicer, positions);
  rig->pace.target_ms = g_test_rand_double_range(0.5, 20);
  for (gboolean is_last = FALSE; !is_last || !sw_item_slicer_is_idle(rig->slicer);) {
    is_last = sw_item_slicer_is_idle(rig->slicer);
    sw_item_slicer_advance(rig->slicer, &error);
    g_assert_no_error(error);

    rig->is_halting = g_test_rand_int_range(0, 40) == 0;
    if (is_last || rig->is_halting || g_test_rand_int_range(0, 10) == 0)
      sw_item_slicer_flush(rig->slicer, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(rig->giant_turns, ==, 0);
    is_last &= !rig->is_halting;
    rig->is_halting = FALSE;
  }
}

static void start(Rig *rig, Pattern pattern)
{
  rig->pattern = pattern;
  g_array_set_size(rig->seen, 0);
  g_assert_true(sw_item_slicer_start(rig->slicer, pattern.items, pattern.advancing, NULL));
}

static void run(Rig *rig, Pattern pattern)
{
  guint64 end = sw_window_find(pattern.items, pattern.advancing, G_MAXUINT64).positions.end;

  start(rig, pattern);
  run_positions(rig, (SwInterval){0, end});
  g_assert_cmpuint(sw_intervals_count(rig->seen, SW_EVERYTHING), ==, pattern.items);
}

/* The low bit of `data` says whether items defer; the rest is the local size. */
static void set_up_variant(Rig *rig, gconstpointer data, gsize buffer_bytes)
{
  set_up(rig, GPOINTER_TO_UINT(data) & 1, GPOINTER_TO_UINT(data) >> 1, buffer_bytes);
}

static void test_densities(gconstpointer data)
{
  g_auto(Rig) rig;

  set_up_variant(&rig, data, 0);
  run(&rig, (Pattern){1, 1, 1, NONE});
  run(&rig, (Pattern){1000003, G_MAXUINT32, 1, NONE});
  run(&rig, (Pattern){1000003, 1, 1, NONE});
  run(&rig, (Pattern){5000, 1, 900, NONE});
  for (guint round = 0; round < 12; round++)
    run(&rig, (Pattern){g_test_rand_int_range(1, 2 << g_test_rand_int_range(0, 19)),
                        1u << g_test_rand_int_range(0, 12), g_test_rand_int_range(1, 9), NONE, 0,
                        g_test_rand_bit()});
}

static void test_tiny_buffer(gconstpointer data)
{
  g_auto(Rig) rig;

  set_up_variant(&rig, data, 20 * sizeof(Record));
  run(&rig, (Pattern){20000, 50, 16, NONE});
  run(&rig, (Pattern){300, 1, 50, NONE});
  run(&rig, (Pattern){100000, 9000, 3, 77777, 2001});
  g_assert_cmpuint(rig.overflows, >, 0);
}

/* More than the buffer holds, and more than a second pass may gather. */
static void test_giant_item(gconstpointer data)
{
  g_auto(Rig) rig;

  set_up_variant(&rig, data, 0);
  run(&rig, (Pattern){50000, 100, 2, 31337, 9000000});
}

static void test_wide_indices(void)
{
  static const guint64 places[] = {G_GUINT64_CONSTANT(1) << 31, G_GUINT64_CONSTANT(1) << 32,
                                   (G_GUINT64_CONSTANT(1) << 40) - 1};
  Pattern pattern = {G_GUINT64_CONSTANT(1) << 40, 3, 2, NONE};
  guint64 length = sw_window_find(pattern.items, FALSE, 0).stripes.length;
  g_auto(Rig) rig;

  set_up(&rig, FALSE, 0, 0);
  for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
    guint64 round = places[i] % length;

    start(&rig, pattern);
    run_positions(&rig, (SwInterval){(round - 50) * SW_STRIPES, (round + 50) * SW_STRIPES});
    g_assert_cmpuint(sw_intervals_count(rig.seen, (SwInterval){places[i] - 1, places[i] + 1}), ==,
                     2);
  }
  g_assert_cmpuint(sw_intervals_count(rig.seen, (SwInterval){pattern.items, NONE}), ==, 0);
}

static void test_one_queue_where_two_would_abort(void)
{
  SwPace pace = {.target_ms = 8, .busy_share = 1};
  g_autoptr(SwPipeline) pipeline =
      sw_pipeline_new(compute, &(SwPipelineParams){.pace = &pace, .overlap = TRUE}, NULL);
  gboolean is_pocl = g_str_equal(compute->device->platform, "Portable Computing Language");

  g_assert_cmpfloat(sw_pipeline_get_work_ms(pipeline), ==, is_pocl ? 8 : 4);
}

/* Small enough for a simulator, and still through every path of the kernel. */
static void test_simulated(void)
{
  for (gboolean defers = FALSE; defers <= TRUE; defers++) {
    g_auto(Rig) rig;

    set_up(&rig, defers, 4, 700 * sizeof(Record));
    run(&rig, (Pattern){1500, 7, 3, 1234, 1000});
  }
}

static void test_oclgrind(gconstpointer program)
{
  g_auto(SwTestOutput) output = sw_test_command("oclgrind", "--data-races", "--check-api", program,
                                                "-p", "/item-slicer/simulated");

  sw_assert_status(output, 0);
  sw_assert_contains(output.out, "ok 1 /item-slicer/simulated");
  g_assert_cmpstr(output.err, ==, "");
}

int main(int argc, char **argv)
{
  static const char *const variants[] = {
      [0] = "one-pass", [1] = "two-passes", [16] = "one-pass-groups", [17] = "two-passes-groups"};
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);

  sw_test_init(&argc, &argv);
  g_autoptr(GPtrArray) devices = sw_device_discover();
  compute = sw_compute_new(sw_device_choose(devices, g_getenv("SW_TEST_DEVICE"), NULL), NULL, NULL);

  for (guint i = 0; i < G_N_ELEMENTS(variants); i++) {
    if (!variants[i])
      continue;
    g_autofree char *densities = g_strconcat("/item-slicer/densities/", variants[i], NULL);
    g_autofree char *tiny = g_strconcat("/item-slicer/tiny-buffer/", variants[i], NULL);
    g_test_add_data_func(densities, GUINT_TO_POINTER(i), test_densities);
    g_test_add_data_func(tiny, GUINT_TO_POINTER(i), test_tiny_buffer);
  }
  g_test_add_data_func("/item-slicer/giant-item/one-pass", GUINT_TO_POINTER(0), test_giant_item);
  g_test_add_data_func("/item-slicer/giant-item/two-passes", GUINT_TO_POINTER(1), test_giant_item);
  g_test_add_func("/item-slicer/wide-indices", test_wide_indices);
  g_test_add_func("/item-slicer/one-queue", test_one_queue_where_two_would_abort);
  g_test_add_func("/item-slicer/simulated", test_simulated);
  g_test_add_data_func("/item-slicer/oclgrind", program, test_oclgrind);

  int status = g_test_run();
  sw_compute_free(compute);
  return status;
}
