#include "slicer/sw-item-pass.h"

typedef struct {
  SwWindow window;
  SwInterval positions; /* with any empty ones that it stepped over */
  guint32 skip;
  gboolean is_void; /* launched after one that overflowed, and to be run again after it */
} Slice;

struct SwItemPass {
  SwPass which;
  SwItemKernel *kernel;
  SwPipeline *pipeline;
  SwSizer sizer;
  SwSliceFunc report;
  gpointer report_data;

  guint64 items;
  gboolean advancing;
  SwWindow window;
  GArray *todo;
  double density;     /* records for each item: follows a rise at once, and a fall slowly */
  SwInterval resumed; /* the positions of an item that is being gathered in parts */
  guint32 skip;       /* its records so far; 0 if there is no such item */
  Slice slices[SW_PIPELINE_SLOTS];

  GAsyncQueue *pool;
  GPtrArray *batches;
};

SwItemPass *sw_item_pass_new(const SwCompute *compute, const SwItemKernelParams *kernel,
                             SwPass which, const SwPipelineParams *pipeline, SwSliceFunc report,
                             gpointer report_data, GError **error)
{
  g_autoptr(SwItemPass) self = g_new0(SwItemPass, 1);

  self->which = which;
  self->report = report;
  self->report_data = report_data;
  self->todo = sw_intervals_new();
  self->pool = sw_item_batch_pool_new();
  self->batches = g_ptr_array_new_with_free_func((GDestroyNotify)sw_item_batch_free);
  if (!(self->kernel = sw_item_kernel_new(compute, kernel, which, error)) ||
      !(self->pipeline = sw_pipeline_new(compute, pipeline, error)))
    return NULL;
  self->sizer.wave = sw_item_kernel_get_wave(self->kernel);
  return g_steal_pointer(&self);
}

void sw_item_pass_free(SwItemPass *self)
{
  /* After an error a read may still be on its way into the kernel's memory, and waiting for it
   * could be for ever. */
  if (self->pipeline && !sw_pipeline_settle(self->pipeline))
    self->kernel = NULL;
  g_clear_pointer(&self->pipeline, sw_pipeline_free);
  g_clear_pointer(&self->kernel, sw_item_kernel_free);
  g_array_unref(self->todo);
  g_ptr_array_unref(self->batches);
  g_async_queue_unref(self->pool);
  g_free(self);
}

SwItemKernel *sw_item_pass_get_kernel(const SwItemPass *self)
{
  return self->kernel;
}

void sw_item_pass_reset(SwItemPass *self, guint64 items, gboolean advancing)
{
  self->items = items;
  self->advancing = advancing;
  self->window = sw_window_find(items, advancing, 0);
  self->skip = 0;
  self->sizer.reach = MIN(self->sizer.reach, self->sizer.wave);
  g_array_set_size(self->todo, 0);
  g_ptr_array_set_size(self->batches, 0);
}

void sw_item_pass_forget(SwItemPass *self)
{
  sw_sizer_forget(&self->sizer);
  self->density = 0;
}

GArray *sw_item_pass_get_todo(const SwItemPass *self)
{
  return self->todo;
}

GPtrArray *sw_item_pass_get_batches(const SwItemPass *self)
{
  return self->batches;
}

gsize sw_item_pass_get_gathered_bytes(const SwItemPass *self)
{
  gsize size_bytes = 0;

  for (guint i = 0; i < self->batches->len; i++)
    size_bytes += ((const SwItemBatch *)self->batches->pdata[i])->size_bytes;
  return size_bytes;
}

double sw_item_pass_get_rate(const SwItemPass *self)
{
  return self->sizer.unit_ms > 0 ? 1e3 / self->sizer.unit_ms : 0;
}

gboolean sw_item_pass_is_busy(const SwItemPass *self)
{
  return !sw_pipeline_is_empty(self->pipeline);
}

gboolean sw_item_pass_is_mid_item(const SwItemPass *self)
{
  return self->skip > 0;
}

/* The batch that `positions` continue. */
static SwItemBatch *extend_batch(SwItemPass *self, const SwWindow *window, SwInterval positions,
                                 gboolean is_unfinished)
{
  SwItemBatch *batch = self->batches->len ? self->batches->pdata[self->batches->len - 1] : NULL;

  if (!batch || batch->positions.end != positions.first || batch->is_unfinished || is_unfinished ||
      batch->window.first_item != window->first_item) {
    batch = sw_item_batch_new(self->pool, window, positions.first);
    g_ptr_array_add(self->batches, batch);
  }
  batch->positions.end = positions.end;
  batch->is_unfinished = is_unfinished;
  return batch;
}

/* The next lattice that holds anything, or else the last of the positions. */
static SwLattice take(const SwItemPass *self, SwInterval positions, guint64 items)
{
  const SwWindow *window = &self->window;
  SwInterval inside = {positions.first - window->positions.first,
                       MIN(positions.end, window->positions.end) - window->positions.first};
  /* Some positions are empty: most, in a range of fewer items than there are stripes. */
  double spread = (double)sw_stripes_end(&window->stripes) / (double)window->stripes.units;
  guint64 most = items > 1 && items < 4 * SW_STRIPES ? (guint64)((double)items * spread) : items;
  SwLattice lattice;

  do {
    lattice = sw_stripes_take(&window->stripes, inside, most);
    inside.first = lattice.positions.end;
  } while (lattice.rows == 0 && inside.first < inside.end);
  return lattice;
}

static gboolean launch_one(SwItemPass *self, SwInterval positions, guint64 most_records,
                           GError **error)
{
  SwLaunch *launch = sw_pipeline_begin(self->pipeline, &self->sizer);
  double by_records = (double)most_records / (self->density + 1e-12);
  guint64 items = self->skip ? 1 : (guint64)CLAMP(by_records, 1, (double)launch->units);
  SwLattice lattice = take(self, positions, sw_item_kernel_fit(self->kernel, items, self->density));

  positions.end = self->window.positions.first + lattice.positions.end;
  if (lattice.rows == 0) {
    /* Batches stay in order only if this waits its turn. */
    if (sw_item_pass_is_busy(self))
      return sw_item_pass_collect(self, error);
    sw_intervals_remove(self->todo, positions);
    extend_batch(self, &self->window, positions, FALSE);
    return TRUE;
  }

  sw_intervals_remove(self->todo, positions);
  self->slices[launch->slot] = (Slice){self->window, positions, self->skip, FALSE};
  launch->units = lattice.rows * lattice.columns;
  return sw_item_kernel_enqueue(self->kernel, launch, &lattice, self->window.first_item,
                                self->density, self->skip, error) &&
         sw_pipeline_submit(self->pipeline, launch, error);
}

static gboolean holds(SwInterval interval, guint64 number)
{
  return number >= interval.first && number < interval.end;
}

gboolean sw_item_pass_launch(SwItemPass *self, guint64 most_records, GError **error)
{
  while (self->todo->len > 0 && sw_pipeline_has_room(self->pipeline, &self->sizer)) {
    SwInterval positions = g_array_index(self->todo, SwInterval, 0);
    gboolean moves_on = !holds(self->window.positions, positions.first);

    if (self->skip > 0)
      positions = self->resumed;
    if ((moves_on || self->skip > 0) && sw_item_pass_is_busy(self))
      break;
    if (moves_on && self->skip == 0) {
      /* No slice so far was a sample of this window. */
      self->window = sw_window_find(self->items, self->advancing, positions.first);
      sw_sizer_forget(&self->sizer);
    }
    if (!launch_one(self, positions, most_records, error))
      return FALSE;
  }
  return TRUE;
}

static void put_back(SwItemPass *self, const Slice *slice)
{
  sw_intervals_add(self->todo, slice->positions);
  for (guint i = 0; i < SW_PIPELINE_SLOTS; i++)
    self->slices[i].is_void = TRUE;
}

static gboolean gather(SwItemPass *self, SwLaunch *launch, const Slice *slice, guint64 records,
                       GError **error)
{
  guint64 end = MIN(records, (guint64)slice->skip + sw_item_kernel_get_capacity(self->kernel));
  gboolean is_unfinished = end < records;

  if (records == G_MAXUINT32)
    return sw_fail(error, SW_ERROR_KERNEL, _("One item can emit at most 4,294,967,294 records."));

  SwItemBatch *batch = extend_batch(self, &slice->window, slice->positions, is_unfinished);
  self->skip = is_unfinished ? (guint32)end : 0;
  if (is_unfinished) {
    self->resumed = slice->positions;
    put_back(self, slice);
  }
  launch->slice.items = is_unfinished ? 0 : launch->units;
  launch->slice.results = self->which == SW_PASS_FIRST ? 0 : end - slice->skip;
  return sw_item_kernel_fetch(self->kernel, launch, batch, error);
}

gboolean sw_item_pass_collect(SwItemPass *self, GError **error)
{
  SwItemTally tally;

  if (!sw_item_pass_is_busy(self))
    return TRUE;

  SwLaunch *launch = sw_pipeline_wait(self->pipeline, error);
  if (!launch || !sw_item_kernel_get_tally(self->kernel, launch, &tally, error))
    return FALSE;

  const Slice *slice = &self->slices[launch->slot];
  double density = (double)tally.records / (double)launch->units;
  self->density = MAX(density, 0.75 * self->density + 0.25 * density);

  if (slice->is_void || (tally.overflowed && launch->units > 1)) {
    launch->slice.items = launch->units;
    launch->slice.flags = SW_SLICE_OVERFLOW;
    if (slice->is_void)
      sw_intervals_add(self->todo, slice->positions);
    else
      put_back(self, slice);
  } else if (!gather(self, launch, slice, tally.records, error)) {
    return FALSE;
  }
  launch->slice.stage = self->which == SW_PASS_SECOND;
  self->report(&launch->slice, self->report_data);
  return TRUE;
}
