#include "sw-step-test.h"

G_GNUC_PRINTF(2, 0)
static SwTestOutput run(const char *const *env, const char *format, va_list arguments)
{
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  const char *device = g_getenv("SW_TEST_DEVICE");
  gboolean takes_device = g_str_has_prefix(line, "run ") || g_str_has_prefix(line, "resume ");
  g_autofree char *whole =
      g_strconcat(line, device && takes_device && !env ? " --device " : NULL, device, NULL);
  g_auto(GStrv) words = NULL;

  g_test_message("%s", whole);
  g_assert_true(g_shell_parse_argv(whole, NULL, &words, NULL));
  return sw_test_cli_with(env, (const char *const *)words);
}

SwTestOutput sw_step_test_try(const char *const *env, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  SwTestOutput output = run(env, format, arguments);
  va_end(arguments);
  return output;
}

char *sw_step_test_run(const char *const *env, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_auto(SwTestOutput) output = run(env, format, arguments);
  va_end(arguments);
  sw_assert_status(output, 0);
  return g_steal_pointer(&output.out);
}

void sw_step_test_compare(const char *got, const char *expected)
{
  gsize start = 0, line = 1;

  for (gsize at = 0; got[at] == expected[at]; at++) {
    if (!got[at])
      return;
    if (got[at] == '\n') {
      start = at + 1;
      line++;
    }
  }
  g_error("Line %" G_GSIZE_FORMAT " is “%.*s”, not “%.*s”", line, (int)strcspn(got + start, "\r"),
          got + start, (int)strcspn(expected + start, "\r"), expected + start);
}

void sw_step_test_write_job(const char *name, const char *settings)
{
  g_autofree char *kernel = g_strconcat(name, ".cl", NULL), *job = g_strconcat(name, ".job", NULL);
  g_autofree char *path = g_test_build_filename(G_TEST_DIST, "step", kernel, NULL);
  g_autofree char *source = sw_test_read(path);
  g_autofree char *text =
      g_strdup_printf("[job]\nversion=1\nsource=%s\n[step]\n%s\n", kernel, settings);

  sw_test_write(kernel, source);
  sw_test_write(job, text);
}
