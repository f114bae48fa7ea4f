#pragma once

#include "program/sw-program.h"
#include "slicer/sw-item-batch.h"
#include "slicer/sw-pipeline.h"

/* The host's side of kernels/engine/item-tile.cl: launches a lattice of items, and fetches what
 * they wrote. Each slot of the pipeline has buffers of its own, so launches may overlap. */
typedef struct SwItemKernel SwItemKernel;

/* The kernel's argument that takes the item function's first own parameter. */
#define SW_ITEM_FIRST_ARGUMENT 12

#define SW_ITEM_MAX_ROW_BYTES 4096

typedef enum {
  SW_PASS_ONLY, /* sw_defer() answers false */
  SW_PASS_FIRST,
  SW_PASS_SECOND,
} SwPass;

typedef struct {
  const SwSource *source;
  const char *macros;  /* as sw_stage_append_macros() writes them */
  guint record_bytes;  /* of struct sw_record; 0 if there is none */
  guint result_bytes;  /* of struct sw_result; likewise */
  gboolean reads_rows; /* items read a buffer by their index, so neighbours should run together */
  guint local_size;    /* 0: what suits the device */
  gsize buffer_bytes;  /* for one launch's records; 0: 32 MB. At least one record always fits */
  gboolean no_cache;
} SwItemKernelParams;

/* `compute` must outlive the kernel. */
SwItemKernel *sw_item_kernel_new(const SwCompute *compute, const SwItemKernelParams *params,
                                 SwPass pass, GError **error);
void sw_item_kernel_free(SwItemKernel *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwItemKernel, sw_item_kernel_free)

/* Borrowed, to set the item function's arguments on. */
cl_kernel sw_item_kernel_get_handle(const SwItemKernel *self);

/* How many items the device runs side by side for certain. */
guint64 sw_item_kernel_get_wave(const SwItemKernel *self);

/* How many records one launch can hold. */
guint32 sw_item_kernel_get_capacity(const SwItemKernel *self);

/* For a second pass: the items' indices. Nothing may be in flight. */
gboolean sw_item_kernel_set_list(SwItemKernel *self, const guint64 *indices, gsize n,
                                 GError **error);

/* The most items, up to `items`, that make a good launch at `density` records for each item. */
guint64 sw_item_kernel_fit(const SwItemKernel *self, guint64 items, double density);

/* Enqueues the lattice, whose units count from `first_item`, and fills in the launch's events.
 * `skip` is for a single item: so many of its records are left out. */
gboolean sw_item_kernel_enqueue(SwItemKernel *self, SwLaunch *launch, const SwLattice *lattice,
                                guint64 first_item, double density, guint32 skip, GError **error);

typedef struct {
  guint64 records; /* emitted, whether or not they fit; only a lower bound after an overflow */
  gboolean overflowed;
} SwItemTally;

/* For a launch that has ended. SW_ERROR_LOST if it did not finish all its items. */
gboolean sw_item_kernel_get_tally(const SwItemKernel *self, const SwLaunch *launch,
                                  SwItemTally *tally, GError **error);

/* Appends a launch's output. Of one that overflowed, which has to be a single item, that is the
 * records that fit, and its result only with the last of them. */
gboolean sw_item_kernel_fetch(SwItemKernel *self, const SwLaunch *launch, SwItemBatch *batch,
                              GError **error);
