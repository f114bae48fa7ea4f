/* Jobs on the emulated GPU that nothing forces to fail. */

#include "device/sw-compute.h"
#include "sw-drill.h"

#define SPIN                                                                                       \
  "run", sw_drill_get_file("misbehave.cl"), "--kernel", "spin", "--size", "4096", "--set",         \
      "cells=zeros:4096"

/* An ordinary OpenCL program: launches the in-place job whole, with ever more rounds, and prints
 * the number at which it is killed. */
static G_NORETURN void launch_until_killed(void)
{
  const SwCompute *compute =
      sw_compute_new(sw_device_choose(sw_device_discover(), NULL, NULL), NULL, NULL);
  const char *sources[] = {sw_test_read(sw_drill_get_file("scramble.h")),
                           strchr(sw_test_read(sw_drill_get_file("in-place.cl")), '\n')};
  cl_program program = clCreateProgramWithSource(compute->context, 2, sources, NULL, NULL);
  g_assert_cmpint(clBuildProgram(program, 0, NULL, "", NULL, NULL), ==, CL_SUCCESS);
  cl_kernel kernel = clCreateKernel(program, "update", NULL);
  cl_mem cells = clCreateBuffer(compute->context, 0, SW_DRILL_SIZE * sizeof(cl_uint), NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &cells);

  cl_uint rounds = SW_DRILL_SECOND / 24;
  do {
    rounds *= 2;
    clSetKernelArg(kernel, 1, sizeof rounds, &rounds);
    g_assert_cmpint(clEnqueueNDRangeKernel(compute->queue, kernel, 1, NULL,
                                           &(size_t){SW_DRILL_SIZE}, &(size_t){32}, 0, NULL, NULL),
                    ==, CL_SUCCESS);
  } while (clFinish(compute->queue) == CL_SUCCESS);
  g_print("\nrounds %u", rounds);
  sw_test_remove_scratch();
  _Exit(0);
}

static void test_sliced_job_survives(gconstpointer limit_ms)
{
  const SwTestWatchdog watchdog = {.limit_ms = GPOINTER_TO_INT(limit_ms)};
  g_auto(GStrv) env = sw_test_watchdog_env(&watchdog);
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_auto(SwTestOutput) whole =
      sw_test_spawn((const char *const *)env, SW_WORDS(self, "--one-launch"));
  sw_assert_status(whole, 0);
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), ==, 1);

  const SwDrill drill = {SW_DRILL_IN_PLACE, g_ascii_strtoull(strrchr(whole.out, ' '), NULL, 10),
                         .env = (const char *const *)env};
  g_auto(SwTestOutput) sliced = sw_drill_run(&drill);
  sw_assert_status(sliced, 0);
  sw_assert_contains(sliced.err, "drives a display");
  sw_drill_check(&drill);
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), ==, 1);
}

/* Believed, these event times would lead to launches of over a second. */
static void test_skewed_clock(gconstpointer kind)
{
  const SwTestWatchdog watchdog = {.limit_ms = 1000, .skews_times = TRUE};
  g_auto(GStrv) env = sw_test_watchdog_env(&watchdog);
  const SwDrill drill = {GPOINTER_TO_INT(kind), 2 * SW_DRILL_SECOND, (const char *const *)env,
                         .options = SW_WORDS("--slice-ms", "30")};
  g_auto(SwTestOutput) output = sw_drill_run(&drill);
  sw_assert_status(output, 0);
  sw_drill_check(&drill);
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), ==, 0);
  g_assert_cmpfloat(sw_drill_get_number(&output, "restarts"), ==, 0);
  g_assert_cmpfloat(sw_drill_get_number(&output, "longest_slice_ms"), >, 10);
}

static void test_slice_time_is_lowered(void)
{
  const SwTestWatchdog watchdog = {.limit_ms = 500, .has_no_monitor = TRUE};
  g_auto(GStrv) env = sw_test_watchdog_env(&watchdog);
  const SwDrill drill = {SW_DRILL_EMIT, 2 * SW_DRILL_SECOND, (const char *const *)env,
                         .options = SW_WORDS("--slice-ms", "5000")};
  g_auto(SwTestOutput) output = sw_drill_run(&drill);
  sw_assert_status(output, 0);
  sw_assert_contains(output.err, "no monitor, but is still limited");
  sw_drill_check(&drill);
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), ==, 0);
}

static void test_slow_group(void)
{
  const SwTestWatchdog watchdog = {0};
  g_auto(GStrv) env = sw_test_watchdog_env(&watchdog);
  g_auto(SwTestOutput) output =
      sw_drill_finish(sw_drill_spawn((const char *const *)env, SW_WORDS(SPIN, "--json")));
  sw_assert_status(output, 1);
  sw_assert_contains(output.err, "step form");
  g_assert_true(g_regex_match_simple("after [0-9.]+ m?s", output.err, 0, 0));
  g_assert_cmpfloat(sw_drill_get_number(&output, "restarts"), ==, 0);
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), ==, 0);
}

static void test_stated_limit(void)
{
  g_auto(SwTestOutput) output = sw_drill_finish(
      sw_drill_spawn(NULL, SW_WORDS(SPIN, "--device", "cpu0", "--limit-ms", "400")));
  sw_assert_status(output, 1);
  sw_assert_contains(output.err, "step form");
}

static void test_endless_launch_is_stopped(void)
{
  GPid cli = sw_drill_spawn(NULL, SW_WORDS(SPIN, "--device", "cpu0", "--dir", "run"));
  sw_drill_await_file(cli, "slices", 0);
  g_usleep(G_USEC_PER_SEC);
  g_assert_no_errno(kill(cli, SIGINT));
  g_auto(SwTestOutput) output = sw_drill_finish(cli);
  sw_assert_status(output, 130);
}

static void test_crash_is_no_timeout(void)
{
  g_auto(GStrv) env = sw_test_watchdog_env(&(SwTestWatchdog){.limit_ms = 60000});
  g_auto(SwTestOutput) output = sw_drill_finish(
      sw_drill_spawn((const char *const *)env,
                     SW_WORDS("run", sw_drill_get_file("misbehave.cl"), "--kernel", "stray",
                              "--size", "64", "--set", "cells=zeros:64", "--json")));
  sw_assert_status(output, 1);
  sw_assert_contains(output.err, "not a timeout");
  g_assert_cmpfloat(sw_drill_get_number(&output, "restarts"), <=, 2);
}

int main(int argc, char **argv)
{
  gboolean is_one_launch = g_strcmp0(argv[argc - 1], "--one-launch") == 0;
  sw_drill_init(&argc, &argv);
  if (is_one_launch)
    launch_until_killed();
  g_test_add_data_func("/limit/survives/500-ms", GINT_TO_POINTER(500), test_sliced_job_survives);
  g_test_add_data_func("/limit/survives/2-s", GINT_TO_POINTER(2000), test_sliced_job_survives);
  g_test_add_data_func("/limit/skewed-clock/emit", GINT_TO_POINTER(SW_DRILL_EMIT),
                       test_skewed_clock);
  g_test_add_data_func("/limit/skewed-clock/in-place", GINT_TO_POINTER(SW_DRILL_IN_PLACE),
                       test_skewed_clock);
  g_test_add_func("/limit/slice-time-is-lowered", test_slice_time_is_lowered);
  g_test_add_func("/limit/slow-group", test_slow_group);
  g_test_add_func("/limit/stated", test_stated_limit);
  g_test_add_func("/limit/endless-launch-is-stopped", test_endless_launch_is_stopped);
  g_test_add_func("/limit/crash-is-no-timeout", test_crash_is_no_timeout);
  return g_test_run();
}
