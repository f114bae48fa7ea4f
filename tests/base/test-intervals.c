#include "base/sw-intervals.h"

#include "sw-test.h"

#define SPAN 64

static SwInterval draw(void)
{
  guint64 first = g_test_rand_int_range(0, SPAN);

  return (SwInterval){first,
                      g_test_rand_int_range((gint32)first, (gint32)MIN(first + 12, SPAN) + 1)};
}

static void test_matches_flags(void)
{
  g_autoptr(GArray) set = sw_intervals_new();
  gboolean flags[SPAN] = {0};

  for (guint round = 0; round < 20000; round++) {
    SwInterval change = draw(), question = draw();
    gboolean adds = g_test_rand_bit();
    guint64 count = 0;
    guint runs = 0;

    (adds ? sw_intervals_add : sw_intervals_remove)(set, change);
    for (guint64 i = 0; i < SPAN; i++) {
      if (i >= change.first && i < change.end)
        flags[i] = adds;
      count += flags[i] && i >= question.first && i < question.end;
      runs += flags[i] && (i == 0 || !flags[i - 1]);
    }
    g_assert_cmpuint(sw_intervals_count(set, question), ==, count);
    g_assert_cmpuint(set->len, ==, runs);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/intervals/matches-flags", test_matches_flags);
  return g_test_run();
}
