#pragma once

#include "slicer/sw-pinned.h"
#include "slicer/sw-step-kernel.h"

/* Shared by the files that implement SwStepKernel. */

#define SW_STEP_TASK_LIVE 1

/* Mirrors sw_round in step-round.cl. */
typedef struct {
  guint64 fed, best_rank, steps, results, weight;
  guint32 serial, live, peers, running, budget, survivors, finished, deepest, blocks, faults,
      is_picked, slice;
} SwStepRound;

typedef enum {
  SW_STEP_REFILL,
  SW_STEP_ADVANCE,
  SW_STEP_PICK, /* NULL unless the job has scores */
  SW_STEP_N_KERNELS,
} SwStepKernelKind;

/* In the order of the kernels' arguments. */
typedef enum {
  SW_STEP_ROUNDS,
  SW_STEP_LISTS,
  SW_STEP_TASKS,
  SW_STEP_STATES,
  SW_STEP_COPIES,
  SW_STEP_BEST,
  SW_STEP_RANKS,
  SW_STEP_N_BUFFERS,
} SwStepBuffer;

typedef struct {
  cl_mem pool;
  SwStepOrders orders;
  guint32 first_serial;
} SwStepFlight;

struct SwStepKernel {
  const SwCompute *compute;
  SwStepShape shape;
  SwStepKeep keep;
  gboolean has_peers;
  guint state_bytes;
  guint stride_bytes;
  guint team;
  guint group_lanes;
  guint helpers; /* the group size of the other kernels */
  guint32 slots;
  guint orders_argument;

  cl_kernel kernels[SW_STEP_N_KERNELS];
  cl_mem buffers[SW_STEP_N_BUFFERS];
  SwPinned rounds;
  SwStepFlight flights[SW_PIPELINE_SLOTS];
  guint32 slice;
  guint32 serial;
  guint32 last_round;
};

/* Blocking transfers, on the queue that is for them. */
gboolean sw_step_kernel_read(const SwStepKernel *self, cl_mem memory, gsize offset_bytes, void *to,
                             gsize size_bytes, GError **error);
gboolean sw_step_kernel_write(const SwStepKernel *self, SwStepBuffer buffer, gsize offset_bytes,
                              const void *from, gsize size_bytes, GError **error);

/* Puts the slots of both lists back in order. */
gboolean sw_step_kernel_reset_lists(const SwStepKernel *self, GError **error);

/* Times empty rounds. A driver may also compile a kernel at its first launch, and within a slice
 * that would count as running time. */
gboolean sw_step_kernel_warm_up(SwStepKernel *self, GError **error);
