#include "device/sw-device.h"

/* The shortest limit of any driver we know. */
#define ASSUMED_LIMIT_MS 500.0

const char *sw_answer_get_name(SwAnswer answer)
{
  return answer == SW_ANSWER_YES ? "yes" : answer == SW_ANSWER_NO ? "no" : "unknown";
}

const char *sw_device_kind_get_name(SwDeviceKind kind)
{
  return kind == SW_DEVICE_GPU ? "gpu" : kind == SW_DEVICE_CPU ? "cpu" : "other";
}

static double estimate_speed(const SwDevice *device)
{
  return (double)device->compute_units * MAX(device->lanes_per_unit, 1) * MAX(device->clock_mhz, 1);
}

static gboolean is_better_default(const SwDevice *device, const SwDevice *best)
{
  if (device->same_as)
    return FALSE;
  if (!best || device->kind != best->kind)
    return !best || device->kind < best->kind;
  return estimate_speed(device) > estimate_speed(best);
}

static void fail_unknown(GPtrArray *devices, const char *id, GError **error)
{
  g_autoptr(GString) known = g_string_new(NULL);
  for (guint i = 0; i < devices->len; i++) {
    const SwDevice *device = devices->pdata[i];
    g_string_append_printf(known, "%s%s", i ? ", " : "", device->id);
  }
  g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("There is no device “%s”; this computer has %s."),
              id, known->str);
}

SwDevice *sw_device_choose(GPtrArray *devices, const char *id, GError **error)
{
  if (devices->len == 0) {
    g_set_error(error, SW_ERROR, SW_ERROR_DEVICE,
                _("No OpenCL device was found; install your GPU’s OpenCL driver, or PoCL "
                  "(pocl-opencl-icd) to run on the CPU."));
    return NULL;
  }

  gboolean named = id && *id;
  SwDevice *chosen = NULL;
  for (guint i = 0; i < devices->len; i++) {
    SwDevice *device = devices->pdata[i];
    if (named ? g_strcmp0(device->id, id) == 0 : is_better_default(device, chosen))
      chosen = device;
  }
  if (!chosen)
    fail_unknown(devices, named ? id : "", error);
  return chosen;
}

double sw_device_get_working_limit_ms(const SwDevice *self)
{
  if (self->has_limit == SW_ANSWER_YES)
    return self->limit_ms;
  return self->has_limit == SW_ANSWER_UNKNOWN && self->kind != SW_DEVICE_CPU ? ASSUMED_LIMIT_MS : 0;
}

void sw_device_state_limit(SwDevice *self, double limit_ms)
{
  self->has_limit = limit_ms > 0 ? SW_ANSWER_YES : SW_ANSWER_NO;
  self->limit_ms = MAX(limit_ms, 0);
  g_free(self->limit_source);
  self->limit_source = g_strdup(_("stated by you"));
}
