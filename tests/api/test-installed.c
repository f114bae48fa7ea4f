/* Uses the library as a stranger would: installed, and from outside the tree. */

#include "sw-test-docs.h"

#define PAGE "docs/library.md"

static char *library;

static void install(const char *libdir)
{
  g_autofree char *build = g_path_get_dirname(g_getenv("G_TEST_BUILDDIR"));
  const char *root = sw_test_path("root");
  g_auto(SwTestOutput) output = sw_test_command("meson", "install", "-C", build, "--no-rebuild",
                                                "--tags", "runtime,devel", "--destdir", root);
  g_autofree char *folder = g_build_filename(root, libdir, NULL);
  g_autofree char *packages = g_build_filename(folder, "pkgconfig", NULL);

  sw_assert_status(output, 0);
  g_setenv("PKG_CONFIG_SYSROOT_DIR", root, TRUE);
  g_setenv("PKG_CONFIG_PATH", packages, TRUE);
  g_setenv("LD_LIBRARY_PATH", folder, TRUE);
  library = g_build_filename(folder, "libslicewatch.so", NULL);
}

static void check_symbols(void)
{
  g_auto(SwTestOutput) symbols = sw_test_command("nm", "-D", "--defined-only", "-j", library);
  g_auto(SwTestOutput) dynamic = sw_test_command("readelf", "-d", library);
  g_auto(GStrv) names = g_strsplit(g_strstrip(symbols.out), "\n", 0);

  g_assert_true(g_strv_contains((const char *const *)names, "slicewatch_run_kernel"));
  for (char **name = names; *name; name++)
    g_assert_true(g_str_has_prefix(*name, "slicewatch_"));
  sw_assert_contains(dynamic.out, "[libslicewatch.so.0]");
}

static void check_example(void)
{
  g_autofree char *text = sw_test_example(PAGE, "example.c");
  g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);

  g_assert_cmpuint(g_strv_length(lines), <, 40);
  sw_test_example_write(PAGE, "example.c");

  g_autofree char *out = sw_test_example_run(PAGE, "build-example");
  g_assert_cmpstr(out, ==, "1000004000004\n");
}

static void check_records_example(void)
{
  sw_test_example_write(PAGE, "multiples.c");

  g_auto(SwTestOutput) output = sw_test_command(
      "sh", "-ec",
      "cc -std=c99 -Wall -Wpedantic -Werror multiples.c $(pkg-config --cflags --libs slicewatch)\n"
      "./a.out");
  sw_assert_status(output, 0);
  g_assert_cmpstr(output.out, ==, "3500003500000\n");
  g_assert_cmpstr(output.err, ==, "");

  g_autofree char *cache = g_build_filename(g_getenv("XDG_CACHE_HOME"), "slicewatch", NULL);
  g_assert_false(g_file_test(cache, G_FILE_TEST_EXISTS));
}

static void check_python_example(void)
{
  g_auto(SwTestOutput) probe = sw_test_command("/usr/bin/python3", "-c", "import pyopencl");

  if (probe.status != 0) {
    g_test_skip("PyOpenCL is not installed, so only the C examples were run");
    return;
  }

  g_auto(SwTestOutput) output =
      sw_test_command("/usr/bin/python3", sw_test_example_write(PAGE, "example.py"));
  sw_assert_status(output, 0);
  g_assert_cmpstr(output.out, ==, "True\n");
}

static void test_installed(gconstpointer libdir)
{
  install(libdir);
  check_symbols();
  check_example();
  check_records_example();
  check_python_example();
  g_free(library);
}

/* Takes the folder that libraries are installed in. */
int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_assert_cmpint(argc, ==, 2);
  g_test_add_data_func("/library/installed", argv[1], test_installed);
  return g_test_run();
}
