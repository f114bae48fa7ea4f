#include "sw-test-docs.h"

#define PAGE "docs/job-files.md"

static char *run_example(const char *name)
{
  g_autofree char *source = g_strconcat(name, ".cl", NULL);
  g_autofree char *job = g_strconcat(name, ".job", NULL);

  sw_test_example_write(PAGE, source);
  g_auto(SwTestOutput) output = sw_test_cli("run", sw_test_example_write(PAGE, job), "--csv", "-");
  sw_assert_status(output, 0);

  g_auto(GStrv) lines = g_strsplit(output.out, "\r\n", -1);
  return g_strjoinv("\n", lines);
}

static void test_scale(void)
{
  sw_test_example_write(PAGE, "scale.cl");
  sw_test_example_write(PAGE, "scale.job");

  g_autofree char *csv = sw_test_example_run(PAGE, "run-scale");
  g_autofree char *expected = sw_test_example(PAGE, "scaled");
  g_assert_cmpstr(csv, ==, expected);
}

static void test_counter(void)
{
  g_autofree char *csv = run_example("multiples");
  g_auto(GStrv) lines = g_strsplit(csv, "\n", -1);

  /* The order of a kernel's own appends is open. */
  g_assert_cmpuint(g_strv_length(lines), ==, 6);
  g_assert_cmpstr(lines[0], ==, "index,found");
  sw_assert_contains(csv, ",0\n");
  sw_assert_contains(csv, ",300\n");
  sw_assert_contains(csv, ",600\n");
  sw_assert_contains(csv, ",900\n");
}

static void test_stages(void)
{
  g_autofree char *csv = run_example("pascal");
  g_autofree char *expected = sw_test_example(PAGE, "pascal");

  g_assert_cmpstr(csv, ==, expected);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/manual/scale", test_scale);
  g_test_add_func("/manual/counter", test_counter);
  g_test_add_func("/manual/stages", test_stages);
  return g_test_run();
}
