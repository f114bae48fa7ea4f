#include "model/sw-axis.h"

#include <math.h>

#include "base/sw-size.h"

#define SLACK 1e-9 /* for rounding in what should be a whole number of steps */

static double round_step(double least)
{
  double decade = pow(10, floor(log10(least)));
  double digit = least / decade - SLACK;

  return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

SwAxis sw_axis_linear(double low, double high, guint steps)
{
  if (!(high > low))
    high = low + MAX(1, fabs(low) / 100);

  double step = round_step((high - low) / MAX(steps, 1));
  return (SwAxis){floor(low / step) * step, ceil(high / step) * step, step, FALSE};
}

SwAxis sw_axis_log(double low, double high, guint steps)
{
  double first = floor(log10(low));
  double decades = MAX(ceil(log10(high)) - first, 1);
  double step = ceil(decades / MAX(steps, 1));

  return (SwAxis){pow(10, first), pow(10, first + ceil(decades / step) * step), step, TRUE};
}

SwAxis sw_axis_time(double from_s, double to_s, guint steps)
{
  static const double clock_steps_s[] = {15, 30, 60, 120, 300, 600, 900, 1800, 3600};
  double least_s = (to_s - from_s) / MAX(steps, 1);
  double step_s = least_s <= 10 ? round_step(least_s) : 3600 * round_step(least_s / 3600);

  for (gsize i = G_N_ELEMENTS(clock_steps_s); least_s > 10 && i-- > 0;)
    if (clock_steps_s[i] >= least_s)
      step_s = clock_steps_s[i];
  return (SwAxis){from_s, to_s, step_s, FALSE};
}

double sw_axis_place(const SwAxis *self, double value)
{
  if (self->is_log)
    return log(MAX(value, self->low) / self->low) / log(self->high / self->low);
  return (value - self->low) / (self->high - self->low);
}

gboolean sw_axis_get_tick(const SwAxis *self, guint number, double *value)
{
  /* Adding the number last keeps a zero from being negative. */
  *value = self->is_log ? self->low * pow(10, number * self->step)
                        : (ceil(self->low / self->step - SLACK) + number) * self->step;
  return sw_axis_place(self, *value) <= 1 + SLACK;
}

char *sw_axis_format_time(double seconds, double step_s)
{
  int places = (int)CLAMP(-floor(log10(step_s) + SLACK), 0, 6);
  double unit = pow(10, places);
  double rounded = round(seconds * unit) / unit;
  double minutes = floor(rounded / 60);
  int digits = places > 0 ? places + 3 : 2;

  if (rounded < 60 && step_s < 15)
    return g_strdup_printf(_("%.*f s"), places, rounded);
  if (minutes < 60)
    return g_strdup_printf("%.0f:%0*.*f", minutes, digits, places, fmod(rounded, 60));
  return g_strdup_printf("%.0f:%02.0f:%0*.*f", floor(minutes / 60), fmod(minutes, 60), digits,
                         places, fmod(rounded, 60));
}

char *sw_axis_format_ms(double ms)
{
  if (ms >= 999500)
    return sw_format_duration(ms / 1000);
  if (ms >= 999.5)
    return g_strdup_printf(_("%.3g s"), ms / 1000);
  if (ms > 0 && ms < 0.1 - SLACK)
    return g_strdup_printf(_("%.3g µs"), ms * 1000);
  return g_strdup_printf(_("%.3g ms"), ms);
}

char *sw_axis_format_count(double value, double step)
{
  if (value >= 0 && value < 100 * step)
    return sw_format_rate(value);
  if (value >= 0 && value < 0x1p63 && step >= 1)
    return sw_format_count((guint64)round(value));
  return g_strdup_printf("%.7g", value);
}
