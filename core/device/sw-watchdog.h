#pragma once

#include "device/sw-device.h"

/* Whether a device has a limit depends on its OpenCL runtime and on the system's driver together.
 * Discovery knows the first; each operating system has its own files for the second. */

typedef enum {
  SW_RUNTIME_OTHER,
  SW_RUNTIME_NVIDIA,
  SW_RUNTIME_ROCM,
  SW_RUNTIME_INTEL,
  SW_RUNTIME_POCL,
  SW_RUNTIME_MESA,
} SwRuntime;

/* What OpenCL tells that is not kept in an SwDevice. */
typedef struct {
  SwRuntime runtime;
  guint vendor_id;
  SwAnswer timeout_flag; /* CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV */
} SwWatchdogClues;

/* Fills in the limit and the display of `device`, from its kind, its PCI address and `clues`. Only
 * reads: no setting of the system is changed. */
void sw_watchdog_detect(SwDevice *device, const SwWatchdogClues *clues, gboolean wants_display);
