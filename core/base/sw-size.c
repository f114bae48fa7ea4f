#include "base/sw-size.h"

#include <locale.h>
#include <math.h>

/* Saturates, so that an absurd size is reported as too large and not as unreadable. */
static guint64 scale(guint64 value, guint64 base, guint64 exponent)
{
  for (guint64 i = 0; i < MIN(exponent, 64); i++)
    if (!g_uint64_checked_mul(&value, value, base))
      return G_MAXUINT64;
  return value;
}

static gboolean read_digits(const char **text, guint64 *value)
{
  char *end = NULL;

  if (!g_ascii_isdigit(**text))
    return FALSE;
  *value = g_ascii_strtoull(*text, &end, 10);
  *text = end;
  return TRUE;
}

static gboolean read_exponent(const char *text, guint64 *exponent)
{
  static const char suffixes[] = "KMGT";
  const char *suffix = strchr(suffixes, g_ascii_toupper(*text));

  *exponent = 0;
  if (!*text)
    return TRUE;
  if (suffix) {
    *exponent = 3 * (guint64)(suffix - suffixes + 1);
    return !text[1];
  }
  if (g_ascii_tolower(*text) != 'e')
    return FALSE;
  text += text[1] == '+' ? 2 : 1;
  return read_digits(&text, exponent) && !*text;
}

static gboolean read_size(const char *text, guint64 *size)
{
  guint64 whole, exponent, fraction = 0, places = 0;

  if (!read_digits(&text, &whole))
    return FALSE;
  if (*text == '^') {
    text++;
    if (!read_digits(&text, &exponent) || *text)
      return FALSE;
    *size = scale(1, whole, exponent);
    return TRUE;
  }
  if (*text == '.') {
    const char *start = ++text;
    if (!read_digits(&text, &fraction))
      return FALSE;
    places = (guint64)(text - start);
  }
  /* "1.000" is a thousand to many people, so a point needs an exponent that makes it whole. */
  if (!read_exponent(text, &exponent) || places > exponent)
    return FALSE;
  if (!g_uint64_checked_add(size, scale(whole, 10, exponent),
                            scale(fraction, 10, exponent - places)))
    *size = G_MAXUINT64;
  return TRUE;
}

gboolean sw_size_parse(const char *text, const char *what, guint64 least, guint64 *size,
                       GError **error)
{
  g_autofree char *typed = g_strstrip(g_utf8_make_valid(text, -1));
  g_autofree char *lowest = sw_format_count(least);
  gboolean negative = typed[0] == '-';

  if (!read_size(typed + negative, size))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("%s must be a whole number such as 1000000, 1e6, 1M or 2^32, not “%s”."), what,
                   typed);
  if (negative || *size < least)
    return sw_fail(error, SW_ERROR_INPUT, _("%s must be at least %s, not %s."), what, lowest,
                   typed);
  if (*size > SW_SIZE_MAX)
    return sw_fail(error, SW_ERROR_INPUT, _("%s must be at most 2^60, not %s."), what, typed);
  return TRUE;
}

char *sw_format_count(guint64 count)
{
  const char *separator = localeconv()->thousands_sep;
  GString *text = g_string_new(NULL);

  g_string_printf(text, "%" G_GUINT64_FORMAT, count);
  for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
    g_string_insert(text, at, *separator ? separator : ",");
  return g_string_free(text, FALSE);
}

char *sw_format_rate(double per_second)
{
  static const char *const units[] = {"", " k", " M", " G", " T", " P"};
  gsize unit = 0;

  while (per_second >= 999.5 && unit + 1 < G_N_ELEMENTS(units)) {
    per_second /= 1000;
    unit++;
  }
  return g_strdup_printf("%.3g%s", per_second, units[unit]);
}

char *sw_format_duration(double seconds)
{
  double whole = round(seconds);

  if (seconds > 0 && seconds < 0.0000995)
    return g_strdup_printf(_("%.0f µs"), seconds * 1e6);
  if (seconds < 0.9995)
    return g_strdup_printf(_("%.*f ms"), seconds < 0.00995, seconds * 1000);
  if (whole < 60)
    return g_strdup_printf(_("%.*f s"), seconds < 9.95, seconds);
  if (whole < 3600)
    return g_strdup_printf(_("%.0f min %.0f s"), floor(whole / 60), fmod(whole, 60));
  if (whole < 2 * 86400)
    return g_strdup_printf(_("%.0f h %.0f min"), floor(whole / 3600),
                           floor(fmod(whole, 3600) / 60));
  return g_strdup_printf(_("%.0f days"), whole / 86400);
}
