#include "base/sw-size.h"

#include "sw-test.h"

static void test_accepted(void)
{
  static const struct {
    const char *text;
    guint64 size;
  } cases[] = {
      {"1", 1},
      {" 1000000 ", 1000000},
      {"1e6", 1000000},
      {"1E+6", 1000000},
      {"1M", 1000000},
      {"2.5k", 2500},
      {"1.05G", 1050000000},
      {"2^32", 4294967296},
      {"10^3", 1000},
      {"2^60", SW_SIZE_MAX},
      {"3T", 3000000000000},
      {"9007199254740993", 9007199254740993},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    guint64 size = 0;
    g_assert_true(sw_size_parse(cases[i].text, "The size", 1, &size, NULL));
    g_assert_cmpuint(size, ==, cases[i].size);
  }
}

static void test_refused(void)
{
  static const char *const cases[][2] = {
      {"0", "at least 1"},          {"-5", "at least 1"},
      {"2^61", "at most"},          {"1e400", "at most"},
      {"2^99999999999", "at most"}, {"99999999999999999999999", "at most"},
      {"", "whole number"},         {"1.5", "whole number"},
      {"1.000", "whole number"},    {"1,000", "whole number"},
      {"1e", "whole number"},       {"1e-3", "whole number"},
      {"2^", "whole number"},       {"1MB", "whole number"},
      {"\xff", "whole number"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    guint64 size;
    g_assert_false(sw_size_parse(cases[i][0], "The size", 1, &size, &error));
    g_assert_error(error, SW_ERROR, SW_ERROR_INPUT);
    sw_assert_contains(error->message, cases[i][1]);
  }
}

static void assert_text(char *text, const char *expected)
{
  g_assert_cmpstr(text, ==, expected);
  g_free(text);
}

static void test_formats(void)
{
  assert_text(sw_format_count(999), "999");
  assert_text(sw_format_count(5761455), "5,761,455");
  assert_text(sw_format_rate(12), "12");
  assert_text(sw_format_rate(999.7), "1 k");
  assert_text(sw_format_rate(1.523e9), "1.52 G");
  assert_text(sw_format_duration(0.000023), "23 µs");
  assert_text(sw_format_duration(0.0004), "0.4 ms");
  assert_text(sw_format_duration(0.25), "250 ms");
  assert_text(sw_format_duration(59.7), "1 min 0 s");
  assert_text(sw_format_duration(7500), "2 h 5 min");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/size/accepted", test_accepted);
  g_test_add_func("/size/refused", test_refused);
  g_test_add_func("/size/formats", test_formats);
  return g_test_run();
}
