#include "slicer/sw-sizer.h"

#include <math.h>

#include "slicer/sw-pace.h"
#include "sw-test.h"

#define TARGET_MS 8.0

/* A device that runs `lanes` units side by side. */
typedef struct {
  double lanes;
  double unit_ms; /* one unit's own time */
  double noise;
} Model;

static double run_slice(SwSizer *sizer, const Model *model, guint64 *units)
{
  *units = sw_sizer_next(sizer, TARGET_MS, 0);

  double time_ms = 0.02 + model->unit_ms * MAX((double)*units / model->lanes, 1);
  time_ms *= 1 + g_test_rand_double_range(-model->noise, model->noise);
  sw_sizer_record(sizer, *units, time_ms, TARGET_MS);
  return time_ms;
}

static void test_reaches_the_target_from_below(void)
{
  for (guint round = 0; round < 200; round++) {
    Model model = {pow(2, g_test_rand_double_range(0, 18)),
                   pow(10, g_test_rand_double_range(-6, 0)), 0.05};
    SwSizer sizer = {.wave = (guint64)(model.lanes / 8)};
    guint64 units, largest = 0;

    g_assert_cmpuint(sw_sizer_next(&sizer, TARGET_MS, 0), ==, 1);
    for (guint slice = 0; slice < 100; slice++) {
      double time_ms = run_slice(&sizer, &model, &units);

      g_assert_cmpuint(units, <=, MAX(MAX(4 * largest, MIN(16 * largest, sizer.wave)), 1));
      g_assert_cmpfloat(time_ms, <, 1.25 * TARGET_MS);
      if (slice > 45)
        g_assert_cmpfloat(time_ms, >, 0.7 * TARGET_MS);
      largest = MAX(largest, units);
    }
  }
}

static void settle(SwSizer *sizer, const Model *model)
{
  guint64 units;

  for (guint slice = 0; slice < 80; slice++)
    run_slice(sizer, model, &units);
}

static void test_follows_a_rise_at_once(void)
{
  Model model = {1000, 0.001, 0.01};
  SwSizer sizer = {0};
  guint64 units;

  settle(&sizer, &model);
  model.unit_ms *= 10;
  g_assert_cmpfloat(run_slice(&sizer, &model, &units), >, 9 * TARGET_MS);
  for (guint slice = 0; slice < 20; slice++)
    g_assert_cmpfloat(run_slice(&sizer, &model, &units), <, 1.1 * TARGET_MS);
}

static void test_ignores_a_leftover(void)
{
  Model model = {1000, 0.001, 0.01};
  SwSizer sizer = {0};

  settle(&sizer, &model);
  guint64 before = sw_sizer_next(&sizer, TARGET_MS, 0);
  sw_sizer_record(&sizer, 3, 0.02, TARGET_MS);
  g_assert_cmpuint(sw_sizer_next(&sizer, TARGET_MS, 0), ==, before);
}

static void test_fills_a_device_with_slow_units(void)
{
  Model model = {270000, 20, 0.01};
  SwSizer sizer = {.wave = 33000};
  double total_ms = 0, total_units = 0;

  settle(&sizer, &model);
  for (guint slice = 0; slice < 500; slice++) {
    guint64 units;
    double time_ms = run_slice(&sizer, &model, &units);

    g_assert_cmpfloat(time_ms, <, 1.5 * model.unit_ms);
    total_ms += time_ms;
    total_units += (double)units;
  }
  g_assert_cmpfloat(total_units / total_ms, >, 0.7 * model.lanes / model.unit_ms);
}

static void test_pace_keeps_clear_of_the_limit(void)
{
  SwDevice gpu = {.kind = SW_DEVICE_GPU, .has_limit = SW_ANSWER_NO};

  g_assert_cmpfloat(sw_pace_make(&gpu, SW_PROFILE_BALANCED, 0).target_ms, ==, 8);
  g_assert_cmpfloat(sw_pace_make(&gpu, SW_PROFILE_SMOOTH, 0).busy_share, <, 1);
  g_assert_cmpfloat(sw_pace_make(&gpu, SW_PROFILE_BALANCED, 400).target_ms, ==, 400);
  gpu.has_limit = SW_ANSWER_UNKNOWN;
  g_assert_cmpfloat(sw_pace_make(&gpu, SW_PROFILE_BALANCED, 400).target_ms, ==, 25);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/sizer/reaches-the-target-from-below", test_reaches_the_target_from_below);
  g_test_add_func("/sizer/follows-a-rise-at-once", test_follows_a_rise_at_once);
  g_test_add_func("/sizer/ignores-a-leftover", test_ignores_a_leftover);
  g_test_add_func("/sizer/fills-a-device-with-slow-units", test_fills_a_device_with_slow_units);
  g_test_add_func("/sizer/pace-keeps-clear-of-the-limit", test_pace_keeps_clear_of_the_limit);
  return g_test_run();
}
