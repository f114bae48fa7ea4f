#include "slicer/sw-item-slicer.h"

#include "slicer/sw-item-packing.h"

#define BATCH_BYTES (32u << 20)
#define MOST_BATCHES 64

/* A second pass needs many items at once to fill a device, and none of the first pass's output can
 * be delivered until it has run. */
#define TWO_PASS_BATCH_BYTES (96u << 20)
#define SECOND_PASS_S 0.5
#define FIRST_DEFERRED 256
#define MOST_DEFERRED (4u << 20)

struct SwItemSlicer {
  const SwCompute *compute;
  SwItemSlicerParams params;
  guint64 items;
  gboolean advancing;
  SwItemPass *passes[3]; /* by SwPass */
  SwItemPass *main;      /* the first pass, or the only one */
  guint64 most_deferred; /* items to gather for one second pass */
  double two_pass_rate;  /* positions a second, by the last second pass; 0 before it */
};

static gboolean build_pass(SwItemSlicer *self, SwPass which, GError **error)
{
  const SwItemSlicerParams *params = &self->params;

  self->passes[which] = sw_item_pass_new(self->compute, &params->kernel, which, &params->pipeline,
                                         params->report, params->data, error);
  return self->passes[which] != NULL;
}

static gboolean start_pass(SwItemSlicer *self, SwItemPass *pass, GError **error)
{
  sw_item_pass_reset(pass, self->items, self->advancing);
  sw_item_pass_forget(pass);
  return self->params.bind(sw_item_kernel_get_handle(sw_item_pass_get_kernel(pass)),
                           self->params.data, error);
}

SwItemSlicer *sw_item_slicer_new(const SwCompute *compute, const SwItemSlicerParams *params,
                                 GError **error)
{
  g_autoptr(SwItemSlicer) self = g_new0(SwItemSlicer, 1);
  SwPass which =
      sw_source_mentions(params->kernel.source, "sw_defer") ? SW_PASS_FIRST : SW_PASS_ONLY;

  self->compute = compute;
  self->params = *params;
  if (!build_pass(self, which, error) ||
      (which == SW_PASS_FIRST && !build_pass(self, SW_PASS_SECOND, error)))
    return NULL;
  self->main = self->passes[which];
  return g_steal_pointer(&self);
}

void sw_item_slicer_free(SwItemSlicer *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS(self->passes); i++)
    g_clear_pointer(&self->passes[i], sw_item_pass_free);
  g_free(self);
}

gboolean sw_item_slicer_start(SwItemSlicer *self, guint64 items, gboolean advancing, GError **error)
{
  self->items = items;
  self->advancing = advancing;
  self->most_deferred =
      MAX(FIRST_DEFERRED, sw_item_kernel_get_wave(sw_item_pass_get_kernel(self->main)));
  self->two_pass_rate = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(self->passes); i++)
    if (self->passes[i] && !start_pass(self, self->passes[i], error))
      return FALSE;
  return TRUE;
}

void sw_item_slicer_add(SwItemSlicer *self, SwInterval positions)
{
  sw_intervals_add(sw_item_pass_get_todo(self->main), positions);
}

guint64 sw_item_slicer_get_backlog(const SwItemSlicer *self)
{
  return sw_intervals_count(sw_item_pass_get_todo(self->main), SW_EVERYTHING);
}

static gboolean defers(const SwItemSlicer *self)
{
  return self->main == self->passes[SW_PASS_FIRST];
}

double sw_item_slicer_get_rate(const SwItemSlicer *self)
{
  double rate = sw_item_pass_get_rate(self->main);

  return self->two_pass_rate > 0 ? MIN(rate, self->two_pass_rate) : rate;
}

static gboolean is_idle(const SwItemPass *pass)
{
  return sw_item_pass_get_todo(pass)->len == 0 && !sw_item_pass_is_busy(pass);
}

gboolean sw_item_slicer_is_idle(const SwItemSlicer *self)
{
  return is_idle(self->main);
}

static gboolean is_halting(const SwItemSlicer *self)
{
  return self->params.is_halting(self->params.data);
}

static gboolean drain(SwItemPass *pass, GError **error)
{
  while (sw_item_pass_is_busy(pass))
    if (!sw_item_pass_collect(pass, error))
      return FALSE;
  return TRUE;
}

static void deliver(SwItemSlicer *self, SwItemPass *pass)
{
  gsize n = 0;
  g_autofree gpointer *batches = g_ptr_array_steal(sw_item_pass_get_batches(pass), &n);

  for (gsize i = 0; i < n; i++)
    self->params.deliver(batches[i], self->params.data);
}

static gboolean is_full(const SwItemPass *pass, gsize size_bytes)
{
  return sw_item_pass_get_gathered_bytes(pass) >= size_bytes ||
         sw_item_pass_get_batches(pass)->len >= MOST_BATCHES;
}

/* An item that comes in parts is seen through, even when halting: half of one cannot be kept. */
static gboolean advance_only_pass(SwItemSlicer *self, SwItemPass *pass, GError **error)
{
  do {
    gboolean was_mid_item = sw_item_pass_is_mid_item(pass);
    gboolean launches = was_mid_item || !is_halting(self);

    if ((launches && !sw_item_pass_launch(pass, G_MAXUINT64, error)) ||
        !sw_item_pass_collect(pass, error))
      return FALSE;
    if (is_full(pass, BATCH_BYTES) || (was_mid_item && !sw_item_pass_is_mid_item(pass)))
      deliver(self, pass);
  } while (sw_item_pass_is_mid_item(pass));
  return TRUE;
}

static gboolean flush_only_pass(SwItemSlicer *self, SwItemPass *pass, GError **error)
{
  while (is_halting(self) && sw_item_pass_is_busy(pass))
    if (!advance_only_pass(self, pass, error))
      return FALSE;
  deliver(self, pass);
  return TRUE;
}

/* Drops the first pass's output, and has `pass` do those positions again. */
static void hand_back(SwItemSlicer *self, SwItemPass *pass)
{
  GPtrArray *batches = sw_item_pass_get_batches(self->main);

  for (guint i = 0; i < batches->len; i++)
    sw_intervals_add(sw_item_pass_get_todo(pass), ((SwItemBatch *)batches->pdata[i])->positions);
  g_ptr_array_set_size(batches, 0);
}

/* For deferred items that emit more than memory should hold: one pass can deliver as it goes. */
static gboolean run_in_one_pass(SwItemSlicer *self, GError **error)
{
  if (!self->passes[SW_PASS_ONLY] && (!build_pass(self, SW_PASS_ONLY, error) ||
                                      !start_pass(self, self->passes[SW_PASS_ONLY], error)))
    return FALSE;

  SwItemPass *pass = self->passes[SW_PASS_ONLY];
  GArray *todo = sw_item_pass_get_todo(pass);

  hand_back(self, pass);
  while (!is_idle(pass) && !is_halting(self))
    if (!advance_only_pass(self, pass, error))
      return FALSE;
  if (!flush_only_pass(self, pass, error) || !drain(pass, error))
    return FALSE;
  for (guint i = 0; i < todo->len; i++)
    sw_item_slicer_add(self, g_array_index(todo, SwInterval, i));
  g_array_set_size(todo, 0);
  return TRUE;
}

static void plan_next_second_pass(SwItemSlicer *self, guint deferred, gint64 began_us)
{
  GPtrArray *batches = sw_item_pass_get_batches(self->main);
  double time_s = (double)(g_get_monotonic_time() - began_us + 1) / 1e6;
  double size_bytes = (double)sw_item_pass_get_gathered_bytes(self->passes[SW_PASS_SECOND]);
  double growth = MIN(SECOND_PASS_S / time_s, BATCH_BYTES / (size_bytes + 1));

  /* A quick pass over few items does not show that more would be slow. */
  double most = MAX(deferred * MIN(growth, 16), growth > 1 ? (double)self->most_deferred : 1);
  self->most_deferred = (guint64)MIN(most, MOST_DEFERRED);

  self->two_pass_rate = 0;
  for (guint i = 0; i < batches->len; i++) {
    const SwItemBatch *batch = batches->pdata[i];
    self->two_pass_rate += (double)(batch->positions.end - batch->positions.first) / time_s;
  }
}

static gboolean run_second_pass(SwItemSlicer *self, const GArray *list, GError **error)
{
  SwItemPass *pass = self->passes[SW_PASS_SECOND];
  gint64 began_us = g_get_monotonic_time();

  sw_item_pass_reset(pass, list->len, FALSE);
  sw_intervals_add(sw_item_pass_get_todo(pass), sw_window_find(list->len, FALSE, 0).positions);
  if (!sw_item_kernel_set_list(sw_item_pass_get_kernel(pass), (guint64 *)list->data, list->len,
                               error))
    return FALSE;
  while (!is_idle(pass) && !is_halting(self) &&
         sw_item_pass_get_gathered_bytes(pass) < TWO_PASS_BATCH_BYTES &&
         sw_item_pass_get_batches(pass)->len < 16 * MOST_BATCHES)
    if (!sw_item_pass_launch(pass, G_MAXUINT64, error) || !sw_item_pass_collect(pass, error))
      return FALSE;
  if (!drain(pass, error))
    return FALSE;
  plan_next_second_pass(self, list->len, began_us);
  return TRUE;
}

static gboolean flush_two_passes(SwItemSlicer *self, GError **error)
{
  SwItemPass *second = self->passes[SW_PASS_SECOND];
  GPtrArray *batches = sw_item_pass_get_batches(self->main);

  if (!drain(self->main, error))
    return FALSE;

  g_autoptr(GArray) list = sw_item_list_deferred(batches);
  if (list->len == 0) {
    deliver(self, self->main);
    return TRUE;
  }
  if (!run_second_pass(self, list, error))
    return FALSE;

  gboolean is_whole = is_idle(second);
  if (is_whole)
    sw_item_unpack(batches, sw_item_pass_get_batches(second), self->params.kernel.record_bytes,
                   self->params.kernel.result_bytes);
  g_ptr_array_set_size(sw_item_pass_get_batches(second), 0);

  if (is_whole)
    deliver(self, self->main);
  else if (is_halting(self))
    hand_back(self, self->main);
  else
    return run_in_one_pass(self, error);
  return TRUE;
}

gboolean sw_item_slicer_advance(SwItemSlicer *self, GError **error)
{
  SwItemPass *pass = self->main;

  if (!defers(self))
    return advance_only_pass(self, pass, error);

  /* Launches in flight add to the batch after it is judged full, so each gets only a share. */
  if ((!is_halting(self) &&
       !sw_item_pass_launch(pass, self->most_deferred / SW_PIPELINE_SLOTS, error)) ||
      !sw_item_pass_collect(pass, error))
    return FALSE;
  if (is_full(pass, TWO_PASS_BATCH_BYTES) ||
      sw_item_count_deferred(sw_item_pass_get_batches(pass)) >= self->most_deferred)
    return flush_two_passes(self, error);
  return TRUE;
}

gboolean sw_item_slicer_flush(SwItemSlicer *self, GError **error)
{
  return defers(self) ? flush_two_passes(self, error) : flush_only_pass(self, self->main, error);
}
