#include "run/sw-saver.h"

#include <glib/gstdio.h>

#include "store/sw-data.h"

#define GRACE_US G_USEC_PER_SEC /* for a window that is about to open the file */

typedef struct {
  guint32 number;
  gint64 time_us;
} Retired;

struct SwSaver {
  char *folder;
  GCancellable *wake;
  GArray *retired;
  SwCheckpoint *saved[3]; /* the one being saved, the newest on the disk, and the one before */

  GThread *thread;
  gint has_ended; /* atomic */
  GError *error;
};

SwSaver *sw_saver_new(const char *folder, const SwCheckpoint *loaded, GCancellable *wake)
{
  SwSaver *self = g_new0(SwSaver, 1);

  self->folder = g_strdup(folder);
  self->wake = g_object_ref(wake);
  self->retired = g_array_new(FALSE, FALSE, sizeof(Retired));
  self->saved[1] = sw_checkpoint_copy(loaded);
  return self;
}

/* The length at which a checkpoint lists a file, or 0. */
static guint64 get_length(const SwCheckpoint *checkpoint, guint32 number)
{
  for (guint i = 0; checkpoint && i < checkpoint->files->len; i++) {
    const SwDataFile *file = &g_array_index(checkpoint->files, SwDataFile, i);
    if (file->number == number)
      return file->length_bytes;
  }
  return 0;
}

static guint64 get_saved_length(const SwSaver *self, guint32 number)
{
  guint64 length_bytes = 0;

  for (gsize i = 0; i < G_N_ELEMENTS(self->saved); i++)
    length_bytes = MAX(length_bytes, get_length(self->saved[i], number));
  return length_bytes;
}

static void delete_retired(SwSaver *self)
{
  for (guint i = self->retired->len; i-- > 0;) {
    Retired retired = g_array_index(self->retired, Retired, i);

    if (g_get_monotonic_time() - retired.time_us < GRACE_US ||
        get_saved_length(self, retired.number) > 0)
      continue;

    g_autofree char *path = sw_data_path(self->folder, retired.number);
    g_unlink(path);
    g_array_remove_index(self->retired, i);
  }
}

static void conclude(SwSaver *self, gboolean succeeded)
{
  if (succeeded) {
    g_clear_pointer(&self->saved[2], sw_checkpoint_free);
    self->saved[2] = self->saved[1];
    self->saved[1] = g_steal_pointer(&self->saved[0]);
  }
  g_clear_pointer(&self->saved[0], sw_checkpoint_free);
}

static void join(SwSaver *self)
{
  if (!self->thread)
    return;
  g_thread_join(g_steal_pointer(&self->thread));
  conclude(self, self->error == NULL);
  delete_retired(self);
}

void sw_saver_free(SwSaver *self)
{
  join(self);
  for (gsize i = 0; i < G_N_ELEMENTS(self->saved); i++)
    g_clear_pointer(&self->saved[i], sw_checkpoint_free);
  g_clear_error(&self->error);
  g_array_unref(self->retired);
  g_object_unref(self->wake);
  g_free(self->folder);
  g_free(self);
}

gboolean sw_saver_is_busy(SwSaver *self, GError **error)
{
  if (self->thread && !g_atomic_int_get(&self->has_ended))
    return TRUE;
  join(self);
  if (self->error)
    g_propagate_error(error, g_steal_pointer(&self->error));
  return FALSE;
}

static gpointer save(gpointer data)
{
  SwSaver *self = data;

  sw_checkpoint_save(self->saved[0], self->folder, TRUE, &self->error);
  g_atomic_int_set(&self->has_ended, TRUE);
  g_cancellable_cancel(self->wake);
  return NULL;
}

void sw_saver_start(SwSaver *self, const SwCheckpoint *checkpoint)
{
  self->saved[0] = sw_checkpoint_copy(checkpoint);
  g_atomic_int_set(&self->has_ended, FALSE);
  self->thread = g_thread_new("sw-saver", save, self);
}

gboolean sw_saver_save(SwSaver *self, const SwCheckpoint *checkpoint, gboolean durable,
                       GError **error)
{
  join(self);
  self->saved[0] = sw_checkpoint_copy(checkpoint);

  gboolean succeeded = sw_checkpoint_save(checkpoint, self->folder, durable, error);
  conclude(self, succeeded);
  return succeeded;
}

void sw_saver_retire(SwSaver *self, guint32 number)
{
  Retired retired = {number, g_get_monotonic_time()};

  g_array_append_val(self->retired, retired);
  delete_retired(self);
}

static void cut(const char *path, guint64 length_bytes)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  GStatBuf info;

  /* A merged run may share the file, and count more of it. */
  if (g_stat(path, &info) != 0 || info.st_nlink > 1 || (guint64)info.st_size <= length_bytes)
    return;

  g_autoptr(GFileIOStream) stream = g_file_open_readwrite(file, NULL, NULL);
  if (stream)
    g_seekable_truncate(G_SEEKABLE(stream), (goffset)length_bytes, NULL, NULL);
}

void sw_saver_tidy(SwSaver *self, const SwCheckpoint *checkpoint)
{
  g_autoptr(GArray) numbers = sw_data_list(self->folder);

  /* Their numbers may be given to new files from here on. */
  g_array_set_size(self->retired, 0);
  for (guint i = 0; i < numbers->len; i++) {
    guint32 number = g_array_index(numbers, guint32, i);
    guint64 length_bytes = MAX(get_length(checkpoint, number), get_saved_length(self, number));
    g_autofree char *path = sw_data_path(self->folder, number);

    if (length_bytes == 0)
      g_unlink(path);
    else
      cut(path, length_bytes);
  }
}
