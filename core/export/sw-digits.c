#include "export/sw-digits.h"

/* The digits come from the Schubfach method (Raffaello Giulietti, 2020): scale the two midpoints to
 * a float's neighbours by a power of ten so that between one and ten integers lie between them,
 * then take a multiple of ten if there is one, and else the nearest. */

#define LEAST_POWER (-292)
#define GREATEST_POWER 324
#define LIMBS 40 /* of 32 bits: room for 10^324, and for 10^-292 with 128 bits to spare */

/* The one float whose shortest digits, 7.038531e-26, become its neighbour in a reader that parses a
 * double and then narrows it, as Python's and R's do. */
#define TWICE_ROUNDED_FLOAT 0x15ae43fdu

typedef struct {
  guint64 high, low;
} Wide;

typedef struct {
  guint64 digits;
  int exponent;
} Decimal;

/* The first 128 bits of each power of ten, rounded up. */
static Wide powers[GREATEST_POWER - LEAST_POWER + 1];

static Wide round_up_limbs(const guint32 *limbs, gboolean is_inexact)
{
  int top = LIMBS - 1;
  guint32 parts[4];

  while (limbs[top] == 0)
    top--;

  int shift = __builtin_clz(limbs[top]);
  for (int i = 0; i < 4; i++)
    parts[i] = (guint32)(((guint64)limbs[top - i] << 32 | limbs[top - i - 1]) << shift >> 32);
  is_inexact |= limbs[top - 4] << shift != 0;
  for (int i = 0; i < top - 4; i++)
    is_inexact |= limbs[i] != 0;

  Wide power = {(guint64)parts[0] << 32 | parts[1], (guint64)parts[2] << 32 | parts[3]};
  power.low += is_inexact;
  power.high += is_inexact && power.low == 0;
  return power;
}

static void make_powers(void)
{
  guint32 rising[LIMBS] = {[4] = 1}, falling[LIMBS] = {[LIMBS - 1] = 1};

  for (int k = 0; k <= GREATEST_POWER; k++) {
    guint64 carry = 0;

    powers[k - LEAST_POWER] = round_up_limbs(rising, FALSE);
    for (int i = 0; i < LIMBS; i++, carry >>= 32)
      rising[i] = (guint32)(carry += (guint64)rising[i] * 10);
  }
  for (int k = -1; k >= LEAST_POWER; k--) {
    guint64 rest = 0;

    for (int i = LIMBS - 1; i >= 0; i--, rest %= 10)
      falling[i] = (guint32)((rest = rest << 32 | falling[i]) / 10);
    powers[k - LEAST_POWER] = round_up_limbs(falling, TRUE);
  }
}

static inline Wide get_power(int k)
{
  static gsize is_made;

  if (g_once_init_enter(&is_made)) {
    make_powers();
    g_once_init_leave(&is_made, TRUE);
  }
  return powers[k - LEAST_POWER];
}

static inline Wide multiply(guint64 a, guint64 b)
{
#ifdef __SIZEOF_INT128__
  unsigned __int128 product = (unsigned __int128)a * b;

  return (Wide){(guint64)(product >> 64), (guint64)product};
#else
  guint64 cross = (a >> 32) * (guint32)b + ((guint64)(guint32)a * (guint32)b >> 32);
  guint64 other = (guint32)a * (b >> 32) + (guint32)cross;

  return (Wide){(a >> 32) * (b >> 32) + (cross >> 32) + (other >> 32), a * b};
#endif
}

/* power * number / 2^128, with the lowest bit set if that is not a whole number. */
static inline guint64 scale(Wide power, guint64 number)
{
  Wide product = multiply(power.high, number);
  guint64 fraction = product.low + multiply(power.low, number).high;

  return (product.high + (fraction < product.low)) | (fraction > 1);
}

/* Of significand * 2^exponent. `is_lopsided`: the float below is half as far as the one above. */
static inline Decimal find_shortest(guint64 significand, int exponent, gboolean is_lopsided)
{
  /* floor(log10(the gap between the midpoints)), then floor(log2(10^-k)). */
  int k = (exponent * 1262611 - (is_lopsided ? 524031 : 0)) >> 22;
  int shift = exponent + (-k * 1741647 >> 19) + 1;
  Wide power = get_power(-k);

  /* In quarters. A midpoint reads back to the even one of its two floats. */
  guint64 is_odd = significand & 1;
  guint64 lower = scale(power, (4 * significand - 2 + is_lopsided) << shift) + is_odd;
  guint64 value = scale(power, 4 * significand << shift);
  guint64 upper = scale(power, (4 * significand + 2) << shift) - is_odd;

  guint64 below = value / 4, tens = below / 10;
  gboolean has_tens_below = lower <= 40 * tens, has_tens_above = 40 * tens + 40 <= upper;
  gboolean is_nearer_above = value + (below & 1) > 4 * below + 2;
  gboolean goes_up = (4 * below + 4 <= upper) & (is_nearer_above | (lower > 4 * below));

  return (Decimal){(below >= 10) & (has_tens_below != has_tens_above) ? 10 * (tens + has_tens_above)
                                                                      : below + goes_up,
                   k};
}

static char *put_exponent(char *out, int exponent)
{
  *out++ = 'e';
  *out++ = exponent < 0 ? '-' : '+';
  *out = '0';
  return sw_digits_put_up_to_eight(out + (ABS(exponent) < 10), (guint32)ABS(exponent));
}

static inline int count_trailing_zeros(guint64 digits)
{
  int zeros = 0;

  for (; digits % 100000000 == 0; digits /= 100000000)
    zeros += 8;
  return zeros + __builtin_clzll(sw_digits_spread((guint32)(digits % 100000000))) / 8;
}

static inline char *put_decimal(char *out, Decimal decimal)
{
  char text[SW_DIGITS_ROOM];
  char *end = sw_digits_put_unsigned(text, decimal.digits);
  int point = (int)(end - text) + decimal.exponent; /* digits before it */
  int length = (int)(end - text) - count_trailing_zeros(decimal.digits);

  /* Copies are of fixed sizes, which cost an instruction or two. */
  memset(end, '0', 24);
  if (point > 16 || point < -3) {
    out[0] = text[0];
    out[1] = '.';
    memcpy(out + 2, text + 1, 16);
    return put_exponent(out + length + (length > 1), point - 1);
  }
  if (point <= 0) {
    memset(out, '0', 8);
    out[1] = '.';
    memcpy(out + 2 - point, text, 24);
    return out + 2 - point + length;
  }
  memcpy(out, text, 16);
  out[point] = '.';
  memcpy(out + point + 1, text + point, 16);
  return out + MAX(length, point + 1) + 1;
}

static char *put_three(char *out, const char text[3])
{
  memcpy(out, text, 3);
  return out + 3;
}

static inline __attribute__((always_inline)) char *put_binary(char *out, guint64 bits,
                                                              int fraction_bits, int exponent_bits)
{
  guint64 hidden = G_GUINT64_CONSTANT(1) << fraction_bits, fraction = bits & (hidden - 1);
  int greatest = (1 << exponent_bits) - 1, biased = (int)(bits >> fraction_bits) & greatest;

  *out = '-';
  out += bits >> (fraction_bits + exponent_bits);
  if (biased == greatest)
    return put_three(out, fraction ? "nan" : "inf");
  if (biased == 0 && fraction == 0)
    return put_three(out, "0.0");

  Decimal decimal =
      find_shortest(biased ? hidden | fraction : fraction,
                    MAX(biased, 1) - greatest / 2 - fraction_bits, fraction == 0 && biased > 1);
  if (fraction_bits == 23 && (bits & G_MAXINT32) == TWICE_ROUNDED_FLOAT)
    decimal = (Decimal){70385307, -33};
  return put_decimal(out, decimal);
}

char *sw_digits_put_half(char *out, guint16 bits)
{
  return put_binary(out, bits, 10, 5);
}

char *sw_digits_put_float(char *out, guint32 bits)
{
  return put_binary(out, bits, 23, 8);
}

char *sw_digits_put_double(char *out, guint64 bits)
{
  return put_binary(out, bits, 52, 11);
}
