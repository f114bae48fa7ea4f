#pragma once

#include <glib.h>

/* A set of numbers, kept in a GArray as sorted intervals that do not touch. */

typedef struct {
  guint64 first;
  guint64 end; /* one past the last */
} SwInterval;

GArray *sw_intervals_new(void);
void sw_intervals_add(GArray *set, SwInterval interval);
void sw_intervals_remove(GArray *set, SwInterval interval);

/* How many of the numbers in `within` the set holds. */
guint64 sw_intervals_count(const GArray *set, SwInterval within);

#define SW_EVERYTHING ((SwInterval){0, G_MAXUINT64})
