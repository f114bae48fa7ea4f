#include "slicer/sw-pace.h"

#include "base/sw-size.h"

/* With up to three launches queued behind a slice, all the work in flight stays under a fifth of
 * the limit: some drivers give launches that are queued together one timeout. */
#define SLICES_PER_LIMIT 20

static const struct {
  double gpu_ms;
  double cpu_ms; /* a CPU draws no desktop, and its launches cost far more to start and end */
  double busy_share;
} profiles[] = {
    [SW_PROFILE_BALANCED] = {8, 32, 1},
    [SW_PROFILE_SMOOTH] = {2, 8, 0.7},
    [SW_PROFILE_FULL] = {50, 100, 1},
};

SwPace sw_pace_make(const SwDevice *device, SwProfile profile, double slice_ms)
{
  SwPace pace = {slice_ms, profiles[profile].busy_share, sw_device_get_working_limit_ms(device)};

  if (slice_ms <= 0)
    pace.target_ms =
        device->kind == SW_DEVICE_CPU ? profiles[profile].cpu_ms : profiles[profile].gpu_ms;
  if (pace.limit_ms > 0)
    pace.target_ms = MIN(pace.target_ms, pace.limit_ms / SLICES_PER_LIMIT);
  return pace;
}

gboolean sw_pace_check_time(double limit_ms, double time_ms, GError **error)
{
  if (limit_ms <= 0 || time_ms < limit_ms / 2)
    return TRUE;

  g_autofree char *time = sw_format_duration(time_ms / 1e3);
  g_autofree char *limit = sw_format_duration(limit_ms / 1e3);
  return sw_fail(error, SW_ERROR_TOO_SLOW,
                 _("A launch ran for %s, too near the device’s limit of %s."), time, limit);
}
