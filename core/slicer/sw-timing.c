#include "slicer/sw-timing.h"

/* A driver may take this long to notice that a launch has ended. */
#define SLACK_MS 0.5

static double span_ms(guint64 from_ns, guint64 to_ns)
{
  return to_ns > from_ns ? (double)(to_ns - from_ns) / 1e6 : 0;
}

static double wall_ms(gint64 from_us, gint64 to_us)
{
  return to_us > from_us ? (double)(to_us - from_us) / 1e3 : 0;
}

/* Some drivers' event clocks run many times too slow. A launch that was seen to run for far longer
 * than its events say proves it; one such launch alone may just have been reported late. */
static gboolean distrusts_events(SwTiming *self, const SwObservation *seen)
{
  double least_ms = wall_ms(seen->free_us, seen->unfinished_us);

  if (least_ms > 8 * span_ms(seen->start_ns, seen->end_ns) + SLACK_MS)
    self->doubts++;
  else if (wall_ms(seen->begun_us, seen->ended_us) < 8 * span_ms(seen->queued_ns, seen->end_ns))
    self->doubts = 0;

  return self->doubts >= 3 || wall_ms(seen->submitted_us, seen->unfinished_us) >
                                  8 * span_ms(seen->queued_ns, seen->end_ns) + SLACK_MS;
}

SwDuration sw_timing_measure(SwTiming *self, const SwObservation *seen)
{
  SwDuration duration;

  if (seen->end_ns == 0 || distrusts_events(self, seen)) {
    duration.start_s = (double)seen->free_us / 1e6;
    duration.time_ms = wall_ms(seen->free_us, seen->ended_us);
    duration.work_ms = wall_ms(MAX(seen->free_us, self->previous_ended_us), seen->ended_us);
  } else {
    duration.start_s =
        (double)seen->begun_us / 1e6 + span_ms(seen->queued_ns, seen->start_ns) / 1e3;
    duration.time_ms = span_ms(seen->start_ns, seen->end_ns);
    duration.work_ms = span_ms(MAX(seen->start_ns, self->previous_end_ns), seen->end_ns);
  }

  /* Two launches that share the device evenly end together, and the second seems to be free. */
  double share = (double)seen->units / (double)MAX(seen->units + self->previous_units, 1);
  duration.cost_ms = MAX(duration.work_ms, duration.time_ms * share);

  self->previous_end_ns = MAX(self->previous_end_ns, seen->end_ns);
  self->previous_ended_us = seen->ended_us;
  self->previous_units = seen->units;
  return duration;
}
