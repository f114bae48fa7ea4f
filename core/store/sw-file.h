#pragma once

#include "base/sw-error.h"

/* Files read and written at offsets, with errors that name them. */

/* Structs and device memory go to the disk as they are, and the format is little-endian. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct {
  char *path;
  int fd;
} SwFile;

/* `flags` are open()'s. A file that is missing, unless it is to be created, is SW_ERROR_CORRUPT. */
SwFile *sw_file_open(const char *path, int flags, GError **error);

/* Takes over `fd`. */
SwFile *sw_file_new(const char *path, int fd);
void sw_file_free(SwFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwFile, sw_file_free)

/* Gives up the descriptor; from then on each read opens the file for itself. */
void sw_file_release(SwFile *self);

/* Reads exactly `size_bytes`; a file that ends sooner is SW_ERROR_CORRUPT. Thread safe. */
gboolean sw_file_read(const SwFile *self, guint64 offset, void *data, gsize size_bytes,
                      GError **error);
gboolean sw_file_write(const SwFile *self, guint64 offset, const void *data, gsize size_bytes,
                       GError **error);

/* Waits until a file, or a folder's list of names, is on the disk. */
gboolean sw_file_sync(const char *path, GError **error);

/* Of the file system that holds `path`, or would. FALSE if it does not say. */
gboolean sw_file_get_space(const char *path, guint64 *free_bytes, guint64 *total_bytes);

/* These set `error` and return FALSE. `code` is an errno. */
gboolean sw_file_fail_read(const char *path, int code, GError **error);
gboolean sw_file_fail_write(const char *path, int code, GError **error);
gboolean sw_file_fail_damaged(const char *path, GError **error);

/* The rest is each system's own. */

/* Locks the file until it is closed. FALSE, with errno set, if that cannot be done at once. */
gboolean sw_file_try_lock(const SwFile *self);

/* Whether anyone holds that lock. Asking does not disturb them. */
gboolean sw_file_is_locked(const SwFile *self);

/* Sets room aside for a range that is about to be written, which makes that faster. Only a hint. */
void sw_file_allocate(const SwFile *self, guint64 offset, guint64 size_bytes);

/* Starts writing a range to the disk. Only a hint. */
void sw_file_start_write_back(const SwFile *self, guint64 offset, guint64 size_bytes);

/* If the file is a pipe, asks for a larger buffer. Only a hint. */
void sw_file_widen_pipe(const SwFile *self);
