/* The parts of the charts that need no window. */

#include <math.h>

#include "model/sw-axis.h"
#include "model/sw-history.h"
#include "sw-test-history.h"
#include "sw-test.h"

static GArray *make_random_slices(guint n, guint n_devices)
{
  GArray *slices = g_array_new(FALSE, FALSE, sizeof(SwSlice));
  double time_s = g_test_rand_double_range(0, 5);

  for (guint i = 0; i < n; i++) {
    SwSlice slice = {.start_s = time_s += pow(10, g_test_rand_double_range(-5, 0)),
                     .items = (guint64)g_test_rand_int_range(0, 1000),
                     .results = (guint64)g_test_rand_int_range(0, 10),
                     .score = g_test_rand_bit() ? NAN : g_test_rand_double(),
                     .time_ms = (float)g_test_rand_double_range(0.1, 50),
                     .device = (guint16)g_test_rand_int_range(0, (gint32)n_devices),
                     .flags = g_test_rand_int_range(0, 200) == 0 ? SW_SLICE_RESTART : 0};

    g_array_append_val(slices, slice);
  }
  return slices;
}

static void check_bin(const SwSummary *summary, guint lane, guint place, const GArray *slices)
{
  const SwBin *bin = sw_summary_get(summary, lane, place);
  guint64 count = 0, items = 0;
  float most_ms = 0, least_ms = G_MAXFLOAT;
  guint flags = 0;

  for (guint i = 0; i < slices->len; i++) {
    const SwSlice *slice = &g_array_index(slices, SwSlice, i);

    if (slice->device != lane || floor(slice->start_s / summary->width_s) != place)
      continue;
    count++;
    items += slice->items;
    flags |= slice->flags;
    most_ms = MAX(most_ms, slice->time_ms);
    least_ms = MIN(least_ms, slice->time_ms);
  }
  g_assert_cmpuint(bin->count, ==, count);
  if (count == 0)
    return;
  g_assert_cmpuint(bin->items, ==, items);
  g_assert_cmpuint(bin->flags, ==, flags);
  g_assert_cmpfloat(bin->least_ms, ==, least_ms);
  g_assert_cmpfloat(bin->peak.time_ms, ==, most_ms);
  g_assert_cmpfloat(g_array_index(slices, SwSlice, bin->peak_index).time_ms, ==, most_ms);
}

static void test_bins_match_a_plain_count(void)
{
  for (int round = 0; round < 20; round++) {
    g_autoptr(GArray) slices = make_random_slices((guint)g_test_rand_int_range(1, 3000), 3);
    g_autoptr(SwSummary) summary = sw_summary_new(0, 0x1p-16, 32);

    for (guint i = 0; i < slices->len; i++) {
      SwBin bin = sw_bin_from_slice(&g_array_index(slices, SwSlice, i), i);

      sw_summary_add(summary, &bin);
    }
    g_assert_cmpuint(summary->n_bins, >, 16);
    g_assert_cmpuint(summary->n_bins, <=, 32);
    for (guint lane = 0; lane < summary->lanes->len; lane++)
      for (guint place = 0; place < 32; place++)
        check_bin(summary, lane, place, slices);
  }
}

/* A slice that straddles two steps must not make the rate wobble, nor a rest make it dip. */
static void test_steady_work_gives_a_flat_rate(void)
{
  g_autoptr(SwSummary) summary = sw_summary_new(0, 0x1p-10, 4096);

  for (guint i = 0; i < 600; i++) {
    guint turn = i / 2;
    SwSlice slice = {.start_s = turn * 0.007, .items = 700, .work_ms = 5, .device = i % 2};
    SwBin bin = sw_bin_from_slice(&slice, i);

    sw_summary_add(summary, &bin);
  }

  g_autoptr(GArray) rates = sw_summary_get_rates(summary, 0.01);
  g_assert_cmpuint(rates->len, ==, 209);
  for (guint i = 0; i < rates->len; i++)
    g_assert_cmpfloat_with_epsilon(g_array_index(rates, double, i), 200000, 1);
}

static SwBin add_up(const SwSummary *view)
{
  SwBin all = {0};

  for (guint i = 0; i < view->n_bins; i++) {
    SwBin bin = sw_summary_get_all(view, i);

    sw_bin_join(&all, &bin);
  }
  return all;
}

static void test_a_spike_shows_at_every_zoom(void)
{
  const guint64 n_slices = 200000, spike = 123457;
  const double spike_s = sw_test_get_slice(spike).start_s;
  const char *folder = sw_test_path("run");
  g_autoptr(SwHistory) history = sw_history_new(folder);

  sw_test_make_history(folder, n_slices, spike);
  g_assert_true(sw_history_update(history, 1000, NULL));
  g_assert_true(sw_history_update(history, n_slices, NULL));
  g_assert_cmpuint(add_up(sw_history_get_whole(history)).count, ==, n_slices);

  for (int zoom = 0; zoom < 10; zoom++) {
    double span_s = 400 / pow(3, zoom);
    double from_s = MAX(spike_s - span_s * g_test_rand_double(), 0);
    g_autoptr(SwSummary) view = sw_history_view(history, from_s, from_s + span_s, 200, NULL);
    SwBin all = add_up(view);

    g_assert_cmpuint(all.peak_index, ==, spike);
    g_assert_cmpuint(all.flags, ==, SW_SLICE_OVERFLOW);
    g_assert_cmpfloat(span_s / view->width_s, >, 100);
    g_assert_cmpfloat(span_s / view->width_s, <=, 200);
    g_assert_cmpfloat(all.from_s, <=, from_s);
    g_assert_cmpfloat(all.to_s, >=, MIN(from_s + span_s, 399.99));
    g_assert_cmpuint(all.count, ==, all.last_index + 1 - all.first_index);
    g_assert_cmpuint(all.items, ==, 1000 * (all.count - 1));
    g_assert_cmpuint(view->results_before, ==, 3 * all.first_index);
    for (guint i = 0; span_s < 0.1 && i < view->n_bins; i++)
      g_assert_cmpuint(sw_summary_get(view, 0, i)->count, <=, 1);
  }
}

static void test_a_short_log_is_an_error(void)
{
  g_autoptr(SwHistory) history = sw_history_new(sw_test_path("run"));
  g_autoptr(GError) error = NULL;

  sw_test_make_history(sw_test_path("run"), 10, 0);
  g_assert_false(sw_history_update(history, 11, &error));
  g_assert_nonnull(error);
}

static void test_axes_cover_their_range(void)
{
  for (int round = 0; round < 2000; round++) {
    double low = pow(10, g_test_rand_double_range(-3, 12));
    double high = low * (1 + pow(10, g_test_rand_double_range(-5, 4)));
    guint steps = (guint)g_test_rand_int_range(2, 10);
    SwAxis axes[] = {sw_axis_linear(low, high, steps), sw_axis_log(low, high, steps)};

    for (gsize i = 0; i < G_N_ELEMENTS(axes); i++) {
      guint n_ticks = 0;
      double tick;

      while (sw_axis_get_tick(&axes[i], n_ticks, &tick))
        n_ticks++;
      g_assert_cmpuint(n_ticks, >=, 2);
      g_assert_cmpuint(n_ticks, <=, steps + 2);
      g_assert_cmpfloat(axes[i].low, <=, low);
      g_assert_cmpfloat(axes[i].high, >=, high);
    }
  }
  g_assert_cmpfloat(sw_axis_time(0, 100, 8).step, ==, 15);
  g_assert_cmpfloat(sw_axis_time(0, 7200, 8).step, ==, 900);
  g_assert_cmpfloat(sw_axis_time(0, 0.7, 8).step, ==, 0.1);
}

static void check_text(char *text, const char *expected)
{
  g_assert_cmpstr(text, ==, expected);
  g_free(text);
}

static void test_tick_labels(void)
{
  check_text(sw_axis_format_time(2.35, 0.05), "2.35 s");
  check_text(sw_axis_format_time(750, 30), "12:30");
  check_text(sw_axis_format_time(59.9996, 0.001), "1:00.000");
  check_text(sw_axis_format_time(4350, 30), "1:12:30");
  check_text(sw_axis_format_ms(0.025), "25 µs");
  check_text(sw_axis_format_ms(8), "8 ms");
  check_text(sw_axis_format_ms(2000), "2 s");
  check_text(sw_axis_format_count(1500000, 500000), "1.5 M");
  check_text(sw_axis_format_count(267200, 200), "267,200");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/charts/bins-match-a-plain-count", test_bins_match_a_plain_count);
  g_test_add_func("/charts/steady-work-gives-a-flat-rate", test_steady_work_gives_a_flat_rate);
  g_test_add_func("/charts/a-spike-shows-at-every-zoom", test_a_spike_shows_at_every_zoom);
  g_test_add_func("/charts/a-short-log-is-an-error", test_a_short_log_is_an_error);
  g_test_add_func("/charts/axes-cover-their-range", test_axes_cover_their_range);
  g_test_add_func("/charts/tick-labels", test_tick_labels);
  return g_test_run();
}
