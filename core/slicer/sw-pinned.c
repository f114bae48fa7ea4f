#include "slicer/sw-pinned.h"

gboolean sw_pinned_reserve(SwPinned *self, const SwCompute *compute, gsize size_bytes,
                           GError **error)
{
  cl_int status;

  if (size_bytes <= self->size_bytes)
    return TRUE;
  size_bytes = MAX(size_bytes, 2 * self->size_bytes);
  sw_pinned_clear(self);

  self->memory = clCreateBuffer(compute->context, CL_MEM_ALLOC_HOST_PTR, size_bytes, NULL, &status);
  if (!sw_cl_check(status, "clCreateBuffer", error))
    return FALSE;
  self->queue = compute->queue;
  self->data = clEnqueueMapBuffer(self->queue, self->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                  size_bytes, 0, NULL, NULL, &status);
  if (!sw_cl_check(status, "clEnqueueMapBuffer", error))
    return FALSE;
  self->size_bytes = size_bytes;
  return TRUE;
}

void sw_pinned_clear(SwPinned *self)
{
  if (self->data) {
    clEnqueueUnmapMemObject(self->queue, self->memory, self->data, 0, NULL, NULL);
    clFinish(self->queue);
  }
  if (self->memory)
    clReleaseMemObject(self->memory);
  *self = (SwPinned){0};
}
