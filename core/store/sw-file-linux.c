#include "store/sw-file.h"

#include <fcntl.h>

/* The most that an ordinary user may ask for, by default. */
#define WIDE_PIPE_BYTES (1 << 20)

/* An open file description's lock, unlike a process's, also holds against the same process, and
 * outlasts the closing of another descriptor. Unlike flock(), it can be asked about. */
gboolean sw_file_try_lock(const SwFile *self)
{
  struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};

  return fcntl(self->fd, F_OFD_SETLK, &whole) == 0;
}

gboolean sw_file_is_locked(const SwFile *self)
{
  struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};

  return fcntl(self->fd, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

void sw_file_allocate(const SwFile *self, guint64 offset, guint64 size_bytes)
{
  fallocate(self->fd, FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)size_bytes);
}

void sw_file_start_write_back(const SwFile *self, guint64 offset, guint64 size_bytes)
{
  sync_file_range(self->fd, (off_t)offset, (off_t)size_bytes, SYNC_FILE_RANGE_WRITE);
}

void sw_file_widen_pipe(const SwFile *self)
{
  fcntl(self->fd, F_SETPIPE_SZ, WIDE_PIPE_BYTES);
}
