#pragma once

#include "device/sw-compute.h"

/* Host memory that a device can reach directly. Reads into it are several times faster than into
 * ordinary memory, and only they return at once when asked not to block. All zeros is empty. */
typedef struct {
  guint8 *data;
  gsize size_bytes;
  cl_mem memory;
  cl_command_queue queue;
} SwPinned;

/* Makes room for `size_bytes`; the contents are not kept. */
gboolean sw_pinned_reserve(SwPinned *self, const SwCompute *compute, gsize size_bytes,
                           GError **error);
void sw_pinned_clear(SwPinned *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwPinned, sw_pinned_clear)
