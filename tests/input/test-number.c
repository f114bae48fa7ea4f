#include <math.h>
#include <stdlib.h>

#include "input/sw-array.h"
#include "sw-test.h"

static SwNumberStatus parse(const char *text, SwScalar scalar, void *value)
{
  /* No NUL follows, so that AddressSanitizer sees a read past the end. */
  g_autofree char *exact = g_memdup2(text, MAX(strlen(text), 1));

  return sw_number_parse(exact, strlen(text), scalar, value);
}

static void test_whole(void)
{
  static const struct {
    const char *text;
    SwScalar scalar;
    guint64 bits;
  } cases[] = {
      {"7", SW_SCALAR_INT, 7},
      {"+007", SW_SCALAR_INT, 7},
      {"-0", SW_SCALAR_UINT, 0},
      {"3.000", SW_SCALAR_INT, 3},
      {"1.5e3", SW_SCALAR_SHORT, 1500},
      {"1.200000000000000000000000e+01", SW_SCALAR_UCHAR, 12},
      {"0e999999999999", SW_SCALAR_INT, 0},
      {"0xFf", SW_SCALAR_UCHAR, 255},
      {"-128", SW_SCALAR_CHAR, 0x80},
      {"-1", SW_SCALAR_SHORT, 0xffff},
      {"9007199254740993", SW_SCALAR_LONG, 9007199254740993},
      {"-9223372036854775808", SW_SCALAR_LONG, 0x8000000000000000},
      {"18446744073709551615", SW_SCALAR_ULONG, G_MAXUINT64},
      {"18446744073709551615.0", SW_SCALAR_ULONG, G_MAXUINT64},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    guint64 bits = 0;
    g_assert_cmpint(parse(cases[i].text, cases[i].scalar, &bits), ==, SW_NUMBER_OK);
    g_assert_cmphex(bits, ==, cases[i].bits);
  }
}

static void test_refusals(void)
{
  static const char *const unreadable[] = {"",   "-",  ".",   "e5",  "1e", "1e+", "1.2.3",
                                           " 1", "1 ", "1,5", "--1", "0x", "12a"};
  static const struct {
    const char *text;
    SwScalar scalar;
    SwNumberStatus status;
  } cases[] = {
      {"2.5", SW_SCALAR_INT, SW_NUMBER_NOT_WHOLE},
      {"1.00000000000000000000000001", SW_SCALAR_INT, SW_NUMBER_NOT_WHOLE},
      {"1e-999999999", SW_SCALAR_INT, SW_NUMBER_NOT_WHOLE},
      {"nan", SW_SCALAR_INT, SW_NUMBER_UNREADABLE},
      {"-1", SW_SCALAR_ULONG, SW_NUMBER_OUT_OF_RANGE},
      {"128", SW_SCALAR_CHAR, SW_NUMBER_OUT_OF_RANGE},
      {"-129", SW_SCALAR_CHAR, SW_NUMBER_OUT_OF_RANGE},
      {"4294967296", SW_SCALAR_UINT, SW_NUMBER_OUT_OF_RANGE},
      {"18446744073709551616", SW_SCALAR_ULONG, SW_NUMBER_OUT_OF_RANGE},
      {"18446744073709551620", SW_SCALAR_ULONG, SW_NUMBER_OUT_OF_RANGE},
      {"0x10000000000000000", SW_SCALAR_ULONG, SW_NUMBER_OUT_OF_RANGE},
      {"65520", SW_SCALAR_HALF, SW_NUMBER_OUT_OF_RANGE},
      {"3.5e38", SW_SCALAR_FLOAT, SW_NUMBER_OUT_OF_RANGE},
      {"1e309", SW_SCALAR_DOUBLE, SW_NUMBER_OUT_OF_RANGE},
  };
  guint64 bits;

  for (gsize i = 0; i < G_N_ELEMENTS(unreadable); i++)
    for (SwScalar scalar = 0; scalar < SW_N_SCALARS; scalar++)
      g_assert_cmpint(parse(unreadable[i], scalar, &bits), ==, SW_NUMBER_UNREADABLE);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpint(parse(cases[i].text, cases[i].scalar, &bits), ==, cases[i].status);
}

/* The C library rounds correctly, and this process stays in the C locale. */
static void compare_with_libc(const char *text)
{
  double wide = 0, expected_wide = strtod(text, NULL);
  float single = 0, expected_single = strtof(text, NULL);

  g_assert_cmpint(parse(text, SW_SCALAR_DOUBLE, &wide), ==, SW_NUMBER_OK);
  if (wide != expected_wide || signbit(wide) != signbit(expected_wide))
    g_error("%s gives the double %a", text, wide);
  if (parse(text, SW_SCALAR_FLOAT, &single) != SW_NUMBER_OK)
    g_assert_true(isinf(expected_single));
  else if (single != expected_single)
    g_error("%s gives the float %a", text, single);
}

static void test_random_floats(void)
{
  static const char *const corners[] = {"-0.0",
                                        ".5",
                                        "5.",
                                        "-inf",
                                        "Infinity",
                                        "0x1.8p1",
                                        "4.9e-324",
                                        "1e-400",
                                        "1.7976931348623157e308",
                                        "9007199254740993",
                                        "1e23",
                                        "7.006492321624086e-46"};

  for (gsize i = 0; i < G_N_ELEMENTS(corners); i++)
    compare_with_libc(corners[i]);
  for (int i = 0; i < 100000; i++) {
    char text[64];
    double number = ldexp(g_test_rand_double_range(-1, 1), g_test_rand_int_range(-160, 140));
    g_snprintf(text, sizeof text, "%.*g", g_test_rand_int_range(1, 23), number);
    compare_with_libc(text);
  }
}

/* Rounding twice goes wrong just beside the middle of two neighbours. */
static void test_near_halfway(void)
{
  for (int i = 0; i < 30000; i++) {
    double wide = ldexp(g_test_rand_double_range(1, 2), g_test_rand_int_range(-20, 60));
    float single = (float)wide;
    char text[128];

    g_snprintf(text, sizeof text, "%.*g", g_test_rand_int_range(15, 40),
               ((double)single + nextafterf(single, INFINITY)) / 2);
    compare_with_libc(text);
    g_snprintf(text, sizeof text, "%.*Lg", g_test_rand_int_range(17, 22),
               ((long double)wide + nextafter(wide, INFINITY)) / 2);
    compare_with_libc(text);
  }
}

static double half_to_double(int bits)
{
  return bits < 1024 ? ldexp(bits, -24) : ldexp(1024 + bits % 1024, bits / 1024 - 25);
}

static void test_every_half(void)
{
  for (int bits = 0; bits < 0x7bff; bits++) {
    char text[64];
    guint16 half;

    g_snprintf(text, sizeof text, "-%.5g", half_to_double(bits));
    g_assert_cmpint(parse(text, SW_SCALAR_HALF, &half), ==, SW_NUMBER_OK);
    g_assert_cmphex(half, ==, 0x8000 + bits);
    g_snprintf(text, sizeof text, "%.40f", (half_to_double(bits) + half_to_double(bits + 1)) / 2);
    parse(text, SW_SCALAR_HALF, &half);
    g_assert_cmphex(half, ==, bits + bits % 2);
    text[strlen(text) - 1] = '1';
    parse(text, SW_SCALAR_HALF, &half);
    g_assert_cmphex(half, ==, bits + 1);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/number/whole", test_whole);
  g_test_add_func("/number/refusals", test_refusals);
  g_test_add_func("/number/random-floats", test_random_floats);
  g_test_add_func("/number/near-halfway", test_near_halfway);
  g_test_add_func("/number/every-half", test_every_half);
  return g_test_run();
}
