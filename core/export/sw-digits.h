#pragma once

#include "base/sw-type.h"

/* Numbers as text, the same in every locale. Each call returns the end of the text, adds no NUL,
 * and may scribble on SW_DIGITS_ROOM bytes from `out`. */

#define SW_DIGITS_ROOM 48
#define SW_DIGITS_ZEROS G_GUINT64_CONSTANT(0x3030303030303030)

/* The eight digits of a number below 10^8, one in each byte, the first in the lowest. Each step
 * divides all of its lanes at once. */
static inline guint64 sw_digits_spread(guint32 number)
{
  guint64 fours = number / 10000 | (guint64)(number % 10000) << 32;
  guint64 hundreds = (fours * 10486 >> 20) & G_GUINT64_CONSTANT(0x0000007f0000007f);
  guint64 pairs = hundreds | (fours - hundreds * 100) << 16;
  guint64 tens = (pairs * 103 >> 10) & G_GUINT64_CONSTANT(0x000f000f000f000f);

  return tens | (pairs - tens * 10) << 8;
}

static inline char *sw_digits_put_eight(char *out, guint32 number)
{
  guint64 text = sw_digits_spread(number) | SW_DIGITS_ZEROS;

  memcpy(out, &text, sizeof text);
  return out + sizeof text;
}

static inline char *sw_digits_put_up_to_eight(char *out, guint32 number)
{
  guint64 digits = sw_digits_spread(number);
  int zeros = __builtin_ctzll(digits | G_GUINT64_CONSTANT(1) << 56) / 8;
  guint64 text = (digits | SW_DIGITS_ZEROS) >> 8 * zeros;

  memcpy(out, &text, sizeof text);
  return out + sizeof text - zeros;
}

static inline char *sw_digits_put_unsigned(char *out, guint64 number)
{
  const guint64 eight = 100000000;

  if (number < eight)
    return sw_digits_put_up_to_eight(out, (guint32)number);
  if (number < eight * eight) {
    out = sw_digits_put_up_to_eight(out, (guint32)(number / eight));
  } else {
    out = sw_digits_put_up_to_eight(out, (guint32)(number / eight / eight));
    out = sw_digits_put_eight(out, (guint32)(number / eight % eight));
  }
  return sw_digits_put_eight(out, (guint32)(number % eight));
}

static inline char *sw_digits_put_signed(char *out, gint64 number)
{
  *out = '-';
  return sw_digits_put_unsigned(out + (number < 0),
                                number < 0 ? -(guint64)number : (guint64)number);
}

/* These take a float's bits, and give the fewest digits that read back to them, laid out as Python
 * does: 1.0, 0.001, 1e-05, 1e+16, -inf, nan. */
char *sw_digits_put_half(char *out, guint16 bits);
char *sw_digits_put_float(char *out, guint32 bits);
char *sw_digits_put_double(char *out, guint64 bits);

/* A stored value's bits, zero-extended. `value` need not be aligned. */
static inline guint64 sw_digits_load(const guint8 *value, gsize size_bytes)
{
  guint64 bits = 0;

  memcpy(&bits, value, size_bytes);
  return bits;
}

static inline char *sw_digits_put(char *out, const guint8 *value, SwScalar scalar)
{
  switch (scalar) {
  case SW_SCALAR_CHAR:
    return sw_digits_put_signed(out, (gint8)*value);
  case SW_SCALAR_UCHAR:
    return sw_digits_put_up_to_eight(out, *value);
  case SW_SCALAR_SHORT:
    return sw_digits_put_signed(out, (gint16)sw_digits_load(value, 2));
  case SW_SCALAR_USHORT:
    return sw_digits_put_up_to_eight(out, (guint32)sw_digits_load(value, 2));
  case SW_SCALAR_INT:
    return sw_digits_put_signed(out, (gint32)sw_digits_load(value, 4));
  case SW_SCALAR_UINT:
    return sw_digits_put_unsigned(out, sw_digits_load(value, 4));
  case SW_SCALAR_LONG:
    return sw_digits_put_signed(out, (gint64)sw_digits_load(value, 8));
  case SW_SCALAR_HALF:
    return sw_digits_put_half(out, (guint16)sw_digits_load(value, 2));
  case SW_SCALAR_FLOAT:
    return sw_digits_put_float(out, (guint32)sw_digits_load(value, 4));
  case SW_SCALAR_DOUBLE:
    return sw_digits_put_double(out, sw_digits_load(value, 8));
  default:
    return sw_digits_put_unsigned(out, sw_digits_load(value, 8));
  }
}
