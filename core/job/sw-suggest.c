#include "job/sw-suggest.h"

#define MOST_LENGTH 64
#define MOST_LISTED 24

/* Edits that turn one name into the other, ignoring case; swapping two neighbours is one. */
static guint count_edits(const char *a, const char *b)
{
  gsize n = MIN(strlen(a), MOST_LENGTH), m = MIN(strlen(b), MOST_LENGTH);
  guint edits[MOST_LENGTH + 1][MOST_LENGTH + 1];

  for (gsize i = 0; i <= n; i++) {
    for (gsize j = 0; j <= m; j++) {
      guint least = (guint)MAX(i, j);

      if (i > 0 && j > 0)
        least = MIN(MIN(edits[i - 1][j], edits[i][j - 1]) + 1,
                    edits[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1])));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        least = MIN(least, edits[i - 2][j - 2] + 1);
      edits[i][j] = least;
    }
  }
  return edits[n][m];
}

static const char *find_nearest(const char *typed, const char *const *known)
{
  guint least = (guint)(strlen(typed) + 1) / 3 + 1;
  const char *nearest = NULL;

  for (; *known; known++) {
    guint edits = count_edits(typed, *known);

    if (edits < least) {
      least = edits;
      nearest = *known;
    }
  }
  return nearest;
}

gboolean sw_fail_unknown(GError **error, const char *typed, const char *const *known,
                         const char *format, ...)
{
  const char *nearest = find_nearest(typed, known);
  g_autoptr(GString) list = g_string_new(NULL);
  va_list args;

  va_start(args, format);
  g_autofree char *formatted = g_strdup_vprintf(format, args);
  va_end(args);

  g_autofree char *clause = g_utf8_make_valid(formatted, -1);
  if (nearest)
    return sw_fail(error, SW_ERROR_INPUT, _("%s; the nearest is “%s”."), clause, nearest);
  if (!*known)
    return sw_fail(error, SW_ERROR_INPUT, "%s.", clause);
  for (guint i = 0; known[i] && i <= MOST_LISTED; i++)
    g_string_append_printf(list, "%s%s", i ? ", " : "", i < MOST_LISTED ? known[i] : "…");
  return sw_fail(error, SW_ERROR_INPUT, _("%s; the choices are %s."), clause, list->str);
}
