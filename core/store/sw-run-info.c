#include <fcntl.h>
#include <glib/gstdio.h>

#include "store/sw-file.h"
#include "store/sw-folder.h"
#include "store/sw-layout.h"

static guint64 add_up_files(const char *folder, const char *subfolder)
{
  g_autofree char *path = g_build_filename(folder, subfolder, NULL);
  g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
  guint64 size_bytes = 0;
  const char *name;

  while (dir && (name = g_dir_read_name(dir))) {
    g_autofree char *member = g_build_filename(path, name, NULL);
    GStatBuf info;

    if (g_lstat(member, &info) == 0 && S_ISREG(info.st_mode))
      size_bytes += (guint64)info.st_size;
  }
  return size_bytes;
}

static SwRunInfo *look_at(const char *path)
{
  g_autofree char *lock_path = g_build_filename(path, SW_NAME_LOCK, NULL);
  g_autoptr(SwFile) lock = sw_file_open(lock_path, O_RDONLY, NULL);
  SwRunInfo *self = g_new0(SwRunInfo, 1);

  self->path = g_canonicalize_filename(path, NULL);
  self->is_running = lock && sw_file_is_locked(lock);
  self->disk_bytes = add_up_files(path, NULL) + add_up_files(path, SW_NAME_DATA) +
                     add_up_files(path, SW_NAME_INPUTS);
  return self;
}

static gboolean load(SwRunInfo *self, const char *path, GError **error)
{
  return (self->manifest = sw_manifest_load(path, error)) &&
         (self->checkpoint = sw_checkpoint_load(path, error));
}

SwRunInfo *sw_run_info_load(const char *path, GError **error)
{
  g_autoptr(SwRunInfo) self = look_at(path);

  return load(self, path, error) ? g_steal_pointer(&self) : NULL;
}

void sw_run_info_free(SwRunInfo *self)
{
  g_free(self->path);
  g_clear_pointer(&self->manifest, sw_manifest_free);
  g_clear_pointer(&self->checkpoint, sw_checkpoint_free);
  g_free(self);
}

static void mark_unreadable(SwRunInfo *self, const GError *why)
{
  GStatBuf info;

  if (!self->manifest) {
    self->manifest = sw_manifest_new();
    self->manifest->title = g_filename_display_basename(self->path);
    self->manifest->description = g_strdup("");
    self->manifest->fingerprint = g_strdup("");
    self->manifest->created_s = g_stat(self->path, &info) == 0 ? info.st_mtime : 0;
  }
  self->checkpoint = sw_checkpoint_new();
  self->checkpoint->outcome = SW_OUTCOME_FAILED;
  self->checkpoint->message = g_strdup(why->message);
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
  const SwRunInfo *first = *(SwRunInfo *const *)a, *second = *(SwRunInfo *const *)b;

  if (first->manifest->created_s != second->manifest->created_s)
    return first->manifest->created_s > second->manifest->created_s ? -1 : 1;
  return strcmp(second->path, first->path);
}

GPtrArray *sw_folder_list_runs(void)
{
  g_autofree char *runs = sw_folder_get_runs_path();
  g_autoptr(GDir) dir = g_dir_open(runs, 0, NULL);
  GPtrArray *list = g_ptr_array_new_with_free_func((GDestroyNotify)sw_run_info_free);
  const char *name;

  while (dir && (name = g_dir_read_name(dir))) {
    g_autofree char *path = g_build_filename(runs, name, NULL);
    g_autoptr(GError) error = NULL;

    if (!sw_manifest_check_exists(path, NULL))
      continue;

    SwRunInfo *info = look_at(path);
    if (!load(info, path, &error))
      mark_unreadable(info, error);
    g_ptr_array_add(list, info);
  }
  g_ptr_array_sort(list, compare_newest_first);
  return list;
}
