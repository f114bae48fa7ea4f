#pragma once

#include "base/sw-slice.h"

/* Slice number `index` of a made-up run: they follow each other every 2 ms, take 2 to 3 ms, and
 * hold 1000 items and 3 results each. */
SwSlice sw_test_get_slice(guint64 index);

/* Makes a run folder whose log has so many of those. Slice `spike`, unless that is 0, took 400 ms
 * and overflowed. */
void sw_test_make_history(const char *folder, guint64 n_slices, guint64 spike);
