#include "store/sw-sealed.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "store/sw-checksum.h"
#include "store/sw-file.h"

#define MAGIC "Slicewatch\r\n"

/* The same in every version of the format, so that a newer file is told from a damaged one. */
typedef struct {
  char magic[12];
  guint32 version;
  guint64 checksum; /* of what follows, seeded with the version */
} Seal;

static gboolean write_then_rename(const char *folder, const char *name, const void *head,
                                  gsize head_bytes, const void *body, gsize body_bytes,
                                  GError **error)
{
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autofree char *unfinished = g_strconcat(path, SW_UNFINISHED_SUFFIX, NULL);
  g_autofree char *parent = g_path_get_dirname(path);

  if (g_mkdir(parent, 0777) != 0 && errno != EEXIST)
    return sw_file_fail_write(parent, errno, error);

  g_autoptr(SwFile) file = sw_file_open(unfinished, O_WRONLY | O_CREAT | O_TRUNC, error);
  if (!file)
    return FALSE;
  if (sw_file_write(file, 0, head, head_bytes, error) &&
      sw_file_write(file, head_bytes, body, body_bytes, error) &&
      (g_rename(unfinished, path) == 0 || sw_file_fail_write(path, errno, error)))
    return TRUE;
  g_unlink(unfinished);
  return FALSE;
}

static GBytes *map(const char *path, gboolean may_be_missing, GError **error)
{
  g_autoptr(GError) failure = NULL;
  g_autoptr(GMappedFile) mapped = NULL;
  g_autoptr(SwFile) file = sw_file_open(path, O_RDONLY, &failure);

  /* Opening finds no other damage than that the file is missing. */
  if (!file && !(may_be_missing && failure->code == SW_ERROR_CORRUPT))
    g_propagate_error(error, g_steal_pointer(&failure));
  if (!file)
    return NULL;
  if ((mapped = g_mapped_file_new_from_fd(file->fd, FALSE, NULL)))
    return g_mapped_file_get_bytes(mapped);
  sw_file_fail_read(path, errno, error);
  return NULL;
}

gboolean sw_sealed_save(const char *folder, const char *name, GVariant *value, GError **error)
{
  g_autoptr(GVariant) owned = g_variant_ref_sink(value);
  const void *body = g_variant_get_data(owned);
  gsize body_bytes = g_variant_get_size(owned);
  Seal seal = {MAGIC, SW_FORMAT_VERSION, sw_checksum(body, body_bytes, SW_FORMAT_VERSION)};

  return write_then_rename(folder, name, &seal, sizeof seal, body, body_bytes, error);
}

static gboolean check_seal(const char *path, GBytes *bytes, GError **error)
{
  gsize size_bytes;
  const Seal *seal = g_bytes_get_data(bytes, &size_bytes);

  if (size_bytes < sizeof *seal || memcmp(seal->magic, MAGIC, sizeof seal->magic) != 0 ||
      seal->checksum != sw_checksum(seal + 1, size_bytes - sizeof *seal, seal->version))
    return sw_file_fail_damaged(path, error);
  if (seal->version == SW_FORMAT_VERSION)
    return TRUE;

  g_autofree char *shown = g_filename_display_name(path);
  return sw_fail(error, SW_ERROR_INPUT,
                 _("“%s” is in format version %u, and this Slicewatch reads version %u."), shown,
                 seal->version, SW_FORMAT_VERSION);
}

static GVariant *load(const char *folder, const char *name, const char *type,
                      gboolean may_be_missing, GError **error)
{
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autoptr(GBytes) bytes = map(path, may_be_missing, error);

  if (!bytes || !check_seal(path, bytes, error))
    return NULL;

  g_autoptr(GBytes) body =
      g_bytes_new_from_bytes(bytes, sizeof(Seal), g_bytes_get_size(bytes) - sizeof(Seal));
  g_autoptr(GVariant) value =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), body, FALSE));

  if (g_variant_is_normal_form(value))
    return g_steal_pointer(&value);
  sw_file_fail_damaged(path, error);
  return NULL;
}

GVariant *sw_sealed_load(const char *folder, const char *name, const char *type, GError **error)
{
  return load(folder, name, type, FALSE, error);
}

GVariant *sw_sealed_load_if_there(const char *folder, const char *name, const char *type,
                                  GError **error)
{
  return load(folder, name, type, TRUE, error);
}

static guint64 sum_bytes(GBytes *bytes)
{
  return sw_checksum(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0);
}

gboolean sw_sealed_save_bytes(const char *folder, const char *name, GBytes *bytes,
                              guint64 *checksum, GError **error)
{
  *checksum = sum_bytes(bytes);
  return write_then_rename(folder, name, NULL, 0, g_bytes_get_data(bytes, NULL),
                           g_bytes_get_size(bytes), error);
}

GBytes *sw_sealed_load_bytes(const char *folder, const char *name, guint64 checksum, GError **error)
{
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autoptr(GBytes) bytes = map(path, FALSE, error);

  if (bytes && (sum_bytes(bytes) == checksum || sw_file_fail_damaged(path, error)))
    return g_steal_pointer(&bytes);
  return NULL;
}

GVariant *sw_sealed_text(const char *text)
{
  return g_variant_new_take_string(g_utf8_make_valid(text ? text : "", -1));
}
