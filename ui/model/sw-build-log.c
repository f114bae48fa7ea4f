#include "model/sw-build-log.h"

#define MOST_NOTES 100

/* Clang writes FILE:LINE:COLUMN: error: TEXT. PoCL moves the word "error" to the front, and some
 * compilers leave out the column. */
#define PATTERN                                                                                    \
  "^(?:(?<front>error|warning): )?(?<file>.+?):(?<line>\\d{1,9}):(?:(?<column>\\d{1,9}):?)?"       \
  "(?: <Spelling=.*?>:)? *(?:(?:fatal )?(?<kind>error|warning): )?(?<text>.*)$"

static void clear_note(gpointer note)
{
  g_free(((SwBuildNote *)note)->text);
}

static guint fetch_number(const GMatchInfo *match, const char *name)
{
  g_autofree char *digits = g_match_info_fetch_named(match, name);

  return (guint)g_ascii_strtoull(digits, NULL, 10);
}

static void add_note(GArray *notes, const GMatchInfo *match, const char *path)
{
  g_autofree char *front = g_match_info_fetch_named(match, "front");
  g_autofree char *kind = g_match_info_fetch_named(match, "kind");
  g_autofree char *file = g_match_info_fetch_named(match, "file");
  g_autofree char *text = g_match_info_fetch_named(match, "text");
  g_autofree char *name = g_path_get_basename(file);
  g_autofree char *own_name = g_path_get_basename(path);
  SwBuildNote note = {fetch_number(match, "line"), fetch_number(match, "column"),
                      front[0] == 'w' || kind[0] == 'w', NULL};

  if (!*front && !*kind)
    return;
  if (g_str_equal(file, path) || g_str_equal(file, own_name)) {
    note.text = g_steal_pointer(&text);
  } else {
    note.text = g_strdup_printf("%s:%u: %s", name, note.line, text);
    note.line = 0;
  }
  g_array_append_val(notes, note);
}

GArray *sw_build_log_parse(const char *log, const char *path)
{
  g_autoptr(GRegex) regex = g_regex_new(PATTERN, G_REGEX_MULTILINE, G_REGEX_MATCH_DEFAULT, NULL);
  g_autofree char *valid = g_utf8_make_valid(log, -1);
  g_autoptr(GMatchInfo) match = NULL;
  GArray *notes = g_array_new(FALSE, FALSE, sizeof(SwBuildNote));

  g_array_set_clear_func(notes, clear_note);
  g_regex_match(regex, valid, G_REGEX_MATCH_DEFAULT, &match);
  for (; g_match_info_matches(match) && notes->len < MOST_NOTES; g_match_info_next(match, NULL))
    add_note(notes, match, path);
  return notes;
}
