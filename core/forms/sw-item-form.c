#include "forms/sw-forms.h"

#include "runner/sw-buffers.h"
#include "slicer/sw-item-slicer.h"

#define LEASE_S 0.25 /* of work to ask for at a time */

typedef struct {
  SwWorker *worker;
  const SwPlan *plan;
  const SwStage *stage;
  SwBuffers *buffers;

  /* Written since the last commit. */
  GArray *done;
  SwCommit commit;
} Form;

/* A batch on its way to the disk. */
typedef struct {
  SwItemBatch *batch;
  guint64 keys[SW_STRIPES];
  SwPiece pieces[2][SW_STRIPES];
} Parcel;

gboolean sw_item_form_settle(SwPlan *plan, const SwCompute *compute, gboolean is_shared,
                             GError **error)
{
  const SwStage *stage = plan->stages->pdata[0];
  SwManifest *manifest = plan->manifest;

  if (stage->dims != 1)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("An item function runs over one index, so its size is one number."));
  if (plan->record_table < 0 && plan->result_table < 0)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("An item function needs a struct sw_record or a struct sw_result to put its "
                     "output in."));
  manifest->items = stage->size[0];
  manifest->positions =
      sw_window_find(manifest->items, manifest->max_results > 0, G_MAXUINT64).positions.end;
  manifest->is_striped = TRUE;
  return TRUE;
}

static guint get_row_bytes(const SwPlan *plan, int table)
{
  return table < 0 ? 0 : ((const SwSchema *)plan->manifest->tables->pdata[table])->row_bytes;
}

static gboolean reads_rows(const SwPlan *plan)
{
  for (guint i = 0; i < plan->buffers->len; i++) {
    const SwBuffer *buffer = plan->buffers->pdata[i];
    if (buffer->count * buffer->type.size_bytes >= plan->manifest->items)
      return TRUE;
  }
  return FALSE;
}

static gboolean bind_arguments(cl_kernel kernel, gpointer data, GError **error)
{
  Form *self = data;

  return sw_buffers_bind(self->buffers, self->stage, kernel, SW_ITEM_FIRST_ARGUMENT, 0, error);
}

static void report(const SwSlice *slice, gpointer data)
{
  sw_worker_report(((Form *)data)->worker, slice);
}

static gboolean is_halting(gpointer data)
{
  return sw_worker_is_halting(((Form *)data)->worker);
}

static void free_parcel(gpointer data)
{
  Parcel *parcel = data;

  sw_item_batch_free(parcel->batch);
  g_free(parcel);
}

/* Queues one stream of the batch, and returns its number of rows. */
static guint64 write_stream(Form *self, Parcel *parcel, SwStream stream, int table,
                            GDestroyNotify release)
{
  guint row_bytes = get_row_bytes(self->plan, table);
  SwPiece *pieces = parcel->pieces[stream];
  gsize n_pieces = 0;
  guint64 rows = 0;

  for (guint stripe = 0; stripe < SW_STRIPES && row_bytes > 0; stripe++) {
    const GByteArray *bytes = parcel->batch->streams[stream][stripe];
    if (bytes->len == 0)
      continue;
    pieces[n_pieces++] = (SwPiece){(const guint8 *)&parcel->keys[stripe], sizeof(guint64),
                                   bytes->len / row_bytes, bytes->data, bytes->len};
    rows += bytes->len / row_bytes;
  }
  if (n_pieces > 0 || release)
    sw_worker_write(self->worker, SW_FILE_RESULTS, (guint)MAX(table, 0), pieces, n_pieces, release,
                    parcel);
  return rows;
}

static void commit(Form *self)
{
  self->commit.done = (const SwInterval *)self->done->data;
  self->commit.n_done = self->done->len;
  sw_worker_commit(self->worker, &self->commit);
  self->commit = (SwCommit){0};
  g_array_set_size(self->done, 0);
}

static void deliver(SwItemBatch *batch, gpointer data)
{
  Form *self = data;
  Parcel *parcel = g_new(Parcel, 1);

  parcel->batch = batch;
  for (guint stripe = 0; stripe < SW_STRIPES; stripe++) {
    SwInterval items = sw_item_batch_get_items(batch, stripe);
    parcel->keys[stripe] = GUINT64_TO_BE(items.first);
    self->commit.items += batch->is_unfinished ? 0 : items.end - items.first;
  }
  if (!batch->is_unfinished)
    sw_intervals_add(self->done, batch->positions);

  write_stream(self, parcel, SW_STREAM_RESULTS, self->plan->result_table, NULL);
  self->commit.results +=
      write_stream(self, parcel, SW_STREAM_RECORDS, self->plan->record_table, free_parcel);
}

/* FALSE once the supervisor has no more. */
static gboolean top_up(Form *self, SwItemSlicer *slicer)
{
  guint64 want = (guint64)MAX(sw_item_slicer_get_rate(slicer) * LEASE_S, 1);
  SwWork work;

  if (sw_item_slicer_get_backlog(slicer) > want / 4)
    return TRUE;
  if (!sw_worker_take(self->worker, want, &work))
    return FALSE;
  sw_item_slicer_add(slicer, work.positions);
  return TRUE;
}

static gboolean drive(Form *self, SwItemSlicer *slicer, GError **error)
{
  gboolean has_more = TRUE;

  for (;;) {
    has_more = has_more && top_up(self, slicer);
    if (!sw_item_slicer_advance(slicer, error))
      return FALSE;

    gboolean is_out = !has_more && sw_item_slicer_is_idle(slicer);
    gboolean halts = sw_worker_is_halting(self->worker);
    gboolean is_due = is_out || halts || sw_worker_is_commit_due(self->worker, 0);
    if (is_due && !sw_item_slicer_flush(slicer, error))
      return FALSE;
    if (is_due || self->done->len > 0)
      commit(self);

    /* A flush may hand work back, when a pause cuts a second pass short. */
    if (is_out && sw_item_slicer_is_idle(slicer)) {
      /* Waiting here, rather than returning, keeps the kernels for the next window. */
      has_more = sw_worker_await_work(self->worker);
      if (!has_more)
        return TRUE;
    } else if (halts && !sw_worker_proceed(self->worker)) {
      return TRUE;
    }
  }
}

gboolean sw_item_form_run(SwWorker *worker, GError **error)
{
  const SwPlan *plan = sw_worker_get_plan(worker);
  const SwCompute *compute = sw_worker_get_compute(worker);
  g_autoptr(SwBuffers) buffers = sw_buffers_new(plan, compute, error);
  g_autoptr(GArray) done = sw_intervals_new();
  g_autoptr(GString) macros = g_string_new(NULL);
  Form form = {worker, plan, plan->stages->pdata[0], buffers, .done = done};

  if (!buffers)
    return FALSE;
  sw_stage_append_macros(form.stage, macros);

  SwItemSlicerParams params = {
      .kernel.source = plan->source,
      .kernel.macros = macros->str,
      .kernel.record_bytes = get_row_bytes(plan, plan->record_table),
      .kernel.result_bytes = get_row_bytes(plan, plan->result_table),
      .kernel.reads_rows = reads_rows(plan),
      .kernel.local_size = (guint)form.stage->local[0],
      .kernel.buffer_bytes = sw_worker_get_buffer_bytes(worker),
      .pipeline = sw_worker_get_pipeline_params(worker),
      .bind = bind_arguments,
      .report = report,
      .deliver = deliver,
      .is_halting = is_halting,
      .data = &form,
  };
  params.pipeline.overlap = TRUE;

  g_autoptr(SwItemSlicer) slicer = sw_item_slicer_new(compute, &params, error);
  return slicer &&
         sw_item_slicer_start(slicer, plan->manifest->items, plan->manifest->max_results > 0,
                              error) &&
         drive(&form, slicer, error);
}
