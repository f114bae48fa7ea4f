#include "slicer/sw-sizer.h"

#define MOST_UNITS 0x1p58

/* Units that each outlast the target would otherwise run one at a time, with the device nearly
 * empty and the launches no shorter for it. */
static double raised_target_ms(const SwSizer *self, double target_ms, double ceiling_ms)
{
  double raised_ms = 1.25 * self->latency_ms;

  return MAX(target_ms, ceiling_ms > 0 ? MIN(raised_ms, ceiling_ms) : raised_ms);
}

static double units_by_time(const SwSizer *self, double target_ms)
{
  return MAX(target_ms / self->unit_ms, (double)self->wave);
}

static double units_by_growth(const SwSizer *self, double target_ms)
{
  double reach = (double)self->reach;

  /* A little over double, since small slices are rounded down to about a power of two. */
  double grown = reach * (reach * self->unit_ms < target_ms / 16 ? 4 : 2.25);
  return MAX(grown, MIN(16 * reach, (double)self->wave));
}

guint64 sw_sizer_next(const SwSizer *self, double target_ms, double ceiling_ms)
{
  if (self->reach == 0)
    return 1;

  double units = MIN(units_by_time(self, raised_target_ms(self, target_ms, ceiling_ms)),
                     units_by_growth(self, target_ms));
  return (guint64)CLAMP(units, 1, MOST_UNITS);
}

gboolean sw_sizer_is_growing(const SwSizer *self, double target_ms)
{
  return self->reach == 0 || units_by_growth(self, target_ms) < units_by_time(self, target_ms);
}

static gboolean differ(double a, double b, double factor)
{
  return MAX(a, b) > factor * MIN(a, b);
}

static void record_latency(SwSizer *self, guint64 units, double time_ms, double target_ms)
{
  /* It fades, so that it has to be seen again to last. */
  self->latency_ms *= time_ms < self->latency_ms / 2 ? 0.8 : 0.99;
  if (units <= MAX(self->wave, 1))
    self->latency_ms = MAX(self->latency_ms, time_ms);

  if (time_ms <= target_ms) {
    self->slow_units = 0;
  } else if (differ((double)units, (double)self->slow_units, 1.5)) {
    if (self->slow_units > 0 && !differ(time_ms, self->slow_ms, 1.2))
      self->latency_ms = MAX(self->latency_ms, MIN(time_ms, self->slow_ms));
    self->slow_units = units;
    self->slow_ms = time_ms;
  }
}

void sw_sizer_record(SwSizer *self, guint64 units, double time_ms, double target_ms)
{
  if (units == 0)
    return;

  double sample_ms = MAX(time_ms, 1e-4) / (double)units;
  /* A leftover's time is mostly the cost of launching, and says little about its units. */
  gboolean is_leftover = units < self->reach / 2 &&
                         (double)units < units_by_time(self, target_ms) / 2 && time_ms <= target_ms;
  gboolean outgrows = units > self->reach + self->reach / 8;

  record_latency(self, units, time_ms, target_ms);
  if (!is_leftover)
    self->unit_ms =
        outgrows || sample_ms > self->unit_ms ? sample_ms : 0.75 * self->unit_ms + 0.25 * sample_ms;

  /* After a slow slice, only its own size is vouched for. */
  guint64 faded = self->reach - self->reach / 8;
  self->reach = time_ms > target_ms ? units : MAX(units, faded);
}

void sw_sizer_forget(SwSizer *self)
{
  *self = (SwSizer){.wave = self->wave};
}
