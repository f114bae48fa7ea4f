#pragma once

#include <glib.h>

/* Works out how long a launch took from the device's event times, checked against the wall clock.
 * Pure. All zeros is a fresh state. */
typedef struct {
  guint64 previous_end_ns;
  gint64 previous_ended_us;
  guint64 previous_units;
  guint doubts; /* launches in a row whose event times were far too short */
} SwTiming;

typedef struct {
  guint64 units;
  /* The device's clock. `end_ns` is 0 where the queue does not profile. */
  guint64 queued_ns;
  guint64 start_ns;
  guint64 end_ns;
  /* The monotonic clock. */
  gint64 begun_us;      /* before it was enqueued */
  gint64 submitted_us;  /* after */
  gint64 free_us;       /* from when nothing on its queue held it back */
  gint64 unfinished_us; /* last seen unfinished, or 0 */
  gint64 ended_us;      /* first seen finished */
} SwObservation;

typedef struct {
  double start_s;
  double time_ms;
  double work_ms; /* not counting the wait behind an overlapping launch */
  double cost_ms; /* what to size the next launch by: the work, erring on the long side */
} SwDuration;

SwDuration sw_timing_measure(SwTiming *self, const SwObservation *seen);
