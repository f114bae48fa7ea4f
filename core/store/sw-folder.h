#pragma once

#include "store/sw-checkpoint.h"
#include "store/sw-manifest.h"

/* The right to write one run folder. It ends with the process. */
typedef struct SwFolderLock SwFolderLock;

/* Makes and locks a new run folder. `path` must be absent or an empty folder; NULL picks a new
 * name, after `name`, under the user's data folder. */
SwFolderLock *sw_folder_create(const char *path, const char *name, GError **error);

/* Locks an existing run folder; fails at once if another process has it. */
SwFolderLock *sw_folder_lock(const char *path, GError **error);

/* Absolute. */
const char *sw_folder_lock_get_path(const SwFolderLock *self);
void sw_folder_lock_free(SwFolderLock *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwFolderLock, sw_folder_lock_free)

/* Deletes the files that a run writes, and the folder if nothing else is in it. */
gboolean sw_folder_delete(SwFolderLock *lock, GError **error);

/* Bytes that can be written at `path` before a run has to pause: what is free less 2 GB, or less 5%
 * of a small disk. Negative once past that. */
gint64 sw_folder_get_room_bytes(const char *path);

typedef struct {
  char *path;
  SwManifest *manifest;
  SwCheckpoint *checkpoint;
  guint64 disk_bytes;
  gboolean is_running;
} SwRunInfo;

SwRunInfo *sw_run_info_load(const char *path, GError **error);
void sw_run_info_free(SwRunInfo *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwRunInfo, sw_run_info_free)

/* Where runs go by default. The caller frees. */
char *sw_folder_get_runs_path(void);

/* The SwRunInfo of the runs there, newest first. One that cannot be loaded is listed as failed,
 * with the reason, so that it can be deleted. */
GPtrArray *sw_folder_list_runs(void);

/* Joins finished shards into a new run folder. `shards` ends with NULL. */
gboolean sw_folder_merge(const char *path, const char *const *shards, GError **error);
