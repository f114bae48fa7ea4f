#include "model/sw-summary.h"

#include <math.h>

/* A device that was silent for longer than this many times its last work was not resting between
 * slices but away, and its rate was zero. */
#define LONGEST_REST 8

SwSummary *sw_summary_new(double from_s, double width_s, guint capacity)
{
  SwSummary *self = g_new(SwSummary, 1);

  *self = (SwSummary){.from_s = from_s,
                      .width_s = width_s,
                      .capacity = capacity,
                      .lanes = g_ptr_array_new_with_free_func(g_free),
                      .score_before = NAN,
                      .start_s = INFINITY};
  return self;
}

void sw_summary_free(SwSummary *self)
{
  g_ptr_array_unref(self->lanes);
  g_free(self);
}

SwBin sw_bin_from_slice(const SwSlice *slice, guint64 index)
{
  return (SwBin){.count = 1,
                 .first_index = index,
                 .last_index = index,
                 .from_s = slice->start_s,
                 .to_s = slice->start_s + slice->work_ms / 1000.0,
                 .items = slice->flags & SW_SLICE_OVERFLOW ? 0 : slice->items,
                 .results = slice->results,
                 .work_ms = slice->work_ms,
                 .score = slice->score,
                 .least_ms = slice->time_ms,
                 .flags = slice->flags,
                 .peak = *slice,
                 .peak_index = index};
}

void sw_bin_join(SwBin *self, const SwBin *other)
{
  if (other->count == 0)
    return;
  if (self->count == 0) {
    *self = *other;
    return;
  }
  self->count += other->count;
  self->first_index = MIN(self->first_index, other->first_index);
  self->last_index = MAX(self->last_index, other->last_index);
  self->from_s = MIN(self->from_s, other->from_s);
  self->to_s = MAX(self->to_s, other->to_s);
  self->items += other->items;
  self->results += other->results;
  self->work_ms += other->work_ms;
  self->score = fmin(self->score, other->score);
  self->least_ms = MIN(self->least_ms, other->least_ms);
  self->flags |= other->flags;
  if (other->peak.time_ms > self->peak.time_ms) {
    self->peak = other->peak;
    self->peak_index = other->peak_index;
  }
}

static void join_neighbours(SwSummary *self)
{
  for (guint lane = 0; lane < self->lanes->len; lane++) {
    SwBin *bins = g_ptr_array_index(self->lanes, lane);

    for (gsize i = 0; i < self->capacity / 2; i++) {
      bins[i] = bins[2 * i];
      sw_bin_join(&bins[i], &bins[2 * i + 1]);
    }
    memset(bins + self->capacity / 2, 0, self->capacity / 2 * sizeof *bins);
  }
  self->width_s *= 2;
  self->n_bins = (self->n_bins + 1) / 2;
}

void sw_summary_add(SwSummary *self, const SwBin *bin)
{
  if (bin->count == 0 || !isfinite(bin->to_s))
    return;
  if (bin->from_s < self->from_s) {
    self->results_before += bin->results;
    self->score_before = fmin(self->score_before, bin->score);
    return;
  }
  while ((bin->from_s - self->from_s) / self->width_s >= self->capacity)
    join_neighbours(self);
  while (self->lanes->len <= bin->peak.device)
    g_ptr_array_add(self->lanes, g_new0(SwBin, self->capacity));

  guint place = (guint)((bin->from_s - self->from_s) / self->width_s);
  sw_bin_join((SwBin *)g_ptr_array_index(self->lanes, bin->peak.device) + place, bin);
  self->n_bins = MAX(self->n_bins, place + 1);
  self->start_s = MIN(self->start_s, bin->from_s);
  self->end_s = MAX(self->end_s, bin->to_s);
}

SwBin sw_summary_get_all(const SwSummary *self, guint bin)
{
  SwBin all = {.score = NAN};

  for (guint lane = 0; lane < self->lanes->len; lane++)
    sw_bin_join(&all, sw_summary_get(self, lane, bin));
  return all;
}

/* Shares an amount among the steps that [from, to) covers. */
static void spread(GArray *steps, double from, double to, double amount)
{
  to = MAX(to, from + 1e-6);
  for (guint i = (guint)from; i < steps->len && i < to; i++)
    g_array_index(steps, double, i) += amount * (MIN(to, i + 1) - MAX(from, i)) / (to - from);
}

GArray *sw_summary_get_rates(const SwSummary *self, double step_s)
{
  GArray *rates = g_array_new(FALSE, TRUE, sizeof(double));
  double span_s = CLAMP(self->end_s - self->from_s, 0, self->capacity * self->width_s);

  g_array_set_size(rates, (guint)(span_s / step_s));
  for (guint lane = 0; lane < self->lanes->len; lane++) {
    double next_s = INFINITY;

    for (guint i = self->n_bins; i-- > 0;) {
      const SwBin *bin = sw_summary_get(self, lane, i);

      if (bin->count == 0)
        continue;
      gboolean was_away = next_s - bin->to_s > LONGEST_REST * (bin->to_s - bin->from_s);
      spread(rates, (bin->from_s - self->from_s) / step_s,
             ((was_away ? bin->to_s : MAX(next_s, bin->to_s)) - self->from_s) / step_s,
             (double)bin->items / step_s);
      next_s = bin->from_s;
    }
  }
  return rates;
}
