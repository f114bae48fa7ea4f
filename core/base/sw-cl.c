#include "base/sw-cl.h"

#define NAMED(code) code, #code

static const struct {
  cl_int status;
  const char *name;
  SwError code;
} known[] = {
    {NAMED(CL_DEVICE_NOT_AVAILABLE), SW_ERROR_LOST},
    {NAMED(CL_OUT_OF_RESOURCES), SW_ERROR_LOST},
    {NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), SW_ERROR_LOST},
    {NAMED(CL_INVALID_COMMAND_QUEUE), SW_ERROR_LOST},
    {-777, "an Intel device reset", SW_ERROR_LOST},
    {-9999, "an NVIDIA device fault", SW_ERROR_LOST},
    {NAMED(CL_COMPILER_NOT_AVAILABLE), SW_ERROR_DEVICE},
    {NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE), SW_ERROR_DEVICE},
    {NAMED(CL_OUT_OF_HOST_MEMORY), SW_ERROR_DEVICE},
    {NAMED(CL_INVALID_VALUE), SW_ERROR_DEVICE},
    {NAMED(CL_INVALID_BUILD_OPTIONS), SW_ERROR_DEVICE},
    {NAMED(CL_INVALID_KERNEL_NAME), SW_ERROR_DEVICE},
    {NAMED(CL_INVALID_ARG_SIZE), SW_ERROR_DEVICE},
    {NAMED(CL_INVALID_KERNEL_ARGS), SW_ERROR_DEVICE},
    {NAMED(CL_INVALID_WORK_GROUP_SIZE), SW_ERROR_DEVICE},
    {NAMED(CL_INVALID_WORK_ITEM_SIZE), SW_ERROR_DEVICE},
    {NAMED(CL_INVALID_GLOBAL_OFFSET), SW_ERROR_DEVICE},
    {NAMED(CL_INVALID_BUFFER_SIZE), SW_ERROR_DEVICE},
    {NAMED(CL_INVALID_GLOBAL_WORK_SIZE), SW_ERROR_DEVICE},
};

gboolean sw_cl_check(cl_int status, const char *call, GError **error)
{
  if (status == CL_SUCCESS)
    return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS(known); i++)
    if (known[i].status == status)
      return sw_fail(error, known[i].code, _("The OpenCL driver answered %s with %s (%d)."), call,
                     known[i].name, status);
  return sw_fail(error, SW_ERROR_DEVICE, _("The OpenCL driver answered %s with error %d."), call,
                 status);
}
