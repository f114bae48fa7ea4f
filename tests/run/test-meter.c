#include "run/sw-meter.h"

#include "sw-test.h"

static void test_time_left_leaves_out_a_slow_start(void)
{
  SwMeter meter = {0};

  g_assert_cmpfloat(sw_meter_get_left_s(&meter), <, 0);
  sw_meter_add(&meter, (SwTotals){0, 0});
  /* Two seconds of compiling, then a job of ten. */
  for (guint step = 1; step <= 10; step++)
    sw_meter_add(&meter, (SwTotals){2 + 0.05 * step, 0.005 * step, 100.0 * step});
  g_assert_cmpfloat_with_epsilon(sw_meter_get_left_s(&meter), 9.5, 0.01);
}

static void test_rates_are_recent(void)
{
  SwMeter meter = {0};
  double items = 0;

  for (guint step = 0; step < 1000; step++) {
    items += step < 950 ? 5 : 50;
    sw_meter_add(&meter, (SwTotals){0.05 * step, -1, items});
  }
  g_assert_cmpfloat_with_epsilon(sw_meter_get_rates(&meter).items, 1000, 0.01);
  g_assert_cmpfloat(sw_meter_get_left_s(&meter), <, 0);

  sw_meter_add(&meter, (SwTotals){51, -1, items / 2});
  g_assert_cmpfloat(sw_meter_get_rates(&meter).items, ==, 0);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/meter/slow-start", test_time_left_leaves_out_a_slow_start);
  g_test_add_func("/meter/rates-are-recent", test_rates_are_recent);
  return g_test_run();
}
