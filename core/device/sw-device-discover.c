#include "device/sw-watchdog.h"

/* Extension queries, which older OpenCL headers lack. */
enum {
  DEVICE_KERNEL_EXEC_TIMEOUT_NV = 0x4005,
  DEVICE_PCI_BUS_ID_NV = 0x4008,
  DEVICE_PCI_SLOT_ID_NV = 0x4009,
  DEVICE_PCI_DOMAIN_ID_NV = 0x400A,
  DEVICE_TOPOLOGY_AMD = 0x4037,
  DEVICE_PCI_BUS_INFO_KHR = 0x410F,
};

typedef struct {
  const char *platform; /* patterns for g_pattern_match_simple() */
  const char *driver_version;
  SwRuntime id;
  gboolean compiles_at_launch;
  gboolean aborts_on_overlap;
  gboolean overlaps_shared_buffers;
} Runtime;

/* In order of preference, for a device that two of them offer. AMD's older runtimes share ROCm's
 * platform name but not its way around the kernel's scheduler. */
static const Runtime runtimes[] = {
    {"NVIDIA CUDA", "*", SW_RUNTIME_NVIDIA, .overlaps_shared_buffers = TRUE},
    {"AMD Accelerated Parallel Processing", "*(HSA*", .id = SW_RUNTIME_ROCM},
    {"Intel(R) OpenCL*", "*", .id = SW_RUNTIME_INTEL},
    /* It builds a kernel again for a wider grid, and pocl_release_dlhandle_cache() takes one such
     * build for another if both are running. */
    {"Portable Computing Language", "*", SW_RUNTIME_POCL, .compiles_at_launch = TRUE,
     .aborts_on_overlap = TRUE},
    {"rusticl", "*", .id = SW_RUNTIME_MESA},
    {"Clover", "*", .id = SW_RUNTIME_MESA},
    {"*", "*", .id = SW_RUNTIME_OTHER},
};

/* What each maker calls a compute unit differs 16-fold in size. */
static const struct {
  guint vendor_id;
  guint lanes;
} gpu_units[] = {{0x10de, 128}, {0x1002, 64}, {0x8086, 8}};
#define OTHER_GPU_LANES 16

#define ASK(handle, name, value)                                                                   \
  (clGetDeviceInfo((handle), (name), sizeof(value), &(value), NULL) == CL_SUCCESS)

static guint ask_uint(cl_device_id handle, cl_device_info name)
{
  cl_uint value = 0;
  return ASK(handle, name, value) ? value : 0;
}

static guint64 ask_ulong(cl_device_id handle, cl_device_info name)
{
  cl_ulong value = 0;
  return ASK(handle, name, value) ? value : 0;
}

static char *tidy_text(const char *text)
{
  return g_strstrip(g_utf8_make_valid(text, -1));
}

static char *ask_text(cl_device_id handle, cl_device_info name)
{
  size_t size = 0;
  clGetDeviceInfo(handle, name, 0, NULL, &size);
  g_autofree char *text = g_malloc0(size + 1);
  clGetDeviceInfo(handle, name, size, text, NULL);
  return tidy_text(text);
}

static cl_platform_id ask_platform(cl_device_id handle)
{
  cl_platform_id platform = NULL;
  clGetDeviceInfo(handle, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
  return platform;
}

static char *ask_platform_name(cl_device_id handle)
{
  char name[256] = "";
  clGetPlatformInfo(ask_platform(handle), CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
  return tidy_text(name);
}

static char *format_pci_address(guint domain, guint bus, guint device, guint function)
{
  return g_strdup_printf("%04x:%02x:%02x.%x", domain, bus, device, function);
}

static char *ask_pci_address(cl_device_id handle, const char *extensions)
{
  cl_uint khr[4];
  if (strstr(extensions, "cl_khr_pci_bus_info") && ASK(handle, DEVICE_PCI_BUS_INFO_KHR, khr))
    return format_pci_address(khr[0], khr[1], khr[2], khr[3]);

  cl_uint bus, slot;
  if (strstr(extensions, "cl_nv_device_attribute_query") &&
      ASK(handle, DEVICE_PCI_BUS_ID_NV, bus) && ASK(handle, DEVICE_PCI_SLOT_ID_NV, slot))
    return format_pci_address(ask_uint(handle, DEVICE_PCI_DOMAIN_ID_NV), bus, slot >> 3, slot & 7);

  struct {
    cl_uint type; /* 1 for PCI Express */
    cl_uchar unused[17], bus, device, function;
  } amd;
  if (strstr(extensions, "cl_amd_device_attribute_query") &&
      ASK(handle, DEVICE_TOPOLOGY_AMD, amd) && amd.type == 1)
    return format_pci_address(0, amd.bus, amd.device, amd.function);
  return NULL;
}

static SwAnswer ask_timeout_flag(cl_device_id handle, const char *extensions)
{
  cl_bool flag;
  if (!strstr(extensions, "cl_nv_device_attribute_query") ||
      !ASK(handle, DEVICE_KERNEL_EXEC_TIMEOUT_NV, flag))
    return SW_ANSWER_UNKNOWN;
  return flag ? SW_ANSWER_YES : SW_ANSWER_NO;
}

static SwDeviceKind ask_kind(cl_device_id handle)
{
  cl_device_type type = ask_ulong(handle, CL_DEVICE_TYPE);
  /* Oclgrind claims every type, and runs on the CPU. */
  if (type & CL_DEVICE_TYPE_CPU)
    return SW_DEVICE_CPU;
  return type & CL_DEVICE_TYPE_GPU ? SW_DEVICE_GPU : SW_DEVICE_OTHER;
}

static guint guess_lanes(SwDeviceKind kind, guint vendor_id)
{
  if (kind != SW_DEVICE_GPU)
    return 1;
  for (gsize i = 0; i < G_N_ELEMENTS(gpu_units); i++)
    if (gpu_units[i].vendor_id == vendor_id)
      return gpu_units[i].lanes;
  return OTHER_GPU_LANES;
}

static const Runtime *find_runtime(const SwDevice *device)
{
  const Runtime *runtime = runtimes;
  while (!g_pattern_match_simple(runtime->platform, device->platform) ||
         !g_pattern_match_simple(runtime->driver_version, device->driver_version))
    runtime++;
  return runtime;
}

static SwDevice *describe(cl_device_id handle, gboolean wants_display)
{
  g_autofree char *extensions = ask_text(handle, CL_DEVICE_EXTENSIONS);
  size_t max_group_size = 1;
  clGetDeviceInfo(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof max_group_size, &max_group_size,
                  NULL);

  SwDevice *self = g_new(SwDevice, 1);
  *self = (SwDevice){
      .name = ask_text(handle, CL_DEVICE_NAME),
      .vendor = ask_text(handle, CL_DEVICE_VENDOR),
      .platform = ask_platform_name(handle),
      .driver_version = ask_text(handle, CL_DRIVER_VERSION),
      .kind = ask_kind(handle),
      .compute_units = ask_uint(handle, CL_DEVICE_MAX_COMPUTE_UNITS),
      .clock_mhz = ask_uint(handle, CL_DEVICE_MAX_CLOCK_FREQUENCY),
      .memory_bytes = ask_ulong(handle, CL_DEVICE_GLOBAL_MEM_SIZE),
      .max_buffer_bytes = ask_ulong(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .max_constant_bytes = ask_ulong(handle, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
      .local_memory_bytes = ask_ulong(handle, CL_DEVICE_LOCAL_MEM_SIZE),
      .max_group_size = max_group_size,
      .has_double = ask_ulong(handle, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
      .handle = handle,
  };

  const Runtime *runtime = find_runtime(self);
  const SwWatchdogClues clues = {
      .runtime = runtime->id,
      .vendor_id = ask_uint(handle, CL_DEVICE_VENDOR_ID),
      .timeout_flag = ask_timeout_flag(handle, extensions),
  };
  self->compute_units = MAX(self->compute_units, 1);
  self->lanes_per_unit = guess_lanes(self->kind, clues.vendor_id);
  self->pci_address = self->kind == SW_DEVICE_CPU ? NULL : ask_pci_address(handle, extensions);
  self->compiles_at_launch = runtime->compiles_at_launch;
  self->aborts_on_overlap = runtime->aborts_on_overlap;
  self->overlaps_shared_buffers = runtime->overlaps_shared_buffers;
  sw_watchdog_detect(self, &clues, wants_display);
  return self;
}

SwDevice *sw_device_describe(cl_device_id handle)
{
  return describe(handle, TRUE);
}

SwDevice *sw_device_describe_for_slicing(cl_device_id handle)
{
  return describe(handle, FALSE);
}

static void add_platform(GPtrArray *devices, cl_platform_id platform)
{
  cl_uint count = 0;
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS)
    return;
  g_autofree cl_device_id *handles = g_new0(cl_device_id, count);
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, handles, NULL) != CL_SUCCESS)
    return;
  for (cl_uint i = 0; i < count; i++)
    if (ask_uint(handles[i], CL_DEVICE_AVAILABLE) &&
        ask_uint(handles[i], CL_DEVICE_COMPILER_AVAILABLE))
      g_ptr_array_add(devices, sw_device_describe(handles[i]));
}

static int compare_preference(gconstpointer a, gconstpointer b)
{
  const SwDevice *first = *(SwDevice *const *)a, *second = *(SwDevice *const *)b;
  if (first->kind != second->kind)
    return (int)first->kind - (int)second->kind;
  return (int)(find_runtime(first) - find_runtime(second));
}

/* What one platform offers as several devices is several, even at one PCI address. */
static gboolean is_same_hardware(const SwDevice *first, const SwDevice *second)
{
  if (first->handle == second->handle)
    return TRUE;
  if (first->kind != second->kind || ask_platform(first->handle) == ask_platform(second->handle))
    return FALSE;
  return first->kind == SW_DEVICE_CPU ||
         (first->pci_address && g_strcmp0(first->pci_address, second->pci_address) == 0);
}

static void name_devices(GPtrArray *devices)
{
  guint counts[SW_DEVICE_OTHER + 1] = {0};
  for (guint i = 0; i < devices->len; i++) {
    SwDevice *device = devices->pdata[i];
    device->id =
        g_strdup_printf("%s%u", sw_device_kind_get_name(device->kind), counts[device->kind]++);
    for (guint j = 0; j < i && !device->same_as; j++) {
      const SwDevice *earlier = devices->pdata[j];
      if (!earlier->same_as && is_same_hardware(earlier, device))
        device->same_as = g_strdup(earlier->id);
    }
  }
}

GPtrArray *sw_device_discover(void)
{
  GPtrArray *devices = g_ptr_array_new_with_free_func((GDestroyNotify)sw_device_free);
  cl_uint count = 0;
  if (clGetPlatformIDs(0, NULL, &count) != CL_SUCCESS)
    return devices;
  g_autofree cl_platform_id *platforms = g_new0(cl_platform_id, count);
  if (clGetPlatformIDs(count, platforms, NULL) != CL_SUCCESS)
    return devices;

  for (cl_uint i = 0; i < count; i++)
    add_platform(devices, platforms[i]);
  g_ptr_array_sort(devices, compare_preference);
  name_devices(devices);
  return devices;
}
