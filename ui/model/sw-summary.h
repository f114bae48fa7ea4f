#pragma once

#include "base/sw-slice.h"

/* Slices gathered into bins of equal time, for each device. It never holds more than a fixed number
 * of bins: when time runs past the last, neighbours are joined. A bin keeps its extremes and its
 * marks, so no spike is averaged away. */

typedef struct {
  guint64 count;       /* of slices; if 0 the rest means nothing */
  guint64 first_index; /* in the slice log */
  guint64 last_index;
  double from_s; /* the first start */
  double to_s;   /* the last end, overlap apart */
  guint64 items; /* without those that had to be run again */
  guint64 results;
  double work_ms;
  double score; /* the least, or NAN */
  float least_ms;
  guint flags;  /* of any of the slices */
  SwSlice peak; /* the longest slice */
  guint64 peak_index;
} SwBin;

typedef struct {
  double from_s;
  double width_s; /* of a bin */
  guint capacity;
  guint n_bins;
  GPtrArray *lanes; /* for each device, `capacity` SwBin */
  guint64 results_before;
  double score_before;
  double start_s; /* of the first slice; infinite without one */
  double end_s;   /* of the last */
} SwSummary;

/* `capacity` is even. What is added from before `from_s` goes into `results_before` and
 * `score_before`. */
SwSummary *sw_summary_new(double from_s, double width_s, guint capacity);
void sw_summary_free(SwSummary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwSummary, sw_summary_free)

SwBin sw_bin_from_slice(const SwSlice *slice, guint64 index);
void sw_bin_join(SwBin *self, const SwBin *other);

void sw_summary_add(SwSummary *self, const SwBin *bin);

static inline const SwBin *sw_summary_get(const SwSummary *self, guint lane, guint bin)
{
  return (const SwBin *)g_ptr_array_index(self->lanes, lane) + bin;
}

/* One bin of all the devices together. */
SwBin sw_summary_get_all(const SwSummary *self, guint bin);

/* Items a second of all the devices together, as a double for each whole `step_s` from the start
 * of the summary. */
GArray *sw_summary_get_rates(const SwSummary *self, double step_s);
