#pragma once

#include <glib.h>

/* Rates and the time left, from the last few seconds of a run. Pure. All zeros is empty. */

#define SW_METER_READINGS 256

typedef struct {
  double time_s;
  double fraction;
  double items;
  double results;
  double busy_s;
} SwTotals;

typedef struct {
  SwTotals readings[SW_METER_READINGS];
  guint64 count;
} SwMeter;

/* The figures are totals so far. */
void sw_meter_add(SwMeter *self, SwTotals totals);

/* How fast each figure grew over about the last second; zeros if there is no telling. */
SwTotals sw_meter_get_rates(const SwMeter *self);

/* Negative if there is no telling. */
double sw_meter_get_left_s(const SwMeter *self);
