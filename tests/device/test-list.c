/* The real devices, and what is said of a device. */

#include "device/sw-compute.h"
#include "sw-test.h"

static void test_real_devices(void)
{
  g_autoptr(GPtrArray) devices = sw_device_discover();
  g_autoptr(GError) error = NULL;
  guint pocl_count = 0;
  for (guint i = 0; i < devices->len; i++) {
    const SwDevice *device = devices->pdata[i];
    pocl_count += g_str_equal(device->platform, "Portable Computing Language") &&
                  device->kind == SW_DEVICE_CPU;
    g_assert_cmpuint(device->max_buffer_bytes, >=, 1 << 20);
    g_assert_cmpuint(device->memory_bytes, >=, device->max_buffer_bytes);
  }
  g_assert_cmpuint(pocl_count, ==, 3);
  g_assert_null(sw_device_choose(devices, "cpu1", NULL)->same_as);

  const SwDevice *device = sw_device_choose(devices, g_getenv("SW_TEST_DEVICE"), &error);
  g_assert_no_error(error);
  g_autoptr(SwCompute) owner = sw_compute_new(device, NULL, &error);
  g_assert_no_error(error);
  g_autoptr(SwCompute) guest = sw_compute_new(device, owner->context, &error);
  g_assert_no_error(error);
  g_assert_true(guest->context == owner->context);
  g_clear_pointer(&owner, sw_compute_free);
  g_assert_cmpint(clFinish(guest->queue), ==, CL_SUCCESS);
}

static void test_json(void)
{
  g_autoptr(GPtrArray) devices = sw_device_discover();
  SwDevice *first = devices->pdata[0];
  sw_device_state_limit(first, 1250.5);
  first->has_display = SW_ANSWER_YES;
  first->memory_bytes = G_GUINT64_CONSTANT(80) << 30;

  g_autofree char *json = sw_device_list_to_json(devices);
  sw_assert_contains(json, "\"has_limit\" : \"yes\"");
  g_autoptr(GPtrArray) read = sw_device_list_from_json(json, NULL);
  g_autofree char *again = sw_device_list_to_json(read);
  g_assert_cmpstr(again, ==, json);
  const SwDevice *copy = read->pdata[0];
  g_assert_cmpfloat(copy->limit_ms, ==, 1250.5);
  g_assert_cmpuint(copy->memory_bytes, ==, first->memory_bytes);
  g_assert_null(copy->handle);

  const char *const bad[] = {"", "[", "{}", "[7]", "[{}]", "[{\"name\": []}]"};
  for (gsize i = 0; i < G_N_ELEMENTS(bad); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(sw_device_list_from_json(bad[i], &error));
    g_assert_error(error, SW_ERROR, SW_ERROR_DEVICE);
  }
}

static void test_warning(void)
{
  const struct {
    SwAnswer has_limit, has_display;
    const char *words;
  } cases[] = {
      {SW_ANSWER_YES, SW_ANSWER_YES, "Card drives a display, and a launch longer than 2"},
      {SW_ANSWER_YES, SW_ANSWER_NO, "no monitor, but is still limited"},
      {SW_ANSWER_YES, SW_ANSWER_UNKNOWN, "has a run-time limit"},
      {SW_ANSWER_UNKNOWN, SW_ANSWER_YES, "drives a display and may have"},
      {SW_ANSWER_UNKNOWN, SW_ANSWER_NO, "500 ms is assumed"},
      {SW_ANSWER_NO, SW_ANSWER_YES, "can freeze the display"},
      {SW_ANSWER_NO, SW_ANSWER_NO, NULL},
      {SW_ANSWER_NO, SW_ANSWER_UNKNOWN, NULL},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    char name[] = "Card";
    const SwDevice device = {.name = name,
                             .has_limit = cases[i].has_limit,
                             .limit_ms = 2000,
                             .has_display = cases[i].has_display};
    g_autofree char *warning = sw_device_get_warning(&device);
    g_assert_cmpint(warning != NULL, ==, cases[i].words != NULL);
    if (warning && cases[i].words) {
      sw_assert_contains(warning, cases[i].words);
      sw_assert_contains(warning, "Slicewatch");
    }
  }
}

static void test_stated_limit(void)
{
  g_autoptr(SwDevice) device = g_new0(SwDevice, 1);
  g_assert_cmpfloat(sw_device_get_working_limit_ms(device), ==, 500);
  sw_device_state_limit(device, 3000);
  g_assert_cmpfloat(sw_device_get_working_limit_ms(device), ==, 3000);
  g_assert_cmpstr(device->limit_source, ==, "stated by you");
  sw_device_state_limit(device, 0);
  g_assert_cmpfloat(sw_device_get_working_limit_ms(device), ==, 0);
}

int main(int argc, char **argv)
{
  g_setenv("POCL_DEVICES", "pthread pthread pthread", TRUE);
  sw_test_init(&argc, &argv);
  g_test_add_func("/list/real-devices", test_real_devices);
  g_test_add_func("/list/json", test_json);
  g_test_add_func("/list/warning", test_warning);
  g_test_add_func("/list/stated-limit", test_stated_limit);
  return g_test_run();
}
