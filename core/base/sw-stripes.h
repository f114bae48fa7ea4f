#pragma once

#include "base/sw-intervals.h"

/* The order in which a range is run, so that every slice is an even sample of it.
 *
 * The range's units (items or work-groups) are cut into at most SW_STRIPES stripes of `length`
 * units. A round takes the next unit of every stripe, visiting the stripes in bit-reversed order.
 * A *position* counts along this order: position = round * SW_STRIPES + turn. Positions whose unit
 * would lie past the range's end hold nothing. */

#define SW_STRIPE_BITS 8
#define SW_STRIPES (1u << SW_STRIPE_BITS)
#define SW_STRIPE_SKEWS 16

typedef struct {
  guint64 units;
  guint64 length;
  guint skew; /* which of the candidate lengths was chosen */
} SwStripes;

/* One launch's units: `first + row * stride + column` for every row and column. */
typedef struct {
  SwInterval positions; /* what running it completes */
  guint64 first;
  guint64 stride;
  guint64 columns;
  guint rows; /* 0 if the positions hold nothing */
  /* The same for a kernel that knows the length: row r lies in stripe
   * `stripe + (r << spacing_bits)`, and starts `round` units into it. */
  guint stripe;
  guint spacing_bits;
  guint64 round;
} SwLattice;

/* `row_units` is the width of a 2-D or 3-D range, across which the stripes' starts are spread so
 * that they do not all meet a vertical cliff at once; `units` for a 1-D range. With
 * least = ceil(units / SW_STRIPES), the length is
 *   least + skew * (1 + (MIN(row_units, least, 2^32 - 1) * SW_STRIPE_SKEW_STEP >> 32)),
 * which a kernel can work out from the skew alone. */
SwStripes sw_stripes_make(guint64 units, guint64 row_units);
#define SW_STRIPE_SKEW_STEP 41475558u /* 2^32 / golden ratio / 64 */

/* The position after the last. */
guint64 sw_stripes_end(const SwStripes *self);

/* The next launch: it starts at `within.first`, stays inside `within`, and takes at most
 * `most_positions` (at least 1). */
SwLattice sw_stripes_take(const SwStripes *self, SwInterval within, guint64 most_positions);

/* The units of one stripe that `positions` hold. They are always consecutive. */
SwInterval sw_stripes_units(const SwStripes *self, SwInterval positions, guint stripe);

/* An item job's range is one striped window; or, to find the first results early, a series of
 * windows that double in size. Positions run on from each window to the next. */
typedef struct {
  guint64 first_item;
  SwInterval positions;
  SwStripes stripes;
} SwWindow;

/* The window that holds `position`; the last one for any position past it. */
SwWindow sw_window_find(guint64 items, gboolean advancing, guint64 position);

/* Adds the items that `positions` hold to a set of intervals. */
void sw_window_list_items(guint64 items, gboolean advancing, SwInterval positions, GArray *set);
