#include "store/sw-slice-log.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "store/sw-checksum.h"
#include "store/sw-file.h"
#include "store/sw-layout.h"

#define BATCH_SLICES 1024

typedef struct {
  SwSlice slice;
  guint64 check; /* of the slice, seeded with its number */
} Record;

G_STATIC_ASSERT(sizeof(Record) == 56);

struct SwSliceLog {
  SwFile *file;
  guint64 n_slices;
};

static SwFile *open_log(const char *folder, int flags, GError **error)
{
  g_autofree char *path = g_build_filename(folder, SW_NAME_SLICES, NULL);

  return sw_file_open(path, flags, error);
}

SwSliceLog *sw_slice_log_open(const char *folder, guint64 keep, GError **error)
{
  g_autoptr(SwFile) file = open_log(folder, O_WRONLY | O_CREAT, error);

  if (!file || (ftruncate(file->fd, (off_t)(keep * sizeof(Record))) != 0 &&
                !sw_file_fail_write(file->path, errno, error)))
    return NULL;

  SwSliceLog *self = g_new(SwSliceLog, 1);
  *self = (SwSliceLog){g_steal_pointer(&file), keep};
  return self;
}

void sw_slice_log_free(SwSliceLog *self)
{
  sw_file_free(self->file);
  g_free(self);
}

gboolean sw_slice_log_append(SwSliceLog *self, const SwSlice *slices, gsize n, GError **error)
{
  g_autofree Record *records = g_new(Record, n);

  for (gsize i = 0; i < n; i++)
    records[i] = (Record){slices[i], sw_checksum(&slices[i], sizeof *slices, self->n_slices + i)};
  if (!sw_file_write(self->file, self->n_slices * sizeof(Record), records, n * sizeof(Record),
                     error))
    return FALSE;
  self->n_slices += n;
  return TRUE;
}

/* Returns how many slices were read before one that is damaged. `slices` may be NULL. */
static guint64 read_intact(const SwFile *file, guint64 first, SwSlice *slices, guint64 n,
                           GError **error)
{
  Record records[BATCH_SLICES];

  for (guint64 i = 0; i < n; i++) {
    const Record *record = &records[i % BATCH_SLICES];

    if (record == records && !sw_file_read(file, (first + i) * sizeof(Record), records,
                                           MIN(n - i, BATCH_SLICES) * sizeof(Record), error))
      return i;
    if (record->check != sw_checksum(&record->slice, sizeof(SwSlice), first + i)) {
      sw_file_fail_damaged(file->path, error);
      return i;
    }
    if (slices)
      slices[i] = record->slice;
  }
  return n;
}

gboolean sw_slice_log_read(const char *folder, guint64 first, SwSlice *slices, gsize n,
                           GError **error)
{
  if (n == 0)
    return TRUE;

  g_autoptr(SwFile) file = open_log(folder, O_RDONLY, error);
  return file && read_intact(file, first, slices, n, error) == n;
}

guint64 sw_slice_log_count_intact(const char *folder, guint64 most)
{
  g_autoptr(SwFile) file = open_log(folder, O_RDONLY, NULL);
  off_t length_bytes = file ? lseek(file->fd, 0, SEEK_END) : 0;

  if (length_bytes <= 0)
    return 0;
  return read_intact(file, 0, NULL, MIN(most, (guint64)length_bytes / sizeof(Record)), NULL);
}
