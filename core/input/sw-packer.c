#include "input/sw-packer.h"

#include "base/sw-size.h"

SwPacker sw_packer_make(const char *name, SwType type, guint64 max_bytes)
{
  return (SwPacker){
      .name = name,
      .type = type,
      .scalar_bytes = sw_scalar_info(type.scalar)->size_bytes,
      .max_bytes = MIN(max_bytes, G_MAXSIZE / 4),
  };
}

void sw_packer_clear(SwPacker *self)
{
  g_clear_pointer(&self->data, g_free);
}

void sw_packer_restart(SwPacker *self)
{
  self->length = self->count = self->component = 0;
}

gboolean sw_packer_check_size(const SwPacker *self, guint64 size_bytes, GError **error)
{
  g_autofree char *size = NULL;
  g_autofree char *most = NULL;

  if (size_bytes <= self->max_bytes)
    return TRUE;
  size = sw_format_count(size_bytes);
  most = sw_format_count(self->max_bytes);
  return sw_fail(error, SW_ERROR_INPUT,
                 _("%s needs at least %s bytes, but the limit for this buffer is %s."), self->name,
                 size, most);
}

gboolean sw_packer_reserve(SwPacker *self, guint64 numbers, GError **error)
{
  guint64 elements = self->count + sw_divide_up(self->component + numbers, self->type.width);
  guint64 needed;
  guint8 *data;

  if (!g_uint64_checked_mul(&needed, elements, self->type.size_bytes))
    needed = G_MAXUINT64;
  if (needed <= self->room)
    return TRUE;
  if (!sw_packer_check_size(self, needed, error))
    return FALSE;
  needed = MIN(MAX(needed, 2 * self->room), self->max_bytes);
  if (!(data = g_try_realloc(self->data, needed)))
    return sw_fail(error, SW_ERROR_INPUT, _("There is not enough memory to load %s."), self->name);
  self->data = data;
  self->room = needed;
  return TRUE;
}

gboolean sw_packer_finish(SwPacker *self, guint64 columns, SwArray *array, GError **error)
{
  guint width = self->type.width;
  guint64 numbers = self->count * width + self->component;

  if (numbers == 0)
    return sw_fail(error, SW_ERROR_INPUT, _("%s holds no numbers."), self->name);
  /* Elements that straddle rows would shift every later one. */
  if (self->component != 0 || (columns > 1 && columns % width != 0)) {
    g_autofree char *count = sw_format_count(columns > 1 ? columns : numbers);
    return sw_fail(error, SW_ERROR_INPUT,
                   columns > 1 ? _("%s has rows of %s numbers, but each %s%u takes %u.")
                               : _("%s has %s numbers, but each %s%u takes %u."),
                   self->name, count, sw_scalar_info(self->type.scalar)->name, width, width);
  }
  *array = (SwArray){
      .bytes =
          g_bytes_new_take(g_realloc(g_steal_pointer(&self->data), self->length), self->length),
      .count = self->count,
      .rows = columns > 1 ? numbers / columns : self->count,
      .columns = columns > 1 ? columns : width,
  };
  return TRUE;
}
