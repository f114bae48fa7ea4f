#include <math.h>

#include "export/sw-digits.h"
#include "sw-test.h"

/* The C library is the oracle: it reads and prints decimals exactly. With `-m thorough` every float
 * is tried, which takes about five minutes of processor time. */

typedef struct {
  char text[SW_DIGITS_ROOM + 1];
} Text;

static Text show(const void *value, SwScalar scalar)
{
  Text shown;

  *sw_digits_put(shown.text, value, scalar) = '\0';
  return shown;
}

#define assert_shown(type, value, scalar, expected)                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    Text shown = show(&(type){value}, scalar);                                                     \
    g_assert_cmpstr(shown.text, ==, expected);                                                     \
  }                                                                                                \
  G_STMT_END

static guint64 random_bits(void)
{
  return (guint64)(guint32)g_test_rand_int() << 32 | (guint32)g_test_rand_int();
}

static void check_integer(guint64 bits)
{
  g_autofree char *as_unsigned = g_strdup_printf("%" G_GUINT64_FORMAT, bits);
  g_autofree char *as_signed = g_strdup_printf("%" G_GINT64_FORMAT, (gint64)bits);

  assert_shown(guint64, bits, SW_SCALAR_ULONG, as_unsigned);
  assert_shown(guint64, bits, SW_SCALAR_LONG, as_signed);
}

static void test_integers(void)
{
  for (guint64 power = 1, i = 0; i < 20; power *= 10, i++)
    for (guint64 near = power - 1; near <= power + 1; near++) {
      check_integer(near);
      check_integer(-near);
    }
  check_integer(G_GUINT64_CONSTANT(1) << 63);
  for (guint64 i = 0; i < 10000; i++)
    check_integer(i * 10001);
  for (int i = 0; i < 100000; i++)
    check_integer(random_bits() >> i % 64);
  assert_shown(gint8, -128, SW_SCALAR_CHAR, "-128");
  assert_shown(guint8, 255, SW_SCALAR_UCHAR, "255");
  assert_shown(gint16, -32768, SW_SCALAR_SHORT, "-32768");
  assert_shown(guint16, 65535, SW_SCALAR_USHORT, "65535");
  assert_shown(gint32, G_MININT32, SW_SCALAR_INT, "-2147483648");
  assert_shown(guint32, G_MAXUINT32, SW_SCALAR_UINT, "4294967295");
}

static void test_layout(void)
{
  static const char *const doubles[] = {"0.0",
                                        "-0.0",
                                        "1.0",
                                        "-1.5",
                                        "0.1",
                                        "100.0",
                                        "0.0001",
                                        "1e-05",
                                        "1.25e-07",
                                        "1000000000000000.0",
                                        "1e+16",
                                        "1e+23",
                                        "123456.789",
                                        "0.00012345678901234567",
                                        "9007199254740992.0",
                                        "5e-324",
                                        "2.2250738585072014e-308",
                                        "-1.7976931348623157e+308",
                                        "inf",
                                        "-inf",
                                        "nan",
                                        "-nan"};

  for (gsize i = 0; i < G_N_ELEMENTS(doubles); i++)
    assert_shown(double, strtod(doubles[i], NULL), SW_SCALAR_DOUBLE, doubles[i]);
  assert_shown(float, 0.1f, SW_SCALAR_FLOAT, "0.1");
  assert_shown(float, 123456792.0f, SW_SCALAR_FLOAT, "123456790.0");
  assert_shown(float, G_MAXFLOAT, SW_SCALAR_FLOAT, "3.4028235e+38");
  assert_shown(guint32, 1, SW_SCALAR_FLOAT, "1e-45");
  assert_shown(guint32, 0x15ae43fd, SW_SCALAR_FLOAT, "7.0385307e-26");
  assert_shown(guint16, 0x7bff, SW_SCALAR_HALF, "65500.0");
  assert_shown(guint16, 0xfc00, SW_SCALAR_HALF, "-inf");
  assert_shown(guint16, 0x7e00, SW_SCALAR_HALF, "nan");
}

static double read_half(const char *text)
{
  double value = strtod(text, NULL);
  int last_place = value == 0 ? 0 : MAX(ilogb(value), -14) - 10;

  return ldexp(rint(ldexp(value, -last_place)), last_place);
}

static double read_float(const char *text)
{
  return strtof(text, NULL);
}

static double read_double(const char *text)
{
  return strtod(text, NULL);
}

static int count_digits(const char *text)
{
  int n = 0, significant = 0;

  for (; *text && *text != 'e'; text++) {
    n += g_ascii_isdigit(*text) && (n > 0 || *text != '0');
    significant = *text >= '1' ? n : significant;
  }
  return significant;
}

/* It reads back, no decimal with a digit fewer does, and it is the nearest of its length if that
 * one reads back too. */
static void check_shortest(const char *text, double value, double (*read)(const char *))
{
  int n = count_digits(text);
  char other[64], *exponent;

  if (read(text) != value)
    g_error("%a came out as %s", value, text);
  g_snprintf(other, sizeof other, "%.*e", MAX(n - 1, 0), value);
  if (read(other) == value && strtold(other, NULL) != strtold(text, NULL))
    g_error("%s is nearer than %s", other, text);
  if (n < 2)
    return;

  g_snprintf(other, sizeof other, "%.*e", n - 2, value);
  other[1] = n > 2 ? other[0] : other[1];
  gint64 rounded = g_ascii_strtoll(other + (n > 2), &exponent, 10);
  gint64 power = g_ascii_strtoll(exponent + 1, NULL, 10) - (n - 2);
  for (gint64 near = rounded - 1; near <= rounded + 1; near++) {
    g_snprintf(other, sizeof other, "%" G_GINT64_FORMAT "e%" G_GINT64_FORMAT, near, power);
    if (read(other) == value)
      g_error("%s is shorter than %s", other, text);
  }
}

static void test_every_half(void)
{
  for (guint16 bits = 0; bits < 0x7c00; bits++) {
    double value = ldexp((bits & 0x3ff) + (bits >= 0x400 ? 0x400 : 0), MAX(bits >> 10, 1) - 25);
    Text shown = show(&bits, SW_SCALAR_HALF);

    check_shortest(shown.text, value, read_half);
  }
}

static void check_float(float value)
{
  Text shown = show(&value, SW_SCALAR_FLOAT);

  if (isfinite(value))
    check_shortest(shown.text, value, read_float);
}

static void check_double(double value)
{
  Text shown = show(&value, SW_SCALAR_DOUBLE);

  if (isfinite(value))
    check_shortest(shown.text, value, read_double);
}

static void check_around(double value)
{
  check_double(value);
  check_double(nextafter(value, 0));
  check_double(nextafter(value, INFINITY));
  check_float((float)value);
  check_float(nextafterf((float)value, 0));
  check_float(nextafterf((float)value, INFINITY));
}

static void test_edges(void)
{
  for (int exponent = -1074; exponent <= 1023; exponent++)
    check_around(ldexp(1, exponent));
  for (int exponent = -323; exponent <= 308; exponent++) {
    for (int digit = 1; digit <= 9; digit++) {
      g_autofree char *text = g_strdup_printf("%de%d", digit, exponent);
      check_around(strtod(text, NULL));
    }
  }
  for (int i = 1; i < 1000; i++) {
    check_double(ldexp(i, -1074));
    check_float(ldexpf((float)i, -149));
  }
}

static void test_random(void)
{
  for (int i = 0; i < (g_test_thorough() ? 1000000 : 40000); i++) {
    union {
      guint64 bits;
      double wide;
      float narrow;
    } value = {random_bits()};

    check_double(fabs(value.wide));
    check_float(fabsf(value.narrow));
    check_double(ldexp((double)(value.bits >> (11 + i % 53)), i % 41 - 20));
  }
}

/* Both as a float and, as many readers do it, as a double that is then narrowed. */
static void read_back_block(gpointer block, gpointer step)
{
  guint32 first = (GPOINTER_TO_UINT(block) - 1) << 23;

  for (guint32 bits = first; bits < first + (1u << 23); bits += GPOINTER_TO_UINT(step)) {
    Text shown = show(&bits, SW_SCALAR_FLOAT);
    Text negated = show(&(guint32){bits | 1u << 31}, SW_SCALAR_FLOAT);
    float value;

    memcpy(&value, &bits, sizeof value);
    if (strtof(shown.text, NULL) != value || (float)strtod(shown.text, NULL) != value ||
        negated.text[0] != '-' || strcmp(negated.text + 1, shown.text) != 0)
      g_error("%a came out as %s, and its negative as %s", value, shown.text, negated.text);
  }
}

static void test_floats_read_back(void)
{
  GThreadPool *pool =
      g_thread_pool_new(read_back_block, GUINT_TO_POINTER(g_test_thorough() ? 1 : 4099),
                        (int)g_get_num_processors(), FALSE, NULL);

  for (guint block = 1; block <= 255; block++)
    g_thread_pool_push(pool, GUINT_TO_POINTER(block), NULL);
  g_thread_pool_free(pool, FALSE, TRUE);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/digits/integers", test_integers);
  g_test_add_func("/digits/layout", test_layout);
  g_test_add_func("/digits/every-half", test_every_half);
  g_test_add_func("/digits/edges", test_edges);
  g_test_add_func("/digits/random", test_random);
  g_test_add_func("/digits/floats-read-back", test_floats_read_back);
  return g_test_run();
}
