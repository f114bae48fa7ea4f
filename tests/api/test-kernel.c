#include "sw-test-api.h"

#define CELLS 100003

/* `mark` adds what each work-item is told to its cell, so one that runs twice shows. */
static const char source[] =
    "\xef\xbb\xbf"
    "kernel void mark(global ulong *cells) {\n"
    "  size_t at = 0; ulong told = get_work_dim();\n"
    "  for (int d = 2; d >= 0; d--) {\n"
    "    at = at * get_global_size(d) + get_global_id(d) - get_global_offset(d);\n"
    "    told = (told * 1000003 + get_global_id(d)) * 101 + get_group_id(d) * get_num_groups(d);\n"
    "  }\n"
    "  cells[at] += told;\n"
    "}\n";

static const char blind_source[] =
    "kernel void count(global ulong *cells) { cells[get_global_id(0)] += x; }\n";

static cl_program generic, blind;

static guint64 predict(const SlicewatchRange *range, const size_t place[3])
{
  guint64 told = range->dims;

  for (int d = 2; d >= 0; d--)
    told = (told * 1000003 + range->offset[d] + place[d]) * 101 +
           place[d] / range->local[d] * (range->global[d] / range->local[d]);
  return told;
}

static void check_marks(cl_mem cells, const SlicewatchRange *range, guint times)
{
  g_autoptr(GBytes) bytes = sw_test_plain_read(cells, CELLS * sizeof(cl_ulong));
  const cl_ulong *found = g_bytes_get_data(bytes, NULL);
  const size_t *size = range->global;

  for (size_t i = 0; i < CELLS; i++) {
    size_t place[] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
    g_assert_cmpuint(found[i], ==, place[2] < size[2] ? times * predict(range, place) : 0);
  }
}

static cl_kernel make_kernel(cl_program program, const char *name, cl_mem *cells)
{
  cl_kernel kernel = sw_test_plain_kernel(program, name);

  *cells = sw_test_plain_buffer(NULL, CELLS * sizeof(cl_ulong));
  sw_test_plain_set(kernel, 0, *cells);
  return kernel;
}

static cl_int run_range(cl_kernel kernel, const SlicewatchRange *range, SlicewatchReport *report)
{
  return slicewatch_run_kernel(get_queue(), kernel, range->dims, range->offset, range->global,
                               range->local, &(SlicewatchParams){.report = report});
}

static const SlicewatchRange ranges[] = {
    {1, {0, 0, 0}, {100000, 1, 1}, {4, 1, 1}},
    {1, {77777, 0, 0}, {5000, 1, 1}, {4, 1, 1}},
    {2, {5, 1000, 0}, {300, 211, 1}, {4, 1, 1}},
    {3, {1, 2, 3}, {40, 30, 21}, {4, 1, 1}},
};

static void test_offsets(void)
{
  static const SlicewatchRange far[] = {{1, {0x80000200, 0, 0}, {5000, 1, 1}, {4, 1, 1}},
                                        {1, {0x100000200, 0, 0}, {4, 1, 1}, {4, 1, 1}}};

  for (gsize i = 0; i < G_N_ELEMENTS(ranges) + G_N_ELEMENTS(far); i++) {
    const SlicewatchRange *range =
        i < G_N_ELEMENTS(ranges) ? &ranges[i] : &far[i - G_N_ELEMENTS(ranges)];
    g_auto(cl_mem) cells = NULL;
    g_auto(cl_kernel) kernel = make_kernel(generic, "mark", &cells);
    SlicewatchReport report;

    g_assert_cmpint(run_range(kernel, range, &report), ==, CL_SUCCESS);
    g_assert_cmpstr(report.message, ==, "");
    g_assert_true(report.slices > 1 || range->global[0] == range->local[0]);
    check_marks(cells, range, 1);
  }
}

static void check_ordinary_launches(cl_program program)
{
  for (gsize i = 0; i < G_N_ELEMENTS(ranges); i++) {
    g_auto(cl_mem) cells = NULL;
    g_auto(cl_kernel) kernel = make_kernel(program, "mark", &cells);

    g_assert_cmpint(clEnqueueNDRangeKernel(get_queue(), kernel, ranges[i].dims,
                                           i == 0 ? NULL : ranges[i].offset, ranges[i].global,
                                           ranges[i].local, 0, NULL, NULL),
                    ==, CL_SUCCESS);
    check_marks(cells, &ranges[i], 1);
  }
}

static void test_ordinary_launches(void)
{
  cl_uint kernels = 0;

  check_ordinary_launches(generic);
  clCreateKernelsInProgram(generic, 0, NULL, &kernels);
  g_assert_cmpuint(kernels, ==, 1);
}

static void test_only_range(void)
{
  const SlicewatchRange range = {2, {0x500000000, 0x90000000, 0}, {300, 211, 1}, {4, 1, 1}};
  g_auto(cl_program) program = build_sliceable(source, NULL, NULL);
  g_auto(cl_mem) cells = NULL;
  g_auto(cl_kernel) refused = make_kernel(generic, "mark", &cells);
  SlicewatchReport report;

  g_assert_cmpint(run_range(refused, &range, &report), ==, SLICEWATCH_INVALID);
  sw_assert_contains(report.message, "slicewatch_build_program()");

  g_assert_cmpint(slicewatch_build_program(&program, 0, NULL, NULL, &range), ==, CL_SUCCESS);
  g_auto(cl_kernel) kernel = sw_test_plain_kernel(program, "mark");
  sw_test_plain_set(kernel, 0, cells);
  g_assert_cmpint(run_range(kernel, &range, &report), ==, CL_SUCCESS);
  g_assert_cmpint(run_range(kernel, &ranges[2], &report), ==, SLICEWATCH_INVALID);
  check_marks(cells, &range, 1);
  check_ordinary_launches(program);
}

static guint64 count_cells(cl_mem cells, cl_ulong value)
{
  g_autoptr(GBytes) bytes = sw_test_plain_read(cells, CELLS * sizeof(cl_ulong));
  const cl_ulong *found = g_bytes_get_data(bytes, NULL);
  guint64 count = 0;

  for (gsize i = 0; i < CELLS; i++)
    count += found[i] == value;
  return count;
}

typedef struct {
  double fraction;
  double stop_at;
} Watch;

static int watch_progress(double fraction, void *data)
{
  Watch *watch = data;

  g_assert_cmpfloat(watch->fraction, <, watch->stop_at);
  g_assert_cmpfloat(fraction, >, watch->fraction);
  watch->fraction = fraction;
  return fraction >= watch->stop_at;
}

/* The size is a prime, and the write before the run has not been waited for. */
static void test_progress(void)
{
  g_auto(cl_mem) cells = NULL;
  g_auto(cl_kernel) kernel = make_kernel(blind, "count", &cells);
  Watch watch = {.stop_at = 2};
  size_t size = CELLS;
  cl_ulong start = 40;

  clEnqueueFillBuffer(get_queue(), cells, &start, sizeof start, 0, CELLS * sizeof start, 0, NULL,
                      NULL);
  g_assert_cmpint(
      slicewatch_run_kernel(get_queue(), kernel, 1, NULL, &size, NULL,
                            &(SlicewatchParams){.progress = watch_progress, .data = &watch}),
      ==, CL_SUCCESS);
  g_assert_cmpfloat(watch.fraction, ==, 1);
  g_assert_cmpuint(count_cells(cells, 43), ==, CELLS);
}

static void test_cancel(void)
{
  g_auto(cl_mem) cells = NULL;
  g_auto(cl_kernel) kernel = make_kernel(blind, "count", &cells);
  Watch watch = {.stop_at = 0.01};
  SlicewatchParams params = {.progress = watch_progress, .data = &watch};
  SlicewatchSlicer *slicer;
  size_t size = CELLS;

  g_assert_cmpint(slicewatch_slicer_new(&slicer, get_queue(), kernel, NULL), ==, CL_SUCCESS);
  g_assert_cmpint(slicewatch_slicer_run(slicer, 1, NULL, &size, NULL, 0, &params), ==,
                  SLICEWATCH_CANCELLED);

  guint64 done = count_cells(cells, 3);
  g_assert_cmpuint(done, >=, CELLS / 100);
  g_assert_cmpuint(done, <, CELLS / 2);

  g_assert_cmpint(slicewatch_slicer_run(slicer, 1, NULL, &size, NULL, 0, NULL), ==, CL_SUCCESS);
  g_assert_cmpuint(count_cells(cells, 6), ==, done);
  g_assert_cmpuint(count_cells(cells, 3), ==, CELLS - done);
  slicewatch_slicer_free(slicer);
}

static guint64 count_slices(SlicewatchSlicer *slicer, const SlicewatchRange *range, double cost)
{
  SlicewatchReport report;
  /* So long that no load on the machine makes the job miss it. */
  SlicewatchParams params = {.slice_ms = 1e6, .limit_ms = -1, .report = &report};

  g_assert_cmpint(slicewatch_slicer_run(slicer, range->dims, range->offset, range->global,
                                        range->local, cost, &params),
                  ==, CL_SUCCESS);
  return report.slices;
}

static void test_repeats(void)
{
  const SlicewatchRange *range = &ranges[2];
  g_auto(cl_mem) cells = NULL;
  g_auto(cl_kernel) kernel = make_kernel(generic, "mark", &cells);
  SlicewatchSlicer *slicer;

  g_assert_cmpint(slicewatch_slicer_new(&slicer, get_queue(), kernel, NULL), ==, CL_SUCCESS);
  g_assert_cmpuint(count_slices(slicer, range, 1), >, 6);
  count_slices(slicer, range, 1);
  g_assert_cmpuint(count_slices(slicer, range, 1), ==, 1);
  g_assert_cmpuint(count_slices(slicer, range, 2), ==, 1);
  g_assert_cmpuint(count_slices(slicer, range, 2000), >, 6);
  g_assert_cmpuint(count_slices(slicer, range, 0), >, 6);
  g_assert_cmpuint(count_slices(slicer, range, 0), >, 6);
  check_marks(cells, range, 7);
  slicewatch_slicer_free(slicer);
}

static void test_build_error(void)
{
  g_auto(cl_program) program = create_program("kernel void k(void)\n{\n  misspelt = 1;\n}\n");
  char log[4096] = "";

  g_assert_cmpint(slicewatch_build_program(&program, 0, NULL, NULL, NULL), ==,
                  CL_BUILD_PROGRAM_FAILURE);
  clGetProgramBuildInfo(program, get_device(), CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
  sw_assert_contains(log, ":3:3");
  sw_assert_contains(log, "misspelt");
}

static void test_mistakes(void)
{
  static const struct {
    SlicewatchRange range;
    const char *message;
  } cases[] = {
      {{0, {0}, {8}, {4}}, "1, 2 or 3"},
      {{4, {0}, {8}, {4}}, "1, 2 or 3"},
      {{1, {0}, {8}, {0}}, "cannot be 0"},
      {{1, {0}, {10}, {4}}, "does not divide"},
      {{1, {G_MAXSIZE}, {8}, {4}}, "too much"},
      {{1, {0}, {1 << 20}, {1 << 20}}, "the device allows"},
      {{3, {0}, {1 << 30, 1 << 30, 1 << 30}, {1, 1, 1}}, "2^44"},
  };
  g_auto(cl_mem) cells = NULL;
  g_auto(cl_kernel) kernel = make_kernel(generic, "mark", &cells);
  g_auto(cl_kernel) unset = sw_test_plain_kernel(generic, "mark");
  g_auto(cl_program) foreign_program = create_program(source);
  SlicewatchReport report;

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_assert_cmpint(run_range(kernel, &cases[i].range, &report), ==, SLICEWATCH_INVALID);
    sw_assert_contains(report.message, cases[i].message);
  }
  g_assert_cmpint(run_range(kernel, &(SlicewatchRange){1, {0}, {0}, {4}}, NULL), ==, CL_SUCCESS);
  g_assert_cmpuint(count_cells(cells, 0), ==, CELLS);

  g_assert_cmpint(run_range(NULL, ranges, NULL), ==, SLICEWATCH_INVALID);
  g_assert_cmpint(run_range(unset, ranges, &report), ==, SLICEWATCH_REFUSED);
  sw_assert_contains(report.message, "CL_INVALID_KERNEL_ARGS");

  /* Without the prelude its ids would be nonsense. */
  g_assert_cmpint(clBuildProgram(foreign_program, 0, NULL, NULL, NULL, NULL), ==, CL_SUCCESS);
  g_auto(cl_kernel) foreign = sw_test_plain_kernel(foreign_program, "mark");
  g_assert_cmpint(run_range(foreign, ranges, &report), ==, SLICEWATCH_INVALID);
  sw_assert_contains(report.message, "not built by");
}

static void test_language_versions(void)
{
  g_auto(cl_program) old = build_sliceable(source, "-cl-std=CL1.1 -Werror", NULL);
  g_auto(cl_program) program =
      create_program("kernel void count(global ulong *cells) { cells[get_global_linear_id()]++; }");

  if (slicewatch_build_program(&program, 0, NULL, "-cl-std=CL3.0", NULL) != CL_SUCCESS) {
    g_test_skip("The device does not offer get_global_linear_id()");
    return;
  }

  g_auto(cl_mem) cells = NULL;
  g_auto(cl_kernel) kernel = make_kernel(program, "count", &cells);
  g_assert_cmpint(run_range(kernel, &ranges[3], NULL), ==, CL_SUCCESS);
  g_assert_cmpuint(count_cells(cells, 1), ==, 40 * 30 * 21);
  g_assert_nonnull(old);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/kernel/offsets", test_offsets);
  g_test_add_func("/kernel/ordinary-launches", test_ordinary_launches);
  g_test_add_func("/kernel/only-range", test_only_range);
  g_test_add_func("/kernel/progress", test_progress);
  g_test_add_func("/kernel/cancel", test_cancel);
  g_test_add_func("/kernel/repeats", test_repeats);
  g_test_add_func("/kernel/build-error", test_build_error);
  g_test_add_func("/kernel/mistakes", test_mistakes);
  g_test_add_func("/kernel/language-versions", test_language_versions);

  /* Short names in -D options must not meet the prelude's. */
  generic = build_sliceable(source, NULL, NULL);
  blind = build_sliceable(blind_source, "-Dx=3 -Di=1 -Dd=2 -Dn=4", NULL);

  int status = g_test_run();
  clReleaseProgram(generic);
  clReleaseProgram(blind);
  return status;
}
