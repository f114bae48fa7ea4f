/* Enqueues a step job's slices, and reads what they did. */

#include "base/sw-size.h"
#include "slicer/sw-step-private.h"

/* These mirror step-round.cl and step-calls.cl. */
typedef struct {
  guint64 volume, feed_base, feed_end;
  guint32 budget, lanes, pool_blocks, block_bytes, slice, serial, previous, current;
} RoundOrders;

enum {
  FAULT_BURST = 1,
  FAULT_LENGTH = 2,
  FAULT_REPORT_SIZE = 4,
};

static gboolean enqueue(const SwStepKernel *self, SwStepKernelKind kind, const SwLaunch *launch,
                        const RoundOrders *orders, cl_event *event, GError **error)
{
  cl_kernel kernel = self->kernels[kind];
  gsize local = kind == SW_STEP_ADVANCE ? self->group_lanes * self->team : self->helpers;
  gsize groups = kind == SW_STEP_ADVANCE  ? self->slots / self->group_lanes
                 : kind == SW_STEP_REFILL ? sw_divide_up(MAX(orders->lanes, 1), local)
                                          : 1;
  gsize global = groups * local;

  return SW_CL(error, clSetKernelArg, kernel, 0, sizeof(cl_mem),
               &self->flights[launch->slot].pool) &&
         SW_CL(error, clSetKernelArg, kernel, self->orders_argument, sizeof *orders, orders) &&
         SW_CL(error, clEnqueueNDRangeKernel, launch->queue, kernel, 1, NULL, &global, &local, 0,
               NULL, event);
}

static gboolean enqueue_round(const SwStepKernel *self, const SwLaunch *launch,
                              const RoundOrders *orders, cl_event *first, cl_event *last,
                              GError **error)
{
  gboolean picks = self->kernels[SW_STEP_PICK] != NULL;

  return enqueue(self, SW_STEP_REFILL, launch, orders, first, error) &&
         (!self->has_peers || SW_CL(error, clEnqueueCopyBuffer, launch->queue,
                                    self->buffers[SW_STEP_STATES], self->buffers[SW_STEP_COPIES], 0,
                                    0, (gsize)self->slots * self->stride_bytes, 0, NULL, NULL)) &&
         enqueue(self, SW_STEP_ADVANCE, launch, orders, picks ? NULL : last, error) &&
         (!picks || enqueue(self, SW_STEP_PICK, launch, orders, last, error));
}

gboolean sw_step_kernel_enqueue(SwStepKernel *self, SwLaunch *launch, const SwStepOrders *orders,
                                SwStepFeed feed, GError **error)
{
  SwStepFlight *flight = &self->flights[launch->slot];
  guint32 first_round = launch->slot * SW_STEP_MOST_ROUNDS;
  gsize offset_bytes = first_round * sizeof(SwStepRound);
  RoundOrders round = {
      .volume = orders->volume,
      .feed_base = feed.base,
      .feed_end = feed.end,
      .budget = orders->budget,
      .lanes = orders->lanes,
      .pool_blocks = orders->pool_blocks,
      .block_bytes = self->keep == SW_STEP_KEEP_BEST ? self->shape.pool_bytes : orders->block_bytes,
      .slice = ++self->slice,
  };

  flight->orders = *orders;
  flight->first_serial = self->serial + 1;
  for (guint i = 0; i < orders->rounds; i++) {
    round.serial = ++self->serial;
    round.previous = self->last_round;
    round.current = self->last_round = first_round + i;
    if (!enqueue_round(self, launch, &round, i == 0 ? &launch->first : NULL,
                       i + 1 == orders->rounds ? &launch->last : NULL, error))
      return FALSE;
  }
  return SW_CL(error, clEnqueueReadBuffer, launch->queue, self->buffers[SW_STEP_ROUNDS], CL_FALSE,
               offset_bytes, orders->rounds * sizeof(SwStepRound), self->rounds.data + offset_bytes,
               0, NULL, &launch->done);
}

/* With no lanes none of the job's code runs. */
gboolean sw_step_kernel_warm_up(SwStepKernel *self, GError **error)
{
  SwLaunch launch = {.queue = self->compute->queue};
  RoundOrders round = {.budget = 1, .previous = self->last_round};

  self->shape.empty_ms = G_MAXDOUBLE;
  for (guint i = 0; i < 3; i++) {
    gint64 start_us = g_get_monotonic_time();

    if (!enqueue_round(self, &launch, &round, NULL, NULL, error) ||
        !SW_CL(error, clFinish, launch.queue))
      return FALSE;
    self->shape.empty_ms =
        MIN(self->shape.empty_ms, (double)(g_get_monotonic_time() - start_us) / 1e3);
  }
  return TRUE;
}

static gboolean check_round(const SwStepKernel *self, const SwStepRound *round, guint32 serial,
                            GError **error)
{
  if (round->serial != serial || round->survivors + round->finished != round->live ||
      (self->kernels[SW_STEP_PICK] && !round->is_picked))
    return sw_fail(error, SW_ERROR_LOST,
                   _("The driver reported success for a launch that did not run to its end."));
  if (round->faults & FAULT_BURST)
    return sw_fail(error, SW_ERROR_KERNEL,
                   _("One step emitted more than %u records: call sw_yield() more often, or raise "
                     "burst in the job’s [step] group."),
                   self->shape.burst);
  if (round->faults & FAULT_LENGTH)
    return sw_fail(error, SW_ERROR_KERNEL,
                   _("sw_emit_list() was given a length greater than the record’s array."));
  if (round->faults & FAULT_REPORT_SIZE)
    return sw_fail(error, SW_ERROR_KERNEL, _("sw_report() emitted more than %u MiB of records."),
                   SW_STEP_MAX_REPORT_BYTES >> 20);
  if (round->faults)
    return sw_fail(error, SW_ERROR_KERNEL,
                   _("The step function emitted a record, but in a job that has sw_report() only "
                     "that may."));
  return TRUE;
}

gboolean sw_step_kernel_get_tally(const SwStepKernel *self, const SwLaunch *launch,
                                  SwStepTally *tally, GError **error)
{
  const SwStepFlight *flight = &self->flights[launch->slot];
  const SwStepRound *rounds = (const SwStepRound *)self->rounds.data;

  *tally = (SwStepTally){.orders = flight->orders};
  for (guint i = 0; i < flight->orders.rounds; i++) {
    const SwStepRound *round = &rounds[launch->slot * SW_STEP_MOST_ROUNDS + i];

    if (!check_round(self, round, flight->first_serial + i, error))
      return FALSE;
    tally->steps += round->steps;
    tally->depth += round->deepest;
    tally->offered += (guint64)round->running * round->budget;
    tally->results += round->results;
    tally->running = MAX(tally->running, round->running);
    tally->blocks = round->blocks;
    tally->live = round->survivors;
    tally->live_items = (double)round->weight / 0x1p32;
    tally->fed = round->fed;
    tally->best_rank = round->best_rank;
  }
  return TRUE;
}

gboolean sw_step_kernel_read(const SwStepKernel *self, cl_mem memory, gsize offset_bytes, void *to,
                             gsize size_bytes, GError **error)
{
  return size_bytes == 0 || SW_CL(error, clEnqueueReadBuffer, self->compute->queue, memory, CL_TRUE,
                                  offset_bytes, size_bytes, to, 0, NULL, NULL);
}

gboolean sw_step_kernel_fetch(const SwStepKernel *self, const SwLaunch *launch, void *to,
                              gsize size_bytes, GError **error)
{
  return sw_step_kernel_read(self, self->flights[launch->slot].pool, 0, to, size_bytes, error);
}
