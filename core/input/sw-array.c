#include "input/sw-array.h"

#include "base/sw-size.h"
#include "input/sw-packer.h"
#include "input/sw-sheet.h"

static gboolean has_extension(const char *path, const char *extension)
{
  const char *dot = strrchr(path, '.');

  return dot && g_ascii_strcasecmp(dot + 1, extension) == 0;
}

static gboolean load_raw(SwArray *self, GBytes *file, const SwPacker *packer, GError **error)
{
  gsize size_bytes = g_bytes_get_size(file);
  guint64 count = size_bytes / packer->type.size_bytes;

  if (size_bytes % packer->type.size_bytes != 0) {
    g_autofree char *size = sw_format_count(size_bytes);
    return sw_fail(error, SW_ERROR_INPUT,
                   _("%s has %s bytes, which is not a whole number of %u-byte elements."),
                   packer->name, size, packer->type.size_bytes);
  }
  if (!sw_packer_check_size(packer, size_bytes, error))
    return FALSE;
  *self = (SwArray){g_bytes_ref(file), count, count, packer->type.width};
  return TRUE;
}

gboolean sw_array_load(SwArray *self, const char *path, SwType type, guint64 max_bytes,
                       GError **error)
{
  return sw_array_load_named(self, path, type, max_bytes, &(SwArrayNames){0}, error);
}

gboolean sw_array_load_named(SwArray *self, const char *path, SwType type, guint64 max_bytes,
                             SwArrayNames *names, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_auto(SwPacker) packer = sw_packer_make(name, type, max_bytes);
  g_autoptr(GBytes) file = sw_input_map(path, error);

  *self = (SwArray){0};
  if (!file)
    return FALSE;
  if (has_extension(path, "npy"))
    return sw_npy_load(self, file, &packer, error);
  if (has_extension(path, "bin") || has_extension(path, "raw"))
    return load_raw(self, file, &packer, error);
  if (type.is_struct)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("A buffer of structs takes raw bytes from a .bin or .npy file, not %s."),
                   name);
  return sw_grid_load(self, path, &packer, names, error);
}

void sw_array_clear(SwArray *self)
{
  g_clear_pointer(&self->bytes, g_bytes_unref);
}
