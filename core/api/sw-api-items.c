#include "api/sw-api.h"
#include "base/sw-size.h"
#include "job/sw-plan.h"
#include "slicer/sw-item-slicer.h"

#define DELIVERY_US 100000

struct SlicewatchItems {
  cl_command_queue queue;
  SwCompute *compute;
  SwSource *source;
  SwSignature *signature;
  const SwKernelInfo *function;
  GString *macros;
  GPtrArray *values; /* a GByteArray for each parameter; empty until set */
  SwPace pace;
  SwItemSlicer *slicer; /* NULL after a run that did not finish */

  /* During a run. */
  SwApiCall *call;
  SlicewatchReceiver receive;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SlicewatchItems, slicewatch_items_free)

static guint get_row_bytes(const SwSchema *schema)
{
  return schema ? schema->row_bytes : 0;
}

static gboolean bind_arguments(cl_kernel kernel, gpointer data, GError **error)
{
  const SlicewatchItems *self = data;

  for (guint i = 0; i < self->values->len; i++) {
    const GByteArray *value = self->values->pdata[i];

    if (!SW_CL(error, clSetKernelArg, kernel, SW_ITEM_FIRST_ARGUMENT + i, value->len, value->data))
      return FALSE;
  }
  return TRUE;
}

static void report_slice(const SwSlice *slice, gpointer data)
{
  sw_api_call_report(((SlicewatchItems *)data)->call, slice);
}

static gboolean is_halting(gpointer data)
{
  return ((SlicewatchItems *)data)->call->is_cancelled;
}

static void deliver(SwItemBatch *batch, gpointer data)
{
  const SlicewatchItems *self = data;
  SlicewatchOutput output = {.record_bytes = get_row_bytes(self->signature->record),
                             .result_bytes = get_row_bytes(self->signature->result)};

  for (guint stripe = 0; stripe < SW_STRIPES && !self->call->is_cancelled; stripe++) {
    const GByteArray *records = batch->streams[SW_STREAM_RECORDS][stripe];
    const GByteArray *results = batch->streams[SW_STREAM_RESULTS][stripe];
    SwInterval items = sw_item_batch_get_items(batch, stripe);

    output.first_item = items.first;
    output.n_items = items.end - items.first;
    output.records = records->data;
    output.n_records = records->len / MAX(output.record_bytes, 1);
    output.results = results->data;
    output.n_results = results->len / MAX(output.result_bytes, 1);
    if (output.n_records > 0 || output.n_results > 0)
      self->call->is_cancelled = self->receive(&output, self->call->params->data) != 0;
  }
  sw_item_batch_free(batch);
}

static gboolean build(SlicewatchItems *self, GError **error)
{
  SwItemSlicerParams params = {
      .kernel = {.source = self->source,
                 .macros = self->macros->str,
                 .record_bytes = get_row_bytes(self->signature->record),
                 .result_bytes = get_row_bytes(self->signature->result),
                 .no_cache = TRUE},
      .pipeline = {.pace = &self->pace, .overlap = TRUE, .finishes = TRUE},
      .bind = bind_arguments,
      .report = report_slice,
      .deliver = deliver,
      .is_halting = is_halting,
      .data = self,
  };

  for (guint i = 0; i < self->function->params->len; i++)
    if (((SwParam *)self->function->params->pdata[i])->space == SW_SPACE_GLOBAL)
      params.kernel.reads_rows = TRUE;
  self->slicer = sw_item_slicer_new(self->compute, &params, error);
  return self->slicer != NULL;
}

static gboolean choose_function(SlicewatchItems *self, const char *name, GError **error)
{
  const SwSignature *signature = self->signature;

  for (guint i = 0; i < signature->kernels->len; i++) {
    const SwKernelInfo *info = signature->kernels->pdata[i];
    if (info->form == SW_FORM_ITEM && g_str_equal(info->name, name))
      self->function = info;
  }
  if (!self->function)
    return sw_fail(error, SW_ERROR_INPUT, _("The source has no SW_ITEM function “%s”."), name);
  if (!signature->record && !signature->result)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("An item function needs a struct sw_record or a struct sw_result to put its "
                     "output in."));
  if (!sw_kernel_info_check(self->function, error))
    return FALSE;

  g_autoptr(GArray) bindings = g_array_new(FALSE, FALSE, sizeof(SwBinding));
  for (guint i = 0; i < self->function->params->len; i++) {
    SwBinding binding = {.param = *(SwParam *)self->function->params->pdata[i]};

    g_array_append_val(bindings, binding);
    g_ptr_array_add(self->values, g_byte_array_new());
  }
  sw_stage_append_macros(&(SwStage){.kernel = self->function->name, .bindings = bindings},
                         self->macros);
  return TRUE;
}

static SlicewatchItems *items_new(cl_command_queue queue, const SwSourceParams *source,
                                  const char *function, GError **error)
{
  g_autoptr(SlicewatchItems) self = g_new0(SlicewatchItems, 1);

  self->macros = g_string_new(NULL);
  self->values = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
  if (!(self->compute = sw_api_compute_new(queue, error)) ||
      !(self->source = sw_source_new(source, error)) ||
      !(self->signature = sw_signature_inspect_uncached(self->compute, self->source, error)) ||
      !choose_function(self, function, error) || !build(self, error))
    return NULL;
  clRetainCommandQueue(queue);
  self->queue = queue;
  return g_steal_pointer(&self);
}

cl_int slicewatch_items_new(SlicewatchItems **items, cl_command_queue queue, const char *source,
                            const char *function, const char *options, SlicewatchReport *report)
{
  SwSourceParams params = {.path = "<source>", .text = source, .options = options};
  g_autoptr(GError) error = NULL;

  if (items)
    *items = NULL;
  if (items && source && function)
    *items = items_new(queue, &params, function, &error);
  else
    g_set_error(&error, SW_ERROR, SW_ERROR_INPUT, _("A required argument is NULL."));
  return sw_api_conclude(error, report);
}

void slicewatch_items_free(SlicewatchItems *items)
{
  if (!items)
    return;
  g_clear_pointer(&items->slicer, sw_item_slicer_free);
  g_clear_pointer(&items->signature, sw_signature_free);
  g_clear_pointer(&items->source, sw_source_free);
  g_clear_pointer(&items->compute, sw_compute_free);
  g_clear_pointer(&items->queue, clReleaseCommandQueue);
  g_ptr_array_unref(items->values);
  g_string_free(items->macros, TRUE);
  g_free(items);
}

cl_int slicewatch_items_set_arg(SlicewatchItems *items, cl_uint index, size_t size,
                                const void *value)
{
  if (!items || index >= items->values->len)
    return CL_INVALID_ARG_INDEX;

  const SwParam *param = items->function->params->pdata[index];
  if (size != (param->space == SW_SPACE_VALUE ? param->type.size_bytes : sizeof(cl_mem)))
    return CL_INVALID_ARG_SIZE;
  if (!value)
    return CL_INVALID_ARG_VALUE;
  g_byte_array_append(g_byte_array_set_size(items->values->pdata[index], 0), value, (guint)size);
  return CL_SUCCESS;
}

static gboolean drive(SlicewatchItems *self, guint64 count, GError **error)
{
  gint64 delivered_us = g_get_monotonic_time();

  if (!sw_item_slicer_start(self->slicer, count, FALSE, error))
    return FALSE;
  sw_item_slicer_add(self->slicer, sw_window_find(count, FALSE, 0).positions);

  while (!sw_item_slicer_is_idle(self->slicer) && !self->call->is_cancelled) {
    if (!sw_item_slicer_advance(self->slicer, error))
      return FALSE;
    if (sw_item_slicer_is_idle(self->slicer) ||
        g_get_monotonic_time() - delivered_us > DELIVERY_US) {
      if (!sw_item_slicer_flush(self->slicer, error))
        return FALSE;
      delivered_us = g_get_monotonic_time();
    }
  }
  return !self->call->is_cancelled || sw_api_fail_cancelled(error);
}

static gboolean check_run(const SlicewatchItems *self, guint64 count, SlicewatchReceiver receive,
                          GError **error)
{
  if (!self || !receive)
    return sw_fail(error, SW_ERROR_INPUT, _("A required argument is NULL."));
  if (count > SW_SIZE_MAX)
    return sw_fail(error, SW_ERROR_INPUT, _("The count is over 2^60."));
  for (guint i = 0; i < self->values->len; i++)
    if (((GByteArray *)self->values->pdata[i])->len == 0)
      return sw_fail(error, SW_ERROR_INPUT, _("The argument “%s” has not been set."),
                     ((SwParam *)self->function->params->pdata[i])->name);
  return TRUE;
}

cl_int slicewatch_items_run(SlicewatchItems *items, cl_ulong count, SlicewatchReceiver receive,
                            const SlicewatchParams *params)
{
  SwApiCall call = sw_api_call_make(params);
  g_autoptr(GError) error = NULL;

  if (check_run(items, count, receive, &error) && SW_CL(&error, clFinish, items->queue) &&
      count > 0 && (items->slicer || build(items, &error))) {
    call.total_items = count;
    items->call = &call;
    items->receive = receive;
    items->pace = sw_api_make_pace(items->compute->device, call.params);
    if (!drive(items, count, &error))
      g_clear_pointer(&items->slicer, sw_item_slicer_free);
    items->call = NULL;
  }
  return sw_api_conclude(error, call.params->report);
}
