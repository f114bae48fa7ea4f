/* What the desktop reads of Slicewatch, checked by the desktop's own tools. */

#include "sw-config.h"
#include "sw-test.h"

static const char *get_data(const char *suffix)
{
  g_autofree char *name = g_strconcat(SW_APP_ID, suffix, NULL);
  return g_test_get_filename(G_TEST_DIST, "..", "data", name, NULL);
}

static void test_desktop(void)
{
  g_auto(SwTestOutput) output = sw_test_command("desktop-file-validate", get_data(".desktop"));
  sw_assert_status(output, 0);
  g_assert_cmpstr(output.out, ==, "");
}

static void test_appstream(void)
{
  g_auto(SwTestOutput) output =
      sw_test_command("appstreamcli", "validate", "--no-net", get_data(".metainfo.xml"));
  /* Newer versions warn that the project names no home page. An error is never let pass. */
  g_assert_null(strstr(output.out, "E: "));
  if (!strstr(output.out, "url-homepage-missing"))
    sw_assert_status(output, 0);
}

static void test_mime(void)
{
  g_autofree char *definition = sw_test_read(get_data(".mime.xml"));
  sw_test_write("mime/packages/slicewatch.xml", definition);
  g_auto(SwTestOutput) output = sw_test_command("update-mime-database", "mime");
  sw_assert_status(output, 0);

  g_autofree char *globs = sw_test_read(sw_test_path("mime/globs"));
  g_autofree char *desktop = sw_test_read(get_data(".desktop"));
  sw_assert_contains(globs, "application/x-slicewatch-job:*.job");
  sw_assert_contains(desktop, "application/x-slicewatch-job;");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/desktop-files/desktop", test_desktop);
  g_test_add_func("/desktop-files/appstream", test_appstream);
  g_test_add_func("/desktop-files/mime", test_mime);
  return g_test_run();
}
