#include "program/sw-diagnostics.h"

#define MOST_LOG_LINES 200

/* Clang's own layout, and PoCL's, which starts with the severity. */
static const char *const layouts[] = {
    "^(?:fatal )?(?<kind>error|warning): (?<path>.+?):(?<line>\\d+):(?<column>\\d+)"
    "(?: <Spelling=.*?:\\d+:\\d+>)?: (?<message>.*)$",
    "^(?<path>.+?):(?<line>\\d+):(?<column>\\d+): (?:fatal )?(?<kind>error|warning|note): "
    "(?<message>.*)$",
};

static void free_diagnostic(gpointer data)
{
  SwDiagnostic *self = data;

  g_free(self->path);
  g_free(self->message);
  g_free(self);
}

static guint fetch_number(const GMatchInfo *match, const char *name)
{
  g_autofree char *text = g_match_info_fetch_named(match, name);

  return (guint)MIN(g_ascii_strtoull(text, NULL, 10), G_MAXINT);
}

/* NULL if the line is no diagnostic. The caller frees `kind`. */
static SwDiagnostic *parse_line(const char *line, char **kind)
{
  for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
    g_autoptr(GRegex) regex = g_regex_new(layouts[i], G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(regex, line, 0, &match))
      continue;

    SwDiagnostic *self = g_new0(SwDiagnostic, 1);
    *kind = g_match_info_fetch_named(match, "kind");
    self->path = g_match_info_fetch_named(match, "path");
    self->line = fetch_number(match, "line");
    self->column = fetch_number(match, "column");
    self->is_error = g_str_equal(*kind, "error");
    self->message = g_match_info_fetch_named(match, "message");
    return self;
  }
  return NULL;
}

GPtrArray *sw_diagnostics_parse(const char *log)
{
  GPtrArray *diagnostics = g_ptr_array_new_with_free_func(free_diagnostic);
  g_auto(GStrv) lines = g_strsplit(log, "\n", -1);

  for (char **line = lines; *line; line++) {
    g_autofree char *kind = NULL;
    SwDiagnostic *diagnostic = parse_line(*line, &kind);

    if (diagnostic)
      g_ptr_array_add(diagnostics, diagnostic);
  }
  return diagnostics;
}

/* The path of a line that sw_append_line_mark() wrote, or NULL for any other. */
static char *read_mark(const char *line, guint *number)
{
  char *quote = NULL;

  if (!g_str_has_prefix(line, "#line "))
    return NULL;
  *number = (guint)g_ascii_strtoull(line + strlen("#line "), &quote, 10);
  if (!g_str_has_prefix(quote, " \""))
    return NULL;

  GString *path = g_string_new(NULL);
  for (const char *at = quote + 2; *at && *at != '"'; at++)
    g_string_append_c(path, *at == '\\' && at[1] ? *++at : *at);
  return g_string_free(path, FALSE);
}

/* A path that no mark names is the driver's own name for the whole text. */
static void apply_marks(SwDiagnostic *self, char **text_lines)
{
  g_autofree char *path = NULL;
  guint line = 0;

  if (g_str_has_suffix(self->path, ".h"))
    return;
  for (guint i = 0; text_lines[i]; i++) {
    guint number = 0;
    g_autofree char *marked = read_mark(text_lines[i], &number);

    if (g_strcmp0(marked, self->path) == 0)
      return;
    if (marked && i + 1 < self->line) {
      g_free(path);
      path = g_steal_pointer(&marked);
      line = number + self->line - (i + 2);
    }
  }
  if (path) {
    g_free(self->path);
    self->path = g_steal_pointer(&path);
    self->line = line;
  }
}

/* Lines that only say again that the build failed, or that NVIDIA prints for every kernel. */
static gboolean is_chatter(const char *line)
{
  return g_regex_match_simple(
      "^\\s*$|^Device .* failed to build the program|^\\d+ errors? generated|"
      "is a kernel, so overriding noinline",
      line, 0, 0);
}

char *sw_diagnostics_tidy(const char *log, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid(log, -1);
  g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
  g_auto(GStrv) text_lines = g_strsplit(text, "\n", -1);
  GString *tidied = g_string_new(NULL);

  for (guint i = 0; lines[i] && i < MOST_LOG_LINES; i++) {
    g_autofree char *kind = NULL;
    SwDiagnostic *found = parse_line(lines[i], &kind);

    if (found) {
      apply_marks(found, text_lines);
      g_string_append_printf(tidied, "%s:%u:%u: %s: %s\n", found->path, found->line, found->column,
                             kind, found->message);
      free_diagnostic(found);
    } else if (!is_chatter(lines[i])) {
      g_string_append_printf(tidied, "%s\n", lines[i]);
    }
  }
  return g_strchomp(g_string_free(tidied, FALSE));
}
