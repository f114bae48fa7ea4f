#include "forms/sw-plain-flag.h"

#define PATIENCE_US 300

gboolean sw_flag_init(SwFlag *self, const SwPlainRun *run, GError **error)
{
  if (run->plan->flag < 0)
    return TRUE;

  const SwBuffer *buffer = run->plan->buffers->pdata[run->plan->flag];
  self->run = run;
  self->size_bytes = buffer->count * buffer->type.size_bytes;
  self->zeros = g_malloc0(self->size_bytes);
  return sw_pinned_reserve(&self->seen, run->compute, self->size_bytes, error);
}

void sw_flag_clear(SwFlag *self)
{
  sw_pinned_clear(&self->seen);
  g_clear_pointer(&self->zeros, g_free);
}

static cl_mem get_memory(const SwFlag *self)
{
  return sw_buffers_get(self->run->buffers, (guint)self->run->plan->flag);
}

gboolean sw_flag_enqueue_reset(const SwFlag *self, GError **error)
{
  return SW_CL(error, clEnqueueWriteBuffer, self->run->compute->queue, get_memory(self), CL_FALSE,
               0, self->size_bytes, self->zeros, 0, NULL, NULL);
}

gboolean sw_flag_read(SwFlag *self, cl_event *late, GError **error)
{
  cl_command_queue queue = self->run->compute->queue;
  g_auto(cl_event) event = NULL;
  cl_int status = CL_QUEUED;

  if (!SW_CL(error, clEnqueueReadBuffer, queue, get_memory(self), late == NULL, 0, self->size_bytes,
             self->seen.data, 0, NULL, late ? &event : NULL))
    return FALSE;
  if (!late)
    return TRUE;
  if (!SW_CL(error, clFlush, queue))
    return FALSE;

  gint64 end_us = g_get_monotonic_time() + PATIENCE_US;
  while (status > CL_COMPLETE && g_get_monotonic_time() < end_us)
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status != CL_COMPLETE)
    *late = g_steal_pointer(&event);
  return TRUE;
}

gboolean sw_flag_says_stop(const SwFlag *self)
{
  if (self->size_bytes == 0)
    return FALSE;

  gboolean is_zero = memcmp(self->seen.data, self->zeros, self->size_bytes) == 0;
  return self->run->plan->stops_on_zero ? is_zero : !is_zero;
}
