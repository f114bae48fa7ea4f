/* The library on the emulated GPU, whose watchdog kills long launches. */

#include "sw-test-api.h"
#include "sw-test-watchdog.h"

#define LIMIT_MS 1000

static const char source[] = "kernel void spin(global uint *out, uint steps) {\n"
                             "  uint x = get_global_id(0);\n"
                             "  for (uint i = 0; i < steps; i++) x = (x ^ x >> 7) * 69069 + 1;\n"
                             "  out[get_global_id(0)] = x;\n"
                             "}\n";

static void test_watchdog(void)
{
  SwTestWatchdog watchdog = {.limit_ms = LIMIT_MS};
  SlicewatchLimit limit;

  sw_test_watchdog_apply(&watchdog);
  g_unsetenv("SW_TEST_DEVICE");
  g_assert_cmpint(slicewatch_query_limit(NULL, &limit), ==, SLICEWATCH_INVALID);
  g_assert_cmpint(slicewatch_query_limit(get_device(), &limit), ==, CL_SUCCESS);
  g_assert_cmpint(limit.has_limit, ==, SLICEWATCH_YES);
  g_assert_cmpint(limit.has_display, ==, SLICEWATCH_YES);
  g_assert_cmpfloat(limit.limit_ms, ==, LIMIT_MS);
  g_assert_true(*limit.source && *limit.warning);

  size_t size = 16384, local = 1;
  g_auto(cl_program) program = build_sliceable(source, NULL, NULL);
  g_auto(cl_kernel) kernel = sw_test_plain_kernel(program, "spin");
  g_auto(cl_mem) out = sw_test_plain_buffer(NULL, size * sizeof(cl_uint));
  SlicewatchReport report;
  SlicewatchSlicer *slicer;

  sw_test_plain_set(kernel, 0, out);
  g_assert_cmpint(slicewatch_slicer_new(&slicer, get_queue(), kernel, NULL), ==, CL_SUCCESS);

  /* A cheap job, repeated, and then ever dearer until one launch of it would be killed. */
  cl_uint steps = 8;
  double time_ms = 0;
  for (guint call = 0; time_ms < 1.5 * LIMIT_MS; call++) {
    gint64 start_us = g_get_monotonic_time();

    steps *= call < 3 ? 1 : call == 3 ? 1000 : 3;
    sw_test_plain_set(kernel, 1, steps);
    slicewatch_slicer_run(slicer, 1, NULL, &size, &local, steps,
                          &(SlicewatchParams){.report = &report});
    g_assert_cmpstr(report.message, ==, "");
    time_ms = call < 3 ? 0 : (double)(g_get_monotonic_time() - start_us) / 1e3;
  }
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), ==, 0);

  /* Nothing can save a single work-group that outlasts the limit. */
  steps = G_MAXUINT32;
  sw_test_plain_set(kernel, 1, steps);
  g_assert_cmpint(slicewatch_slicer_run(slicer, 1, NULL, &size, &local, steps, NULL), ==,
                  SLICEWATCH_TOO_SLOW);
  slicewatch_slicer_free(slicer);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/library/watchdog", test_watchdog);
  return g_test_run();
}
