#include "base/sw-intervals.h"

#define AT(set, i) g_array_index(set, SwInterval, i)

GArray *sw_intervals_new(void)
{
  return g_array_new(FALSE, FALSE, sizeof(SwInterval));
}

/* The first member that ends at or after `number`. */
static guint find(const GArray *set, guint64 number)
{
  guint low = 0, high = set->len;

  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (AT(set, middle).end < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Takes out the members that overlap or touch `interval`, which grows to cover them. */
static guint absorb(GArray *set, SwInterval *interval)
{
  guint first = find(set, interval->first), end = first;

  while (end < set->len && AT(set, end).first <= interval->end)
    end++;
  if (end > first) {
    interval->first = MIN(interval->first, AT(set, first).first);
    interval->end = MAX(interval->end, AT(set, end - 1).end);
    g_array_remove_range(set, first, end - first);
  }
  return first;
}

void sw_intervals_add(GArray *set, SwInterval interval)
{
  if (interval.first >= interval.end)
    return;
  guint at = absorb(set, &interval);
  g_array_insert_val(set, at, interval);
}

void sw_intervals_remove(GArray *set, SwInterval interval)
{
  SwInterval around = interval;

  if (interval.first >= interval.end)
    return;
  absorb(set, &around);
  sw_intervals_add(set, (SwInterval){around.first, interval.first});
  sw_intervals_add(set, (SwInterval){interval.end, around.end});
}

guint64 sw_intervals_count(const GArray *set, SwInterval within)
{
  guint64 count = 0;

  for (guint i = find(set, within.first); i < set->len && AT(set, i).first < within.end; i++)
    count += MIN(AT(set, i).end, within.end) - MAX(AT(set, i).first, within.first);
  return count;
}
