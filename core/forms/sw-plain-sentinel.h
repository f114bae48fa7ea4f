#pragma once

#include "device/sw-compute.h"

/* An unchanged kernel cannot count what it completed, so a counting kernel is queued behind it. */
typedef struct SwSentinel SwSentinel;

/* `compute` must outlive the sentinel. */
SwSentinel *sw_sentinel_new(const SwCompute *compute, GError **error);
void sw_sentinel_free(SwSentinel *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwSentinel, sw_sentinel_free)

/* `queue` must last until the next check. */
gboolean sw_sentinel_post(SwSentinel *self, cl_command_queue queue, GError **error);

/* Waits for all that were posted. Fails with SW_ERROR_LOST if any did not run. */
gboolean sw_sentinel_check(SwSentinel *self, GError **error);
