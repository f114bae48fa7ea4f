/* Installs the product as docs/installing.md says, from a clone that is deleted before it is run.
 */

#include "sw-test-docs.h"

static char *shell(const char *script)
{
  /* Optimizing would only make the builds slower. Nothing may lead back to this build. */
  g_autofree char *whole =
      g_strconcat("unset SLICEWATCH_CLI SLICEWATCH_BUILD_DIR GSETTINGS_SCHEMA_DIR\n"
                  "export HOME=$PWD CFLAGS=-O0\n",
                  script, NULL);
  g_auto(SwTestOutput) output =
      sw_test_command("bash", "-ec", whole, "bash", g_test_get_filename(G_TEST_DIST, "..", NULL));
  if (output.status != 0)
    g_error("%s\nended with %d:\n%s\n%s", script, output.status, output.out, output.err);
  return g_strchomp(g_steal_pointer(&output.out));
}

static void check_shell(const char *script, const char *expected)
{
  g_autofree char *out = shell(script);
  g_assert_cmpstr(out, ==, expected);
}

/* The clone is of the files as they are now, committed or not. */
static gboolean install(const char *example)
{
  g_autofree char *tracked = shell("git -C \"$1\" ls-files meson.build || true");
  if (!*tracked) {
    g_test_skip("needs a git checkout");
    return FALSE;
  }
  g_autofree char *commands = sw_test_example("docs/installing.md", example);
  g_autofree char *script = g_strconcat(
      "git init -q --bare origin\n"
      "git --git-dir=origin --work-tree=\"$1\" add -A\n"
      "git --git-dir=origin --work-tree=\"$1\" -c user.name=test -c user.email= commit -qm test\n"
      "git clone -q \"file://$PWD/origin\" clone\n"
      "(cd clone\n",
      commands,
      ")\n"
      "find clone -maxdepth 1 -name '*.deb' -exec mv {} . ';'\n"
      "rm -rf clone origin",
      NULL);
  g_free(shell(script));
  return TRUE;
}

static void check_files(const char *const *patterns)
{
  for (; *patterns; patterns++) {
    g_autofree char *script = g_strdup_printf("find .local/ -path '%s' | grep -c .", *patterns);
    check_shell(script, "1");
  }
}

static void check_headless_part(void)
{
  check_files((const char *const[]){"*/libslicewatch.so.0", "*/pkgconfig/slicewatch.pc",
                                    "*/include/slicewatch/slicewatch.h", "*/man1/slicewatch-cli.1*",
                                    "*/completions/slicewatch-cli", NULL});
  check_shell(".local/bin/slicewatch-cli run primes --size 1M --csv - | wc -l", "78499");
  check_shell(
      ".local/bin/slicewatch-cli run .local/share/slicewatch/jobs/primes.job --size 100 --csv - | wc -l",
      "26");
  check_shell(
      ".local/bin/slicewatch-cli run .local/share/slicewatch/examples/heat/heat.job --size 8,8 --csv - | wc -l",
      "65");
  check_shell("ldd .local/bin/slicewatch-cli | grep -c gtk || true", "0");
}

static void check_desktop_part(void)
{
  check_files((const char *const[]){"*/applications/*.desktop", "*/metainfo/*.xml",
                                    "*/mime/packages/*.xml", "*/scalable/apps/*.svg",
                                    "*/symbolic/apps/*.svg", "*/schemas/*.gschema.xml",
                                    "*/man1/slicewatch.1*", NULL});
  check_shell("xvfb-run -a dbus-run-session \"$1/tests/project/run-in-window\" .local | wc -l",
              "78499");
}

static void test_headless(void)
{
  if (!install("install-headless"))
    return;
  check_headless_part();
  g_assert_false(g_file_test(sw_test_path(".local/bin/slicewatch"), G_FILE_TEST_EXISTS));
}

static void test_meson(void)
{
  if (!install("install-all"))
    return;
  check_headless_part();
  check_desktop_part();
}

static void test_deb(void)
{
  if (!g_file_test("/etc/debian_version", G_FILE_TEST_EXISTS)) {
    g_test_skip("needs Debian");
    return;
  }
  if (!install("build-deb"))
    return;
  g_autofree char *depends = shell("dpkg-deb --field *.deb Depends");
  sw_assert_contains(depends, "libgtk-4-1");
  sw_assert_contains(depends, "opencl-icd");
  /* Unpacked rather than installed, to leave this computer as it is. */
  check_shell("dpkg-deb --extract *.deb root; ln -s root/usr .local\n"
              "glib-compile-schemas .local/share/glib-2.0/schemas",
              "");
  check_headless_part();
  check_desktop_part();
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/install/headless", test_headless);
  g_test_add_func("/install/meson", test_meson);
  g_test_add_func("/install/deb", test_deb);
  return g_test_run();
}
