#include "sw-fake-opencl.h"
#include "sw-test.h"

#define DISCOVER(fakes) sw_fake_discover(fakes, G_N_ELEMENTS(fakes))

static const SwDevice *get(GPtrArray *devices, const char *id)
{
  const SwDevice *device = sw_device_choose(devices, id, NULL);
  g_assert_nonnull(device);
  return device;
}

static void test_none(void)
{
  static const SwFakeDevice fakes[] = {{RUSTICL, .is_unavailable = TRUE}};
  for (gsize count = 0; count <= 1; count++) {
    g_autoptr(GPtrArray) devices = sw_fake_discover(fakes, count);
    g_autoptr(GError) error = NULL;
    g_assert_cmpuint(devices->len, ==, 0);
    g_assert_null(sw_device_choose(devices, NULL, &error));
    sw_assert_contains(error->message, "pocl-opencl-icd");
  }
}

static void test_pci_address(void)
{
  const char *const queries[] = {KHR_PCI, NV_QUERY, AMD_QUERY, ""};
  const char *const expected[] = {"0002:c3:1f.5", "0002:c3:1f.5", "0000:c3:1f.5", NULL};
  for (gsize i = 0; i < G_N_ELEMENTS(queries); i++) {
    const SwFakeDevice fake = {"Other", queries[i], .pci = {2, 0xc3, 31, 5}};
    g_autoptr(SwDevice) device = sw_fake_discover_one(&fake);
    g_assert_cmpstr(device->pci_address, ==, expected[i]);
  }
}

static void test_name_is_tidied(void)
{
  const SwFakeDevice fake = {"Other", .name = "   Card \xff  "};
  g_autoptr(SwDevice) device = sw_fake_discover_one(&fake);
  g_assert_cmpstr(device->name, ==, "Card �");
}

static void test_same_hardware(void)
{
  static const SwFakeDevice fakes[] = {
      {RUSTICL, KHR_PCI, "radeonsi", .pci = {0, 3}, .compute_units = 61},
      {RUSTICL, .name = "llvmpipe", .type = CL_DEVICE_TYPE_CPU, .compute_units = 64},
      {RUSTICL, KHR_PCI, "iris", .pci = {0, 0, 2}},
      {POCL, .name = "first", .type = CL_DEVICE_TYPE_CPU},
      {POCL, .name = "second", .type = CL_DEVICE_TYPE_CPU},
      {AMD, AMD_QUERY, "gfx1030", "3581.0 (HSA1.1,LC)", .pci = {0, 3}, .compute_units = 30},
  };
  const char *const expected[][3] = {
      {"gpu0", "gfx1030", NULL}, {"gpu1", "radeonsi", "gpu0"}, {"gpu2", "iris", NULL},
      {"cpu0", "first", NULL},   {"cpu1", "second", NULL},     {"cpu2", "llvmpipe", "cpu0"},
  };
  g_autoptr(GPtrArray) devices = DISCOVER(fakes);
  g_assert_cmpuint(devices->len, ==, G_N_ELEMENTS(expected));
  for (guint i = 0; i < devices->len; i++) {
    const SwDevice *device = devices->pdata[i];
    g_assert_cmpstr(device->id, ==, expected[i][0]);
    g_assert_cmpstr(device->name, ==, expected[i][1]);
    g_assert_cmpstr(device->same_as, ==, expected[i][2]);
  }
  g_assert_cmpstr(get(devices, NULL)->id, ==, "gpu0");
}

static void test_default(void)
{
  static const SwFakeDevice fakes[] = {
      {POCL, .name = "server", .type = CL_DEVICE_TYPE_CPU, .compute_units = 4096},
      {"Other", .name = "emulator", .type = CL_DEVICE_TYPE_ACCELERATOR, .compute_units = 8192},
      {INTEL, .name = "built in", .vendor_id = 0x8086, .compute_units = 96},
      {RUSTICL, .name = "plugged in", .vendor_id = 0x1002, .compute_units = 28},
  };
  const char *const expected[] = {"server", "server", "built in", "plugged in"};
  for (gsize i = 0; i < G_N_ELEMENTS(fakes); i++) {
    g_autoptr(GPtrArray) devices = sw_fake_discover(fakes, i + 1);
    g_assert_cmpstr(get(devices, "")->name, ==, expected[i]);
  }

  g_autoptr(GPtrArray) devices = DISCOVER(fakes);
  g_autoptr(GError) error = NULL;
  g_assert_null(sw_device_choose(devices, "gpu7", &error));
  g_assert_error(error, SW_ERROR, SW_ERROR_INPUT);
  g_assert_cmpstr(error->message, ==,
                  "There is no device “gpu7”; this computer has gpu0, gpu1, cpu0, other0.");
}

static void test_quirks(void)
{
  static const SwFakeDevice fakes[] = {
      {.platform = NVIDIA}, {.platform = POCL}, {.platform = RUSTICL}};
  g_autoptr(GPtrArray) devices = DISCOVER(fakes);
  for (guint i = 0; i < devices->len; i++) {
    const SwDevice *device = devices->pdata[i];
    g_assert_cmpint(device->overlaps_shared_buffers, ==, g_str_equal(device->platform, NVIDIA));
    g_assert_cmpint(device->aborts_on_overlap, ==, g_str_equal(device->platform, POCL));
    g_assert_cmpint(device->compiles_at_launch, ==, g_str_equal(device->platform, POCL));
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/discover/none", test_none);
  g_test_add_func("/discover/pci-address", test_pci_address);
  g_test_add_func("/discover/name-is-tidied", test_name_is_tidied);
  g_test_add_func("/discover/same-hardware", test_same_hardware);
  g_test_add_func("/discover/default", test_default);
  g_test_add_func("/discover/quirks", test_quirks);
  return g_test_run();
}
