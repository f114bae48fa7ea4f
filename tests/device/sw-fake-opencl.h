#pragma once

#include "device/sw-device.h"

/* The four OpenCL calls that discovery makes, answering for made-up devices. */

#define NVIDIA "NVIDIA CUDA"
#define AMD "AMD Accelerated Parallel Processing"
#define INTEL "Intel(R) OpenCL Graphics"
#define POCL "Portable Computing Language"
#define RUSTICL "rusticl"

#define KHR_PCI "cl_khr_pci_bus_info"
#define NV_QUERY "cl_nv_device_attribute_query"
#define AMD_QUERY "cl_amd_device_attribute_query"

typedef struct {
  const char *platform;
  const char *extensions; /* only the queries of these are answered */
  const char *name;
  const char *driver_version;
  cl_device_type type; /* 0 is a GPU */
  cl_uint vendor_id;
  cl_uint pci[4]; /* domain, bus, device, function */
  cl_bool timeout_flag;
  cl_uint compute_units;
  gboolean is_unavailable;
} SwFakeDevice;

/* What sw_device_discover() makes of these devices, on the made-up system in sw_fake_root(). */
GPtrArray *sw_fake_discover(const SwFakeDevice *devices, gsize count);
SwDevice *sw_fake_discover_one(const SwFakeDevice *device);

const char *sw_fake_root(void);
