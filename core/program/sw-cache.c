#include "program/sw-cache.h"

#include <glib/gstdio.h>
#include <utime.h>
#include <xxhash.h>

/* An entry is its contents, followed by their checksum. */

typedef struct {
  char *path;
  gint64 used_s;
  gint64 size_bytes;
} Entry;

static char *get_path(const char *key)
{
  return g_build_filename(g_get_user_cache_dir(), "slicewatch", "programs", key, NULL);
}

GBytes *sw_cache_load(const char *key)
{
  g_autofree char *path = get_path(key);
  g_autofree char *data = NULL;
  gsize length = 0;
  guint64 checksum;

  if (!g_file_get_contents(path, &data, &length, NULL) || length < sizeof checksum)
    return NULL;
  length -= sizeof checksum;
  memcpy(&checksum, data + length, sizeof checksum);
  if (checksum != XXH3_64bits(data, length))
    return NULL;
  g_utime(path, NULL);
  return g_bytes_new_take(g_steal_pointer(&data), length);
}

static void clear_entry(gpointer entry)
{
  g_free(((Entry *)entry)->path);
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
  gint64 a_s = ((const Entry *)a)->used_s, b_s = ((const Entry *)b)->used_s;

  return (a_s < b_s) - (a_s > b_s);
}

static void make_room(const char *folder, gint64 size_bytes)
{
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));

  g_array_set_clear_func(entries, clear_entry);
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf info;

    if (g_stat(path, &info) == 0) {
      Entry entry = {g_steal_pointer(&path), info.st_mtime, info.st_size};
      g_array_append_val(entries, entry);
    }
  }

  g_array_sort(entries, compare_newest_first);
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);

    size_bytes += entry->size_bytes;
    if (size_bytes > SW_CACHE_MAX_BYTES || i + 1 >= SW_CACHE_MAX_ENTRIES)
      g_remove(entry->path);
  }
}

void sw_cache_store(const char *key, GBytes *contents)
{
  g_autofree char *path = get_path(key);
  g_autofree char *folder = g_path_get_dirname(path);
  gsize length = 0;
  const char *data = g_bytes_get_data(contents, &length);
  guint64 checksum = XXH3_64bits(data, length);

  if (length > SW_CACHE_MAX_BYTES / 4 || g_mkdir_with_parents(folder, 0700) != 0)
    return;

  g_autoptr(GString) entry = g_string_new_len(data, (gssize)length);
  g_string_append_len(entry, (const char *)&checksum, sizeof checksum);
  make_room(folder, (gint64)entry->len);
  /* Renamed into place but not synced: the checksum covers a crash. */
  g_file_set_contents_full(path, entry->str, (gssize)entry->len,
                           G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600,
                           NULL);
}
