#pragma once

#include "slicer/sw-pipeline.h"

#include <slicewatch/slicewatch.h>

/* What the library's calls share: the boundary between the caller's terms and the engine's. */

/* The device and context of the caller's queue. */
SwCompute *sw_api_compute_new(cl_command_queue queue, GError **error);

SwPace sw_api_make_pace(const SwDevice *device, const SlicewatchParams *params);

/* One call's account of its slices. */
typedef struct {
  const SlicewatchParams *params; /* never NULL */
  guint64 total_items;
  guint64 items;
  gboolean is_cancelled;
} SwApiCall;

/* Clears the report. `params` may be NULL. */
SwApiCall sw_api_call_make(const SlicewatchParams *params);

/* Counts a slice, and tells the caller unless the call is cancelled. */
void sw_api_call_report(SwApiCall *self, const SwSlice *slice);

gboolean sw_api_fail_cancelled(GError **error);

/* The status for `error`, which may be NULL, with its message put in `report`, which may too. */
cl_int sw_api_conclude(const GError *error, SlicewatchReport *report);

/* Copies as many whole characters as fit. `text` may be NULL. */
void sw_api_copy_text(char *to, gsize size_bytes, const char *text);
