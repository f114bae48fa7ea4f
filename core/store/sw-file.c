#include "store/sw-file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

gboolean sw_file_fail_read(const char *path, int code, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);

  if (code == ENOENT)
    return sw_fail(error, SW_ERROR_CORRUPT, _("The run’s file “%s” is missing."), name);
  return sw_fail(error, SW_ERROR_STORE, _("Cannot read “%s”: %s."), name, g_strerror(code));
}

gboolean sw_file_fail_write(const char *path, int code, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);

  return sw_fail(error, code == ENOSPC || code == EDQUOT ? SW_ERROR_DISK_FULL : SW_ERROR_STORE,
                 _("Cannot write “%s”: %s."), name, g_strerror(code));
}

gboolean sw_file_fail_damaged(const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);

  return sw_fail(error, SW_ERROR_CORRUPT, _("The run’s file “%s” is damaged."), name);
}

SwFile *sw_file_new(const char *path, int fd)
{
  SwFile *self = g_new(SwFile, 1);

  *self = (SwFile){g_strdup(path), fd};
  return self;
}

SwFile *sw_file_open(const char *path, int flags, GError **error)
{
  /* O_NONBLOCK does nothing to a real file, and keeps a FIFO in its place from hanging us. */
  int fd = open(path, flags | O_CLOEXEC | O_NONBLOCK, 0666);

  if (fd >= 0)
    return sw_file_new(path, fd);
  (flags == O_RDONLY ? sw_file_fail_read : sw_file_fail_write)(path, errno, error);
  return NULL;
}

void sw_file_release(SwFile *self)
{
  if (self->fd >= 0)
    close(self->fd);
  self->fd = -1;
}

void sw_file_free(SwFile *self)
{
  sw_file_release(self);
  g_free(self->path);
  g_free(self);
}

gboolean sw_file_read(const SwFile *self, guint64 offset, void *data, gsize size_bytes,
                      GError **error)
{
  if (self->fd < 0) {
    g_autoptr(SwFile) reopened = sw_file_open(self->path, O_RDONLY, error);
    return reopened && sw_file_read(reopened, offset, data, size_bytes, error);
  }
  for (gsize done = 0; done < size_bytes;) {
    gssize n = pread(self->fd, (char *)data + done, size_bytes - done, (off_t)(offset + done));

    if (n == 0)
      return sw_file_fail_damaged(self->path, error);
    if (n < 0 && errno != EINTR)
      return sw_file_fail_read(self->path, errno, error);
    done += (gsize)MAX(n, 0);
  }
  return TRUE;
}

gboolean sw_file_write(const SwFile *self, guint64 offset, const void *data, gsize size_bytes,
                       GError **error)
{
  for (gsize done = 0; done < size_bytes;) {
    gssize n =
        pwrite(self->fd, (const char *)data + done, size_bytes - done, (off_t)(offset + done));

    if (n < 0 && errno != EINTR)
      return sw_file_fail_write(self->path, errno, error);
    done += (gsize)MAX(n, 0);
  }
  return TRUE;
}

gboolean sw_file_sync(const char *path, GError **error)
{
  g_autoptr(SwFile) file = sw_file_open(path, O_RDONLY, error);

  if (!file)
    return FALSE;
  /* Some file systems cannot sync a folder, and say EINVAL. */
  return fsync(file->fd) == 0 || errno == EINVAL || sw_file_fail_write(path, errno, error);
}

gboolean sw_file_get_space(const char *path, guint64 *free_bytes, guint64 *total_bytes)
{
  g_autofree char *existing = g_canonicalize_filename(path, NULL);
  struct statvfs info;

  while (statvfs(existing, &info) != 0) {
    char *parent = g_path_get_dirname(existing);
    gboolean is_root = g_str_equal(parent, existing);

    g_free(existing);
    existing = parent;
    if (is_root)
      return FALSE;
  }
  *free_bytes = (guint64)info.f_bavail * info.f_frsize;
  *total_bytes = (guint64)info.f_blocks * info.f_frsize;
  return *total_bytes > 0;
}
