/* The calls through which a program starts launches and learns how they ended. */

#include "sw-emulator.h"

#define POLL_US 100
#define SKEW 42

static gboolean is_skewed;

/* What a call answers once the process is cut off; one that waits may never answer. */
static cl_int answer_cut_off(cl_int status, gboolean waits)
{
  while (waits && sw_emulator_get_manner()->kill == SW_KILL_HANG)
    g_usleep(G_USEC_PER_SEC);
  return status;
}

/* FALSE if the process is cut off first. */
static gboolean await(cl_event event)
{
  for (;;) {
    cl_int status = CL_COMPLETE;
    sw_below->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                             NULL);
    if (sw_emulator_is_cut_off())
      return FALSE;
    if (status <= CL_COMPLETE)
      return TRUE;
    g_usleep(POLL_US);
  }
}

static gboolean await_queue(cl_command_queue queue)
{
  cl_event marker;
  if (sw_emulator_is_cut_off())
    return FALSE;
  if (sw_below->clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker) != CL_SUCCESS)
    return TRUE;
  sw_below->clFlush(queue);
  gboolean is_alive = await(marker);
  sw_below->clReleaseEvent(marker);
  return is_alive;
}

/* Stands in for a command that is not carried out. */
static cl_int drop(cl_command_queue queue, gboolean waits, cl_event *event)
{
  cl_int status = answer_cut_off(sw_emulator_get_manner()->from_enqueue, waits);
  return status == CL_SUCCESS ? sw_below->clEnqueueMarkerWithWaitList(queue, 0, NULL, event)
                              : status;
}

/* Keeps the first half of the work-groups along one axis. FALSE if there is only one. */
static gboolean halve(cl_uint axes, size_t *global, const size_t *local)
{
  for (cl_uint axis = 0; axis < axes; axis++) {
    size_t group = local && local[axis] ? local[axis] : 1;
    if (global[axis] / group >= 2) {
      global[axis] = global[axis] / group / 2 * group;
      return TRUE;
    }
  }
  return FALSE;
}

static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint wait_count, const cl_event *waits, cl_event *event)
{
  if (sw_emulator_is_cut_off())
    return drop(queue, FALSE, event);
  if (sw_emulator_skips_kernels())
    return sw_below->clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
  if (axes < 1 || axes > 3 || !global)
    return CL_INVALID_WORK_DIMENSION;

  size_t half[3];
  memcpy(half, global, axes * sizeof *half);
  gboolean is_doomed = sw_emulator_claim_kill(halve(axes, half, local));

  cl_event started;
  cl_int status = sw_below->clEnqueueNDRangeKernel(
      queue, kernel, axes, offset, is_doomed ? half : global, local, wait_count, waits, &started);
  if (status != CL_SUCCESS)
    return status;
  sw_emulator_watch(started, is_doomed);
  if (event)
    *event = started;
  else
    sw_below->clReleaseEvent(started);
  return CL_SUCCESS;
}

static gboolean can_transfer(cl_command_queue queue, cl_bool blocks)
{
  return blocks ? await_queue(queue) : !sw_emulator_is_cut_off();
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                      size_t offset, size_t size, void *bytes, cl_uint wait_count,
                                      const cl_event *waits, cl_event *event)
{
  if (!can_transfer(queue, blocks))
    return drop(queue, blocks, event);
  return sw_below->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, bytes, wait_count,
                                       waits, event);
}

static cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                       size_t offset, size_t size, const void *bytes,
                                       cl_uint wait_count, const cl_event *waits, cl_event *event)
{
  if (!can_transfer(queue, blocks))
    return drop(queue, blocks, event);
  return sw_below->clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, bytes, wait_count,
                                        waits, event);
}

static void *fail_with(cl_int status, cl_int *status_out)
{
  if (status_out)
    *status_out = status;
  return NULL;
}

static void *CL_API_CALL map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                    cl_map_flags flags, size_t offset, size_t size,
                                    cl_uint wait_count, const cl_event *waits, cl_event *event,
                                    cl_int *status_out)
{
  if (!can_transfer(queue, blocks)) {
    cl_int status = answer_cut_off(sw_emulator_get_manner()->from_enqueue, blocks);
    if (status != CL_SUCCESS)
      return fail_with(status, status_out);
  }
  return sw_below->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, wait_count, waits,
                                      event, status_out);
}

static cl_int CL_API_CALL finish(cl_command_queue queue)
{
  if (!await_queue(queue))
    return answer_cut_off(sw_emulator_get_manner()->from_finish, TRUE);
  return sw_below->clFinish(queue);
}

static cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event *events)
{
  for (cl_uint i = 0; events && i < count; i++)
    if (!await(events[i]))
      return answer_cut_off(sw_emulator_get_manner()->from_wait, TRUE);
  return sw_below->clWaitForEvents(count, events);
}

static cl_int CL_API_CALL get_event_info(cl_event event, cl_event_info name, size_t room,
                                         void *value, size_t *size_out)
{
  /* In this order, so that no event is seen to complete after the launch that was killed. */
  cl_int status = sw_below->clGetEventInfo(event, name, room, value, size_out);
  if (name != CL_EVENT_COMMAND_EXECUTION_STATUS || !sw_emulator_is_cut_off() ||
      sw_emulator_precedes_kill(event))
    return status;
  return sw_emulator_reply(&sw_emulator_get_manner()->event_status, sizeof(cl_int), room, value,
                           size_out);
}

static cl_int CL_API_CALL get_profiling_info(cl_event event, cl_profiling_info name, size_t room,
                                             void *value, size_t *size_out)
{
  cl_int status = sw_below->clGetEventProfilingInfo(event, name, room, value, size_out);
  if (status == CL_SUCCESS && value && is_skewed)
    *(cl_ulong *)value /= SKEW;
  return status;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices,
                                             void(CL_CALLBACK *notify)(const char *, const void *,
                                                                       size_t, void *),
                                             void *data, cl_int *status_out)
{
  const SwManner *manner = sw_emulator_get_manner();
  if (manner->kill == SW_KILL_ERRORS && sw_emulator_is_cut_off())
    return fail_with(manner->from_wait, status_out);
  return sw_below->clCreateContext(properties, count, devices, notify, data, status_out);
}

void sw_emulator_add_commands(cl_icd_dispatch *calls)
{
  is_skewed = g_strcmp0(g_getenv("SW_WATCHDOG_SKEW"), "1") == 0;
  calls->clCreateContext = create_context;
  calls->clEnqueueMapBuffer = map_buffer;
  calls->clEnqueueNDRangeKernel = launch;
  calls->clEnqueueReadBuffer = read_buffer;
  calls->clEnqueueWriteBuffer = write_buffer;
  calls->clFinish = finish;
  calls->clGetEventInfo = get_event_info;
  calls->clGetEventProfilingInfo = get_profiling_info;
  calls->clWaitForEvents = wait_for_events;
}
