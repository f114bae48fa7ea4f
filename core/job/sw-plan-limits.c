#include "job/sw-plan.h"

static guint64 add_saturating(guint64 a, guint64 b)
{
  return g_uint64_checked_add(&a, a, b) ? a : G_MAXUINT64;
}

static guint64 get_size_bytes(const SwBuffer *buffer)
{
  guint64 bytes = 0;

  return g_uint64_checked_mul(&bytes, buffer->count, buffer->type.size_bytes) ? bytes : G_MAXUINT64;
}

static gboolean check(const char *name, guint64 bytes, guint64 limit_bytes, const char *kind,
                      GError **error)
{
  if (bytes <= limit_bytes)
    return TRUE;

  g_autofree char *size = g_format_size_full(bytes, G_FORMAT_SIZE_LONG_FORMAT);
  g_autofree char *limit = g_format_size_full(limit_bytes, G_FORMAT_SIZE_LONG_FORMAT);
  return sw_fail(error, SW_ERROR_INPUT,
                 _("Argument “%s” needs %s, and the device’s limit for %s is %s."), name, size,
                 kind, limit);
}

static gboolean check_local_size(const SwStage *stage, const SwDevice *device, GError **error)
{
  guint64 items = stage->local[0] * stage->local[1] * stage->local[2];

  if (items > device->max_group_size)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The local size comes to %llu work-items, and the device’s limit is %llu."),
                   (unsigned long long)items, (unsigned long long)device->max_group_size);
  return TRUE;
}

static gboolean check_stage(const SwPlan *self, const SwStage *stage, const SwDevice *device,
                            GError **error)
{
  guint64 local_bytes = 0;

  for (guint i = 0; i < stage->bindings->len; i++) {
    const SwBinding *binding = &g_array_index(stage->bindings, SwBinding, i);
    const SwParam *param = &binding->param;
    guint64 left_bytes = device->local_memory_bytes - local_bytes;

    if (param->type.scalar == SW_SCALAR_DOUBLE && !device->has_double)
      return sw_fail(error, SW_ERROR_INPUT,
                     _("Argument “%s” holds doubles, which the device does not support."),
                     param->name);
    if (param->space == SW_SPACE_CONSTANT &&
        !check(param->name, get_size_bytes(self->buffers->pdata[binding->buffer]),
               device->max_constant_bytes, _("a constant buffer"), error))
      return FALSE;
    if (!check(param->name, binding->local_bytes, left_bytes,
               local_bytes ? _("local memory, after earlier arguments,") : _("local memory"),
               error))
      return FALSE;
    local_bytes += binding->local_bytes;
  }
  return check_local_size(stage, device, error);
}

gboolean sw_plan_check_device(const SwPlan *self, const SwDevice *device, GError **error)
{
  guint64 total_bytes = 0;

  for (guint i = 0; i < self->buffers->len; i++) {
    const SwBuffer *buffer = self->buffers->pdata[i];

    if (!check(buffer->name, get_size_bytes(buffer), device->max_buffer_bytes, _("one buffer"),
               error))
      return FALSE;
    total_bytes = add_saturating(total_bytes, get_size_bytes(buffer));
  }
  if (total_bytes > device->memory_bytes) {
    g_autofree char *total = g_format_size(total_bytes);
    g_autofree char *memory = g_format_size(device->memory_bytes);
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The buffers need %s together, and the device’s memory is %s."), total,
                   memory);
  }
  for (guint i = 0; i < self->stages->len; i++)
    if (!check_stage(self, self->stages->pdata[i], device, error))
      return FALSE;
  return TRUE;
}
