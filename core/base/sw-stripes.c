#include "base/sw-stripes.h"

#include "base/sw-size.h"

#define FIRST_WINDOW_ITEMS 4096

static guint reverse_turn(guint turn)
{
  guint stripe = 0;

  for (guint bit = 0; bit < SW_STRIPE_BITS; bit++)
    stripe |= (turn >> bit & 1) << (SW_STRIPE_BITS - 1 - bit);
  return stripe;
}

/* How unevenly the stripes' starts fall across a row: 1 is even. */
static double crowding(const SwStripes *self, guint64 row_units)
{
  guint bins[64] = {0};
  guint n_bins = (guint)MIN(row_units, G_N_ELEMENTS(bins));
  guint64 n_stripes = sw_divide_up(self->units, self->length);
  guint64 bin_units = sw_divide_up(row_units, n_bins);
  double squares = 0;

  for (guint64 stripe = 0; stripe < n_stripes; stripe++) {
    guint64 bin = stripe * self->length % row_units / bin_units;
    squares += 2.0 * bins[bin]++ + 1;
  }
  return squares * n_bins / (double)(n_stripes * n_stripes);
}

SwStripes sw_stripes_make(guint64 units, guint64 row_units)
{
  guint64 least = sw_divide_up(units, SW_STRIPES);
  guint64 step = 1 + (MIN(MIN(row_units, least), G_MAXUINT32) * SW_STRIPE_SKEW_STEP >> 32);

  /* A 1-D range often hides rows whose width is a power of two, so avoid round lengths. */
  if (row_units >= units) {
    guint skew = least >= 16;
    return (SwStripes){units, least + skew * step, skew};
  }

  SwStripes best = {units, least, 0};
  for (guint skew = 1; skew < SW_STRIPE_SKEWS && skew * step <= least; skew++) {
    SwStripes candidate = {units, least + skew * step, skew};
    if (crowding(&candidate, row_units) < 0.95 * crowding(&best, row_units))
      best = candidate;
  }
  return best;
}

guint64 sw_stripes_end(const SwStripes *self)
{
  return self->length * SW_STRIPES;
}

SwLattice sw_stripes_take(const SwStripes *self, SwInterval within, guint64 most_positions)
{
  guint64 count = MIN(MAX(most_positions, 1), within.end - within.first);
  guint turn = within.first % SW_STRIPES;
  SwLattice lattice = {.round = within.first / SW_STRIPES, .stripe = reverse_turn(turn)};

  if (turn == 0 && count >= SW_STRIPES) {
    /* The last stripe is short, and a launch has to be a rectangle. */
    guint64 short_length = self->units % self->length;
    lattice.columns = count / SW_STRIPES;
    if (lattice.round < short_length)
      lattice.columns = MIN(lattice.columns, short_length - lattice.round);
    count = lattice.columns * SW_STRIPES;
  } else {
    /* An aligned block of turns is a set of evenly spaced stripes. */
    guint turns = SW_STRIPES;
    for (; turns > count || turn % turns != 0; turns /= 2)
      lattice.spacing_bits++;
    lattice.columns = 1;
    count = turns;
  }

  lattice.positions = (SwInterval){within.first, within.first + count};
  lattice.first = lattice.stripe * self->length + lattice.round;
  lattice.stride = self->length << lattice.spacing_bits;
  if (lattice.first < self->units)
    lattice.rows = (guint)sw_divide_up(self->units - lattice.first, lattice.stride);
  return lattice;
}

SwInterval sw_stripes_units(const SwStripes *self, SwInterval positions, guint stripe)
{
  guint later = SW_STRIPES - 1 - reverse_turn(stripe);
  guint64 start = stripe * self->length;

  return (SwInterval){MIN(start + (positions.first + later) / SW_STRIPES, self->units),
                      MIN(start + (positions.end + later) / SW_STRIPES, self->units)};
}

SwWindow sw_window_find(guint64 items, gboolean advancing, guint64 position)
{
  SwWindow window = {0};

  for (;;) {
    guint64 left = items - window.first_item;
    guint64 units = advancing ? MIN(left, MAX(window.first_item, FIRST_WINDOW_ITEMS)) : left;

    window.stripes = sw_stripes_make(units, units);
    window.positions.end = window.positions.first + sw_stripes_end(&window.stripes);
    if (position < window.positions.end || units == left)
      return window;
    window.first_item += units;
    window.positions.first = window.positions.end;
  }
}

void sw_window_list_items(guint64 items, gboolean advancing, SwInterval positions, GArray *set)
{
  while (positions.first < positions.end) {
    SwWindow window = sw_window_find(items, advancing, positions.first);
    guint64 end = MIN(positions.end, window.positions.end);

    if (end <= positions.first)
      return;
    SwInterval inside = {positions.first - window.positions.first, end - window.positions.first};
    for (guint stripe = 0; stripe < SW_STRIPES; stripe++) {
      SwInterval units = sw_stripes_units(&window.stripes, inside, stripe);
      sw_intervals_add(
          set, (SwInterval){window.first_item + units.first, window.first_item + units.end});
    }
    positions.first = end;
  }
}
