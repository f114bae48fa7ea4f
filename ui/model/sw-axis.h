#pragma once

#include <glib.h>

/* A chart's scale, with ticks at round values. */
typedef struct {
  double low;
  double high;
  double step; /* between ticks; in decades on a logarithmic axis */
  gboolean is_log;
} SwAxis;

/* Each covers [low, high] in at most about `steps` steps. The first two end on ticks. */
SwAxis sw_axis_linear(double low, double high, guint steps);
SwAxis sw_axis_log(double low, double high, guint steps);
SwAxis sw_axis_time(double from_s, double to_s, guint steps);

/* 0 at the low end and 1 at the high end. */
double sw_axis_place(const SwAxis *self, double value);

/* The tick with this number, from 0. FALSE past the last. */
gboolean sw_axis_get_tick(const SwAxis *self, guint number, double *value);

/* "2.35 s", "12:30" or "1:12:30", with as many digits as tell it from a tick `step_s` away. */
char *sw_axis_format_time(double seconds, double step_s);

/* "250 µs", "8 ms", "2 s": three digits at most, without trailing zeros. */
char *sw_axis_format_ms(double ms);

/* "1.5 M"; or written out in full if three digits would not tell it from a tick `step` away. */
char *sw_axis_format_count(double value, double step);
