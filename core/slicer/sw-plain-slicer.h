#pragma once

#include "slicer/sw-pipeline.h"
#include "slicer/sw-plain-launch.h"

/* Walks a plain kernel's range in slices. One walk is a *pass*; what a pass learns of the kernel's
 * cost serves the next. Plain data: it borrows its kernel, whose arguments the caller sets. */

typedef struct {
  guint box;
  guint64 position; /* in that box's stripes */
} SwPlainPlace;

typedef struct {
  cl_kernel kernel;
  SwRange range;
  gboolean is_fixed;     /* the kernel was built for this range alone */
  gboolean takes_native; /* a whole range may go as an ordinary launch */
  SwBox boxes[SW_RANGE_MAX_BOXES];
  guint n_boxes;
  SwPlainPlace place;                 /* of the next slice; all zeros starts a pass */
  SwSizer sizers[SW_RANGE_MAX_BOXES]; /* by a box's `edges` */
} SwPlainSlicer;

/* Knows no cost, and has no range yet. */
void sw_plain_slicer_init(SwPlainSlicer *self, cl_kernel kernel, const SwDevice *device);

/* Starts a pass over a band of `range`. Costs are kept unless the local size changes. */
void sw_plain_slicer_start(SwPlainSlicer *self, const SwRange *range, SwInterval band);

/* For work whose cost may be different. */
void sw_plain_slicer_forget(SwPlainSlicer *self);

/* For work whose cost may have changed: each box starts with about `probe_ms` of it, by the old
 * timings, unless it has too few work-groups for a part to be much quicker than the whole. */
void sw_plain_slicer_doubt(SwPlainSlicer *self, double probe_ms);

gboolean sw_plain_slicer_is_done(const SwPlainSlicer *self);

/* The sizer for the next slice. Not for a pass that is done. */
SwSizer *sw_plain_slicer_get_sizer(SwPlainSlicer *self);

/* Moves past the next slice, which lies in the box that `place` named before. Needs no device. */
SwLattice sw_plain_slicer_take(SwPlainSlicer *self, guint64 groups);

/* Enqueues the next slice, of up to about `launch->units` work-groups, and fills in the launch. */
gboolean sw_plain_slicer_enqueue(SwPlainSlicer *self, SwLaunch *launch, GError **error);

/* The work-groups of a whole pass, and the work-items of a pass up to `place`. */
guint64 sw_plain_slicer_count_groups(const SwPlainSlicer *self);
guint64 sw_plain_slicer_count_items_done(const SwPlainSlicer *self);

/* How long a whole pass should take, if each box is known to fit in a slice of `target_ms`;
 * otherwise infinity. */
double sw_plain_slicer_estimate_whole_ms(const SwPlainSlicer *self, double target_ms);

/* Enqueues a whole pass, a launch for each box, leaving `place` alone. `first` and `last` may be
 * NULL; `last` is left alone if it would be the same event as `first`. */
gboolean sw_plain_slicer_enqueue_whole(const SwPlainSlicer *self, cl_command_queue queue,
                                       cl_event *first, cl_event *last, GError **error);
