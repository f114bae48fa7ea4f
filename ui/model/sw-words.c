#include "model/sw-words.h"

#include <math.h>

#include "base/sw-size.h"
#include "model/sw-axis.h"

char *sw_words_fill(const char *format, char *text)
{
  GString *filled = g_string_new(format);

  g_string_replace(filled, "%s", text, 1);
  g_free(text);
  return g_string_free(filled, FALSE);
}

char *sw_words_percent(double share)
{
  double percent = share * 100;

  if (percent > 0 && percent < 0.1)
    return g_strdup_printf(_("<%.1f%%"), 0.1);
  if (percent > 0 && percent < 1)
    return g_strdup_printf(_("%.1f%%"), floor(percent * 10) / 10);
  return g_strdup_printf(_("%.0f%%"), floor(percent + 1e-9));
}

char *sw_words_state(SwRunState state, double fraction, gboolean is_guess)
{
  static const struct {
    const char *plain;
    const char *with_share;
  } states[] = {
      [SW_RUN_STARTING] = {N_("Starting…"), NULL},
      [SW_RUN_RUNNING] = {N_("Running"), "%s"},
      [SW_RUN_PAUSED] = {N_("Paused"), N_("Paused at %s")},
      [SW_RUN_STOPPING] = {N_("Stopping…"), NULL},
      [SW_RUN_STOPPED] = {N_("Stopped"), N_("Stopped at %s")},
      [SW_RUN_COMPLETE] = {N_("Complete"), NULL},
      [SW_RUN_FAILED] = {N_("Failed"), NULL},
  };

  if (fraction < 0 || !states[state].with_share)
    return g_strdup(_(states[state].plain));
  return sw_words_fill(
      _(states[state].with_share),
      sw_words_fill(is_guess ? "≈%s" : "%s", sw_words_percent(MIN(fraction, 0.99))));
}

char *sw_words_rows(guint64 rows)
{
  return sw_words_fill(ngettext("%s row", "%s rows", rows), sw_format_count(rows));
}

char *sw_words_results(guint64 results)
{
  return sw_words_fill(ngettext("%s result", "%s results", results), sw_format_count(results));
}

char *sw_words_item_rate(double items_per_s)
{
  return sw_words_fill(_("%s items/s"), sw_format_rate(items_per_s));
}

char *sw_words_score(double score)
{
  return sw_axis_format_count(score, score == floor(score) && score >= 100 ? 1 : 0);
}

char *sw_words_error(const GError *error)
{
  return g_utf8_make_valid(error->message, (gssize)strcspn(error->message, "\n"));
}
