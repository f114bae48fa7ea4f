#pragma once

#include "base/sw-slice.h"
#include "device/sw-device.h"

typedef enum {
  SW_PROFILE_BALANCED,
  SW_PROFILE_SMOOTH,
  SW_PROFILE_FULL,
} SwProfile;

/* How hard to drive a device. Its owner may change it between launches. */
typedef struct {
  double target_ms;  /* a launch's start to end */
  double busy_share; /* below 1: one launch at a time, with rests between them */
  double limit_ms;   /* the device's working limit; 0 for none */
} SwPace;

/* `slice_ms` 0 takes the profile's own. A slice time too near the device's limit is lowered. */
SwPace sw_pace_make(const SwDevice *device, SwProfile profile, double slice_ms);

/* Fails with SW_ERROR_TOO_SLOW for a launch that has run for half the limit. */
gboolean sw_pace_check_time(double limit_ms, double time_ms, GError **error);
