#pragma once

#include "slicer/sw-item-pass.h"

/* Runs an item function over positions of a range, with a second pass if it defers, and hands over
 * the output in finished batches. To run a whole range:
 *
 *   sw_item_slicer_add(s, (SwInterval){0, sw_window_find(items, FALSE, 0).positions.end});
 *   while (!sw_item_slicer_is_idle(s))
 *     sw_item_slicer_advance(s, error);
 *   sw_item_slicer_flush(s, error);
 *
 * One thread at a time may use it, and the callbacks come on that thread. After an error it can
 * only be freed. */
typedef struct SwItemSlicer SwItemSlicer;

typedef struct {
  SwItemKernelParams kernel; /* what it points to must outlive the slicer */
  SwPipelineParams pipeline;

  /* Sets the function's own arguments, from SW_ITEM_FIRST_ARGUMENT on, for a kernel that is about
   * to be used on a new range. */
  gboolean (*bind)(cl_kernel kernel, gpointer data, GError **error);
  SwSliceFunc report;
  /* Takes over a batch, to free with sw_item_batch_free(). */
  void (*deliver)(SwItemBatch *batch, gpointer data);
  /* TRUE: launch nothing more for now. */
  gboolean (*is_halting)(gpointer data);
  gpointer data;
} SwItemSlicerParams;

/* Builds the kernels. `compute` must outlive the slicer. */
SwItemSlicer *sw_item_slicer_new(const SwCompute *compute, const SwItemSlicerParams *params,
                                 GError **error);
void sw_item_slicer_free(SwItemSlicer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwItemSlicer, sw_item_slicer_free)

/* Comes first, and again, with nothing in flight, for each new range or set of arguments. */
gboolean sw_item_slicer_start(SwItemSlicer *self, guint64 items, gboolean advancing,
                              GError **error);

void sw_item_slicer_add(SwItemSlicer *self, SwInterval positions);

/* The positions not yet launched, and about how many it gets through in a second. */
guint64 sw_item_slicer_get_backlog(const SwItemSlicer *self);
double sw_item_slicer_get_rate(const SwItemSlicer *self);

/* Nothing is left to launch, and nothing is in flight. */
gboolean sw_item_slicer_is_idle(const SwItemSlicer *self);

/* Gets about one slice further, delivering batches when they have grown large. */
gboolean sw_item_slicer_advance(SwItemSlicer *self, GError **error);

/* Delivers all that is finished. When halting, it first waits for what is in flight. Once this or
 * sw_item_slicer_advance() returns, the last batch delivered is not an unfinished one. */
gboolean sw_item_slicer_flush(SwItemSlicer *self, GError **error);
