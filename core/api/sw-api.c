#include "api/sw-api.h"

SwCompute *sw_api_compute_new(cl_command_queue queue, GError **error)
{
  cl_context context;
  cl_device_id handle;

  if (!queue ||
      clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL) !=
          CL_SUCCESS ||
      clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof handle, &handle, NULL) != CL_SUCCESS) {
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("The command queue is not valid."));
    return NULL;
  }

  g_autoptr(SwDevice) device = sw_device_describe_for_slicing(handle);
  return sw_compute_new(device, context, error);
}

SwPace sw_api_make_pace(const SwDevice *device, const SlicewatchParams *params)
{
  SwDevice stated = *device; /* borrows the strings */

  if (params->limit_ms != 0) {
    stated.has_limit = params->limit_ms > 0 ? SW_ANSWER_YES : SW_ANSWER_NO;
    stated.limit_ms = MAX(params->limit_ms, 0);
  }
  return sw_pace_make(&stated, params->smooth ? SW_PROFILE_SMOOTH : SW_PROFILE_BALANCED,
                      params->slice_ms > 0 ? params->slice_ms : 0);
}

SwApiCall sw_api_call_make(const SlicewatchParams *params)
{
  static const SlicewatchParams defaults;

  if (params && params->report) {
    params->report->slices = 0;
    params->report->longest_slice_ms = 0;
  }
  return (SwApiCall){.params = params ? params : &defaults};
}

void sw_api_call_report(SwApiCall *self, const SwSlice *slice)
{
  const SlicewatchParams *params = self->params;

  /* A second pass goes over items that the first has counted. */
  if (!(slice->flags & SW_SLICE_OVERFLOW) && slice->stage == 0)
    self->items = MIN(self->items + slice->items, self->total_items);
  if (params->report) {
    params->report->slices++;
    params->report->longest_slice_ms = MAX(params->report->longest_slice_ms, slice->time_ms);
  }
  if (params->progress && !self->is_cancelled)
    self->is_cancelled =
        params->progress((double)self->items / (double)self->total_items, params->data) != 0;
}

gboolean sw_api_fail_cancelled(GError **error)
{
  return sw_fail(error, SW_ERROR_CANCELLED, _("The run was cancelled."));
}

cl_int sw_api_conclude(const GError *error, SlicewatchReport *report)
{
  if (report)
    sw_api_copy_text(report->message, sizeof report->message, error ? error->message : NULL);
  if (!error)
    return CL_SUCCESS;

  switch (error->code) {
  case SW_ERROR_INPUT:
    return SLICEWATCH_INVALID;
  case SW_ERROR_BUILD:
    return SLICEWATCH_BUILD_FAILED;
  case SW_ERROR_LOST:
    return SLICEWATCH_LOST;
  case SW_ERROR_TOO_SLOW:
    return SLICEWATCH_TOO_SLOW;
  case SW_ERROR_CANCELLED:
    return SLICEWATCH_CANCELLED;
  case SW_ERROR_KERNEL:
    return SLICEWATCH_BAD_KERNEL;
  default:
    return SLICEWATCH_REFUSED;
  }
}

void sw_api_copy_text(char *to, gsize size_bytes, const char *text)
{
  const char *end = NULL;

  if (g_strlcpy(to, text ? text : "", size_bytes) >= size_bytes && !g_utf8_validate(to, -1, &end))
    to[end - to] = '\0';
}
