#pragma once

#include "runner/sw-worker.h"
#include "slicer/sw-step-kernel.h"

/* A step job's snapshots: the tasks that were read from one and wait for room on the device, and
 * the writing of the next. */
typedef struct SwStepBacklog SwStepBacklog;

/* `worker` and `kernel` must outlive the backlog. */
SwStepBacklog *sw_step_backlog_new(SwWorker *worker, SwStepKernel *kernel);
void sw_step_backlog_free(SwStepBacklog *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwStepBacklog, sw_step_backlog_free)

gsize sw_step_backlog_get_length(const SwStepBacklog *self);
gboolean sw_step_backlog_read(SwStepBacklog *self, const SwDataFile *snapshot, GError **error);

/* The next two need an empty pipeline. `standing` is how things stand on the device. */

/* Moves as many tasks as fit to a device that has none, and updates `standing`. */
gboolean sw_step_backlog_load(SwStepBacklog *self, SwStepTally *standing, GError **error);

/* Queues a snapshot of every unfinished task, on the device or waiting. */
gboolean sw_step_backlog_save(SwStepBacklog *self, const SwStepTally *standing, GError **error);
