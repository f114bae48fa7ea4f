#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "store/sw-coverage.h"
#include "store/sw-data.h"
#include "store/sw-file.h"
#include "store/sw-folder.h"
#include "store/sw-layout.h"
#include "store/sw-slice-log.h"
#include "store/sw-table.h"

#define BATCH_SLICES 256

typedef struct {
  char *shown; /* the folder as it was typed */
  SwRunInfo *info;
  guint first_device; /* in the merged run */
  guint64 next_slice;
  SwSlice slices[BATCH_SLICES];
} Shard;

static void free_shard(gpointer data)
{
  Shard *self = data;

  g_free(self->shown);
  g_clear_pointer(&self->info, sw_run_info_free);
  g_free(self);
}

static gboolean is_finished(const SwRunInfo *info)
{
  if (sw_coverage_is_finished(info->manifest, info->checkpoint))
    return TRUE;
  if (info->manifest->max_results == 0)
    return FALSE;

  g_autoptr(SwTable) table = sw_table_open(info->path, info->checkpoint, NULL, NULL);
  return table && sw_table_has_its_share(table);
}

static gboolean check_shard(const Shard *self, const Shard *first, GError **error)
{
  const SwManifest *own = self->info->manifest, *other = first->info->manifest;

  if (!g_str_equal(own->fingerprint, other->fingerprint) || own->items != other->items ||
      own->positions != other->positions || own->max_results != other->max_results)
    return sw_fail(
        error, SW_ERROR_INPUT,
        _("“%s” is from a different job than “%s”: their source, settings or inputs differ."),
        self->shown, first->shown);
  if (own->n_shards != other->n_shards)
    return sw_fail(
        error, SW_ERROR_INPUT,
        _("“%s” is shard %u/%u and “%s” is shard %u/%u, so they are from different splits."),
        self->shown, own->shard, own->n_shards, first->shown, other->shard, other->n_shards);
  if (self->info->is_running)
    return sw_fail(error, SW_ERROR_INPUT, _("Shard %u/%u in “%s” is unfinished and still running."),
                   own->shard, own->n_shards, self->shown);
  if (is_finished(self->info))
    return TRUE;
  if (self->info->checkpoint->damage)
    return sw_fail(error, SW_ERROR_CORRUPT, "%s", self->info->checkpoint->damage);
  return sw_fail(error, SW_ERROR_INPUT, _("Shard %u/%u in “%s” is unfinished; resume it first."),
                 own->shard, own->n_shards, self->shown);
}

static guint get_number(const Shard *self)
{
  return self->info->manifest->shard;
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
  guint first = get_number(*(Shard *const *)a), second = get_number(*(Shard *const *)b);

  return (first > second) - (first < second);
}

/* `shards` is sorted. */
static gboolean check_each_once(const GPtrArray *shards, GError **error)
{
  Shard **all = (Shard **)shards->pdata;
  guint n_shards = all[0]->info->manifest->n_shards, missing = 0;

  for (guint i = 1; i < shards->len; i++)
    if (get_number(all[i - 1]) == get_number(all[i]))
      return sw_fail(error, SW_ERROR_INPUT, _("Shard %u/%u is given twice, as “%s” and “%s”."),
                     get_number(all[i]), n_shards, all[i - 1]->shown, all[i]->shown);
  while (missing < shards->len && get_number(all[missing]) == missing)
    missing++;
  if (shards->len + 1 == n_shards)
    return sw_fail(error, SW_ERROR_INPUT, _("Shard %u/%u is missing."), missing, n_shards);
  if (shards->len < n_shards)
    return sw_fail(error, SW_ERROR_INPUT, _("Shard %u/%u is missing, along with %u more."), missing,
                   n_shards, n_shards - shards->len - 1);
  return TRUE;
}

static gboolean load_shards(GPtrArray *shards, const char *const *paths, GError **error)
{
  if (!*paths)
    return sw_fail(error, SW_ERROR_INPUT, _("Name the run folders to merge."));
  for (; *paths; paths++) {
    Shard *shard = g_new0(Shard, 1);

    g_ptr_array_add(shards, shard);
    shard->shown = g_filename_display_name(*paths);
    shard->info = sw_run_info_load(*paths, error);
    if (!shard->info || !check_shard(shard, shards->pdata[0], error))
      return FALSE;
  }
  g_ptr_array_sort(shards, compare_numbers);
  return check_each_once(shards, error);
}

/* Files that a checkpoint lists are never changed, so two runs can share them. */
static gboolean link_or_copy(const char *from, const char *to, GError **error)
{
  g_autofree char *parent = g_path_get_dirname(to);
  g_autoptr(GFile) source = g_file_new_for_path(from);
  g_autoptr(GFile) target = g_file_new_for_path(to);
  g_autoptr(GError) failure = NULL;
  GStatBuf info;

  if (g_stat(from, &info) != 0)
    return sw_file_fail_read(from, errno, error);
  if (g_mkdir_with_parents(parent, 0777) != 0)
    return sw_file_fail_write(parent, errno, error);
  if (linkat(AT_FDCWD, from, AT_FDCWD, to, AT_SYMLINK_FOLLOW) == 0)
    return TRUE;
  if (sw_folder_get_room_bytes(parent) < info.st_size)
    return sw_file_fail_write(to, ENOSPC, error);
  return g_file_copy(source, target, G_FILE_COPY_NONE, NULL, NULL, NULL, &failure) ||
         sw_fail(error, SW_ERROR_STORE, "%s.", failure->message);
}

static gboolean adopt_if_there(const char *from, const char *to, const char *name, GError **error)
{
  g_autofree char *source = g_build_filename(from, name, NULL);
  g_autofree char *target = g_build_filename(to, name, NULL);

  return !g_file_test(source, G_FILE_TEST_EXISTS) || link_or_copy(source, target, error);
}

static gboolean adopt_job(const char *from, const char *to, GError **error)
{
  g_autofree char *inputs = g_build_filename(from, SW_NAME_INPUTS, NULL);
  g_autoptr(GDir) dir = g_dir_open(inputs, 0, NULL);
  const char *name;

  while (dir && (name = g_dir_read_name(dir))) {
    g_autofree char *input = g_build_filename(SW_NAME_INPUTS, name, NULL);
    if (!adopt_if_there(from, to, input, error))
      return FALSE;
  }
  return adopt_if_there(from, to, SW_NAME_PLAN, error) &&
         adopt_if_there(from, to, SW_NAME_SOURCE, error);
}

static gboolean adopt_results(Shard *shard, const char *folder, SwCheckpoint *sum, GError **error)
{
  const SwCheckpoint *own = shard->info->checkpoint;

  for (guint i = 0; i < own->files->len; i++) {
    SwDataFile file = g_array_index(own->files, SwDataFile, i);
    g_autofree char *from = sw_data_path(shard->info->path, file.number);
    g_autofree char *to = sw_data_path(folder, file.number = sum->files->len + 1);

    if (!link_or_copy(from, to, error))
      return FALSE;
    g_array_append_val(sum->files, file);
  }
  for (guint i = 0; i < own->done->len; i++)
    sw_intervals_add(sum->done, g_array_index(own->done, SwInterval, i));
  shard->first_device = sum->devices->len;
  for (guint i = 0; i < own->devices->len; i++)
    g_ptr_array_add(sum->devices, g_strdup(own->devices->pdata[i]));
  if (own->outcome != SW_OUTCOME_COMPLETE)
    sum->outcome = SW_OUTCOME_STOPPED;
  sum->fraction += own->fraction / shard->info->manifest->n_shards;
  sum->items += own->items;
  sum->results += own->results;
  sum->slices += own->slices;
  sum->score = fmin(sum->score, own->score);
  sum->longest_slice_ms = MAX(sum->longest_slice_ms, own->longest_slice_ms);
  sum->wall_s = MAX(sum->wall_s, own->wall_s);
  sum->restarts += own->restarts;
  return TRUE;
}

static const SwSlice *peek_slice(const Shard *self)
{
  return &self->slices[self->next_slice % BATCH_SLICES];
}

static int compare_starts(gconstpointer a, gconstpointer b, gpointer data)
{
  double first_s = peek_slice(a)->start_s, second_s = peek_slice(b)->start_s;

  return first_s < second_s ? -1 : first_s > second_s ? 1 : compare_numbers(&a, &b);
}

/* Queues the shard by the start of its next slice, if it has one. */
static gboolean queue_shard(GSequence *queue, Shard *shard, GError **error)
{
  guint64 left = shard->info->checkpoint->slices - shard->next_slice;

  if (left == 0)
    return TRUE;
  if (shard->next_slice % BATCH_SLICES == 0 &&
      !sw_slice_log_read(shard->info->path, shard->next_slice, shard->slices,
                         MIN(left, BATCH_SLICES), error))
    return FALSE;
  g_sequence_insert_sorted(queue, shard, compare_starts, NULL);
  return TRUE;
}

static gboolean merge_slices(const GPtrArray *shards, const char *folder, GError **error)
{
  g_autoptr(SwSliceLog) log = sw_slice_log_open(folder, 0, error);
  g_autoptr(GSequence) queue = g_sequence_new(NULL);
  SwSlice batch[BATCH_SLICES];
  gsize n = 0;

  if (!log)
    return FALSE;
  for (guint i = 0; i < shards->len; i++)
    if (!queue_shard(queue, shards->pdata[i], error))
      return FALSE;
  while (!g_sequence_is_empty(queue)) {
    GSequenceIter *front = g_sequence_get_begin_iter(queue);
    Shard *shard = g_sequence_get(front);

    g_sequence_remove(front);
    batch[n] = *peek_slice(shard);
    batch[n].device = (guint16)(batch[n].device + shard->first_device);
    shard->next_slice++;
    n = (n + 1) % BATCH_SLICES;
    if (!queue_shard(queue, shard, error) ||
        (n == 0 && !sw_slice_log_append(log, batch, BATCH_SLICES, error)))
      return FALSE;
  }
  return sw_slice_log_append(log, batch, n, error);
}

static gboolean fill(const char *folder, const GPtrArray *shards, GError **error)
{
  const SwRunInfo *first = ((Shard *)shards->pdata[0])->info;
  g_autoptr(SwCheckpoint) sum = sw_checkpoint_new();
  SwManifest whole = *first->manifest;

  whole.shard = 0;
  whole.n_shards = 1;
  sum->outcome = SW_OUTCOME_COMPLETE;
  for (guint i = 0; i < shards->len; i++)
    if (!adopt_results(shards->pdata[i], folder, sum, error))
      return FALSE;
  if (sum->outcome == SW_OUTCOME_COMPLETE)
    sum->fraction = 1;
  return merge_slices(shards, folder, error) && adopt_job(first->path, folder, error) &&
         sw_manifest_save(&whole, folder, error) && sw_checkpoint_save(sum, folder, TRUE, error);
}

gboolean sw_folder_merge(const char *path, const char *const *shards, GError **error)
{
  g_autoptr(GPtrArray) loaded = g_ptr_array_new_with_free_func(free_shard);

  if (!load_shards(loaded, shards, error))
    return FALSE;

  g_autoptr(SwFolderLock) lock = sw_folder_create(path, "merged", error);
  if (!lock)
    return FALSE;
  if (fill(sw_folder_lock_get_path(lock), loaded, error))
    return TRUE;
  sw_folder_delete(lock, NULL);
  return FALSE;
}
