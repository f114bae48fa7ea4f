#include "store/sw-spill.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "store/sw-file.h"

#define MEMORY_BYTES (4 << 20)

struct SwSpill {
  char *folder;
  SwFile *file;
  guint64 file_bytes;
  GString *tail; /* what follows the file */
};

SwSpill *sw_spill_new(const char *folder)
{
  SwSpill *self = g_new0(SwSpill, 1);

  self->folder = g_strdup(folder);
  self->tail = g_string_new(NULL);
  return self;
}

void sw_spill_free(SwSpill *self)
{
  g_free(self->folder);
  g_clear_pointer(&self->file, sw_file_free);
  g_string_free(self->tail, TRUE);
  g_free(self);
}

static gboolean create_file(SwSpill *self, const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename(folder, "slicewatch-XXXXXX", NULL);
  int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);

  if (fd < 0)
    return sw_file_fail_write(path, errno, error);
  g_unlink(path);
  self->file = sw_file_new(path, fd);
  return TRUE;
}

gboolean sw_spill_append(SwSpill *self, const void *data, gsize size_bytes, GError **error)
{
  if (self->tail->len + size_bytes >= MEMORY_BYTES) {
    if (!self->file && !create_file(self, self->folder, NULL) &&
        !create_file(self, g_get_tmp_dir(), error))
      return FALSE;
    if (!sw_file_write(self->file, self->file_bytes, self->tail->str, self->tail->len, error))
      return FALSE;
    self->file_bytes += self->tail->len;
    g_string_truncate(self->tail, 0);
  }
  g_string_append_len(self->tail, data, (gssize)size_bytes);
  return TRUE;
}

guint64 sw_spill_get_length(const SwSpill *self)
{
  return self->file_bytes + self->tail->len;
}

gboolean sw_spill_read(const SwSpill *self, guint64 offset, void *data, gsize size_bytes,
                       GError **error)
{
  gsize in_file = offset < self->file_bytes ? MIN(size_bytes, self->file_bytes - offset) : 0;

  if (in_file < size_bytes)
    memcpy((char *)data + in_file, self->tail->str + (offset + in_file - self->file_bytes),
           size_bytes - in_file);
  return in_file == 0 || sw_file_read(self->file, offset, data, in_file, error);
}
