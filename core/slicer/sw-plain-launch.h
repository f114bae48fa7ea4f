#pragma once

#include "slicer/sw-plain-range.h"

/* The host's half of kernels/engine/plain.h. */

/* The text to put in front of a plain kernel. With `fixed` NULL the program takes any range that
 * sw_plain_fits_generic() accepts. Otherwise it takes that range alone, and finds its ids with
 * fewer instructions. `only_slices` says that it will get no ordinary launches. The caller frees.
 */
char *sw_plain_prelude_new(const SwRange *fixed, gboolean only_slices);

/* Whether `text` begins with a prelude that allows ordinary launches. If so, `fixed` becomes its
 * range, or all zeros, and the rest of the text is returned. Else NULL. */
const char *sw_plain_prelude_parse(const char *text, SwRange *fixed);

/* A generic program is told of one box as if it were the whole range, so a kernel that sees the
 * range cannot have edges there; nor can a band be run. */
gboolean sw_plain_fits_generic(const SwRange *range);

typedef struct {
  size_t offset[3];
  size_t global[3];
  size_t local[3];
} SwPlainLaunch;

/* The 3-D launch that runs a lattice of a box. */
SwPlainLaunch sw_plain_launch_make(const SwRange *range, gboolean is_fixed, const SwBox *box,
                                   const SwLattice *lattice);
