#pragma once

#include "base/sw-error.h"

#define SW_SIZE_MAX (G_GUINT64_CONSTANT(1) << 60)

/* Reads a whole number typed as 1000000, 1e6, 2.5M (k, M, G, T: powers of 1000) or 2^32, exactly,
 * from `least` to SW_SIZE_MAX. `what` names it in the error, such as "The size". */
gboolean sw_size_parse(const char *text, const char *what, guint64 least, guint64 *size,
                       GError **error);

/* "5,761,455", grouped as the locale does; with commas where it has no separator. */
char *sw_format_count(guint64 count);

/* "1.52 G", "310 k", "12". */
char *sw_format_rate(double per_second);

/* "23 µs", "0.4 ms", "12 s", "3 min 20 s", "2 h 5 min". */
char *sw_format_duration(double seconds);

static inline guint64 sw_divide_up(guint64 count, guint64 divisor)
{
  return count / divisor + (count % divisor != 0);
}
