#include <json-glib/json-glib.h>
#include <math.h>

#include "sw-test-store.h"
#include "sw-test.h"

#define N_SLICES 5000
#define DEVICE "A \"quoted\" card\\"

static JsonNode *export_trace(SwTestFolder *folder)
{
  g_autoptr(SwTable) table = sw_test_folder_open(folder, "slices");
  g_autoptr(GError) error = NULL;
  const char *path = sw_test_path("trace.json");

  g_assert_true(sw_export(table, &(SwExportParams){path, SW_EXPORT_TRACE}, NULL));

  g_autofree char *text = sw_test_read(path);
  JsonNode *root = json_from_string(text, &error);
  g_assert_no_error(error);
  return root;
}

static JsonArray *get_events(JsonNode *root)
{
  return json_object_get_array_member(json_node_get_object(root), "traceEvents");
}

/* Perfetto drops a complete event that starts inside another of its thread and ends after it. */
static void check_slice(JsonObject *event, const SwSlice *slice, GHashTable *ends_us)
{
  JsonObject *args = json_object_get_object_member(event, "args");
  gpointer thread = GINT_TO_POINTER(json_object_get_int_member(event, "tid"));
  const double *end_us = g_hash_table_lookup(ends_us, thread);
  double start_us = json_object_get_double_member(event, "ts");
  double length_us = json_object_get_double_member(event, "dur");

  g_assert_cmpfloat_with_epsilon(start_us, slice->start_s * 1e6, 0.001);
  g_assert_cmpfloat_with_epsilon(length_us, slice->time_ms * 1e3, 0.001);
  g_assert_cmpint(json_object_get_int_member(event, "pid"), ==, slice->device + 1);
  g_assert_cmpint(json_object_get_int_member(args, "items"), ==, slice->items);
  g_assert_false(json_object_has_member(args, "score"));
  g_assert_cmpfloat(start_us, >, (end_us ? *end_us : 0) - 0.0005);
  g_hash_table_insert(ends_us, thread, g_memdup2(&(double){start_us + length_us}, sizeof(double)));
}

static void test_events(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autofree SwSlice *slices = g_new(SwSlice, N_SLICES);
  g_autoptr(GHashTable) ends_us = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GString) others = g_string_new(NULL);
  guint n = 0;

  for (guint i = 0; i < N_SLICES; i++)
    slices[i] = (SwSlice){.start_s = 0.002 * i + g_test_rand_double_range(0, 0.003),
                          .items = i,
                          .score = NAN,
                          .time_ms = (float)g_test_rand_double_range(0, 9),
                          .device = i % 2,
                          .flags = i == 7 ? SW_SLICE_RESTART | SW_SLICE_CHECKPOINT : 0};
  g_ptr_array_add(folder->checkpoint->devices, g_strdup(DEVICE));
  g_ptr_array_add(folder->checkpoint->devices, g_strdup("CPU"));
  sw_test_folder_log(folder, slices, N_SLICES);

  g_autoptr(JsonNode) root = export_trace(folder);
  for (guint i = 0; i < json_array_get_length(get_events(root)); i++) {
    JsonObject *event = json_array_get_object_element(get_events(root), i);
    const char *phase = json_object_get_string_member(event, "ph");
    JsonObject *named = *phase == 'M' ? json_object_get_object_member(event, "args") : event;

    if (*phase == 'X')
      check_slice(event, &slices[n++], ends_us);
    else
      g_string_append_printf(others, "%s %s; ", phase,
                             json_object_get_string_member(named, "name"));
  }
  g_assert_cmpuint(n, ==, N_SLICES);
  g_assert_cmpuint(g_hash_table_size(ends_us), <=, 8);
  g_assert_cmpstr(others->str, ==, "M " DEVICE "; M CPU; i restart; i checkpoint; ");
}

static void test_empty_and_wrong_table(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autoptr(GError) error = NULL;

  sw_test_folder_add_table(folder, "t", SW_TABLE_RECORDS, "int a");

  g_autoptr(JsonNode) root = export_trace(folder);
  g_autoptr(SwTable) table = sw_test_folder_open(folder, NULL);
  g_assert_cmpuint(json_array_get_length(get_events(root)), ==, 1);
  g_assert_false(sw_export(table, &(SwExportParams){"-", SW_EXPORT_TRACE}, &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "Only the slice log");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/trace/events", test_events);
  g_test_add_func("/trace/empty-and-wrong-table", test_empty_and_wrong_table);
  return g_test_run();
}
