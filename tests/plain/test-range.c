/* Ranges too large to run whole: single launches of them are checked against host arithmetic. */

#include "sw-test-plain.h"
#include "sw-test.h"

#define PLACES "plain/kernels/places.cl"
#define MOST_GROUPS 1024
#define ROW_WORDS 13

static guint64 random_bits(int most_bits)
{
  int bits = g_test_rand_int_range(0, most_bits + 1);
  guint64 value = (guint64)(guint32)g_test_rand_int() << 32 | (guint32)g_test_rand_int();

  return bits == 0 ? 0 : value >> (64 - bits);
}

/* Checks what a group was told, and returns its number in the box. */
static guint64 check_row(const SwRange *range, const cl_ulong *row)
{
  guint64 number = 0;

  g_assert_cmpuint(row[12], ==, range->dims);
  for (guint d = 3; d-- > 0;) {
    g_assert_cmpuint(row[d], <, range->size[d] / range->local[d]);
    g_assert_cmpuint(row[3 + d], ==, range->offset[d] + row[d] * range->local[d]);
    g_assert_cmpuint(row[6 + d], ==, range->size[d]);
    g_assert_cmpuint(row[9 + d], ==, range->offset[d]);
    number = number * (range->size[d] / range->local[d]) + row[d];
  }
  return number;
}

static void check_random_launch(cl_kernel kernel, const SwRange *range, gboolean is_fixed)
{
  SwBox boxes[SW_RANGE_MAX_BOXES];

  g_assert_cmpuint(sw_range_cut(range, SW_EVERYTHING, boxes), ==, 1);

  guint64 end = sw_stripes_end(&boxes->stripes), position = random_bits(62) % end;
  position = g_test_rand_bit() ? position : end - 1 - position;
  position -= position % (1u << g_test_rand_int_range(0, SW_STRIPE_BITS + 1));
  SwLattice lattice = sw_stripes_take(&boxes->stripes, (SwInterval){position, end}, MOST_GROUPS);
  if (lattice.rows == 0)
    return;

  gsize groups = lattice.rows * lattice.columns, size_bytes = groups * ROW_WORDS * sizeof(cl_ulong);
  g_auto(cl_mem) rows = sw_test_plain_buffer(NULL, size_bytes);
  g_auto(cl_mem) count = sw_test_plain_buffer(NULL, sizeof(cl_uint));
  SwPlainLaunch launch = sw_plain_launch_make(range, is_fixed, boxes, &lattice);
  SwRange real = {.dims = 3};

  for (guint d = 0; d < 3; d++) {
    g_assert_cmpuint(launch.offset[d], <=, G_MAXINT32);
    real.offset[d] = launch.offset[d];
    real.size[d] = launch.global[d];
    real.local[d] = launch.local[d];
  }
  sw_test_plain_set(kernel, 0, rows);
  sw_test_plain_set(kernel, 1, count);
  sw_test_plain_launch_ms(kernel, &real, 1);

  g_autoptr(GBytes) bytes = sw_test_plain_read(rows, size_bytes);
  const cl_ulong *words = g_bytes_get_data(bytes, NULL);
  gboolean seen[MOST_GROUPS] = {0};
  for (gsize i = 0; i < groups; i++) {
    guint64 step = check_row(range, words + i * ROW_WORDS) - lattice.first;
    guint64 row = step / lattice.stride, column = step % lattice.stride;

    g_assert_true(row < lattice.rows && column < lattice.columns);
    g_assert_false(seen[row * lattice.columns + column]);
    seen[row * lattice.columns + column] = TRUE;
  }
}

static void test_generic(void)
{
  g_autofree char *prelude = sw_plain_prelude_new(NULL, FALSE);
  g_auto(cl_program) program = sw_test_plain_build(PLACES, prelude);
  g_auto(cl_kernel) kernel = sw_test_plain_kernel(program, "list_groups");

  for (guint checked = 0; checked < 600;) {
    SwRange range = {1 + checked % 3, {1, 1, 1}, {2, 1, 1}, {0}};

    for (guint d = 0; d < range.dims; d++) {
      range.size[d] = range.local[d] * (1 + random_bits(range.dims == 3 ? 20 : 31));
      range.offset[d] = random_bits(60 / (int)range.dims);
    }
    if (sw_plain_fits_generic(&range)) {
      check_random_launch(kernel, &range, FALSE);
      checked++;
    }
  }
}

static void test_fixed(void)
{
  static const SwRange ranges[] = {
      {1, {2 * SW_RANGE_MAX_GROUPS, 1, 1}, {2, 1, 1}, {0x123456789abcdef}},
      {3, {2 * 40009, 30011, 10007}, {2, 1, 1}, {0x80000200, 0x100000200, 5}},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(ranges); i++) {
    g_autofree char *prelude = sw_plain_prelude_new(&ranges[i], FALSE);
    g_auto(cl_program) program = sw_test_plain_build(PLACES, prelude);
    g_auto(cl_kernel) kernel = sw_test_plain_kernel(program, "list_groups");

    g_assert_false(sw_plain_fits_generic(&ranges[i]));
    for (guint trial = 0; trial < 50; trial++)
      check_random_launch(kernel, &ranges[i], TRUE);
  }
}

/* The limits that docs/library.md states. */
static void test_generic_limits(void)
{
  static const SwRange fitting[] = {
      {1, {G_GUINT64_CONSTANT(1) << 31, 1, 1}, {1, 1, 1}, {(1 << 17) - 1}},
      {1, {1 << 23, 1, 1}, {1, 1, 1}, {(G_GUINT64_CONSTANT(1) << 33) - 1}},
      {2, {1 << 10, 1 << 10, 1}, {1, 1, 1}, {16383, 16383}},
      {3, {1 << 6, 1 << 6, 1 << 7}, {1, 1, 1}, {1023, 1023, 1023}},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(fitting); i++) {
    SwRange range = fitting[i];

    g_assert_true(sw_plain_fits_generic(&range));
    range.offset[0]++;
    g_assert_false(sw_plain_fits_generic(&range));
  }
}

/* Bands of any thickness must hold each work-item once between them. */
static void test_bands(void)
{
  for (guint trial = 0; trial < 300; trial++) {
    SwRange range = {1 + trial % 3, {1, 1, 1}, {1, 1, 1}, {0}};
    guint64 next_group[SW_RANGE_MAX_BOXES] = {0}, items = 0;

    for (guint d = 0; d < range.dims; d++) {
      range.local[d] = 1 + random_bits(3);
      range.size[d] = range.local[d] + random_bits(8);
    }
    for (SwInterval band = {0}; band.end < sw_range_count_layers(&range);) {
      SwBox boxes[SW_RANGE_MAX_BOXES];

      band = (SwInterval){band.end, band.end + 1 + random_bits(5)};
      for (guint i = sw_range_cut(&range, band, boxes); i-- > 0;) {
        g_assert_cmpuint(boxes[i].first_group, ==, next_group[boxes[i].edges]);
        next_group[boxes[i].edges] += boxes[i].stripes.units;
        items += boxes[i].stripes.units * sw_extent_count(boxes[i].local);
      }
    }
    g_assert_cmpuint(items, ==, sw_extent_count(range.size));
  }
}

static void test_local_choice(void)
{
  static const struct {
    SwRange range;
    gboolean allows_edges;
    guint64 local[3];
  } cases[] = {
      {{1, {1 << 20, 1, 1}, {0}, {0}}, FALSE, {256, 1, 1}},
      {{1, {1000000, 1, 1}, {0}, {0}}, TRUE, {64, 1, 1}},
      {{1, {1000003, 1, 1}, {0}, {0}}, TRUE, {256, 1, 1}},
      {{1, {1000003, 1, 1}, {0}, {0}}, FALSE, {1, 1, 1}},
      {{1, {3 * 71 * 1009, 1, 1}, {0}, {0}}, FALSE, {213, 1, 1}},
      {{1, {1, 1, 1}, {0}, {0}}, TRUE, {1, 1, 1}},
      {{2, {1920, 1080, 1}, {0}, {0}}, TRUE, {32, 8, 1}},
      {{2, {1, 1 << 20, 1}, {0}, {0}}, TRUE, {1, 256, 1}},
      {{3, {128, 128, 128}, {0}, {0}}, FALSE, {32, 4, 2}},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    SwGroupRules rules = {"k", NULL, sw_test_plain_get_compute()->device->handle,
                          cases[i].allows_edges};
    SwRange range = cases[i].range;

    g_assert_true(sw_range_fix_local(&range, &rules, NULL));
    for (guint d = 0; d < 3; d++)
      g_assert_cmpuint(range.local[d], ==, cases[i].local[d]);
  }
}

static void test_sight(void)
{
  static const struct {
    const char *text;
    gboolean sees_groups, sees_range;
  } cases[] = {
      {"a[get_global_id(0)] = 1; /* barrier, local */ int locals;", FALSE, FALSE},
      {"i += get_global_size(0);", FALSE, TRUE},
      {"#define ME get_local_id(0)\n", TRUE, FALSE},
      {"kernel void k(local int *scratch) {}", TRUE, FALSE},
      {"#define ASK(what) get_ ## what(0)\n", TRUE, TRUE},
      {"x = sub_group_reduce_add(x);", TRUE, FALSE},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    SwSight sight = sw_sight_make(&(SwSource){.text = (char *)cases[i].text});

    g_assert_cmpint(sight.sees_groups, ==, cases[i].sees_groups);
    g_assert_cmpint(sight.sees_range, ==, cases[i].sees_range);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/range/generic", test_generic);
  g_test_add_func("/range/fixed", test_fixed);
  g_test_add_func("/range/generic-limits", test_generic_limits);
  g_test_add_func("/range/bands", test_bands);
  g_test_add_func("/range/local-choice", test_local_choice);
  g_test_add_func("/range/sight", test_sight);
  return g_test_run();
}
