#include "export/sw-digits.h"

/* The digits come from the Schubfach method (Raffaello Giulietti, 2020): scale the two midpoints to
 * a float's neighbours by a power of ten so that between one and ten integers lie between them,
 * then take a multiple of ten if there is one, and else the nearest. */

#define ALWAYS_INLINE inline __attribute__((always_inline))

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

static const guint64 tens_to_the[] = {1,
                                      10,
                                      100,
                                      1000,
                                      10000,
                                      100000,
                                      1000000,
                                      10000000,
                                      100000000,
                                      1000000000,
                                      10000000000,
                                      100000000000,
                                      1000000000000,
                                      10000000000000,
                                      100000000000000,
                                      1000000000000000,
                                      10000000000000000,
                                      100000000000000000};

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

/* power * number / 2^128, with the lowest bit set if that is not a whole number. A narrow type
 * needs only the power's first 64 bits. */
static ALWAYS_INLINE guint64 scale(Wide power, guint64 number, gboolean is_narrow)
{
  if (is_narrow) {
    Wide rough = multiply(power.high + (power.low != 0), number);
    return rough.high | ((rough.low >> 32) > 1);
  }

  Wide product = multiply(power.high, number);
  guint64 fraction = product.low + multiply(power.low, number).high;

  return (product.high + (fraction < product.low)) | (fraction > 1);
}

/* Where the data is a coin toss, a branch costs more than all the arithmetic. */
static inline guint64 choose(gboolean condition, guint64 if_true, guint64 if_false)
{
  return if_false ^ ((if_true ^ if_false) & -(guint64)condition);
}

/* Of significand * 2^exponent. `is_lopsided`: the float below is half as far as the one above. */
static ALWAYS_INLINE Decimal find_shortest(guint64 significand, int exponent, gboolean is_lopsided,
                                           gboolean is_narrow)
{
  /* floor(log10(the gap between the midpoints)), then floor(log2(10^-k)). */
  int k = (exponent * 1262611 - (is_lopsided ? 524031 : 0)) >> 22;
  int shift = exponent + (-k * 1741647 >> 19) + 1;
  Wide power = get_power(-k);

  /* In quarters. A midpoint reads back to the even one of its two floats. */
  guint64 is_odd = significand & 1;
  guint64 lower = scale(power, (4 * significand - 2 + is_lopsided) << shift, is_narrow) + is_odd;
  guint64 value = scale(power, 4 * significand << shift, is_narrow);
  guint64 upper = scale(power, (4 * significand + 2) << shift, is_narrow) - is_odd;

  guint64 below = value / 4, tens = below / 10;
  gboolean has_tens_below = lower <= 40 * tens, has_tens_above = 40 * tens + 40 <= upper;
  gboolean is_nearer_above = value + (below & 1) > 4 * below + 2;
  gboolean goes_up = (4 * below + 4 <= upper) & (is_nearer_above | (lower > 4 * below));
  gboolean has_tens = (below >= 10) & (has_tens_below != has_tens_above);

  return (Decimal){choose(has_tens, 10 * (tens + has_tens_above), below + goes_up), k};
}

static char *put_exponent(char *out, int exponent)
{
  *out++ = 'e';
  *out++ = exponent < 0 ? '-' : '+';
  *out = '0';
  return sw_digits_put_up_to_eight(out + (ABS(exponent) < 10), (guint32)ABS(exponent));
}

/* Seventeen digits, from the first that is not zero, as sw_digits_spread() gives them. */
typedef struct {
  guint64 first, middle, back;
  int length; /* without the zeros at the end */
  int point;  /* how many come before it */
} Spelling;

/* Where the last digit that is not zero ends, in what sw_digits_spread() gave. */
static inline int find_end(guint64 digits)
{
  return (70 - __builtin_clzll(digits << 1 | 1)) / 8;
}

/* `width` is 9 or 17: the most digits that the type needs. */
static ALWAYS_INLINE void spell(Spelling *self, Decimal decimal, int width)
{
  const guint64 eight = 100000000;
  int n = (64 - __builtin_clzll(decimal.digits)) * 1233 >> 12; /* log10(2), or one too few */

  n += decimal.digits >= tens_to_the[n];

  guint64 digits = decimal.digits * tens_to_the[width - n];
  guint32 front = (guint32)(width == 17 ? digits / eight : digits);

  self->first = front / (guint32)eight;
  self->middle = sw_digits_spread(front % (guint32)eight);
  self->back = width == 17 ? sw_digits_spread((guint32)(digits % eight)) : 0;
  self->length = self->back ? 9 + find_end(self->back) : 1 + find_end(self->middle);
  self->point = n + decimal.exponent;
}

static inline void put_word(char *out, guint64 digits)
{
  digits ^= SW_DIGITS_ZEROS;
  memcpy(out, &digits, sizeof digits);
}

/* The usual cases only store: loading text that was just stored in parts would stall. */
static ALWAYS_INLINE char *lay_out(char *out, const Spelling *digits)
{
  int point = digits->point, length = digits->length;
  gboolean has_exponent = point > 16 || point < -3, is_small = point <= 0;
  int start = has_exponent ? 1 : (int)choose(is_small, (guint64)(2 - point), 1);

  out[start] = (char)('0' + digits->first);
  put_word(out + start + 1, digits->middle);
  put_word(out + start + 9, digits->back);
  if (has_exponent) {
    out[0] = out[1];
    out[1] = '.';
    return put_exponent(out + length + (length > 1), point - 1);
  }
  if (point < 8) {
    /* The first eight bytes again, with the digits before the point moved down by one. */
    guint64 word = (digits->first | digits->middle << 8) << 8 * start;
    guint64 before = (G_GUINT64_CONSTANT(1) << 8 * choose(is_small, 1, (guint64)point)) - 1;

    put_word(out, (word >> 8 & before) | (before + 1) * ('.' ^ '0') | (word & ~before << 8));
  } else {
    memmove(out, out + 1, (gsize)point);
    out[point] = '.';
  }
  return out + start + MAX(length, point + 1);
}

static char *put_three(char *out, const char text[3])
{
  memcpy(out, text, 3);
  return out + 3;
}

static ALWAYS_INLINE char *put_binary(char *out, guint64 bits, int fraction_bits, int exponent_bits)
{
  guint64 hidden = G_GUINT64_CONSTANT(1) << fraction_bits, fraction = bits & (hidden - 1);
  int greatest = (1 << exponent_bits) - 1, biased = (int)(bits >> fraction_bits) & greatest;

  *out = '-';
  out += bits >> (fraction_bits + exponent_bits);
  if (biased == greatest)
    return put_three(out, fraction ? "nan" : "inf");
  if (biased == 0 && fraction == 0)
    return put_three(out, "0.0");

  Decimal decimal = find_shortest(biased ? hidden | fraction : fraction,
                                  MAX(biased, 1) - greatest / 2 - fraction_bits,
                                  fraction == 0 && biased > 1, fraction_bits <= 23);
  if (fraction_bits == 23 && (bits & G_MAXINT32) == TWICE_ROUNDED_FLOAT)
    decimal = (Decimal){70385307, -33};

  Spelling digits;
  spell(&digits, decimal, fraction_bits > 23 ? 17 : 9);
  return lay_out(out, &digits);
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
