#pragma once

#include "job/sw-plan.h"
#include "slicer/sw-step-kernel.h"

/* Describes a step job for a device, from its plan and the job file's [step] group. Leaves the
 * macros, the binding and the buffer's size to the caller. */
gboolean sw_step_read_settings(const SwPlan *plan, const SwDevice *device,
                               SwStepKernelParams *params, GError **error);

/* The hidden table that holds unfinished tasks. */
guint sw_step_get_task_table(const SwPlan *plan);
