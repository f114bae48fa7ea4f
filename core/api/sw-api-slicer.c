#include "api/sw-api-program.h"
#include "slicer/sw-plain-slicer.h"

#include <math.h>

/* Past this change of cost, timings that were mostly a launch's own overhead say nothing. */
#define MOST_COST_CHANGE 16

struct SlicewatchSlicer {
  cl_command_queue queue;
  gboolean is_in_order;
  SwCompute *compute;
  SwApiProgram program;
  char name[256];
  SwRange request; /* as the caller gave the range that `plain` has */
  SwPlainSlicer plain;
  double cost; /* that the timings are for */
  SwPace pace;
  SwPipeline *pipeline; /* made when first needed */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SlicewatchSlicer, slicewatch_slicer_free)

static SlicewatchSlicer *slicer_new(cl_command_queue queue, cl_kernel kernel, GError **error)
{
  g_autoptr(SlicewatchSlicer) self = g_new0(SlicewatchSlicer, 1);
  cl_command_queue_properties properties = 0;

  self->compute = sw_api_compute_new(queue, error);
  if (!self->compute ||
      !sw_api_program_read(&self->program, kernel, self->compute->device->handle, error) ||
      !SW_CL(error, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties,
             &properties, NULL))
    return NULL;
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof self->name - 1, self->name, NULL);

  clRetainCommandQueue(queue);
  clRetainKernel(kernel);
  self->queue = queue;
  self->is_in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  sw_plain_slicer_init(&self->plain, kernel, self->compute->device);
  self->plain.is_fixed = self->program.fixed.dims > 0;
  self->plain.takes_native = TRUE;
  return g_steal_pointer(&self);
}

cl_int slicewatch_slicer_new(SlicewatchSlicer **slicer, cl_command_queue queue, cl_kernel kernel,
                             SlicewatchReport *report)
{
  g_autoptr(GError) error = NULL;

  if (slicer)
    *slicer = slicer_new(queue, kernel, &error);
  else
    g_set_error(&error, SW_ERROR, SW_ERROR_INPUT, _("There is nowhere to put the slicer."));
  return sw_api_conclude(error, report);
}

void slicewatch_slicer_free(SlicewatchSlicer *slicer)
{
  if (!slicer)
    return;
  g_clear_pointer(&slicer->pipeline, sw_pipeline_free);
  g_clear_pointer(&slicer->plain.kernel, clReleaseKernel);
  g_clear_pointer(&slicer->queue, clReleaseCommandQueue);
  g_clear_pointer(&slicer->compute, sw_compute_free);
  g_free(slicer);
}

static gboolean is_same_range(const SwRange *a, const SwRange *b)
{
  return a->dims == b->dims && memcmp(a->size, b->size, sizeof a->size) == 0 &&
         memcmp(a->local, b->local, sizeof a->local) == 0 &&
         memcmp(a->offset, b->offset, sizeof a->offset) == 0;
}

static gboolean set_range(SlicewatchSlicer *self, const SwRange *request, GError **error)
{
  const SwApiProgram *program = &self->program;
  gboolean is_fixed = self->plain.is_fixed;
  SwGroupRules rules = {self->name, self->plain.kernel, self->compute->device->handle,
                        !program->sight.sees_groups && (is_fixed || !program->sight.sees_range)};
  SwRange range = *request;

  self->plain.place = (SwPlainPlace){0};
  if (is_same_range(request, &self->request))
    return TRUE;

  if (is_fixed && range.local[0] == 0)
    memcpy(range.local, program->fixed.local, sizeof range.local);
  if (is_fixed && !is_same_range(&range, &program->fixed))
    return sw_fail(error, SW_ERROR_INPUT, _("The kernel’s program was built for another range."));
  if (!sw_range_fix_local(&range, &rules, error))
    return FALSE;
  if (!is_fixed && !sw_plain_fits_generic(&range))
    return sw_fail(
        error, SW_ERROR_INPUT,
        _("A range or offset this large has to be given to slicewatch_build_program()."));

  self->request = *request;
  sw_plain_slicer_start(&self->plain, &range, SW_EVERYTHING);
  return TRUE;
}

static void set_cost(SlicewatchSlicer *self, double cost)
{
  double change = cost > 0 && self->cost > 0 ? cost / self->cost : INFINITY;

  self->cost = cost;
  if (!(change <= MOST_COST_CHANGE))
    sw_plain_slicer_forget(&self->plain);
  else
    for (guint i = 0; i < SW_RANGE_MAX_BOXES; i++)
      self->plain.sizers[i].unit_ms *= MAX(change, 1.0 / MOST_COST_CHANGE);
}

/* Costs no more than the caller's own launch and wait would. The clock also counts what was in the
 * queue before, which errs on the safe side. */
static gboolean run_whole(SlicewatchSlicer *self, SwApiCall *call, GError **error)
{
  if (!self->is_in_order && !SW_CL(error, clFinish, self->queue))
    return FALSE;

  gint64 start_us = g_get_monotonic_time();
  gboolean is_enqueued =
      sw_plain_slicer_enqueue_whole(&self->plain, self->queue, NULL, NULL, error);
  if (!SW_CL(is_enqueued ? error : NULL, clFinish, self->queue) || !is_enqueued)
    return FALSE;

  SwSlice slice = {.items = call->total_items,
                   .time_ms = (float)(g_get_monotonic_time() - start_us) / 1e3F};
  sw_sizer_record(&self->plain.sizers[0], self->plain.boxes[0].stripes.units, slice.time_ms,
                  self->pace.target_ms);
  sw_api_call_report(call, &slice);
  return TRUE;
}

static gboolean run_slices(SlicewatchSlicer *self, SwApiCall *call, GError **error)
{
  SwPlainSlicer *plain = &self->plain;

  for (;;) {
    gboolean has_more = !sw_plain_slicer_is_done(plain) && !call->is_cancelled;
    SwLaunch *launch;

    if (has_more && sw_pipeline_has_room(self->pipeline, sw_plain_slicer_get_sizer(plain))) {
      launch = sw_pipeline_begin(self->pipeline, sw_plain_slicer_get_sizer(plain));
      if (!sw_plain_slicer_enqueue(plain, launch, error) ||
          !sw_pipeline_submit(self->pipeline, launch, error))
        return FALSE;
    } else if (!sw_pipeline_is_empty(self->pipeline)) {
      if (!(launch = sw_pipeline_wait(self->pipeline, error)))
        return FALSE;
      sw_api_call_report(call, &launch->slice);
    } else {
      return sw_plain_slicer_is_done(plain) || sw_api_fail_cancelled(error);
    }
  }
}

static gboolean run_sliced(SlicewatchSlicer *self, SwApiCall *call, GError **error)
{
  SwPipelineParams params = {.pace = &self->pace,
                             .overlap = self->compute->device->overlaps_shared_buffers,
                             .finishes = TRUE};

  if (!SW_CL(error, clFinish, self->queue) ||
      (!self->pipeline && !(self->pipeline = sw_pipeline_new(self->compute, &params, error))))
    return FALSE;
  if (run_slices(self, call, error))
    return TRUE;
  g_clear_pointer(&self->pipeline, sw_pipeline_free);
  sw_plain_slicer_forget(&self->plain);
  return FALSE;
}

static gboolean run(SlicewatchSlicer *self, const SwRange *request, double cost, SwApiCall *call,
                    GError **error)
{
  if (!self)
    return sw_fail(error, SW_ERROR_INPUT, _("The slicer is NULL."));
  call->total_items = sw_extent_count(request->size);
  if (call->total_items == 0)
    return SW_CL(error, clFinish, self->queue);
  if (!set_range(self, request, error))
    return FALSE;

  set_cost(self, cost);
  self->pace = sw_api_make_pace(self->compute->device, call->params);
  if (sw_plain_slicer_estimate_whole_ms(&self->plain, self->pace.target_ms) <= self->pace.target_ms)
    return run_whole(self, call, error);
  return run_sliced(self, call, error);
}

cl_int slicewatch_slicer_run(SlicewatchSlicer *slicer, cl_uint dims, const size_t *offset,
                             const size_t *global, const size_t *local, double cost,
                             const SlicewatchParams *params)
{
  SwApiCall call = sw_api_call_make(params);
  g_autoptr(GError) error = NULL;
  SwRange request;

  if (sw_api_read_range(&request, dims, offset, global, local, &error))
    run(slicer, &request, cost, &call, &error);
  return sw_api_conclude(error, call.params->report);
}

cl_int slicewatch_run_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                             const size_t *offset, const size_t *global, const size_t *local,
                             const SlicewatchParams *params)
{
  g_autoptr(SlicewatchSlicer) slicer = NULL;
  cl_int status =
      slicewatch_slicer_new(&slicer, queue, kernel, sw_api_call_make(params).params->report);

  return status != CL_SUCCESS
             ? status
             : slicewatch_slicer_run(slicer, dims, offset, global, local, 0, params);
}
