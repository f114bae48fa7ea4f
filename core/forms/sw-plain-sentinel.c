#include "forms/sw-plain-sentinel.h"

#include "base/sw-embedded.h"
#include "program/sw-program.h"

struct SwSentinel {
  const SwCompute *compute;
  cl_kernel kernel;
  cl_mem count;
  cl_uint posted;
  GPtrArray *queues; /* posted to since the last check */
};

SwSentinel *sw_sentinel_new(const SwCompute *compute, GError **error)
{
  g_autoptr(SwSentinel) self = g_new0(SwSentinel, 1);
  SwSource source = {(char *)sw_embedded_get("engine/sentinel.cl"), (char *)""};
  cl_int status;

  self->compute = compute;
  self->queues = g_ptr_array_new();

  g_auto(cl_program) program = sw_program_build(compute, &source, &(SwBuildParams){0}, error);
  if (!program)
    return NULL;
  self->kernel = sw_program_create_kernel(program, "sw_sentinel", error);
  if (!self->kernel)
    return NULL;
  self->count = clCreateBuffer(compute->context, CL_MEM_COPY_HOST_PTR, sizeof self->posted,
                               &self->posted, &status);

  /* The first launch may wait for a compiler, which should not count against a slice. */
  if (!sw_cl_check(status, "clCreateBuffer", error) ||
      !SW_CL(error, clSetKernelArg, self->kernel, 0, sizeof(cl_mem), &self->count) ||
      !sw_sentinel_post(self, compute->queue, error) || !sw_sentinel_check(self, error))
    return NULL;
  return g_steal_pointer(&self);
}

void sw_sentinel_free(SwSentinel *self)
{
  g_clear_pointer(&self->kernel, clReleaseKernel);
  g_clear_pointer(&self->count, clReleaseMemObject);
  g_ptr_array_unref(self->queues);
  g_free(self);
}

gboolean sw_sentinel_post(SwSentinel *self, cl_command_queue queue, GError **error)
{
  size_t one = 1;

  if (!g_ptr_array_find(self->queues, queue, NULL))
    g_ptr_array_add(self->queues, queue);
  self->posted++;
  return SW_CL(error, clEnqueueNDRangeKernel, queue, self->kernel, 1, NULL, &one, &one, 0, NULL,
               NULL);
}

gboolean sw_sentinel_check(SwSentinel *self, GError **error)
{
  cl_uint count = self->posted - 1; /* the read may be dropped as well */

  while (self->queues->len > 0)
    if (!SW_CL(error, clFinish, g_ptr_array_steal_index_fast(self->queues, 0)))
      return FALSE;
  if (!SW_CL(error, clEnqueueReadBuffer, self->compute->queue, self->count, CL_TRUE, 0,
             sizeof count, &count, 0, NULL, NULL))
    return FALSE;
  return count == self->posted ||
         sw_fail(error, SW_ERROR_LOST, _("The driver reported success for work that it dropped."));
}
