/* Moves a step job's tasks between the device and the host. */

#include "slicer/sw-step-private.h"

#define CHUNK_BYTES (4u << 20)

gboolean sw_step_kernel_write(const SwStepKernel *self, SwStepBuffer buffer, gsize offset_bytes,
                              const void *from, gsize size_bytes, GError **error)
{
  /* Slices go to another queue, and a blocking write only promises to have read its source. */
  return SW_CL(error, clEnqueueWriteBuffer, self->compute->queue, self->buffers[buffer], CL_TRUE,
               offset_bytes, size_bytes, from, 0, NULL, NULL) &&
         SW_CL(error, clFinish, self->compute->queue);
}

gboolean sw_step_kernel_reset_lists(const SwStepKernel *self, GError **error)
{
  gsize length = 2 * (gsize)self->slots;
  g_autofree guint32 *lists = g_new(guint32, length);

  for (gsize i = 0; i < length; i++)
    lists[i] = (guint32)(i % self->slots);
  return sw_step_kernel_write(self, SW_STEP_LISTS, 0, lists, length * sizeof *lists, error);
}

static gboolean save_chunk(const SwStepKernel *self, const SwStepTask *tasks, gsize first, gsize n,
                           guint8 *states, SwStepRowsFunc func, gpointer data, GError **error)
{
  gsize row_bytes = sizeof(SwStepTask) + self->state_bytes, n_live = 0;

  for (gsize i = 0; i < n; i++)
    n_live += tasks[first + i].status == SW_STEP_TASK_LIVE;
  if (n_live == 0)
    return TRUE;
  if (!sw_step_kernel_read(self, self->buffers[SW_STEP_STATES], first * self->stride_bytes, states,
                           n * self->stride_bytes, error))
    return FALSE;

  guint8 *rows = g_malloc_n(n_live, row_bytes), *row = rows;
  for (gsize i = 0; i < n; i++) {
    SwStepTask task = tasks[first + i];

    if (task.status != SW_STEP_TASK_LIVE)
      continue;
    task.block = task.slice = 0;
    memcpy(row, &task, sizeof task);
    memcpy(row + sizeof task, states + i * self->stride_bytes, self->state_bytes);
    row += row_bytes;
  }
  func(rows, n_live, data);
  return TRUE;
}

gboolean sw_step_kernel_save(SwStepKernel *self, SwStepRowsFunc func, gpointer data, GError **error)
{
  gsize chunk = MIN(CHUNK_BYTES / self->stride_bytes, self->slots);
  g_autofree SwStepTask *tasks = g_new(SwStepTask, self->slots);
  g_autofree guint8 *states = g_malloc_n(chunk, self->stride_bytes);

  if (!sw_step_kernel_read(self, self->buffers[SW_STEP_TASKS], 0, tasks,
                           self->slots * sizeof *tasks, error))
    return FALSE;
  for (gsize first = 0; first < self->slots; first += chunk)
    if (!save_chunk(self, tasks, first, MIN(chunk, self->slots - first), states, func, data, error))
      return FALSE;
  return TRUE;
}

static gboolean load_chunk(const SwStepKernel *self, const guint8 *rows, gsize first, gsize n,
                           GError **error)
{
  gsize row_bytes = sizeof(SwStepTask) + self->state_bytes;
  g_autofree SwStepTask *tasks = g_new(SwStepTask, n);
  g_autofree guint8 *states = g_malloc0_n(n, self->stride_bytes);

  for (gsize i = 0; i < n; i++) {
    const guint8 *row = rows + (first + i) * row_bytes;

    memcpy(&tasks[i], row, sizeof *tasks);
    memcpy(states + i * self->stride_bytes, row + sizeof *tasks, self->state_bytes);
  }
  return sw_step_kernel_write(self, SW_STEP_TASKS, first * sizeof *tasks, tasks, n * sizeof *tasks,
                              error) &&
         sw_step_kernel_write(self, SW_STEP_STATES, first * self->stride_bytes, states,
                              n * self->stride_bytes, error);
}

/* The next round takes up the last one's accounts. */
static gboolean amend_round(const SwStepKernel *self, gsize offset_bytes, const void *value,
                            gsize size_bytes, GError **error)
{
  return sw_step_kernel_write(self, SW_STEP_ROUNDS,
                              self->last_round * sizeof(SwStepRound) + offset_bytes, value,
                              size_bytes, error);
}

gboolean sw_step_kernel_load(SwStepKernel *self, const guint8 *rows, guint32 n_rows, GError **error)
{
  gsize chunk = CHUNK_BYTES / self->stride_bytes;

  for (gsize first = 0; first < n_rows; first += chunk)
    if (!load_chunk(self, rows, first, MIN(chunk, n_rows - first), error))
      return FALSE;
  return sw_step_kernel_reset_lists(self, error) &&
         amend_round(self, G_STRUCT_OFFSET(SwStepRound, survivors), &n_rows, sizeof n_rows, error);
}

gboolean sw_step_kernel_save_best(SwStepKernel *self, void *state, GError **error)
{
  return sw_step_kernel_read(self, self->buffers[SW_STEP_BEST], 0, state, self->state_bytes, error);
}

gboolean sw_step_kernel_load_best(SwStepKernel *self, const void *state, guint64 rank,
                                  GError **error)
{
  return sw_step_kernel_write(self, SW_STEP_BEST, 0, state, self->state_bytes, error) &&
         amend_round(self, G_STRUCT_OFFSET(SwStepRound, best_rank), &rank, sizeof rank, error);
}
