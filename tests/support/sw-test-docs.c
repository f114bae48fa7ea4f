#include "sw-test-docs.h"

#include "program/sw-source.h"

char *sw_test_example(const char *page, const char *name)
{
  g_autofree char *text = sw_test_read(g_test_get_filename(G_TEST_DIST, "..", page, NULL));
  g_autofree char *escaped = g_regex_escape_string(name, -1);
  g_autofree char *pattern = g_strdup_printf("^```\\S+ +%s *\n(.*?)^```$", escaped);
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;

  if (!g_regex_match(regex, text, 0, &match))
    g_error("%s has no example named %s", page, name);

  char *block = g_match_info_fetch(match, 1);
  g_assert_false(g_match_info_next(match, NULL));
  return block;
}

const char *sw_test_example_write(const char *page, const char *name)
{
  g_autofree char *block = sw_test_example(page, name);

  return sw_test_write(name, block);
}

char *sw_test_example_run(const char *page, const char *name)
{
  g_autofree char *script = sw_test_example(page, name);
  g_autofree char *folder = g_path_get_dirname(g_getenv("SLICEWATCH_CLI"));
  g_autofree char *path =
      g_strconcat("PATH=", folder, G_SEARCHPATH_SEPARATOR_S, g_getenv("PATH"), NULL);
  g_auto(SwTestOutput) output = sw_test_spawn((const char *const[]){path, NULL},
                                              (const char *const[]){"sh", "-ec", script, NULL});

  sw_assert_status(output, 0);
  return sw_source_tidy(output.out);
}
