#include "sw-fake-opencl.h"

#include "sw-test.h"

/* A device's handle is its address, and a platform's is that of its first device. */
static const SwFakeDevice *fakes;
static gsize fake_count;

static cl_platform_id find_platform(const SwFakeDevice *device)
{
  const SwFakeDevice *first = fakes;
  while (!g_str_equal(first->platform, device->platform))
    first++;
  return (cl_platform_id)first;
}

static cl_int reply(const void *bytes, size_t size, size_t room, void *value, size_t *size_out)
{
  if (value && room < size)
    return CL_INVALID_VALUE;
  if (value)
    memcpy(value, bytes, size);
  if (size_out)
    *size_out = size;
  return CL_SUCCESS;
}

#define REPLY(type, ...)                                                                           \
  reply(&(type){__VA_ARGS__}, sizeof(type), param_value_size, param_value, param_value_size_ret)
#define REPLY_TEXT(text)                                                                           \
  reply((text), strlen(text) + 1, param_value_size, param_value, param_value_size_ret)

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
  cl_uint count = 0;
  for (const SwFakeDevice *device = fakes; device < fakes + fake_count; device++)
    if (find_platform(device) == (cl_platform_id)device && count++ < num_entries)
      platforms[count - 1] = find_platform(device);
  if (num_platforms)
    *num_platforms = count;
  return count ? CL_SUCCESS : -1001;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
  return REPLY_TEXT(((const SwFakeDevice *)platform)->platform);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
  cl_uint count = 0;
  for (const SwFakeDevice *device = fakes; device < fakes + fake_count; device++)
    if (find_platform(device) == platform && count++ < num_entries)
      devices[count - 1] = (cl_device_id)device;
  if (num_devices)
    *num_devices = count;
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
  typedef cl_uint BusInfo[4];
  typedef cl_uchar Topology[24];
  const SwFakeDevice *fake = (const SwFakeDevice *)device;
  const char *extensions = fake->extensions ? fake->extensions : "";
  const cl_uint *pci = fake->pci;

  if (strstr(extensions, KHR_PCI) && param_name == 0x410F)
    return REPLY(BusInfo, pci[0], pci[1], pci[2], pci[3]);
  if (strstr(extensions, AMD_QUERY) && param_name == 0x4037)
    return REPLY(Topology, [G_BYTE_ORDER == G_LITTLE_ENDIAN ? 0 : 3] = 1, [21] = pci[1], pci[2],
                 pci[3]);
  if (strstr(extensions, NV_QUERY) && param_name == 0x4005)
    return REPLY(cl_bool, fake->timeout_flag);
  if (strstr(extensions, NV_QUERY) && param_name >= 0x4008 && param_name <= 0x400A)
    return REPLY(cl_uint, ((cl_uint[]){pci[1], pci[2] * 8 + pci[3], pci[0]})[param_name - 0x4008]);

  switch (param_name) {
  case CL_DEVICE_PLATFORM:
    return REPLY(cl_platform_id, find_platform(fake));
  case CL_DEVICE_EXTENSIONS:
    return REPLY_TEXT(extensions);
  case CL_DEVICE_NAME:
    return REPLY_TEXT(fake->name ? fake->name : "Card");
  case CL_DRIVER_VERSION:
    return REPLY_TEXT(fake->driver_version ? fake->driver_version : "1.0");
  case CL_DEVICE_TYPE:
    return REPLY(cl_device_type, fake->type ? fake->type : CL_DEVICE_TYPE_GPU);
  case CL_DEVICE_VENDOR_ID:
    return REPLY(cl_uint, fake->vendor_id);
  case CL_DEVICE_MAX_COMPUTE_UNITS:
    return REPLY(cl_uint, fake->compute_units);
  case CL_DEVICE_AVAILABLE:
  case CL_DEVICE_COMPILER_AVAILABLE:
    return REPLY(cl_bool, !fake->is_unavailable);
  default:
    return CL_INVALID_VALUE;
  }
}

const char *sw_fake_root(void)
{
  /* Brackets, because the root must not be read as a pattern. */
  return sw_test_path("root [1]");
}

GPtrArray *sw_fake_discover(const SwFakeDevice *devices, gsize count)
{
  fakes = devices;
  fake_count = count;
  g_setenv("SLICEWATCH_SYSROOT", sw_fake_root(), TRUE);
  return sw_device_discover();
}

SwDevice *sw_fake_discover_one(const SwFakeDevice *device)
{
  g_autoptr(GPtrArray) devices = sw_fake_discover(device, 1);
  g_assert_cmpuint(devices->len, ==, 1);
  return g_ptr_array_steal_index(devices, 0);
}
