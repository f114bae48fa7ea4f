#include "device/sw-compute.h"

static gboolean create_context(SwCompute *self, GError **error)
{
  cl_device_id handle = self->device->handle;
  cl_platform_id platform = NULL;
  if (!SW_CL(error, clGetDeviceInfo, handle, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
             NULL))
    return FALSE;

  cl_int status;
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
                                              0};
  self->context = clCreateContext(properties, 1, &handle, NULL, NULL, &status);
  return sw_cl_check(status, "clCreateContext", error);
}

static gboolean adopt_context(SwCompute *self, cl_context context, GError **error)
{
  if (!SW_CL(error, clRetainContext, context))
    return FALSE;
  self->context = context;
  return TRUE;
}

SwCompute *sw_compute_new(const SwDevice *device, cl_context context, GError **error)
{
  g_return_val_if_fail(device && device->handle, NULL);

  g_autoptr(SwCompute) self = g_new0(SwCompute, 1);
  self->device = sw_device_copy(device);
  if (!(context ? adopt_context(self, context, error) : create_context(self, error)))
    return NULL;

  cl_int status;
  self->queue = clCreateCommandQueue(self->context, device->handle, 0, &status);
  return sw_cl_check(status, "clCreateCommandQueue", error) ? g_steal_pointer(&self) : NULL;
}

void sw_compute_free(SwCompute *self)
{
  if (!self)
    return;
  if (self->queue)
    clReleaseCommandQueue(self->queue);
  if (self->context)
    clReleaseContext(self->context);
  sw_device_free(self->device);
  g_free(self);
}
