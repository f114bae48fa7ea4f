#pragma once

#include "runner/sw-worker.h"
#include "slicer/sw-step-kernel.h"

/* Takes a step job's records from the device to the run folder. */
typedef struct SwStepSink SwStepSink;

/* `worker` and `kernel` must outlive the sink. */
SwStepSink *sw_step_sink_new(SwWorker *worker, const SwStepKernel *kernel, SwStepKeep keep);
void sw_step_sink_free(SwStepSink *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwStepSink, sw_step_sink_free)

/* Fetches the records of a launch that has ended, and sets the tally's `used_bytes`. */
gboolean sw_step_sink_collect(SwStepSink *self, const SwLaunch *launch, SwStepTally *tally,
                              GError **error);

/* Queues all that was collected for writing. */
void sw_step_sink_flush(SwStepSink *self);
