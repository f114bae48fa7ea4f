/* The examples of docs/watchdogs.md and of the README. */

#include <unistd.h>

#include "sw-test-docs.h"

static void check_primes(const char *count)
{
  g_auto(SwTestOutput) output = sw_test_command("grep", "-c", "^[0-9]", "primes.csv");
  g_assert_cmpstr(g_strchomp(output.out), ==, count);
}

static void test_stated_limit(void)
{
  g_free(sw_test_example_run("docs/watchdogs.md", "stated-limit"));
  check_primes("78498");
}

/* For an example that calls ./run. */
static SwTestOutput run_in_checkout(const char *page, const char *name)
{
  g_autofree char *script = sw_test_example(page, name);
  g_autofree char *build =
      g_strconcat("SLICEWATCH_BUILD_DIR=", g_test_get_filename(G_TEST_BUILT, "..", NULL), NULL);
  g_assert_no_errno(
      symlink(g_test_get_filename(G_TEST_DIST, "..", "run", NULL), sw_test_path("run")));

  return sw_test_spawn((const char *const[]){build, NULL},
                       (const char *const[]){"sh", "-ec", script, NULL});
}

static void test_readme(void)
{
  g_auto(SwTestOutput) output = run_in_checkout("README.md", "first-csv");

  sw_assert_status(output, 0);
  check_primes("78498");
}

static void test_try_watchdog(void)
{
  g_auto(SwTestOutput) output = run_in_checkout("docs/watchdogs.md", "try-watchdog");

  sw_assert_status(output, 0);
  sw_assert_contains(output.err, "killed by the emulated watchdog: 1");
  check_primes("664579");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/manual/readme", test_readme);
  g_test_add_func("/manual/stated-limit", test_stated_limit);
  g_test_add_func("/manual/try-watchdog", test_try_watchdog);
  return g_test_run();
}
