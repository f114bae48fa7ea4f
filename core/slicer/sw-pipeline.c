#include "slicer/sw-pipeline.h"

#include "slicer/sw-timing.h"

#define SPIN_US 250 /* a sleep overshoots by about 60 us, too much for a launch this short */
#define LATE_US 20000
#define ALWAYS_LATE_US 200000 /* even if expected: a limit may be lower than is believed */
#define LONGEST_REST_US 50000

typedef struct {
  SwLaunch launch;
  SwObservation seen;
  guint queue;
  gint64 expected_us; /* how long its work should take; 0 if there is no telling */
  double work_target_ms;
  gboolean is_smallest;
} Flight;

struct SwPipeline {
  const SwCompute *compute;
  SwPipelineParams params;
  cl_command_queue queues[2];
  gint64 queue_free_us[2];
  Flight flights[SW_PIPELINE_SLOTS];
  guint64 submitted;
  guint64 retired;
  gint64 last_end_us; /* when the last retired launch really ended, not when that was noticed */
  gint64 host_us; /* the caller's time between waits: follows a rise at once, and a fall slowly */
  gint64 rest_until_us;
  SwTiming timing;
};

SwPipeline *sw_pipeline_new(const SwCompute *compute, const SwPipelineParams *params,
                            GError **error)
{
  g_autoptr(SwPipeline) self = g_new0(SwPipeline, 1);

  self->compute = compute;
  self->params = *params;
  self->params.overlap &= !compute->device->aborts_on_overlap;
  if (params->depth == 0 || params->depth > SW_PIPELINE_SLOTS)
    self->params.depth = SW_PIPELINE_SLOTS;
  if (params->queue) {
    if (!SW_CL(error, clRetainCommandQueue, params->queue))
      return NULL;
    self->queues[0] = params->queue;
  }
  for (guint i = params->queue ? 1 : 0; i < (self->params.overlap ? 2 : 1); i++) {
    cl_int status;
    self->queues[i] = clCreateCommandQueue(compute->context, compute->device->handle,
                                           CL_QUEUE_PROFILING_ENABLE, &status);
    if (!sw_cl_check(status, "clCreateCommandQueue", error))
      return NULL;
  }
  return g_steal_pointer(&self);
}

static void release_events(SwLaunch *launch)
{
  g_clear_pointer(&launch->first, clReleaseEvent);
  g_clear_pointer(&launch->last, clReleaseEvent);
  g_clear_pointer(&launch->done, clReleaseEvent);
}

gboolean sw_pipeline_settle(SwPipeline *self)
{
  if (!self->params.finishes)
    return sw_pipeline_is_empty(self);
  for (gsize i = 0; i < G_N_ELEMENTS(self->queues); i++)
    if (self->queues[i])
      clFinish(self->queues[i]);
  return TRUE;
}

void sw_pipeline_free(SwPipeline *self)
{
  sw_pipeline_settle(self);
  for (guint i = 0; i < SW_PIPELINE_SLOTS; i++)
    release_events(&self->flights[i].launch);
  for (gsize i = 0; i < G_N_ELEMENTS(self->queues); i++)
    g_clear_pointer(&self->queues[i], clReleaseCommandQueue);
  g_free(self);
}

static gboolean rests(const SwPipeline *self)
{
  return self->params.pace->busy_share < 1;
}

static gboolean overlaps(const SwPipeline *self)
{
  return self->params.overlap && self->params.depth > 1 && !rests(self);
}

gboolean sw_pipeline_is_empty(const SwPipeline *self)
{
  return self->submitted == self->retired;
}

double sw_pipeline_get_work_ms(const SwPipeline *self)
{
  return self->params.pace->target_ms / (overlaps(self) ? 2 : 1);
}

gboolean sw_pipeline_has_room(const SwPipeline *self, const SwSizer *sizer)
{
  if (sw_pipeline_is_empty(self))
    return TRUE;
  /* Under a limit, launches that cannot be made short enough must not wait for each other too. */
  if (self->params.pace->limit_ms > 0 && sizer->latency_ms > self->params.pace->target_ms)
    return FALSE;
  return self->submitted - self->retired < self->params.depth && !rests(self) &&
         !sw_sizer_is_growing(sizer, sw_pipeline_get_work_ms(self));
}

SwLaunch *sw_pipeline_begin(SwPipeline *self, SwSizer *sizer)
{
  guint slot = self->submitted % SW_PIPELINE_SLOTS;
  Flight *flight = &self->flights[slot];
  gint64 rest_us = self->rest_until_us - g_get_monotonic_time();

  if (rest_us > 0)
    g_usleep((gulong)rest_us);
  release_events(&flight->launch);
  *flight = (Flight){
      .queue = overlaps(self) && !sw_pipeline_is_empty(self)
                   ? !self->flights[(self->submitted - 1) % SW_PIPELINE_SLOTS].queue
                   : 0,
      .work_target_ms = sw_pipeline_get_work_ms(self),
      .seen.begun_us = g_get_monotonic_time(),
  };
  flight->launch = (SwLaunch){
      .slot = slot,
      .queue = self->queues[flight->queue],
      .sizer = sizer,
      .units = sw_sizer_next(sizer, flight->work_target_ms, self->params.pace->limit_ms / 16),
      .slice.target_ms = (float)self->params.pace->target_ms,
  };
  return &flight->launch;
}

gboolean sw_pipeline_submit(SwPipeline *self, SwLaunch *launch, GError **error)
{
  Flight *flight = &self->flights[launch->slot];
  const SwSizer *sizer = launch->sizer;

  /* Launches that are flushed together may share one timeout. */
  if (!SW_CL(error, clFlush, launch->queue))
    return FALSE;
  flight->seen.submitted_us = g_get_monotonic_time();
  flight->seen.units = launch->units;
  flight->is_smallest = launch->units <= MAX(sizer->wave, 1);
  if (launch->units <= sizer->reach + sizer->reach / 2)
    flight->expected_us = (gint64)((double)launch->units * sizer->unit_ms * 1e3);
  self->submitted++;
  if (self->params.submitted)
    self->params.submitted(launch, flight->is_smallest, self->params.data);
  return TRUE;
}

static gboolean get_status(cl_event event, cl_int *status, GError **error)
{
  cl_int answer =
      clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL);

  if (answer == CL_SUCCESS && *status >= 0)
    return TRUE;
  return sw_fail(error, SW_ERROR_LOST, _("The driver ended a launch with error %d."),
                 answer == CL_SUCCESS ? *status : answer);
}

static void tell_late(const SwPipeline *self, const Flight *flight, double time_ms)
{
  if (self->params.late)
    self->params.late(time_ms, flight->is_smallest, self->params.data);
}

static gint64 get_spare_us(const SwPipeline *self)
{
  gint64 least_us = G_MAXINT64;

  if (self->submitted - self->retired < SW_PIPELINE_SLOTS)
    return 0;
  for (guint slot = 0; slot < SW_PIPELINE_SLOTS; slot++)
    least_us = MIN(least_us, self->flights[slot].expected_us);
  /* None where there is much to do on waking, such as fetching many records. */
  return self->host_us < least_us / 4 ? least_us + least_us / 16 : 0;
}

static void doze(const SwPipeline *self, const Flight *flight, gint64 now_us)
{
  gint64 waited_us = now_us - MAX(flight->seen.submitted_us, self->last_end_us);
  gint64 left_us = flight->expected_us - waited_us;
  gint64 sleep_us;

  if (self->submitted - self->retired > 2)
    /* Waking is most of the host's work, and the device has more to go on with: with every slot
     * taken, one waking can see to two launches. */
    sleep_us = MAX(left_us + get_spare_us(self), MAX(flight->expected_us / 4, waited_us / 8));
  else if (left_us > SPIN_US)
    sleep_us = MAX(left_us - left_us / 4 - SPIN_US / 2, 1);
  else if (left_us > -SPIN_US && !rests(self))
    sleep_us = 0;
  else
    sleep_us = MAX(waited_us / 32, 20);

  if (sleep_us > 0)
    g_usleep((gulong)MIN(sleep_us, LATE_US));
  else
    g_thread_yield();
}

/* clWaitForEvents() would spin a core, and could not be given up. */
static gboolean poll_until_done(SwPipeline *self, Flight *flight, GError **error)
{
  const SwLaunch *launch = &flight->launch;
  cl_event last = launch->last ? launch->last : launch->first;
  gint64 late_us = MIN(2 * flight->expected_us + LATE_US, ALWAYS_LATE_US), told_us = 0;

  for (;;) {
    gint64 now_us = g_get_monotonic_time();
    cl_int status, kernel_status;

    if (!get_status(launch->done ? launch->done : last, &status, error))
      return FALSE;
    kernel_status = status;
    if (launch->done && !get_status(last, &kernel_status, error))
      return FALSE;
    if (status == CL_COMPLETE)
      return TRUE;

    if (kernel_status != CL_COMPLETE)
      flight->seen.unfinished_us = now_us;
    if (kernel_status > CL_RUNNING && self->compute->device->compiles_at_launch && !launch->last)
      flight->seen.free_us = now_us;

    gint64 running_us = now_us - flight->seen.free_us;
    if (now_us - MAX(told_us, flight->seen.submitted_us) >= LATE_US &&
        (running_us > late_us || flight->seen.free_us == now_us)) {
      told_us = now_us;
      tell_late(self, flight, (double)running_us / 1e3);
    }
    if (kernel_status != CL_COMPLETE &&
        !sw_pace_check_time(self->params.pace->limit_ms, (double)running_us / 1e3, error))
      return FALSE;
    doze(self, flight, now_us);
  }
}

static guint64 get_time_ns(cl_event event, cl_profiling_info which)
{
  cl_ulong time_ns = 0;

  return clGetEventProfilingInfo(event, which, sizeof time_ns, &time_ns, NULL) == CL_SUCCESS
             ? time_ns
             : 0;
}

static SwLaunch *retire_oldest(SwPipeline *self, GError **error)
{
  Flight *flight = &self->flights[self->retired % SW_PIPELINE_SLOTS];
  SwLaunch *launch = &flight->launch;
  SwObservation *seen = &flight->seen;

  if (self->retired > 0) {
    gint64 host_us = g_get_monotonic_time() - self->timing.previous_ended_us;
    self->host_us = MAX(MIN(host_us, LATE_US), self->host_us - self->host_us / 8);
  }
  seen->free_us = MAX(seen->submitted_us, self->queue_free_us[flight->queue]);
  if (!poll_until_done(self, flight, error))
    return NULL;

  seen->ended_us = self->queue_free_us[flight->queue] = g_get_monotonic_time();
  seen->queued_ns = get_time_ns(launch->first, CL_PROFILING_COMMAND_QUEUED);
  seen->start_ns = get_time_ns(launch->first, CL_PROFILING_COMMAND_START);
  seen->end_ns = get_time_ns(launch->last ? launch->last : launch->first, CL_PROFILING_COMMAND_END);
  release_events(launch);
  self->retired++;

  SwDuration duration = sw_timing_measure(&self->timing, seen);
  self->last_end_us =
      MIN((gint64)(duration.start_s * 1e6 + duration.time_ms * 1e3), seen->ended_us);
  launch->slice.start_s = duration.start_s;
  launch->slice.time_ms = (float)duration.time_ms;
  launch->slice.work_ms = (float)duration.work_ms;
  sw_sizer_record(launch->sizer, launch->units, duration.cost_ms, flight->work_target_ms);

  if (rests(self)) {
    double rest_us = duration.time_ms * 1e3 * (1 / self->params.pace->busy_share - 1);
    self->rest_until_us = seen->ended_us + (gint64)MIN(rest_us, LONGEST_REST_US);
  }

  /* Some drivers report success for a launch that they killed. */
  if (!sw_pace_check_time(self->params.pace->limit_ms, duration.time_ms, error)) {
    tell_late(self, flight, duration.time_ms);
    return NULL;
  }
  return launch;
}

SwLaunch *sw_pipeline_wait(SwPipeline *self, GError **error)
{
  GError *cause = NULL;
  SwLaunch *launch = retire_oldest(self, &cause);

  if (launch)
    return launch;
  if (self->params.lost)
    self->params.lost(cause, self->params.data);
  g_propagate_error(error, cause);
  return NULL;
}
