#pragma once

#include "run/sw-run.h"

/* Phrases that several parts of the window use. The caller frees. */

/* "42%", never rounded up to 100 or down to 0. */
char *sw_words_percent(double share);

/* "42%", "Paused at 42%", "Complete". */
char *sw_words_state(SwRunState state, double fraction, gboolean is_guess);

/* "1 row", "5,761,455 rows". */
char *sw_words_rows(guint64 rows);
char *sw_words_results(guint64 results);

/* "1.52 G items/s". */
char *sw_words_item_rate(double items_per_s);

/* "5,761,455" for a whole number, else seven digits. */
char *sw_words_score(double score);

/* An error's sentence, without the compiler's log that may follow it. */
char *sw_words_error(const GError *error);

/* Puts `text` in place of the one %s in `format`, and frees it. */
char *sw_words_fill(const char *format, char *text);
