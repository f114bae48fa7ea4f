#include "api/sw-api.h"

G_STATIC_ASSERT((int)SW_ANSWER_UNKNOWN == SLICEWATCH_UNKNOWN &&
                (int)SW_ANSWER_NO == SLICEWATCH_NO && (int)SW_ANSWER_YES == SLICEWATCH_YES);

cl_int slicewatch_query_limit(cl_device_id device, SlicewatchLimit *limit)
{
  cl_device_type type;

  if (!device || !limit ||
      clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL) != CL_SUCCESS)
    return SLICEWATCH_INVALID;

  g_autoptr(SwDevice) described = sw_device_describe(device);
  g_autofree char *warning = sw_device_get_warning(described);

  *limit = (SlicewatchLimit){.has_limit = (int)described->has_limit,
                             .has_display = (int)described->has_display,
                             .limit_ms = described->limit_ms};
  sw_api_copy_text(limit->source, sizeof limit->source, described->limit_source);
  sw_api_copy_text(limit->warning, sizeof limit->warning, warning);
  return CL_SUCCESS;
}
