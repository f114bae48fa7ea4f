/* What ./run does about missing packages, on made-up systems whose tools only record their use. */

#include <glib/gstdio.h>

#include "sw-test.h"

static void add_tool(const char *name, const char *script)
{
  g_autofree char *path = g_build_filename("bin", name, NULL);
  g_autofree char *text = g_strconcat("#!/bin/sh\n", script, "\n", NULL);
  g_assert_no_errno(g_chmod(sw_test_write(path, text), 0700));
}

static SwTestOutput run_on(const char *os_release, const char *command)
{
  add_tool("apt-get", "echo \"apt-get $*\" >&2; exit 100");
  add_tool("sudo", "exec \"$@\"");
  add_tool("dpkg-query", "echo 'installed:meson installed:gcc config-files:libgtk-4-dev'");
  add_tool("pkg-config", "test \"$2\" != gtk4 && test \"$2\" != libxxhash");

  g_autofree char *release =
      g_strconcat("OS_RELEASE=", sw_test_write("os-release", os_release), NULL);
  g_autofree char *path = g_strconcat("PATH=", sw_test_path("bin"), ":", g_getenv("PATH"), NULL);
  return sw_test_spawn(
      (const char *const[]){release, path, NULL},
      (const char *const[]){g_test_get_filename(G_TEST_DIST, "..", "run", NULL), command, NULL});
}

static void test_debian(void)
{
  g_auto(SwTestOutput) app = run_on("ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n", NULL);
  sw_assert_status(app, 100);
  sw_assert_contains(app.err, "apt-get install");
  sw_assert_contains(app.err, " libgtk-4-dev");
  g_assert_null(strstr(app.err, " meson"));
  g_assert_null(strstr(app.err, " xvfb"));

  g_auto(SwTestOutput) cli = run_on("ID=debian\n", "cli");
  sw_assert_contains(cli.err, " pocl-opencl-icd");
  g_assert_null(strstr(cli.err, "gtk"));

  g_auto(SwTestOutput) test = run_on("ID=debian\n", "test");
  sw_assert_contains(test.err, " xvfb");
}

static void test_other_distributions(void)
{
  const char *const cases[][2] = {
      {"ID=fedora\n", "sudo dnf install xxhash-devel gtk4-devel\n"},
      {"ID=manjaro\nID_LIKE=arch\n", "sudo pacman -S --needed xxhash gtk4\n"},
      {"ID=void\n", "Debian ones, then try again:\n  libxxhash-dev libgtk-4-dev\n"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(SwTestOutput) output = run_on(cases[i][0], NULL);
    sw_assert_status(output, 1);
    sw_assert_contains(output.err, cases[i][1]);
    g_assert_null(strstr(output.err, "apt-get"));
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/packages/debian", test_debian);
  g_test_add_func("/packages/other-distributions", test_other_distributions);
  return g_test_run();
}
