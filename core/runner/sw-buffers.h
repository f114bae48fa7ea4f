#pragma once

#include "job/sw-plan.h"

/* A plan's buffers on a device, filled with their inputs. Written ones lie between guard zones. */
typedef struct SwBuffers SwBuffers;

/* `plan` and `compute` must outlive the buffers. */
SwBuffers *sw_buffers_new(const SwPlan *plan, const SwCompute *compute, GError **error);
void sw_buffers_free(SwBuffers *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwBuffers, sw_buffers_free)

/* The memory that now goes by the name of the plan's buffer `index`. Borrowed. */
cl_mem sw_buffers_get(const SwBuffers *self, guint index);
void sw_buffers_swap(SwBuffers *self, guint a, guint b);

/* Sets the stage's arguments, the first of which is the kernel's argument `first_index`. */
gboolean sw_buffers_bind(const SwBuffers *self, const SwStage *stage, cl_kernel kernel,
                         guint first_index, guint64 iteration, GError **error);

/* Fails with SW_ERROR_KERNEL, naming the argument, if a guard zone was written to. */
gboolean sw_buffers_check_guards(const SwBuffers *self, GError **error);
