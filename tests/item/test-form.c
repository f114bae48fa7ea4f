#include "sw-test-docs.h"

#define PAGE "docs/item-form.md"

static void test_example(gconstpointer name)
{
  g_autofree char *source = g_strconcat(name, ".cl", NULL);
  g_autofree char *command = g_strconcat("run-", name, NULL);
  g_autofree char *output = g_strconcat(name, "-output", NULL);

  sw_test_example_write(PAGE, source);
  g_autofree char *printed = sw_test_example_run(PAGE, command);
  g_autofree char *expected = sw_test_example(PAGE, output);
  g_assert_cmpstr(printed, ==, expected);
}

static void test_first_results_of_each_item(void)
{
  sw_test_write("squares.cl", "struct sw_result { ulong square; };\n"
                              "SW_ITEM void squares(sw_item item, ulong i)\n"
                              "{ if (i != 2) sw_write(item, (sw_result){i * i}); }\n");
  g_auto(SwTestOutput) output =
      sw_test_cli("run", "squares.cl", "--size", "2^60", "--max-results", "4", "--csv", "-");

  sw_assert_status(output, 0);
  g_assert_cmpstr(output.out, ==, "index,square\r\n0,0\r\n1,1\r\n2,0\r\n3,9\r\n");
  g_assert_null(strstr(output.err, "resume"));
}

static void test_item_that_changes_its_mind(void)
{
  sw_test_write("fickle.cl",
                "struct sw_record { uint n; };\n"
                "SW_ITEM void fickle(sw_item item, ulong i, __global const uint *runs)\n"
                "{\n"
                "  uint count = 5000 + atomic_inc((__global uint *)runs);\n"
                "  for (uint n = 0; n < count; n++) sw_emit(item, (sw_record){n});\n"
                "}\n");
  g_auto(SwTestOutput) output =
      sw_test_cli("run", "fickle.cl", "--size", "1", "--set", "runs=zeros:1", "--csv", "-");

  sw_assert_status(output, 1);
  sw_assert_contains(output.err, "different number of records");
}

/* Only a GPU gets through it; test-slicer.c runs the slices around these places anywhere. */
static void test_planted_in_a_wide_range(void)
{
  g_auto(SwTestOutput) devices = sw_test_cli("devices", "--json");

  if (!strstr(devices.out, "\"gpu0\"")) {
    g_test_skip("There is no GPU");
    return;
  }
  sw_test_write("planted.cl",
                "struct sw_record { ulong i; };\n"
                "SW_ITEM void planted(sw_item item, ulong i)\n"
                "{\n"
                "  if (i - 0x7fffffffUL < 2 || i - 0xffffffffUL < 2 || i >= 0xffffffffffUL)\n"
                "    sw_emit(item, (sw_record){i});\n"
                "}\n");
  g_auto(SwTestOutput) output = sw_test_cli("run", "planted.cl", "--size", "2^40", "--csv", "-");

  sw_assert_status(output, 0);
  g_assert_cmpstr(output.out, ==,
                  "i\r\n2147483647\r\n2147483648\r\n4294967295\r\n4294967296\r\n1099511627775\r\n");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_data_func("/item-form/example-collatz", "collatz", test_example);
  g_test_add_data_func("/item-form/example-roots", "roots", test_example);
  g_test_add_func("/item-form/first-results-of-each-item", test_first_results_of_each_item);
  g_test_add_func("/item-form/changes-its-mind", test_item_that_changes_its_mind);
  g_test_add_func("/item-form/planted-in-a-wide-range", test_planted_in_a_wide_range);
  return g_test_run();
}
