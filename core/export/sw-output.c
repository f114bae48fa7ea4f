#include "export/sw-output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "export/sw-export.h"
#include "store/sw-file.h"

#define MOST_LINKS 40
#define POLL_MS 100

struct SwOutput {
  SwFile *file;     /* its path is the one the user gave */
  char *unfinished; /* NULL for a stream */
  char *target;
};

static gboolean refuse(const char *path, int code, GError **error)
{
  sw_file_fail_write(path, code, error);
  if (error && (*error)->code == SW_ERROR_STORE)
    (*error)->code = SW_ERROR_INPUT;
  return FALSE;
}

/* The file that is to be replaced, which may not exist yet; or NULL if the path names something
 * that is already open, as /dev/stdout does. Replacing that would undo a shell's `>>`. */
static char *follow_links(const char *path)
{
  g_autofree char *current = g_strdup(path);

  for (int i = 0; i < MOST_LINKS; i++) {
    g_autofree char *link = g_file_read_link(current, NULL);
    g_autofree char *folder = g_path_get_dirname(current);

    if (g_str_has_prefix(current, "/dev/fd/") || g_str_has_prefix(current, "/proc/self/fd/"))
      return NULL;
    if (!link)
      break;
    g_free(current);
    current =
        g_path_is_absolute(link) ? g_steal_pointer(&link) : g_build_filename(folder, link, NULL);
  }
  return g_steal_pointer(&current);
}

static gboolean is_standard_output(const char *path)
{
  return g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout");
}

/* Leaves `target` NULL for a stream. `mode` is that of the file to be replaced, or -1. */
static gboolean examine(const char *path, char **target, int *mode, GError **error)
{
  GStatBuf info;

  *mode = -1;
  if (is_standard_output(path))
    return TRUE;
  if (g_stat(path, &info) != 0) {
    if (errno != ENOENT || !*path || g_str_has_suffix(path, "/"))
      return refuse(path, errno, error);
    *target = follow_links(path);
    return *target || refuse(path, ENOENT, error);
  }
  if (S_ISDIR(info.st_mode))
    return refuse(path, EISDIR, error);
  /* Renaming would replace a read-only file too. */
  if (g_access(path, W_OK) != 0)
    return refuse(path, errno, error);
  if (S_ISREG(info.st_mode)) {
    *target = follow_links(path);
    *mode = (int)(info.st_mode & 0777);
  }
  return TRUE;
}

static int open_unfinished(SwOutput *self, int mode)
{
  g_autofree char *folder = g_path_get_dirname(self->target);

  self->unfinished = g_build_filename(folder, "slicewatch-XXXXXX.part", NULL);

  int fd = g_mkstemp_full(self->unfinished, O_WRONLY | O_CLOEXEC, mode < 0 ? 0666 : mode);
  if (fd < 0)
    self->unfinished[0] = '\0';
  else if (mode >= 0)
    fchmod(fd, (mode_t)mode);
  return fd;
}

SwOutput *sw_output_open(const char *path, GError **error)
{
  g_autoptr(SwOutput) self = g_new0(SwOutput, 1);
  int mode, fd;

  if (!examine(path, &self->target, &mode, error))
    return NULL;
  if (self->target)
    fd = open_unfinished(self, mode);
  else if (is_standard_output(path))
    fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  else
    fd = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
  if (fd < 0 && !refuse(path, errno, error))
    return NULL;
  self->file = sw_file_new(is_standard_output(path) ? _("standard output") : path, fd);
  sw_file_widen_pipe(self->file);
  return g_steal_pointer(&self);
}

void sw_output_free(SwOutput *self)
{
  g_clear_pointer(&self->file, sw_file_free);
  if (self->unfinished && *self->unfinished)
    g_unlink(self->unfinished);
  g_free(self->unfinished);
  g_free(self->target);
  g_free(self);
}

gboolean sw_export_check_path(const char *path, GError **error)
{
  g_autofree char *target = NULL;
  int mode;

  if (!examine(path, &target, &mode, error))
    return FALSE;
  /* Opening and closing a FIFO would end its reader. */
  if (!target)
    return TRUE;

  g_autoptr(SwOutput) trial = sw_output_open(path, error);
  return trial != NULL;
}

guint64 sw_output_get_free_bytes(const SwOutput *self)
{
  guint64 free_bytes, total_bytes;

  return self->unfinished && sw_file_get_space(self->unfinished, &free_bytes, &total_bytes)
             ? free_bytes
             : G_MAXUINT64;
}

/* write(), giving EPIPE and no signal, without changing how the process handles signals. */
static gssize write_quietly(int fd, const void *data, gsize size_bytes)
{
  sigset_t pipe_signal, before, pending;
  int taken;

  sigemptyset(&pipe_signal);
  sigaddset(&pipe_signal, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &pipe_signal, &before);

  gssize n = write(fd, data, size_bytes);
  int code = errno;

  if (n < (gssize)size_bytes && sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE))
    sigwait(&pipe_signal, &taken);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  errno = code;
  return n;
}

gboolean sw_output_write(SwOutput *self, const void *data, gsize size_bytes,
                         GCancellable *cancellable, GError **error)
{
  for (gsize done = 0; !g_cancellable_is_cancelled(cancellable);) {
    if (done == size_bytes)
      return TRUE;

    gssize n = write_quietly(self->file->fd, (const char *)data + done, size_bytes - done);
    if (n >= 0) {
      done += (gsize)n;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){self->file->fd, POLLOUT, 0}, 1, POLL_MS);
    } else if (errno == EPIPE) {
      g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE,
                          _("The program that was reading the export has stopped."));
      return FALSE;
    } else if (errno != EINTR) {
      return sw_file_fail_write(self->file->path, errno, error);
    }
  }
  return sw_fail(error, SW_ERROR_CANCELLED, _("The export was cancelled."));
}

gboolean sw_output_finish(SwOutput *self, GError **error)
{
  int fd = self->file->fd;

  /* A network file system may report a failed write only now. */
  self->file->fd = -1;
  if ((close(fd) != 0 && errno != EINTR) ||
      (self->unfinished && g_rename(self->unfinished, self->target) != 0))
    return sw_file_fail_write(self->file->path, errno, error);
  g_clear_pointer(&self->unfinished, g_free);
  return TRUE;
}
