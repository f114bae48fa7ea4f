#include "program/sw-source.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "program/sw-includes.h"
#include "program/sw-lexer.h"

/* The OpenCL specification's build options, and NVIDIA's that change only speed. */
#define KNOWN_OPTIONS                                                                              \
  "^(-w|-Werror|-g|-cl-(single-precision-constant|denorms-are-zero|opt-disable|mad-enable|"        \
  "fp32-correctly-rounded-divide-sqrt|no-signed-zeros|unsafe-math-optimizations|finite-math-only|" \
  "fast-relaxed-math|strict-aliasing|uniform-work-group-size|no-subgroup-ifp|kernel-arg-info|"     \
  "std=CL(1\\.[012]|[23]\\.0)|nv-verbose|nv-(maxrregcount|opt-level)=[0-9]{1,3}))\\z"

char *sw_source_read_file(const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_autoptr(GError) cause = NULL;
  g_autofree char *text = NULL;
  gsize length = 0;
  GStatBuf info;

  if (g_stat(path, &info) != 0)
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("Cannot read “%s”: %s."), name,
                g_strerror(errno));
  else if (!S_ISREG(info.st_mode))
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("“%s” is not a file."), name);
  else if (info.st_size > SW_SOURCE_MAX_BYTES)
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("“%s” is over the limit of %d MB."), name,
                SW_SOURCE_MAX_BYTES >> 20);
  else if (!g_file_get_contents(path, &text, &length, &cause))
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, "%s.", cause->message);
  else if (strlen(text) != length)
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT,
                _("“%s” is binary or UTF-16, and must be saved as UTF-8 text."), name);
  else
    return g_steal_pointer(&text);
  return NULL;
}

char *sw_source_tidy(const char *text)
{
  const char *start = g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
  GString *tidied = g_string_sized_new(strlen(start));

  for (const char *at = start; *at; at++)
    if (at[0] != '\r' || at[1] != '\n')
      g_string_append_c(tidied, *at == '\r' ? '\n' : *at);
  return g_string_free(tidied, FALSE);
}

/* Whether a #define line is one whole directive, which leaves the next line alone. */
static gboolean stays_on_its_line(const char *line)
{
  g_autofree char *followed = g_strconcat(line, "\nnext", NULL);
  SwLexer lexer = sw_lexer_make(followed);

  return !strpbrk(line, "\r\n") && !strstr(line, "?\?/") &&
         sw_lexer_next(&lexer).end == followed + strlen(line);
}

static gboolean append_definition(GString *text, const char *definition, GError **error)
{
  g_auto(GStrv) parts = g_strsplit(definition, "=", 2);
  g_autofree char *shown = g_utf8_make_valid(definition, -1);

  if (!parts[0] || !g_regex_match_simple("^[A-Za-z_]\\w*(\\([\\w ,.]*\\))?\\z",
                                         g_strstrip(parts[0]), G_REGEX_RAW, 0))
    return sw_fail(error, SW_ERROR_INPUT, _("The definition “%s” is not NAME or NAME=VALUE."),
                   shown);

  g_autofree char *line = g_strdup_printf("#define %s %s", parts[0], parts[1] ? parts[1] : "1");
  if (!stays_on_its_line(line))
    return sw_fail(error, SW_ERROR_INPUT, _("The definition of “%s” must end on its own line."),
                   parts[0]);
  g_string_append_printf(text, "%s\n", line);
  return TRUE;
}

/* Sorts build options into definitions, include folders and those that the compiler gets. */
static gboolean read_options(const char *typed, GString *text, GStrvBuilder *folders,
                             GString *options, GError **error)
{
  g_auto(GStrv) words = NULL;

  if (!typed || !typed[strspn(typed, " \t\r\n")])
    return TRUE;
  if (!g_shell_parse_argv(typed, NULL, &words, NULL))
    return sw_fail(error, SW_ERROR_INPUT, _("The compiler options have an unmatched quote."));

  for (char **word = words; *word; word++) {
    gboolean is_define = g_str_has_prefix(*word, "-D"), is_folder = g_str_has_prefix(*word, "-I");

    if (is_define || is_folder) {
      const char *value = (*word)[2] || !word[1] ? *word + 2 : *++word;
      if (is_folder)
        g_strv_builder_add(folders, value);
      else if (!append_definition(text, value, error))
        return FALSE;
    } else if (g_regex_match_simple(KNOWN_OPTIONS, *word, G_REGEX_RAW, 0)) {
      g_string_append_printf(options, "%s%s", options->len ? " " : "", *word);
    } else {
      g_autofree char *shown = g_utf8_make_valid(*word, -1);
      return sw_fail(error, SW_ERROR_INPUT, _("“%s” is not one of OpenCL's compiler options."),
                     shown);
    }
  }
  return TRUE;
}

SwSource *sw_source_new(const SwSourceParams *params, GError **error)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GString) options = g_string_new(NULL);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *own_folder = g_path_get_dirname(params->path);

  sw_append_line_mark(text, 1, "<definitions>");
  for (const char *const *define = params->defines; define && *define; define++)
    if (!append_definition(text, *define, error))
      return NULL;
  if (params->include_dirs)
    g_strv_builder_addv(builder, (const char **)params->include_dirs);
  if (!read_options(params->options, text, builder, options, error))
    return NULL;
  g_strv_builder_add(builder, own_folder);

  g_auto(GStrv) folders = g_strv_builder_end(builder);
  if (!sw_includes_expand(text, params->path, params->text, (const char *const *)folders, error))
    return NULL;

  SwSource *self = g_new0(SwSource, 1);
  self->text = g_string_free(g_steal_pointer(&text), FALSE);
  self->options = g_string_free(g_steal_pointer(&options), FALSE);
  return self;
}

void sw_source_free(SwSource *self)
{
  g_free(self->text);
  g_free(self->options);
  g_free(self);
}

static gboolean lexer_mentions(SwLexer lexer, const char *pattern)
{
  gsize stem = strcspn(pattern, "*");

  for (SwToken token; (token = sw_lexer_next(&lexer)).kind != SW_TOKEN_END;) {
    if (token.kind == SW_TOKEN_DIRECTIVE && lexer_mentions(sw_lexer_enter(token), pattern))
      return TRUE;
    if (token.kind == SW_TOKEN_NAME &&
        (pattern[stem] ? strncmp(token.start, pattern, stem) == 0 : sw_token_is(token, pattern)))
      return TRUE;
  }
  return FALSE;
}

gboolean sw_source_mentions(const SwSource *self, const char *pattern)
{
  return lexer_mentions(sw_lexer_make(self->text), pattern);
}
