#include "sw-test.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/wait.h>

static char *scratch;

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
  return g_remove(path);
}

void sw_test_remove_tree(const char *path)
{
  nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void sw_test_remove_scratch(void)
{
  sw_test_remove_tree(scratch);
}

void sw_test_init(int *argc, char ***argv)
{
  static char seed[] = "--seed=R02S00000001000000020000000300000004";
  static char **arguments;

  scratch = g_dir_make_tmp("slicewatch-test-XXXXXX", NULL);
  g_assert_nonnull(scratch);
  g_assert_cmpint(atexit(sw_test_remove_scratch), ==, 0);

  g_autofree char *data = g_build_filename(scratch, "data", NULL);
  g_autofree char *cache = g_build_filename(scratch, "cache", NULL);
  g_setenv("XDG_DATA_HOME", data, TRUE);
  g_setenv("XDG_CACHE_HOME", cache, TRUE);

  /* The last seed on the command line wins. */
  arguments = g_new0(char *, *argc + 2);
  arguments[0] = (*argv)[0];
  arguments[1] = seed;
  memcpy(arguments + 2, *argv + 1, (*argc - 1) * sizeof(char *));
  *argv = arguments;
  ++*argc;
  g_test_init(argc, argv, NULL);
}

const char *sw_test_path(const char *name)
{
  g_autofree char *folder = g_build_filename(scratch, "tests", g_test_get_path(), NULL);
  g_autofree char *path = g_build_filename(folder, name, NULL);

  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  return g_intern_string(path);
}

const char *sw_test_write(const char *name, const char *text)
{
  const char *path = sw_test_path(name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autoptr(GError) error = NULL;

  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error);
  g_assert_no_error(error);
  return path;
}

char *sw_test_read(const char *path)
{
  g_autoptr(GError) error = NULL;
  char *text = NULL;

  g_file_get_contents(path, &text, NULL, &error);
  g_assert_no_error(error);
  return text;
}

SwTestOutput sw_test_spawn(const char *const *env, const char *const *command)
{
  g_auto(GStrv) environment = g_get_environ();
  g_autoptr(GError) error = NULL;
  SwTestOutput output = {0};
  int status = 0;

  for (; env && *env; env++) {
    g_auto(GStrv) parts = g_strsplit(*env, "=", 2);
    environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
  }
  g_spawn_sync(sw_test_path(""), (char **)command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
               &output.out, &output.err, &status, &error);
  g_assert_no_error(error);
  output.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return output;
}

SwTestOutput sw_test_cli_with(const char *const *env, const char *const *args)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, g_getenv("SLICEWATCH_CLI"));
  g_strv_builder_addv(builder, (const char **)args);

  g_auto(GStrv) command = g_strv_builder_end(builder);
  return sw_test_spawn(env, (const char *const *)command);
}

void sw_test_output_clear(SwTestOutput *output)
{
  g_clear_pointer(&output->out, g_free);
  g_clear_pointer(&output->err, g_free);
}
