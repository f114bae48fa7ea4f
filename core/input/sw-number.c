#include "input/sw-array.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

/* The greatest powers of ten that 53 and 64 bits hold exactly. */
#define MAX_POWER 22
#define MAX_WIDE_POWER 27

static const double powers[MAX_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                             1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                             1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* digits * 10^exponent, and a little more if `is_cut`. */
typedef struct {
  guint64 digits;
  gint64 exponent;
  gboolean is_negative;
  gboolean is_cut;
} Decimal;

static inline gboolean is_digit(char c)
{
  return (guchar)(c - '0') < 10;
}

/* Returns the end of the digits. Those that do not fit in 64 bits only raise the exponent. */
static inline const char *read_digits(const char *at, const char *end, Decimal *decimal)
{
  guint64 digits = decimal->digits, more;

  for (; at < end && is_digit(*at) && digits < G_MAXUINT64 / 10; at++)
    digits = digits * 10 + (guint64)(*at - '0');
  for (; G_UNLIKELY(digits >= G_MAXUINT64 / 10) && at < end && is_digit(*at); at++) {
    if (!decimal->is_cut && g_uint64_checked_mul(&more, digits, 10) &&
        g_uint64_checked_add(&more, more, (guint64)(*at - '0'))) {
      digits = more;
    } else {
      decimal->is_cut |= *at != '0';
      decimal->exponent++;
    }
  }
  decimal->digits = digits;
  return at;
}

static inline const char *skip_sign(const char *at, const char *end, gboolean *is_negative)
{
  char first = at < end ? *at : '\0';

  *is_negative = first == '-';
  return at + (*is_negative | (first == '+'));
}

static gboolean read_exponent(const char *at, const char *end, Decimal *decimal)
{
  gboolean is_negative;
  gint64 exponent = 0;

  if ((*at | 0x20) != 'e')
    return FALSE;
  at = skip_sign(at + 1, end, &is_negative);
  if (at == end)
    return FALSE;
  for (; at < end && is_digit(*at); at++)
    exponent = MIN(exponent * 10 + (*at - '0'), G_MAXINT32);
  decimal->exponent += is_negative ? -exponent : exponent;
  return at == end;
}

static inline gboolean read_decimal(const char *at, const char *end, Decimal *decimal)
{
  const char *start = skip_sign(at, end, &decimal->is_negative);
  gboolean has_digits;

  at = read_digits(start, end, decimal);
  has_digits = at > start;
  if (at < end && *at == '.') {
    start = at + 1;
    at = read_digits(start, end, decimal);
    decimal->exponent -= at - start;
    has_digits |= at > start;
  }
  return has_digits && (at == end || read_exponent(at, end, decimal));
}

static SwNumberStatus read_hexadecimal(const char *at, const char *end, Decimal *decimal)
{
  gboolean fits = TRUE;

  *decimal = (Decimal){0};
  at = skip_sign(at, end, &decimal->is_negative);
  if (end - at < 3 || g_ascii_strncasecmp(at, "0x", 2) != 0)
    return SW_NUMBER_UNREADABLE;
  for (at += 2; at < end && g_ascii_isxdigit(*at); at++) {
    fits &= decimal->digits >> 60 == 0;
    decimal->digits = decimal->digits << 4 | (guint64)g_ascii_xdigit_value(*at);
  }
  return at < end ? SW_NUMBER_UNREADABLE : fits ? SW_NUMBER_OK : SW_NUMBER_OUT_OF_RANGE;
}

static SwNumberStatus apply_exponent(Decimal *decimal)
{
  if (decimal->is_cut)
    return decimal->exponent > 0 ? SW_NUMBER_OUT_OF_RANGE : SW_NUMBER_NOT_WHOLE;
  for (; decimal->digits && decimal->exponent < 0; decimal->exponent++, decimal->digits /= 10)
    if (decimal->digits % 10)
      return SW_NUMBER_NOT_WHOLE;
  for (; decimal->digits && decimal->exponent > 0; decimal->exponent--)
    if (!g_uint64_checked_mul(&decimal->digits, decimal->digits, 10))
      return SW_NUMBER_OUT_OF_RANGE;
  return SW_NUMBER_OK;
}

SwNumberStatus sw_number_from_whole(guint64 magnitude, gboolean is_negative, SwScalar scalar,
                                    void *value)
{
  const SwScalarInfo *info = sw_scalar_info(scalar);
  guint64 most = G_MAXUINT64 >> (64 - 8 * info->size_bytes + (guint)info->is_signed);
  guint64 bits = GUINT64_TO_LE(is_negative ? 0 - magnitude : magnitude);

  if (magnitude > (is_negative ? (info->is_signed ? most + 1 : 0) : most))
    return SW_NUMBER_OUT_OF_RANGE;
  if (info->size_bytes == 4) /* a copy of known length is far quicker */
    memcpy(value, &bits, 4);
  else
    memcpy(value, &bits, info->size_bytes);
  return SW_NUMBER_OK;
}

static SwNumberStatus store_half(double number, void *value)
{
  double size = fabs(number);
  guint16 bits = signbit(number) ? 0x8000 : 0;

  if (!isfinite(number)) {
    bits |= isnan(number) ? 0x7e00 : 0x7c00;
  } else if (size >= 65520) {
    return SW_NUMBER_OUT_OF_RANGE;
  } else {
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    bits |= (guint16)(((exponent + 14) << 10) + (int)rint(ldexp(size, 10 - exponent)));
  }
  memcpy(value, &bits, sizeof bits);
  return SW_NUMBER_OK;
}

SwNumberStatus sw_number_from_double(double number, SwScalar scalar, void *value)
{
  float single = (float)number;

  switch (scalar) {
  case SW_SCALAR_DOUBLE:
    memcpy(value, &number, sizeof number);
    return SW_NUMBER_OK;
  case SW_SCALAR_FLOAT:
    memcpy(value, &single, sizeof single);
    return isinf(single) && !isinf(number) ? SW_NUMBER_OUT_OF_RANGE : SW_NUMBER_OK;
  case SW_SCALAR_HALF:
    return store_half(number, value);
  default:
    if (number != floor(number))
      return SW_NUMBER_NOT_WHOLE;
    if (fabs(number) >= 0x1p64)
      return SW_NUMBER_OUT_OF_RANGE;
    return sw_number_from_whole((guint64)fabs(number), number < 0, scalar, value);
  }
}

/* Both factors are exact in a 64-bit significand, so the product is rounded once there. Rounding it
 * again is wrong only if it then lies halfway between two doubles. */
static gboolean convert_widely(const Decimal *decimal, double *number)
{
  gint64 places = ABS(decimal->exponent);
  long double wide = decimal->digits, power, beyond;

  if (LDBL_MANT_DIG < 64 || places > MAX_WIDE_POWER)
    return FALSE;
  power = (long double)powers[places / 2] * powers[places - places / 2];
  wide = decimal->exponent < 0 ? wide / power : wide * power;
  *number = (double)wide;
  beyond = wide + (wide - *number);
  return beyond == wide || (double)beyond != beyond;
}

static inline gboolean convert_quickly(const Decimal *decimal, double *number)
{
  static const double signs[] = {1, -1}; /* a branch on the sign would often be mispredicted */
  double digits = (double)(gint64)decimal->digits;

  if (decimal->is_cut)
    return FALSE;
  if (FLT_EVAL_METHOD == 0 && decimal->digits >> DBL_MANT_DIG == 0 &&
      ABS(decimal->exponent) <= MAX_POWER)
    *number = decimal->exponent < 0 ? digits / powers[-decimal->exponent]
                                    : digits * powers[decimal->exponent];
  else if (!convert_widely(decimal, number))
    return FALSE;
  *number *= signs[decimal->is_negative];
  return TRUE;
}

static inline guint64 get_bits(double number)
{
  guint64 bits;

  memcpy(&bits, &number, sizeof bits);
  return bits;
}

/* Of the two doubles around the number, the odd one. It is never halfway between two floats unless
 * the number is, so narrowing it rounds correctly. */
static double convert_to_odd(const char *text)
{
  int rounding = fegetround();
  double below, above;

  fesetround(FE_DOWNWARD);
  below = g_ascii_strtod(text, NULL);
  fesetround(FE_UPWARD);
  above = g_ascii_strtod(text, NULL);
  fesetround(rounding);
  return get_bits(below) & 1 ? below : above;
}

/* A value halfway between two floats, or two halves, has at most 25 significant bits. */
static inline gboolean may_be_halfway(double number, SwScalar scalar)
{
  return scalar != SW_SCALAR_DOUBLE && (get_bits(number) & 0xfffffff) == 0 &&
         (scalar == SW_SCALAR_HALF || (float)number != number);
}

/* Also takes inf, nan and hexadecimal. */
static SwNumberStatus parse_slowly(const char *text, gsize length, SwScalar scalar, void *value)
{
  g_autofree char *copy = g_strndup(text, length);
  char *end;
  double number = g_ascii_strtod(copy, &end);

  if (length == 0 || end != copy + length || g_ascii_isspace(*copy))
    return SW_NUMBER_UNREADABLE;
  if (isinf(number) && errno == ERANGE)
    return SW_NUMBER_OUT_OF_RANGE;
  if (may_be_halfway(number, scalar))
    number = convert_to_odd(copy);
  return sw_number_from_double(number, scalar, value);
}

SwNumberStatus sw_number_parse(const char *text, gsize length, SwScalar scalar, void *value)
{
  Decimal decimal = {0};
  gboolean is_decimal = read_decimal(text, text + length, &decimal);
  SwNumberStatus status;
  double number;

  if (scalar >= SW_SCALAR_HALF) {
    if (is_decimal && convert_quickly(&decimal, &number) && !may_be_halfway(number, scalar))
      return sw_number_from_double(number, scalar, value);
    return parse_slowly(text, length, scalar, value);
  }
  status = is_decimal ? apply_exponent(&decimal) : read_hexadecimal(text, text + length, &decimal);
  if (status != SW_NUMBER_OK)
    return status;
  return sw_number_from_whole(decimal.digits, decimal.is_negative, scalar, value);
}

char *sw_number_explain(SwNumberStatus status, const char *shown, SwScalar scalar)
{
  const char *type = sw_scalar_info(scalar)->name;

  if (status == SW_NUMBER_NOT_WHOLE)
    return g_strdup_printf(_("“%s” is not a whole number, which the type %s needs."), shown, type);
  if (status == SW_NUMBER_OUT_OF_RANGE)
    return g_strdup_printf(_("“%s” is out of range for the type %s."), shown, type);
  return g_strdup_printf(_("“%s” is not a number."), shown);
}
