#pragma once

#include "base/sw-intervals.h"
#include "program/sw-program.h"
#include "slicer/sw-pipeline.h"
#include "slicer/sw-step-task.h"
#include "slicer/sw-step-throttle.h"

/* The host's side of kernels/engine/step-round.cl: a device's tasks, and the slices that advance
 * them. Slices depend on each other, so they go to one in-order queue. */
typedef struct SwStepKernel SwStepKernel;

/* The kernels' argument that takes the step function's first own parameter. */
#define SW_STEP_FIRST_ARGUMENT 1

#define SW_STEP_MAX_STATE_BYTES (1u << 20)
#define SW_STEP_MAX_BURST_BYTES (16u << 20) /* for the records of one step */
#define SW_STEP_MAX_REPORT_BYTES (1u << 20)

typedef struct {
  const SwSource *source;
  const char *macros; /* as sw_stage_append_macros() writes them */
  guint n_arguments;  /* the step function's own */
  /* Sets them, from SW_STEP_FIRST_ARGUMENT on. */
  gboolean (*bind)(cl_kernel kernel, gpointer data, GError **error);
  gpointer bind_data;

  guint64 items;
  gboolean is_endless; /* items are taken in order, and only as many as there are lanes */
  guint state_bytes;
  SwStepKeep keep;
  guint record_bytes;  /* of struct sw_record; 0 if there is none */
  guint fixed_bytes;   /* of a record, before its list */
  guint element_bytes; /* of the list; 0 if there is none */
  guint burst;
  guint unit_lanes;  /* for each compute unit */
  guint group_lanes; /* a power of two, lowered to fit; 0: what suits the device */
  guint team;
  guint scratch_bytes;
  gsize buffer_bytes; /* for one slice's records; 0: what suits the device */
} SwStepKernelParams;

/* `compute` must outlive the kernel. Nothing that `params` points to is kept. */
SwStepKernel *sw_step_kernel_new(const SwCompute *compute, const SwStepKernelParams *params,
                                 GError **error);
void sw_step_kernel_free(SwStepKernel *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwStepKernel, sw_step_kernel_free)

const SwStepShape *sw_step_kernel_get_shape(const SwStepKernel *self);

/* The fresh items that a slice may start. The n-th item ever started has the position `base + n`,
 * and n stays below `end`. */
typedef struct {
  guint64 base;
  guint64 end;
} SwStepFeed;

/* Enqueues a slice, and fills in the launch's events. */
gboolean sw_step_kernel_enqueue(SwStepKernel *self, SwLaunch *launch, const SwStepOrders *orders,
                                SwStepFeed feed, GError **error);

/* For a launch that has ended. SW_ERROR_LOST if some of it did not run; SW_ERROR_KERNEL if the job
 * broke a rule. */
gboolean sw_step_kernel_get_tally(const SwStepKernel *self, const SwLaunch *launch,
                                  SwStepTally *tally, GError **error);

/* Reads the start of a launch's blocks. A report is one block. */
gboolean sw_step_kernel_fetch(const SwStepKernel *self, const SwLaunch *launch, void *to,
                              gsize size_bytes, GError **error);

/* The rest need an empty pipeline. A task is saved as a row: its SwStepTask, then its state. */

/* Takes over some rows, to free with g_free(). */
typedef void (*SwStepRowsFunc)(guint8 *rows, gsize n_rows, gpointer data);

gboolean sw_step_kernel_save(SwStepKernel *self, SwStepRowsFunc func, gpointer data,
                             GError **error);

/* For a device with no task, and at most as many rows as the shape has lanes. */
gboolean sw_step_kernel_load(SwStepKernel *self, const guint8 *rows, guint32 n_rows,
                             GError **error);

gboolean sw_step_kernel_save_best(SwStepKernel *self, void *state, GError **error);
gboolean sw_step_kernel_load_best(SwStepKernel *self, const void *state, guint64 rank,
                                  GError **error);
