/* Sliced kernels must give the bytes of one ordinary launch, built without the prelude. */

#include "sw-test-plain.h"
#include "sw-test.h"

#define STYLES "plain/kernels/styles.cl"
#define MOST_ITEMS 24000
#define MOST_SIMULATED_ITEMS 1500
#define BUFFER_BYTES (16 * MOST_ITEMS * sizeof(float))
#define TRIALS 6

typedef enum {
  OFFSET = 1 << 0, /* it can take a global offset */
  RAGGED = 1 << 1, /* it cannot see its groups, so its size need be no multiple of theirs */
  FIXED = 1 << 2,  /* built for the one range */
} Traits;

typedef struct {
  const char *kernel;
  guint dims;
  guint local[3];
  Traits traits;
} Style;

static const Style styles[] = {
    {"saxpy", 1, {32, 1, 1}, RAGGED},
    {"vectors", 1, {16, 1, 1}, 0},
    {"naive_product", 2, {8, 2, 1}, 0},
    {"tiled_product", 2, {8, 8, 1}, 0},
    {"transpose", 2, {8, 8, 1}, 0},
    {"reduction", 1, {32, 1, 1}, 0},
    {"scan", 1, {16, 1, 1}, 0},
    {"global_histogram", 1, {7, 1, 1}, 0},
    {"local_histogram", 1, {12, 1, 1}, 0},
    {"extremes", 1, {8, 1, 1}, 0},
    {"stencil", 2, {4, 4, 1}, RAGGED},
    {"blur", 2, {8, 4, 1}, RAGGED | FIXED},
    {"life", 2, {3, 5, 1}, 0},
    {"n_body", 1, {16, 1, 1}, 0},
    {"grid_stride", 1, {16, 1, 1}, 0},
    {"block_chunks", 1, {8, 1, 1}, 0},
    {"volume", 3, {2, 2, 2}, RAGGED},
    {"bricks", 3, {4, 2, 2}, 0},
    {"in_helpers", 3, {2, 1, 2}, OFFSET | RAGGED | FIXED},
    {"every_function", 1, {4, 1, 1}, OFFSET},
    {"every_function", 2, {4, 1, 1}, OFFSET},
    {"every_function", 3, {2, 3, 2}, OFFSET},
    {"every_function", 3, {2, 3, 2}, OFFSET | FIXED},
    {"pasted_names", 1, {8, 1, 1}, 0},
    {"bitonic_step", 1, {16, 1, 1}, 0},
    {"collatz", 1, {1, 1, 1}, 0},
    {"monte_carlo", 1, {16, 1, 1}, 0},
    {"sparse_rows", 1, {8, 1, 1}, 0},
    {"particles", 1, {24, 1, 1}, 0},
    {"async_copy", 1, {16, 1, 1}, 0},
    {"doubles", 1, {16, 1, 1}, 0},
};

static cl_program ordinary_program, generic_program;

/* A remainder is always one item, since some drivers compile again for each local size. */
static SwRange pick_range(const Style *style)
{
  SwRange range = {.dims = style->dims, .size = {1, 1, 1}, .local = {1, 1, 1}};
  gboolean is_simulated = g_str_equal(sw_test_plain_get_compute()->device->platform, "Oclgrind");
  int groups = (is_simulated ? MOST_SIMULATED_ITEMS : MOST_ITEMS) /
               (int)(style->local[0] * style->local[1] * style->local[2]) /
               (style->traits & RAGGED ? (style->dims == 3 ? 4 : 2) : 1);

  for (guint d = 0; d < style->dims; d++) {
    int most = d + 1 == style->dims ? groups : MIN(groups, style->dims == 2 ? 60 : 16);
    int count = g_test_rand_int_range(1, most + 1);

    groups /= count;
    range.local[d] = style->local[d];
    range.size[d] = range.local[d] * (guint)count + (style->traits & RAGGED && range.local[d] > 1);
    range.offset[d] = style->traits & OFFSET ? (guint)g_test_rand_int_range(0, 1000) : 0;
  }
  return range;
}

static float *make_floats(void)
{
  float *floats = g_malloc(BUFFER_BYTES);
  guint32 state = (guint32)g_test_rand_int();

  for (gsize i = 0; i < BUFFER_BYTES / sizeof(float); i++) {
    state = state * 1664525 + 1013904223;
    floats[i] = (float)(state >> 8) * 0x1p-24F;
  }
  return floats;
}

static void set_arguments(cl_kernel kernel, const SwRange *range, cl_mem out, cl_mem in)
{
  cl_int extent[] = {(cl_int)range->size[0], (cl_int)range->size[1]};
  cl_uint count = 0;

  clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
  sw_test_plain_set(kernel, 0, out);
  sw_test_plain_set(kernel, 1, in);
  for (cl_uint i = 2; i < MIN(count, 4); i++)
    sw_test_plain_set(kernel, i, extent[i - 2]);
  if (count > 4)
    g_assert_cmpint(clSetKernelArg(kernel, 4, 1024, NULL), ==, CL_SUCCESS);
}

static GBytes *run_ordinary(const Style *style, SwRange range, const float *start, cl_mem in)
{
  g_auto(cl_kernel) kernel = sw_test_plain_kernel(ordinary_program, style->kernel);
  g_auto(cl_mem) out = sw_test_plain_buffer(start, BUFFER_BYTES);

  if (style->traits & RAGGED)
    range.local[0] = range.local[1] = range.local[2] = 1;
  set_arguments(kernel, &range, out, in);
  sw_test_plain_launch_ms(kernel, &range, 1);
  return sw_test_plain_read(out, BUFFER_BYTES);
}

static GBytes *run_sliced(const Style *style, cl_program program, const SwRange *range,
                          const float *start, cl_mem in, guint trial)
{
  const SwDevice *device = sw_test_plain_get_compute()->device;
  g_auto(cl_kernel) kernel = sw_test_plain_kernel(program, style->kernel);
  g_auto(cl_mem) out = sw_test_plain_buffer(start, BUFFER_BYTES);
  SwPlainSlicer slicer;

  set_arguments(kernel, range, out, in);
  sw_plain_slicer_init(&slicer, kernel, device);
  slicer.is_fixed = (style->traits & FIXED) != 0;
  sw_plain_slicer_start(&slicer, range, SW_EVERYTHING);

  SwTestSlicing how = {.overlap = trial % 2 && device->overlaps_shared_buffers,
                       .random_sizes = trial < 2 ? 0 : 2 * sw_plain_slicer_count_groups(&slicer)};
  g_array_unref(sw_test_plain_slice(&slicer, how));
  g_assert_cmpuint(sw_plain_slicer_count_items_done(&slicer), ==, sw_extent_count(range->size));
  return sw_test_plain_read(out, BUFFER_BYTES);
}

static void test_style(gconstpointer data)
{
  const Style *style = data;
  g_autofree float *start = make_floats();
  g_autofree float *input = make_floats();
  g_auto(cl_mem) in = sw_test_plain_buffer(input, BUFFER_BYTES);
  g_autoptr(GBytes) untouched = g_bytes_new_static(start, BUFFER_BYTES);
  SwRange range = pick_range(style);
  g_autofree char *prelude = sw_plain_prelude_new(&range, TRUE);
  g_auto(cl_program) fixed = style->traits & FIXED ? sw_test_plain_build(STYLES, prelude) : NULL;

  for (guint trial = 0; trial < TRIALS; trial++) {
    if (!fixed) {
      range = pick_range(style);
      g_assert_true(sw_plain_fits_generic(&range));
    }

    g_autoptr(GBytes) expected = run_ordinary(style, range, start, in);
    g_autoptr(GBytes) sliced =
        run_sliced(style, fixed ? fixed : generic_program, &range, start, in, trial);
    g_assert_false(g_bytes_equal(expected, untouched));
    g_assert_true(g_bytes_equal(sliced, expected));
  }
}

static void test_huge(gconstpointer data)
{
  const SwRange *range = data;
  const SwDevice *device = sw_test_plain_get_compute()->device;
  const gsize size_bytes = 4093 * sizeof(cl_uint);
  g_autoptr(GBytes) expected = NULL;

  if (device->kind != SW_DEVICE_GPU || sw_device_get_working_limit_ms(device) > 0) {
    g_test_skip("One launch of over 2^32 work-items needs a GPU without a run-time limit");
    return;
  }

  /* The ordinary launch, then the generic and the fixed build on one queue and on two. */
  for (guint way = 0; way < 5; way++) {
    g_autofree char *prelude = way == 0 ? NULL : sw_plain_prelude_new(way > 2 ? range : NULL, TRUE);
    g_auto(cl_program) program = sw_test_plain_build("plain/kernels/places.cl", prelude);
    g_auto(cl_kernel) kernel = sw_test_plain_kernel(program, "digest_ids");
    g_auto(cl_mem) sums = sw_test_plain_buffer(NULL, size_bytes);
    SwPlainSlicer slicer;

    sw_test_plain_set(kernel, 0, sums);
    sw_test_plain_set(kernel, 1, sums);
    if (way == 0) {
      sw_test_plain_launch_ms(kernel, range, 1);
      expected = sw_test_plain_read(sums, size_bytes);
      continue;
    }
    sw_plain_slicer_init(&slicer, kernel, device);
    slicer.is_fixed = way > 2;
    sw_plain_slicer_start(&slicer, range, SW_EVERYTHING);
    g_array_unref(sw_test_plain_slice(
        &slicer, (SwTestSlicing){.overlap = way % 2 && device->overlaps_shared_buffers}));

    g_autoptr(GBytes) sliced = sw_test_plain_read(sums, size_bytes);
    g_assert_true(g_bytes_equal(sliced, expected));
  }
}

/* Oclgrind checks the prelude's own arithmetic and memory use, in both kinds of build. */
static void test_oclgrind(gconstpointer program)
{
  /* It preloads its own library, ahead of a sanitizer's. */
  const char *const env[] = {
      "SW_TEST_DEVICE=", "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0", NULL};
  g_auto(SwTestOutput) output =
      sw_test_spawn(env, (const char *const[]){"oclgrind", "--data-races", "--check-api", program,
                                               "-p", "/differential/every_function-1d", "-p",
                                               "/differential/tiled_product-2d", "-p",
                                               "/differential/in_helpers-3d-fixed", NULL});

  sw_assert_status(output, 0);
  sw_assert_contains(output.out, "ok 3 /differential/in_helpers-3d-fixed");
  g_assert_cmpstr(output.err, ==, "");
}

int main(int argc, char **argv)
{
  static const SwRange huge[] = {
      {1, {0x100123400, 1, 1}, {256, 1, 1}, {0}},
      {2, {70016, 65600, 1}, {32, 8, 1}, {0}},
      {3, {1664, 1700, 1600}, {32, 4, 2}, {0}},
  };

  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);

  sw_test_init(&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS(styles); i++) {
    g_autofree char *path =
        g_strdup_printf("/differential/%s-%ud%s", styles[i].kernel, styles[i].dims,
                        styles[i].traits & FIXED ? "-fixed" : "");
    g_test_add_data_func(path, &styles[i], test_style);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(huge); i++) {
    g_autofree char *path = g_strdup_printf("/differential/huge-%ud", huge[i].dims);
    g_test_add_data_func(path, &huge[i], test_huge);
  }
  g_test_add_data_func("/differential/oclgrind", program, test_oclgrind);

  g_autofree char *prelude = sw_plain_prelude_new(NULL, FALSE);
  g_auto(cl_program) ordinary = ordinary_program = sw_test_plain_build(STYLES, NULL);
  g_auto(cl_program) generic = generic_program = sw_test_plain_build(STYLES, prelude);
  return ordinary && generic ? g_test_run() : EXIT_FAILURE;
}
