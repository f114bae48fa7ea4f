/* Counts a grid's paths with `paths`, and with a tuned search on one core that prunes the same way.
 *
 *   bench-paths [SIDE] */

#include <json-glib/json-glib.h>

#include "sw-test.h"

#define MOST_SIDE 8
#define REPEATS 3

/* Inlined with a constant side, so that its shifts and masks are constants too. */
static inline G_ALWAYS_INLINE guint64 search(const guint side)
{
  const guint vertices = side * side;
  const guint64 target = G_GUINT64_CONSTANT(1) << (vertices - 1), all = 2 * target - 1;
  const guint64 first_column = all / ((1u << side) - 1);
  struct {
    guint64 choices, unvisited;
  } forks[MOST_SIDE * MOST_SIDE];
  guint64 neighbours[MOST_SIDE * MOST_SIDE], count = 0, choices = 1, unvisited = all;
  guint n_forks = 0;

#define SPREAD(set)                                                                                \
  (((set) & ~first_column) >> 1 | ((set) << 1 & ~first_column) | (set) << side | (set) >> side)
  for (guint vertex = 0; vertex < vertices; vertex++)
    neighbours[vertex] = SPREAD(G_GUINT64_CONSTANT(1) << vertex) & all;

  for (;;) {
    guint64 vertex = choices & -choices;

    forks[n_forks].choices = choices ^ vertex;
    forks[n_forks].unvisited = unvisited;
    n_forks += choices != vertex;
    do {
      unvisited ^= vertex;
      vertex = choices = neighbours[__builtin_ctzll(vertex)] & unvisited;
    } while (!(choices & (choices - 1)) && choices != target);

    guint64 dry = unvisited ^ target;
    for (guint64 front = target; front && choices & dry; dry ^= front)
      front = SPREAD(front) & dry;
    count += (choices & target) != 0;
    choices &= ~(dry | target);
    if (choices)
      continue;
    if (n_forks == 0)
      return count;
    choices = forks[--n_forks].choices;
    unvisited = forks[n_forks].unvisited;
  }
}

static guint64 count_on_one_core(guint side)
{
  return side == 5 ? search(5) : side == 6 ? search(6) : side == 7 ? search(7) : search(8);
}

typedef struct {
  guint64 count;
  double slicing_s, wall_s;
} Timing;

static Timing count_with_slicewatch(const char *side, const char *device)
{
  gint64 start_us = g_get_monotonic_time();
  g_auto(SwTestOutput) output =
      sw_test_cli("run", "paths", "--size", side, "--set", "count_only=true", "--json",
                  device ? "--device" : NULL, device);
  double wall_s = (double)(g_get_monotonic_time() - start_us) / 1e6;

  sw_assert_status(output, 0);

  g_autoptr(JsonNode) node = json_from_string(output.out, NULL);
  JsonObject *summary = json_node_get_object(node);
  return (Timing){(guint64)json_object_get_int_member(summary, "results"),
                  json_object_get_double_member(summary, "slicing_s"), wall_s};
}

int main(int argc, char **argv)
{
  const char *side = argc > 1 ? argv[1] : "7", *device = g_getenv("SW_TEST_DEVICE");
  Timing best = {0, G_MAXDOUBLE, G_MAXDOUBLE};
  guint64 n_side = 0;

  if (!g_ascii_string_to_unsigned(side, 10, 5, MOST_SIDE, &n_side, NULL)) {
    g_printerr("Usage: bench-paths [SIDE], with a side from 5 to %d\n", MOST_SIDE);
    return 2;
  }
  sw_test_init(&(int){1}, &argv);

  for (guint i = 0; i < REPEATS; i++) {
    Timing timing = count_with_slicewatch(side, device);
    best = (Timing){timing.count, MIN(best.slicing_s, timing.slicing_s),
                    MIN(best.wall_s, timing.wall_s)};
  }

  gint64 start_us = g_get_monotonic_time();
  guint64 count = count_on_one_core((guint)n_side);
  double core_s = (double)(g_get_monotonic_time() - start_us) / 1e6;

  g_assert_cmpuint(best.count, ==, count);
  g_print("%" G_GUINT64_FORMAT " paths on a grid of side %s\n", count, side);
  g_print("%-32s %9.3f s\n", "C, one core", core_s);
  g_print("%-32s %9.3f s %7.1fx\n", "paths, first slice to last", best.slicing_s,
          core_s / best.slicing_s);
  g_print("%-32s %9.3f s %7.1fx\n", "paths, process start to exit", best.wall_s,
          core_s / best.wall_s);
  return 0;
}
