#include "base/sw-stripes.h"

#include "sw-test.h"

static guint64 draw_size(guint bits)
{
  return g_test_rand_int_range(1, 2 << g_test_rand_int_range(0, (gint32)bits));
}

static void mark(const SwStripes *stripes, const SwLattice *lattice, guint8 *visits)
{
  guint64 by_stripe = 0;

  for (guint row = 0; row < lattice->rows; row++) {
    guint64 first = lattice->first + row * lattice->stride;
    SwInterval units = sw_stripes_units(stripes, lattice->positions,
                                        lattice->stripe + (row << lattice->spacing_bits));

    g_assert_cmpuint(units.first, ==, first);
    g_assert_cmpuint(units.end, ==, first + lattice->columns);
    for (guint64 unit = units.first; unit < units.end; unit++)
      visits[unit]++;
  }
  for (guint stripe = 0; stripe < SW_STRIPES; stripe++) {
    SwInterval units = sw_stripes_units(stripes, lattice->positions, stripe);
    by_stripe += units.end - units.first;
  }
  g_assert_cmpuint(by_stripe, ==, lattice->rows * lattice->columns);
}

static void test_each_unit_once(void)
{
  for (guint round = 0; round < 300; round++) {
    guint64 width = draw_size(9), units = width * draw_size(8);
    SwStripes stripes = sw_stripes_make(units, g_test_rand_bit() ? width : units);
    g_autofree guint8 *visits = g_malloc0(units);
    SwInterval left = {0, sw_stripes_end(&stripes)};

    while (left.first < left.end) {
      guint64 most = draw_size(12);
      SwLattice lattice = sw_stripes_take(&stripes, left, most);

      g_assert_cmpuint(lattice.positions.first, ==, left.first);
      g_assert_cmpuint(lattice.positions.end, <=, left.first + most);
      mark(&stripes, &lattice, visits);
      left.first = lattice.positions.end;
    }
    for (guint64 unit = 0; unit < units; unit++)
      g_assert_cmpuint(visits[unit], ==, 1);
  }
}

/* No round may lie mostly in one narrow vertical band, or it would meet that band's cost at once.
 */
static void test_rounds_cross_the_width(void)
{
  static const guint64 shapes[][2] = {
      {64, 64}, {256, 256}, {1024, 1024}, {4096, 256}, {100, 25600}};

  for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) {
    guint64 width = shapes[i][0];
    SwStripes stripes = sw_stripes_make(width * shapes[i][1], width);
    SwLattice round = sw_stripes_take(&stripes, (SwInterval){0, SW_STRIPES}, SW_STRIPES);
    guint sixteenths[16] = {0};

    for (guint row = 0; row < round.rows; row++)
      g_assert_cmpuint(++sixteenths[row * round.stride % width * 16 / width], <=, round.rows / 8);
  }
}

static void test_windows_cover_the_range(void)
{
  static const guint64 sizes[] = {1, 255, 4096, 4097, 1000003, G_GUINT64_CONSTANT(1) << 60};

  for (gsize i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
    guint64 items = sizes[i / 2], end = sw_window_find(items, i % 2, G_MAXUINT64).positions.end;
    g_autoptr(GArray) early = sw_intervals_new();
    g_autoptr(GArray) late = sw_intervals_new();

    sw_window_list_items(items, i % 2, (SwInterval){0, end / 3}, early);
    sw_window_list_items(items, i % 2, (SwInterval){end / 3, end}, late);
    g_assert_cmpuint(sw_intervals_count(early, SW_EVERYTHING) +
                         sw_intervals_count(late, SW_EVERYTHING),
                     ==, items);
    sw_window_list_items(items, i % 2, (SwInterval){end / 3, end}, early);
    g_assert_cmpuint(sw_intervals_count(early, (SwInterval){0, items}), ==, items);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/stripes/each-unit-once", test_each_unit_once);
  g_test_add_func("/stripes/rounds-cross-the-width", test_rounds_cross_the_width);
  g_test_add_func("/stripes/windows-cover-the-range", test_windows_cover_the_range);
  return g_test_run();
}
