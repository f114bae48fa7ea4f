#include "run/sw-meter.h"

#define RATE_SPAN_S 1.0

static guint64 get_oldest(const SwMeter *self)
{
  return self->count - MIN(self->count, SW_METER_READINGS);
}

static const SwTotals *get(const SwMeter *self, guint64 number)
{
  return &self->readings[number % SW_METER_READINGS];
}

void sw_meter_add(SwMeter *self, SwTotals totals)
{
  /* Work that was lost and is being done again would make the rates negative. */
  if (self->count > 0 && totals.items < get(self, self->count - 1)->items)
    self->count = 0;
  self->readings[self->count++ % SW_METER_READINGS] = totals;
}

static SwTotals get_rates_since(const SwMeter *self, guint64 number)
{
  const SwTotals *first = get(self, number), *last = get(self, self->count - 1);
  double span_s = last->time_s - first->time_s;

  if (span_s <= 0)
    return (SwTotals){0};
  return (SwTotals){
      1, (last->fraction - first->fraction) / span_s, (last->items - first->items) / span_s,
      MAX(last->results - first->results, 0) / span_s, (last->busy_s - first->busy_s) / span_s};
}

SwTotals sw_meter_get_rates(const SwMeter *self)
{
  if (self->count < 2)
    return (SwTotals){0};

  guint64 number = self->count - 2;
  while (number > get_oldest(self) &&
         get(self, self->count - 1)->time_s - get(self, number)->time_s < RATE_SPAN_S)
    number--;
  return get_rates_since(self, number);
}

double sw_meter_get_left_s(const SwMeter *self)
{
  if (self->count < 2)
    return -1;

  /* The first slices, which are tiny and may wait for a compiler, say nothing of the rest. */
  guint64 number = get_oldest(self);
  double fraction = get(self, self->count - 1)->fraction;
  double warm = get(self, number)->fraction + (fraction - get(self, number)->fraction) / 10;
  while (number + 2 < self->count && get(self, number)->fraction < warm)
    number++;

  double rate = get_rates_since(self, number).fraction;
  return fraction >= 0 && rate > 0 ? (1 - fraction) / rate : -1;
}
