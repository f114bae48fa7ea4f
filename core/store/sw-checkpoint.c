#include "store/sw-checkpoint.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>

#include "store/sw-data.h"
#include "store/sw-file.h"
#include "store/sw-layout.h"
#include "store/sw-sealed.h"
#include "store/sw-slice-log.h"

#define CHECKPOINT_TYPE "(usa(uut)a(tt)asdtttdddu)"

SwCheckpoint *sw_checkpoint_new(void)
{
  SwCheckpoint *self = g_new0(SwCheckpoint, 1);

  self->files = g_array_new(FALSE, FALSE, sizeof(SwDataFile));
  self->done = sw_intervals_new();
  self->devices = g_ptr_array_new_with_free_func(g_free);
  self->score = NAN;
  return self;
}

SwCheckpoint *sw_checkpoint_copy(const SwCheckpoint *self)
{
  SwCheckpoint *copy = g_memdup2(self, sizeof *self);

  copy->message = g_strdup(self->message);
  copy->damage = g_strdup(self->damage);
  copy->files = g_array_copy(self->files);
  copy->done = g_array_copy(self->done);
  copy->devices = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < self->devices->len; i++)
    g_ptr_array_add(copy->devices, g_strdup(self->devices->pdata[i]));
  return copy;
}

void sw_checkpoint_free(SwCheckpoint *self)
{
  g_free(self->message);
  g_free(self->damage);
  g_array_unref(self->files);
  g_array_unref(self->done);
  g_ptr_array_unref(self->devices);
  g_free(self);
}

/* Both structs are laid out as their GVariant types are. */
G_STATIC_ASSERT(sizeof(SwDataFile) == 16 && sizeof(SwInterval) == 16);

static GVariant *array_to_variant(const GArray *array, const char *type)
{
  return g_variant_new_fixed_array(G_VARIANT_TYPE(type), array->data, array->len, 16);
}

static void array_from_variant(GArray *array, GVariant *value)
{
  gsize n;
  const void *members = g_variant_get_fixed_array(value, &n, 16);

  g_array_append_vals(array, members, (guint)n);
  g_variant_unref(value);
}

static GVariant *to_variant(const SwCheckpoint *self)
{
  GVariantBuilder devices;

  g_variant_builder_init(&devices, G_VARIANT_TYPE_STRING_ARRAY);
  for (guint i = 0; i < self->devices->len; i++)
    g_variant_builder_add_value(&devices, sw_sealed_text(self->devices->pdata[i]));
  return g_variant_new("(u@s@a(uut)@a(tt)asdtttdddu)", self->outcome, sw_sealed_text(self->message),
                       array_to_variant(self->files, "(uut)"), array_to_variant(self->done, "(tt)"),
                       &devices, self->fraction, self->items, self->results, self->slices,
                       self->score, self->longest_slice_ms, self->wall_s, self->restarts);
}

static gboolean from_variant(SwCheckpoint *self, GVariant *value)
{
  g_autoptr(GVariantIter) devices = NULL;
  GVariant *files, *done;
  char *device;

  g_variant_get(value, "(us@a(uut)@a(tt)asdtttdddu)", &self->outcome, &self->message, &files, &done,
                &devices, &self->fraction, &self->items, &self->results, &self->slices,
                &self->score, &self->longest_slice_ms, &self->wall_s, &self->restarts);
  array_from_variant(self->files, files);
  array_from_variant(self->done, done);
  while (g_variant_iter_next(devices, "s", &device))
    g_ptr_array_add(self->devices, device);
  if (!*self->message)
    g_clear_pointer(&self->message, g_free);

  for (guint i = 0; i < self->files->len; i++)
    if (g_array_index(self->files, SwDataFile, i).kind > SW_FILE_PENDING)
      return FALSE;
  for (guint i = 0; i < self->done->len; i++) {
    const SwInterval *interval = &g_array_index(self->done, SwInterval, i);
    if (interval->first >= interval->end || (i > 0 && interval->first <= interval[-1].end))
      return FALSE;
  }
  return self->outcome <= SW_OUTCOME_FAILED;
}

static gboolean sync_if_there(const char *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename(folder, name, NULL);

  return !g_file_test(path, G_FILE_TEST_EXISTS) || sw_file_sync(path, error);
}

/* Everything that resuming from this checkpoint would read. Clean files cost next to nothing. */
static gboolean sync_run(const SwCheckpoint *self, const char *folder, GError **error)
{
  static const char *const names[] = {SW_NAME_MANIFEST, SW_NAME_PLAN, SW_NAME_SOURCE,
                                      SW_NAME_INPUTS,   SW_NAME_DATA, SW_NAME_SLICES,
                                      SW_NAME_NEXT};
  g_autofree char *inputs = g_build_filename(folder, SW_NAME_INPUTS, NULL);
  g_autoptr(GDir) dir = g_dir_open(inputs, 0, NULL);
  const char *name;

  for (guint i = 0; i < self->files->len; i++) {
    g_autofree char *path = sw_data_path(folder, g_array_index(self->files, SwDataFile, i).number);
    if (!sw_file_sync(path, error))
      return FALSE;
  }
  while (dir && (name = g_dir_read_name(dir)))
    if (!sync_if_there(inputs, name, error))
      return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    if (!sync_if_there(folder, names[i], error))
      return FALSE;
  return TRUE;
}

gboolean sw_checkpoint_save(const SwCheckpoint *self, const char *folder, gboolean durable,
                            GError **error)
{
  g_autofree char *next = g_build_filename(folder, SW_NAME_NEXT, NULL);
  g_autofree char *current = g_build_filename(folder, SW_NAME_CHECKPOINT, NULL);
  g_autofree char *previous = g_build_filename(folder, SW_NAME_PREVIOUS, NULL);

  if (!sw_sealed_save(folder, SW_NAME_NEXT, to_variant(self), error) ||
      (durable && !sync_run(self, folder, error)))
    return FALSE;
  if ((g_rename(current, previous) != 0 && errno != ENOENT) || g_rename(next, current) != 0)
    return sw_file_fail_write(current, errno, error);
  return !durable || sw_file_sync(folder, error);
}

static gboolean check_file(const char *folder, const SwDataFile *file, gboolean reads,
                           GError **error)
{
  g_autofree char *path = sw_data_path(folder, file->number);
  GStatBuf info;

  if (g_stat(path, &info) != 0)
    return sw_file_fail_read(path, errno, error);
  if ((guint64)info.st_size < file->length_bytes)
    return sw_file_fail_damaged(path, error);
  return !reads || sw_data_foreach(folder, file->number, file->length_bytes, NULL, NULL, error);
}

/* NULL with no error if there is no such file, as between the two renames of a save. */
static SwCheckpoint *load_one(const char *folder, const char *name, gboolean reads, GError **error)
{
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autoptr(GVariant) value = sw_sealed_load_if_there(folder, name, CHECKPOINT_TYPE, error);
  g_autoptr(SwCheckpoint) self = sw_checkpoint_new();

  if (!value || (!from_variant(self, value) && !sw_file_fail_damaged(path, error)))
    return NULL;
  for (guint i = 0; i < self->files->len; i++)
    if (!check_file(folder, &g_array_index(self->files, SwDataFile, i), reads, error))
      return NULL;
  return g_steal_pointer(&self);
}

static SwCheckpoint *load(const char *folder, gboolean verifies, GError **error)
{
  static const char *const names[] = {SW_NAME_CHECKPOINT, SW_NAME_PREVIOUS};
  g_autoptr(GError) damage = NULL;
  SwCheckpoint *self = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS(names) && !self; i++) {
    g_autoptr(GError) failure = NULL;

    self = load_one(folder, names[i], verifies, &failure);
    if (!failure)
      continue;
    /* A file that cannot be read just now is no reason to give up work. */
    if (failure->code != SW_ERROR_CORRUPT) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return NULL;
    }
    if (!damage)
      damage = g_steal_pointer(&failure);
  }
  if (!self && damage && !verifies) {
    g_propagate_error(error, g_steal_pointer(&damage));
    return NULL;
  }
  if (!self)
    self = sw_checkpoint_new();
  self->damage = damage ? g_strdup(damage->message) : NULL;
  return self;
}

SwCheckpoint *sw_checkpoint_load(const char *folder, GError **error)
{
  return load(folder, FALSE, error);
}

SwCheckpoint *sw_checkpoint_load_verified(const char *folder, GError **error)
{
  SwCheckpoint *self = load(folder, TRUE, error);

  if (self)
    self->slices = sw_slice_log_count_intact(folder, self->slices);
  return self;
}
