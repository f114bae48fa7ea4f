#include "slicer/sw-timing.h"

#include "sw-test.h"

/* A launch enqueued at `queued_ms`, on a device whose event clock runs `skew` times too slow. */
static SwObservation observe(double queued_ms, double start_ms, double end_ms, double skew)
{
  gint64 queued_us = (gint64)(queued_ms * 1e3), end_us = (gint64)(end_ms * 1e3);

  return (SwObservation){
      .units = 100,
      .queued_ns = (guint64)(queued_ms * 1e6 / skew),
      .start_ns = (guint64)(start_ms * 1e6 / skew),
      .end_ns = (guint64)(end_ms * 1e6 / skew),
      .begun_us = queued_us,
      .submitted_us = queued_us,
      .free_us = queued_us,
      .unfinished_us = end_us - 50,
      .ended_us = end_us + 50,
  };
}

static SwDuration measure(SwTiming *timing, SwObservation seen)
{
  return sw_timing_measure(timing, &seen);
}

static void test_overlap(void)
{
  SwTiming timing = {0};

  measure(&timing, observe(100, 100, 108, 1));
  SwDuration second = measure(&timing, observe(100, 104, 112, 1));
  g_assert_cmpfloat_with_epsilon(second.start_s, 0.104, 1e-6);
  g_assert_cmpfloat_with_epsilon(second.time_ms, 8, 1e-3);
  g_assert_cmpfloat_with_epsilon(second.work_ms, 4, 1e-3);

  /* Ending together with its neighbour does not make a launch free. */
  g_assert_cmpfloat_with_epsilon(measure(&timing, observe(100, 104, 112, 1)).cost_ms, 4, 1e-3);
}

static void test_skewed_clock(void)
{
  SwTiming timing = {0};

  g_assert_cmpfloat_with_epsilon(measure(&timing, observe(100, 100, 108, 42)).time_ms, 8, 0.1);
}

static void test_compiling_is_not_running(void)
{
  SwTiming timing = {0};

  g_assert_cmpfloat_with_epsilon(measure(&timing, observe(100, 400, 401, 1)).time_ms, 1, 1e-3);
}

static void test_no_profiling(void)
{
  SwObservation seen = observe(100, 100, 108, 1);
  SwTiming timing = {0};

  seen.queued_ns = seen.start_ns = seen.end_ns = 0;
  g_assert_cmpfloat_with_epsilon(measure(&timing, seen).time_ms, 8, 0.1);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/timing/overlap", test_overlap);
  g_test_add_func("/timing/skewed-clock", test_skewed_clock);
  g_test_add_func("/timing/compiling-is-not-running", test_compiling_is_not_running);
  g_test_add_func("/timing/no-profiling", test_no_profiling);
  return g_test_run();
}
