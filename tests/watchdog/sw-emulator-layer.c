/* The layer's entry points, and what it says the device is. */

#include "sw-emulator.h"

#include <CL/cl_layer.h>

#define MAX_PLATFORMS 16

const cl_icd_dispatch *sw_below;

cl_int sw_emulator_reply(const void *bytes, size_t size, size_t room, void *value, size_t *size_out)
{
  if (value && room < size)
    return CL_INVALID_VALUE;
  if (value)
    memcpy(value, bytes, size);
  if (size_out)
    *size_out = size;
  return CL_SUCCESS;
}

/* Real GPUs are hidden, so that a test means the same on every computer. */
static cl_int CL_API_CALL get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count_out)
{
  cl_platform_id all[MAX_PLATFORMS];
  cl_uint count = 0;
  sw_below->clGetPlatformIDs(MAX_PLATFORMS, all, &count);
  for (cl_uint i = 0; i < MIN(count, MAX_PLATFORMS); i++) {
    char name[256] = "";
    sw_below->clGetPlatformInfo(all[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (!g_str_equal(name, "Portable Computing Language"))
      continue;
    if (platforms && room > 0)
      platforms[0] = all[i];
    if (count_out)
      *count_out = 1;
    return CL_SUCCESS;
  }
  return CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int CL_API_CALL get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *devices, cl_uint *count_out)
{
  if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
    return CL_DEVICE_NOT_FOUND;
  return sw_below->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, room, devices, count_out);
}

static cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info name, size_t room,
                                          void *value, size_t *size_out)
{
  static const char title[] = "Emulated GPU";
  static const cl_device_type type = CL_DEVICE_TYPE_GPU;
  static const cl_device_pci_bus_info_khr address = {.pci_bus = 1};

  switch (name) {
  case CL_DEVICE_NAME:
    return sw_emulator_reply(title, sizeof title, room, value, size_out);
  case CL_DEVICE_TYPE:
    return sw_emulator_reply(&type, sizeof type, room, value, size_out);
  case CL_DEVICE_PCI_BUS_INFO_KHR:
    return sw_emulator_reply(&address, sizeof address, room, value, size_out);
  case CL_DEVICE_EXTENSIONS: {
    char extensions[8192] = "cl_khr_pci_bus_info ";
    size_t used = strlen(extensions);
    sw_below->clGetDeviceInfo(device, name, sizeof extensions - used, extensions + used, NULL);
    return sw_emulator_reply(extensions, strlen(extensions) + 1, room, value, size_out);
  }
  default:
    return sw_below->clGetDeviceInfo(device, name, room, value, size_out);
  }
}

CL_API_ENTRY cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                               void *param_value, size_t *param_value_size_ret)
{
  static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  return sw_emulator_reply(&version, sizeof version, param_value_size, param_value,
                           param_value_size_ret);
}

CL_API_ENTRY cl_int CL_API_CALL clInitLayer(cl_uint num_entries,
                                            const cl_icd_dispatch *target_dispatch,
                                            cl_uint *num_entries_ret,
                                            const cl_icd_dispatch **layer_dispatch_ret)
{
  /* The loader passes on the calls that are left NULL. */
  static cl_icd_dispatch calls = {
      .clGetPlatformIDs = get_platforms,
      .clGetDeviceIDs = get_devices,
      .clGetDeviceInfo = get_device_info,
  };
  sw_below = target_dispatch;
  sw_emulator_init();
  sw_emulator_add_commands(&calls);
  *num_entries_ret = MIN(num_entries, sizeof calls / sizeof calls.clFinish);
  *layer_dispatch_ret = &calls;
  return CL_SUCCESS;
}
