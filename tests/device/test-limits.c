/* Each driver's limit and display, read from a made-up sysfs tree. */

#include <gmodule.h>

#include "sw-fake-opencl.h"
#include "sw-test-watchdog.h"

#define CARD "/sys/bus/pci/devices/0000:03:00.0"
#define RENDER "/sys/class/drm/renderD128/device"
#define OLD_KERNEL "/proc/sys/kernel/osrelease=6.1.0-37-amd64"
#define NEW_KERNEL "/proc/sys/kernel/osrelease=6.19.2"
#define LOCKUP "/sys/module/amdgpu/parameters/lockup_timeout="
#define I915 CARD "/drm/card1/engine/"
#define XE CARD "/tile0/"
#define PORT CARD "/drm/card1/card1-"
#define ON_PCI(platform)                                                                           \
  {                                                                                                \
    platform, KHR_PCI, .pci = { 0, 3 }                                                             \
  }
#define ON_CHIP                                                                                    \
  {                                                                                                \
    RUSTICL, .vendor_id = 0x13b5                                                                   \
  }
#define NONE 0
#define UNKNOWN (-1)

typedef struct {
  const char *name;
  SwFakeDevice device;
  const char *driver;
  const char *files[5]; /* PATH=LINE */
  int expected;         /* a limit in ms, or an SwAnswer for the display */
  const char *source;
} Case;

static const Case limits[] = {
    {"cpu", {POCL, .type = CL_DEVICE_TYPE_CPU}, NULL, {0}, NONE, "CPU"},
    {"nvidia/flag", {NVIDIA, NV_QUERY, .timeout_flag = TRUE}, NULL, {0}, 7000, "NVIDIA"},
    {"nvidia/no-flag", {NVIDIA, .extensions = NV_QUERY}, NULL, {0}, NONE, "NVIDIA"},
    {"amdgpu/old", ON_PCI(RUSTICL), "amdgpu", {OLD_KERNEL, LOCKUP}, 10000, "default"},
    {"amdgpu/6.18",
     ON_PCI(RUSTICL),
     "amdgpu",
     {"/proc/sys/kernel/osrelease=6.18.9"},
     10000,
     "default"},
    {"amdgpu/new", ON_PCI(RUSTICL), "amdgpu", {NEW_KERNEL, LOCKUP}, 2000, "default"},
    {"amdgpu/7.0", ON_PCI(RUSTICL), "amdgpu", {"/proc/sys/kernel/osrelease=7.0"}, 2000, "default"},
    {"amdgpu/zero", ON_PCI(RUSTICL), "amdgpu", {NEW_KERNEL, LOCKUP "0"}, 2000, "lockup_timeout"},
    {"amdgpu/one",
     ON_PCI(RUSTICL),
     "amdgpu",
     {NEW_KERNEL, LOCKUP "30000"},
     30000,
     "lockup_timeout"},
    {"amdgpu/four",
     ON_PCI(RUSTICL),
     "amdgpu",
     {OLD_KERNEL, LOCKUP "9000,4000,100,100"},
     4000,
     "lockup_timeout"},
    {"amdgpu/half-off",
     ON_PCI(RUSTICL),
     "amdgpu",
     {NEW_KERNEL, LOCKUP "-1,0"},
     2000,
     "lockup_timeout"},
    {"amdgpu/off", ON_PCI(RUSTICL), "amdgpu", {NEW_KERNEL, LOCKUP "-1"}, NONE, "lockup_timeout"},
    {"amdgpu/old-off",
     ON_PCI(RUSTICL),
     "amdgpu",
     {OLD_KERNEL, LOCKUP "-1,-1"},
     NONE,
     "lockup_timeout"},
    {"amdgpu/old-compute-still-on",
     ON_PCI(RUSTICL),
     "amdgpu",
     {OLD_KERNEL, LOCKUP "-1"},
     10000,
     "lockup_timeout"},
    {"amdgpu/no-address",
     {"Clover", .vendor_id = 0x1002},
     "amdgpu",
     {NEW_KERNEL, RENDER "/vendor=0x1002"},
     2000,
     "amdgpu"},
    {"amdgpu/other-maker",
     {"Clover", .vendor_id = 0x10de},
     "amdgpu",
     {RENDER "/vendor=0x1002"},
     UNKNOWN,
     "not one"},
    {"amdgpu/pal",
     {AMD, AMD_QUERY, .driver_version = "3110.6 (PAL,HSAIL)", .pci = {0, 3}},
     "amdgpu",
     {OLD_KERNEL},
     10000,
     "amdgpu"},
    {"rocm",
     {AMD, AMD_QUERY, .driver_version = "3581.0 (HSA1.1,LC)", .pci = {0, 3}},
     "amdgpu",
     {NEW_KERNEL},
     NONE,
     "ROCm"},
    {"i915/no-files", ON_PCI(INTEL), "i915", {0}, 640, "default"},
    {"i915/gen9",
     ON_PCI(INTEL),
     "i915",
     {I915 "rcs0/preempt_timeout_ms=640"},
     640,
     "preempt_timeout_ms"},
    {"i915/gen12",
     ON_PCI(INTEL),
     "i915",
     {I915 "rcs0/preempt_timeout_ms=7500", I915 "bcs0/preempt_timeout_ms=640"},
     7500,
     "preempt_timeout_ms"},
    {"i915/compute",
     ON_PCI(RUSTICL),
     "i915",
     {I915 "rcs0/preempt_timeout_ms=0", I915 "ccs0/preempt_timeout_ms=900"},
     900,
     "preempt_timeout_ms"},
    {"i915/heartbeat",
     ON_PCI(INTEL),
     "i915",
     {I915 "rcs0/preempt_timeout_ms=0", I915 "rcs0/heartbeat_interval_ms=2500"},
     2500,
     "heartbeat_interval_ms"},
    {"i915/off",
     ON_PCI(INTEL),
     "i915",
     {I915 "rcs0/preempt_timeout_ms=0", I915 "rcs0/heartbeat_interval_ms=0"},
     20000,
     "request"},
    {"xe/intel", ON_PCI(INTEL), "xe", {XE "gt0/engines/ccs/job_timeout_ms=5000"}, NONE, "Intel"},
    {"xe/mesa",
     ON_PCI(RUSTICL),
     "xe",
     {XE "gt0/engines/ccs/job_timeout_ms=3000", XE "gt1/engines/vcs/job_timeout_ms=100"},
     3000,
     "job_timeout_ms"},
    {"xe/no-files", ON_PCI(RUSTICL), "xe", {0}, 5000, "default"},
    {"panfrost", ON_CHIP, "panfrost", {0}, 500, "panfrost"},
    {"panthor", ON_CHIP, "panthor", {0}, 5000, "panthor"},
    {"v3d", ON_CHIP, "v3d", {0}, 500, "v3d"},
    {"msm/display", ON_CHIP, "msm_dpu", {0}, 500, "msm"},
    {"msm/gpu", ON_CHIP, "adreno", {0}, 500, "msm"},
    {"unknown/driver", ON_PCI(RUSTICL), "nouveau", {0}, UNKNOWN, "not one"},
    {"unknown/no-sysfs", ON_PCI(INTEL), NULL, {0}, UNKNOWN, "not one"},
};

static const Case displays[] = {
    {"cpu", {POCL, .type = CL_DEVICE_TYPE_CPU}, NULL, {0}, SW_ANSWER_NO, "CPU"},
    {"monitor",
     ON_PCI(RUSTICL),
     "amdgpu",
     {PORT "DP-1/status=disconnected", PORT "eDP-1/status=connected"},
     SW_ANSWER_YES,
     "card1-eDP-1"},
    {"forced-on",
     ON_PCI(RUSTICL),
     "amdgpu",
     {PORT "VGA-1/status=unknown", PORT "VGA-1/enabled=enabled"},
     SW_ANSWER_YES,
     "VGA-1"},
    {"unplugged",
     ON_PCI(RUSTICL),
     "amdgpu",
     {PORT "DP-1/status=disconnected", PORT "DP-1/enabled=disabled",
      PORT "Writeback-1/status=connected"},
     SW_ANSWER_NO,
     "no connector"},
    {"other-card",
     ON_PCI(RUSTICL),
     "amdgpu",
     {PORT "DP-1/status=disconnected", "/sys/class/drm/card0-DP-1/status=connected"},
     SW_ANSWER_NO,
     "no connector"},
    {"no-drm", ON_PCI(RUSTICL), "amdgpu", {0}, SW_ANSWER_UNKNOWN, "no connectors"},
    {"chip",
     ON_CHIP,
     "panfrost",
     {"/sys/class/drm/card0-HDMI-A-1/status=connected"},
     SW_ANSWER_YES,
     "HDMI-A-1"},
    {"two-alike",
     {"Clover", .vendor_id = 0x1002},
     "amdgpu",
     {RENDER "/vendor=0x1002", RENDER "/drm/card0/card0-DP-1/status=connected",
      "/sys/class/drm/renderD129/device/vendor=0x1002"},
     SW_ANSWER_UNKNOWN,
     "no connectors"},
    {"nvml/active", {NVIDIA, NV_QUERY, .pci = {0, 0xa1}}, NULL, {0}, SW_ANSWER_YES, "NVIDIA"},
    {"nvml/idle", {NVIDIA, NV_QUERY, .pci = {0, 0xa2}}, NULL, {0}, SW_ANSWER_NO, "NVIDIA"},
    {"nvml/not-found",
     {NVIDIA, NV_QUERY, .pci = {0, 0xa3}},
     NULL,
     {0},
     SW_ANSWER_UNKNOWN,
     "no connectors"},
};

static SwDevice *discover(const Case *row)
{
  if (row->driver)
    sw_test_sysfs_bind(sw_fake_root(), row->device.extensions ? CARD : RENDER, row->driver);
  for (const char *const *file = row->files; *file; file++) {
    g_auto(GStrv) parts = g_strsplit(*file, "=", 2);
    sw_test_sysfs_write(sw_fake_root(), parts[0], parts[1]);
  }
  return sw_fake_discover_one(&row->device);
}

static void test_limit(gconstpointer data)
{
  const Case *row = data;
  g_autoptr(SwDevice) device = discover(row);
  g_assert_cmpstr(sw_answer_get_name(device->has_limit), ==,
                  row->expected == UNKNOWN ? "unknown"
                  : row->expected == NONE  ? "no"
                                           : "yes");
  g_assert_cmpfloat(device->limit_ms, ==, MAX(row->expected, 0));
  g_assert_cmpfloat(sw_device_get_working_limit_ms(device), ==,
                    row->expected == UNKNOWN ? 500 : row->expected);
  sw_assert_contains(device->limit_source, row->source);

  g_autoptr(SwDevice) brief = sw_device_describe_for_slicing(device->handle);
  g_assert_cmpfloat(brief->limit_ms, ==, device->limit_ms);
  g_assert_cmpint(brief->has_display, ==, SW_ANSWER_UNKNOWN);
}

static void test_display(gconstpointer data)
{
  const Case *row = data;
  g_autoptr(SwDevice) device = discover(row);
  g_assert_cmpint(device->has_display, ==, row->expected);
  sw_assert_contains(device->display_source, row->source);
}

static void add_cases(const char *group, const Case *rows, gsize count, GTestDataFunc test)
{
  for (gsize i = 0; i < count; i++) {
    g_autofree char *path = g_build_path("/", group, rows[i].name, NULL);
    g_test_add_data_func(path, &rows[i], test);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  /* Once loaded, it is found by its soname before a real one. */
  g_assert_nonnull(g_module_open(FAKE_NVML, G_MODULE_BIND_LOCAL));
  add_cases("/limit", limits, G_N_ELEMENTS(limits), test_limit);
  add_cases("/display", displays, G_N_ELEMENTS(displays), test_display);
  return g_test_run();
}
