#pragma once

#include "slicer/sw-item-kernel.h"

/* Runs positions of a range through one item kernel, in slices, and gathers their output in
 * batches. A slice that overflows is run again in smaller ones. */
typedef struct SwItemPass SwItemPass;

typedef void (*SwSliceFunc)(const SwSlice *slice, gpointer data);

/* `pipeline` says how to pace it. */
SwItemPass *sw_item_pass_new(const SwCompute *compute, const SwItemKernelParams *kernel,
                             SwPass which, const SwPipelineParams *pipeline, SwSliceFunc report,
                             gpointer report_data, GError **error);
void sw_item_pass_free(SwItemPass *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwItemPass, sw_item_pass_free)

SwItemKernel *sw_item_pass_get_kernel(const SwItemPass *self);

/* Starts on a range, as sw_window_find() takes it, with no positions to do and no batches. What is
 * known of the items' cost is kept, but the first slices are small again. */
void sw_item_pass_reset(SwItemPass *self, guint64 items, gboolean advancing);

/* For new arguments, with which nothing learnt so far holds. */
void sw_item_pass_forget(SwItemPass *self);

/* The positions not yet launched, as a set of intervals that the caller may change. */
GArray *sw_item_pass_get_todo(const SwItemPass *self);

/* The SwItemBatches gathered so far, in the order run; the caller may take them. */
GPtrArray *sw_item_pass_get_batches(const SwItemPass *self);
gsize sw_item_pass_get_gathered_bytes(const SwItemPass *self);

/* Items a second, by recent slices; 0 before the first. */
double sw_item_pass_get_rate(const SwItemPass *self);

/* Whether a launch is in flight. */
gboolean sw_item_pass_is_busy(const SwItemPass *self);

/* Whether the last batch ends part-way through an item. */
gboolean sw_item_pass_is_mid_item(const SwItemPass *self);

/* Enqueues as many slices as there is room for, each expected to emit at most `most_records`. */
gboolean sw_item_pass_launch(SwItemPass *self, guint64 most_records, GError **error);

/* Waits for the oldest slice, if there is one, and gathers its output. */
gboolean sw_item_pass_collect(SwItemPass *self, GError **error);
