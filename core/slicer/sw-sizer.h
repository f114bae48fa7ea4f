#pragma once

#include <glib.h>

/* Chooses each slice's size, in any unit of work, from the times of those before it. Pure: it
 * reads no clock and no device. All zeros, apart from `wave`, is a sizer that knows nothing. */
typedef struct {
  guint64 wave;       /* so many units run side by side, so fewer are no quicker; 0 is 1 */
  double unit_ms;     /* cost of a unit: follows a rise at once, and a fall slowly */
  double latency_ms;  /* a time that slices of quite different sizes all took */
  guint64 reach;      /* the size that recent slices vouch for */
  guint64 slow_units; /* a recent slice that was over its target, to compare others with */
  double slow_ms;
} SwSizer;

/* The size of the next slice: 1 at first. `ceiling_ms` bounds how far the target may be raised for
 * work whose single units outlast it; 0 for no bound. */
guint64 sw_sizer_next(const SwSizer *self, double target_ms, double ceiling_ms);

/* Whether the next size is held back by the cap on growth rather than by time. */
gboolean sw_sizer_is_growing(const SwSizer *self, double target_ms);

void sw_sizer_record(SwSizer *self, guint64 units, double time_ms, double target_ms);

/* Starts again from the smallest slice, for work whose cost may be different. */
void sw_sizer_forget(SwSizer *self);
