/* Runs bands of a plain job that devices or shards share. A position is a layer of the range. */

#include "forms/sw-plain-snapshot.h"

/* A band is the least that can be saved or handed out, and each starts from the smallest slice. */
#define BAND_MS 500
#define LEAST_BANDS 32

typedef struct {
  SwPlainRun *run;
  SwSizer sizer;
  GArray *done; /* since the last commit */
  guint64 done_items;
  guint64 committed_items;
  gboolean is_stopped;
} Bands;

static void commit(Bands *self)
{
  /* A band that is only begun does not count, since a stop would drop it. */
  self->committed_items += self->done_items;
  sw_worker_report_fraction(
      self->run->worker, (double)self->committed_items / (double)self->run->plan->manifest->items,
      FALSE);
  sw_worker_commit(self->run->worker, &(SwCommit){.done = (SwInterval *)self->done->data,
                                                  .n_done = self->done->len,
                                                  .items = self->done_items});
  g_array_set_size(self->done, 0);
  self->done_items = 0;
}

static void commit_and_heed(Bands *self)
{
  commit(self);
  self->is_stopped = !sw_worker_proceed(self->run->worker);
}

static guint64 count_items_before(const SwRange *range, guint64 layer)
{
  guint last = range->dims - 1;

  return MIN(layer * range->local[last], range->size[last]) *
         (sw_extent_count(range->size) / range->size[last]);
}

/* The first of a buffer's elements that a layer writes. Those that nobody writes go with the last
 * layer, so that the table is the same as from one device. */
static guint64 find_row(const SwBuffer *buffer, const SwRange *range, guint64 layer)
{
  guint64 row;

  if (layer == sw_range_count_layers(range) ||
      !g_uint64_checked_mul(&row, count_items_before(range, layer), buffer->per_item))
    return buffer->count;
  return MIN(row, buffer->count);
}

static gboolean save_band(Bands *self, const SwRange *range, SwInterval band, GError **error)
{
  const GPtrArray *buffers = self->run->plan->buffers;

  if (!sw_plain_run_verify(self->run, error))
    return FALSE;
  for (guint i = 0; i < buffers->len; i++) {
    const SwBuffer *buffer = buffers->pdata[i];
    SwInterval rows = {find_row(buffer, range, band.first), find_row(buffer, range, band.end)};

    if (buffer->is_written && !sw_plain_write_rows(self->run, SW_FILE_RESULTS, i, rows, error))
      return FALSE;
  }
  sw_intervals_add(self->done, band);
  self->done_items += count_items_before(range, band.end) - count_items_before(range, band.first);
  return TRUE;
}

static gboolean run_band(Bands *self, SwInterval band, GError **error)
{
  SwPlainRun *run = self->run;
  SwPlainStep *step = &run->steps[0];
  SwRange range = step->slicer.range;

  /* The stripes sample only this band, whose cost may be nothing like the last one's. */
  sw_plain_slicer_start(&step->slicer, &range, band);
  sw_plain_slicer_forget(&step->slicer);

  while (!sw_plain_slicer_is_done(&step->slicer)) {
    if (sw_worker_is_halting(run->worker)) {
      if (!sw_plain_run_drain(run, error))
        return FALSE;
      commit_and_heed(self);
      if (self->is_stopped)
        return TRUE;
    }
    if (sw_plain_run_enter(run, run->overlapping, sw_plain_slicer_get_sizer(&step->slicer), FALSE)
            ? !sw_plain_run_launch(run, step, error)
            : !sw_plain_run_retire(run, error))
      return FALSE;
  }
  return save_band(self, &range, band, error);
}

static guint64 choose_layers(const Bands *self)
{
  guint64 most = self->run->plan->manifest->positions / LEAST_BANDS;

  return MIN(sw_sizer_next(&self->sizer, BAND_MS, 0), MAX(most, 1));
}

static gboolean run_positions(Bands *self, SwInterval left, GError **error)
{
  while (left.first < left.end && !self->is_stopped) {
    SwInterval band = {left.first, MIN(left.end, left.first + choose_layers(self))};
    gint64 start_us = g_get_monotonic_time();

    if (!run_band(self, band, error))
      return FALSE;
    sw_sizer_record(&self->sizer, band.end - band.first,
                    (double)(g_get_monotonic_time() - start_us) / 1e3, BAND_MS);
    left.first = band.end;
    if (!self->is_stopped && sw_worker_is_commit_due(self->run->worker, 0))
      commit_and_heed(self);
  }
  return TRUE;
}

gboolean sw_plain_run_bands(SwPlainRun *run, GError **error)
{
  g_autoptr(GArray) done = sw_intervals_new();
  Bands self = {.run = run, .done = done};
  SwWork work;

  if (!sw_buffers_bind(run->buffers, run->steps[0].stage, run->steps[0].slicer.kernel, 0, 0, error))
    return FALSE;

  while (!self.is_stopped) {
    if (!sw_worker_take(run->worker, choose_layers(&self), &work)) {
      /* Waiting here keeps the kernel and the inputs for work that a lost device leaves. */
      commit(&self);
      self.is_stopped = !sw_worker_await_work(run->worker);
    } else if (!run_positions(&self, work.positions, error)) {
      return FALSE;
    }
  }
  return TRUE;
}
