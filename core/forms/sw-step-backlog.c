#include "forms/sw-step-backlog.h"

#include <math.h>

#include "forms/sw-step-settings.h"

#define PIECE_BYTES (4u << 20)

/* The best state is saved like a task, under its own key, with its rank for an item. */
static const guint8 task_key = 0, best_key = 1;

struct SwStepBacklog {
  SwWorker *worker;
  SwStepKernel *kernel;
  guint table;
  gsize row_bytes;
  GByteArray *rows;
  guint8 *best_row;
};

typedef struct {
  SwPiece piece;
  guint8 *rows;
} Parcel;

static SwStepTask get_task(const guint8 *row)
{
  SwStepTask task;

  memcpy(&task, row, sizeof task);
  return task;
}

static guint64 get_rank(const guint8 *row)
{
  return row ? get_task(row).place.item : SW_STEP_NO_RANK;
}

SwStepBacklog *sw_step_backlog_new(SwWorker *worker, SwStepKernel *kernel)
{
  const SwPlan *plan = sw_worker_get_plan(worker);
  SwStepBacklog *self = g_new0(SwStepBacklog, 1);

  self->worker = worker;
  self->kernel = kernel;
  self->table = sw_step_get_task_table(plan);
  self->row_bytes = sizeof(SwStepTask) + plan->state_bytes;
  self->rows = g_byte_array_new();
  return self;
}

void sw_step_backlog_free(SwStepBacklog *self)
{
  g_byte_array_unref(self->rows);
  g_free(self->best_row);
  g_free(self);
}

gsize sw_step_backlog_get_length(const SwStepBacklog *self)
{
  return self->rows->len / self->row_bytes;
}

static gboolean read_piece(guint table, const SwPiece *piece, gpointer data, GError **error)
{
  SwStepBacklog *self = data;

  if (table != self->table || piece->key_bytes != 1 || piece->size_bytes == 0 ||
      piece->size_bytes != piece->rows * self->row_bytes)
    return sw_fail(error, SW_ERROR_CORRUPT, _("The saved tasks in %s do not belong to its job."),
                   sw_worker_get_folder(self->worker));

  if (piece->key[0] == task_key) {
    g_byte_array_append(self->rows, piece->data, (guint)piece->size_bytes);
  } else if (get_rank(piece->data) < get_rank(self->best_row)) {
    g_free(self->best_row);
    self->best_row = g_memdup2(piece->data, self->row_bytes);
  }
  return TRUE;
}

gboolean sw_step_backlog_read(SwStepBacklog *self, const SwDataFile *snapshot, GError **error)
{
  return sw_data_foreach(sw_worker_get_folder(self->worker), snapshot->number,
                         snapshot->length_bytes, read_piece, self, error);
}

gboolean sw_step_backlog_load(SwStepBacklog *self, SwStepTally *standing, GError **error)
{
  gsize length = sw_step_backlog_get_length(self);
  guint32 n_rows = (guint32)MIN(length, sw_step_kernel_get_shape(self->kernel)->lanes);
  gsize kept_bytes = (length - n_rows) * self->row_bytes;
  const guint8 *rows = self->rows->data + kept_bytes;

  if (!sw_step_kernel_load(self->kernel, rows, n_rows, error))
    return FALSE;
  standing->live = n_rows;
  standing->live_items = 0;
  for (guint32 i = 0; i < n_rows; i++)
    standing->live_items += exp2(-(double)get_task(rows + i * self->row_bytes).splits);

  g_byte_array_set_size(self->rows, (guint)kept_bytes);
  if (kept_bytes == 0)
    g_free(g_byte_array_steal(self->rows, NULL));
  if (get_rank(self->best_row) >= standing->best_rank)
    return TRUE;
  standing->best_rank = get_rank(self->best_row);
  return sw_step_kernel_load_best(self->kernel, self->best_row + sizeof(SwStepTask),
                                  standing->best_rank, error);
}

static void free_parcel(gpointer data)
{
  g_free(((Parcel *)data)->rows);
  g_free(data);
}

static void write_rows(SwStepBacklog *self, const guint8 *key, guint8 *rows, gsize n_rows)
{
  Parcel *parcel = g_new(Parcel, 1);

  parcel->piece = (SwPiece){key, 1, n_rows, rows, n_rows * self->row_bytes};
  parcel->rows = rows;
  sw_worker_write(self->worker, SW_FILE_SNAPSHOT, self->table, &parcel->piece, 1, free_parcel,
                  parcel);
}

static void write_tasks(guint8 *rows, gsize n_rows, gpointer data)
{
  write_rows(data, &task_key, rows, n_rows);
}

static gboolean save_best(SwStepBacklog *self, guint64 rank, GError **error)
{
  SwStepTask task = {.place.item = rank};
  g_autofree guint8 *row = g_malloc(self->row_bytes);

  memcpy(row, &task, sizeof task);
  if (!sw_step_kernel_save_best(self->kernel, row + sizeof task, error))
    return FALSE;
  write_rows(self, &best_key, g_steal_pointer(&row), 1);
  return TRUE;
}

gboolean sw_step_backlog_save(SwStepBacklog *self, const SwStepTally *standing, GError **error)
{
  gsize length = sw_step_backlog_get_length(self), most_rows = PIECE_BYTES / self->row_bytes;

  if (standing->live > 0 && !sw_step_kernel_save(self->kernel, write_tasks, self, error))
    return FALSE;
  /* Last, because the last are loaded first: the tasks that have waited get their turn. */
  for (gsize first = 0; first < length; first += most_rows) {
    gsize n_rows = MIN(most_rows, length - first);
    write_tasks(g_memdup2(self->rows->data + first * self->row_bytes, n_rows * self->row_bytes),
                n_rows, self);
  }
  return standing->best_rank == SW_STEP_NO_RANK || standing->live + length == 0 ||
         save_best(self, standing->best_rank, error);
}
