#include "program/sw-includes.h"

#include "program/sw-lexer.h"
#include "program/sw-path.h"
#include "program/sw-source.h"

/* How often a file without a guard may be open at once. More is taken for endless recursion. */
#define MOST_REENTRIES 4
#define MOST_DEPTH 200

typedef struct {
  char *text;
  char *guard;      /* the macro that keeps it from being read twice, or NULL */
  gboolean is_once; /* the guard is ours, and stands for #pragma once */
  guint times_open;
} File;

typedef struct {
  GString *out;
  const char *const *folders;
  GHashTable *files;  /* canonical path -> File */
  GHashTable *macros; /* name -> the token that it stands for, or "" if it has several meanings */
  /* The guarded files that the compiler must have read if it gets here, with a NULL where each open
   * condition starts. Skipping these keeps headers that include each other from multiplying. */
  GPtrArray *seen;
  guint depth;
} Expansion;

/* How far one file has been copied. */
typedef struct {
  const char *path;
  const File *file;
  const char *copied;
  guint line;
  guint conditions;
  gboolean has_included;
} Cursor;

static gboolean expand_file(Expansion *self, const char *path, File *file, GError **error);

void sw_append_line_mark(GString *out, guint line, const char *path)
{
  g_autofree char *name = g_utf8_make_valid(path, -1);

  if (out->len > 0 && out->str[out->len - 1] != '\n')
    g_string_append_c(out, '\n');
  g_string_append_printf(out, "#line %u \"", line);
  for (const char *at = name; *at; at++) {
    /* Two question marks would start a trigraph. */
    if (strchr("\"\\?", *at))
      g_string_append_c(out, '\\');
    g_string_append_c(out, g_ascii_iscntrl(*at) ? ' ' : *at);
  }
  g_string_append(out, "\"\n");
}

static gboolean opens_condition(SwToken word)
{
  return sw_token_is(word, "if") || sw_token_is(word, "ifdef") || sw_token_is(word, "ifndef");
}

static gboolean starts_branch(SwToken word)
{
  return sw_token_is(word, "else") || sw_token_is(word, "elif");
}

/* The name in `#ifndef NAME` or `#if !defined(NAME)`, or NULL. */
static char *read_guard_test(SwToken directive)
{
  SwLexer words = sw_lexer_enter(directive);
  SwToken word = sw_lexer_next(&words);

  if (!sw_token_is(word, "ifndef") &&
      !(sw_token_is(word, "if") && sw_token_is(sw_lexer_next(&words), "!") &&
        sw_token_is(sw_lexer_next(&words), "defined")))
    return NULL;

  SwToken name = sw_lexer_next(&words);
  if (sw_token_is(name, "(")) {
    name = sw_lexer_next(&words);
    sw_lexer_next(&words);
  }
  return sw_lexer_next(&words).kind == SW_TOKEN_END ? sw_token_dup(name) : NULL;
}

static void find_guard(File *file, guint number)
{
  SwLexer lexer = sw_lexer_make(file->text);
  SwToken token = sw_lexer_next(&lexer);
  g_autofree char *guard = token.kind == SW_TOKEN_DIRECTIVE ? read_guard_test(token) : NULL;
  gboolean is_defined = FALSE, covers_all = TRUE;
  int depth = 0;

  for (const char *first = token.start; token.kind != SW_TOKEN_END; token = sw_lexer_next(&lexer)) {
    covers_all &= depth > 0 || token.start == first;
    if (token.kind != SW_TOKEN_DIRECTIVE)
      continue;

    SwLexer words = sw_lexer_enter(token);
    SwToken word = sw_lexer_next(&words), name = sw_lexer_next(&words);

    file->is_once |= sw_token_is(word, "pragma") && sw_token_is(name, "once");
    covers_all &= !(depth == 1 && starts_branch(word));
    if (guard && sw_token_is(name, guard) && depth == 1)
      is_defined = sw_token_is(word, "define") || (is_defined && !sw_token_is(word, "undef"));
    depth += opens_condition(word) - sw_token_is(word, "endif");
  }
  if (file->is_once)
    file->guard = g_strdup_printf("SW_ONCE_%u", number);
  else if (is_defined && covers_all)
    file->guard = g_steal_pointer(&guard);
}

static void free_file(gpointer data)
{
  File *file = data;

  g_free(file->text);
  g_free(file->guard);
  g_free(file);
}

/* Borrowed. `text` NULL reads `path`. */
static File *open_file(Expansion *self, const char *path, const char *text, GError **error)
{
  g_autofree char *key = sw_path_make_absolute(path, NULL);
  File *file = g_hash_table_lookup(self->files, key);

  if (file)
    return file;

  g_autofree char *read = text ? NULL : sw_source_read_file(path, error);
  if (!text && !read)
    return NULL;
  file = g_new0(File, 1);
  file->text = sw_source_tidy(text ? text : read);
  find_guard(file, g_hash_table_size(self->files));
  g_hash_table_insert(self->files, g_steal_pointer(&key), file);
  return file;
}

static void copy_until(Expansion *self, Cursor *cursor, const char *end)
{
  g_string_append_len(self->out, cursor->copied, end - cursor->copied);
  for (; cursor->copied < end; cursor->copied++)
    cursor->line += *cursor->copied == '\n';
}

/* Drops a directive from the output; its place is taken by whatever is appended next. */
static void drop(Expansion *self, Cursor *cursor, SwToken directive)
{
  copy_until(self, cursor, directive.start);

  gsize length = self->out->len;
  copy_until(self, cursor, directive.end);
  g_string_truncate(self->out, length);
}

/* Puts the line numbers right after a directive. The directive's own newline is not yet copied. */
static void resume(Expansion *self, const Cursor *cursor)
{
  sw_append_line_mark(self->out, cursor->line + 1, cursor->path);
  g_string_truncate(self->out, self->out->len - 1);
}

static void note_definition(Expansion *self, SwLexer words)
{
  char *name = sw_token_dup(sw_lexer_next(&words));
  SwToken value = sw_lexer_next(&words);
  const char *earlier = g_hash_table_lookup(self->macros, name);

  g_hash_table_insert(self->macros, name,
                      earlier && !sw_token_is(value, earlier) ? g_strdup("") : sw_token_dup(value));
}

/* The file that an include names, with its opening quote or bracket; or NULL. */
static char *read_target(const Expansion *self, SwToken token, const char *end)
{
  g_autofree char *text = g_strndup(token.start, (gsize)(end - token.start));

  if (token.kind == SW_TOKEN_NAME) {
    g_autofree char *name = sw_token_dup(token);
    const char *value = g_hash_table_lookup(self->macros, name);
    g_free(text);
    text = g_strdup(value ? value : "");
  }

  char *close = *text == '"' || *text == '<' ? strchr(text + 1, *text == '<' ? '>' : '"') : NULL;
  return close ? g_strdelimit(g_strndup(text, (gsize)(close - text)), "\\", '/') : NULL;
}

static char *try_folder(const char *folder, const char *name)
{
  g_autofree char *path =
      g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);

  return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

static char *find_target(const Expansion *self, const Cursor *cursor, const char *target)
{
  g_autofree char *own_folder = g_path_get_dirname(cursor->path);
  char *path = *target == '"' ? try_folder(own_folder, target + 1) : NULL;

  for (const char *const *folder = self->folders; !path && *folder; folder++)
    path = try_folder(*folder, target + 1);
  return path;
}

static gboolean append_error(Expansion *self, const char *problem, const char *target)
{
  g_autofree char *name =
      g_strdelimit(g_utf8_make_valid(target ? target + 1 : "", -1), "\"\n", ' ');

  g_string_append_printf(self->out, "#error \"%s%s\"\n", problem, name);
  return TRUE;
}

/* A file counts as seen even under a guard that something else has defined, which is rare enough
 * to be made an error. */
static gboolean append_check(Expansion *self, const File *file, const char *target)
{
  g_string_append_printf(self->out, "#ifndef %s\n", file->guard);
  append_error(self, "an include guard was defined early, so include this file first: ", target);
  g_string_append(self->out, "#endif\n");
  return TRUE;
}

static void forget_guard(Expansion *self, SwToken name)
{
  for (guint i = self->seen->len; i > 0; i--) {
    const File *file = self->seen->pdata[i - 1];

    if (file && sw_token_is(name, file->guard))
      g_ptr_array_remove_index(self->seen, i - 1);
  }
}

static gboolean include(Expansion *self, const Cursor *cursor, SwLexer words, GError **error)
{
  g_autofree char *target = read_target(self, sw_lexer_next(&words), words.end);
  if (!target)
    return append_error(self, "an include must name its file, or a macro with one meaning", NULL);

  g_autofree char *path = find_target(self, cursor, target);
  if (!path)
    return append_error(self, "cannot find the included file ", target);

  File *file = open_file(self, path, NULL, error);
  if (!file)
    return FALSE;
  if (g_ptr_array_find(self->seen, file, NULL))
    return file->times_open > 0 || append_check(self, file, target);
  if (file->times_open >= MOST_REENTRIES || self->depth >= MOST_DEPTH)
    return append_error(self, "includes nest too deeply at ", target);
  return expand_file(self, path, file, error);
}

static void follow_condition(Expansion *self, Cursor *cursor, SwToken directive, SwToken word)
{
  gboolean opens = opens_condition(word), closes = sw_token_is(word, "endif");
  guint guards = cursor->file->guard && !cursor->file->is_once;

  if (!opens && cursor->conditions == 0)
    return;
  cursor->conditions += opens;
  if (cursor->conditions > guards) {
    while (!opens && g_ptr_array_steal_index(self->seen, self->seen->len - 1))
      continue;
    if (!closes)
      g_ptr_array_add(self->seen, NULL);
  }
  cursor->conditions -= closes;

  /* The compiler does not see the marks in a branch that it skips. */
  if (cursor->has_included && !opens) {
    copy_until(self, cursor, directive.end);
    resume(self, cursor);
  }
}

static gboolean follow_directive(Expansion *self, Cursor *cursor, SwToken directive, GError **error)
{
  SwLexer words = sw_lexer_enter(directive);
  SwToken word = sw_lexer_next(&words);

  if (sw_token_is(word, "define")) {
    note_definition(self, words);
  } else if (sw_token_is(word, "undef")) {
    forget_guard(self, sw_lexer_next(&words));
  } else if (opens_condition(word) || starts_branch(word) || sw_token_is(word, "endif")) {
    follow_condition(self, cursor, directive, word);
  } else if (sw_token_is(word, "pragma") && sw_token_is(sw_lexer_next(&words), "once")) {
    drop(self, cursor, directive);
  } else if (sw_token_is(word, "include")) {
    drop(self, cursor, directive);
    if (!include(self, cursor, words, error))
      return FALSE;
    cursor->has_included = TRUE;
    resume(self, cursor);
  }
  return TRUE;
}

static gboolean expand_file(Expansion *self, const char *path, File *file, GError **error)
{
  Cursor cursor = {.path = path, .file = file, .copied = file->text, .line = 1};
  SwLexer lexer = sw_lexer_make(file->text);

  if (self->out->len > SW_SOURCE_MAX_BYTES)
    return sw_fail(error, SW_ERROR_INPUT, _("With its included files, the source is over %d MB."),
                   SW_SOURCE_MAX_BYTES >> 20);
  if (file->guard)
    g_ptr_array_add(self->seen, file);
  if (file->is_once)
    g_string_append_printf(self->out, "#ifndef %s\n#define %s\n", file->guard, file->guard);
  sw_append_line_mark(self->out, 1, path);

  file->times_open++;
  self->depth++;
  for (SwToken token; (token = sw_lexer_next(&lexer)).kind != SW_TOKEN_END;)
    if (token.kind == SW_TOKEN_DIRECTIVE && !follow_directive(self, &cursor, token, error))
      return FALSE;
  self->depth--;
  file->times_open--;

  copy_until(self, &cursor, lexer.end);
  /* Two, because the file may end in a backslash. */
  g_string_append(self->out, file->is_once ? "\n\n#endif\n" : "\n\n");
  return TRUE;
}

gboolean sw_includes_expand(GString *out, const char *path, const char *text,
                            const char *const *folders, GError **error)
{
  g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file);
  g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(GPtrArray) seen = g_ptr_array_new();
  Expansion self = {out, folders, files, macros, seen, 0};
  SwLexer definitions = sw_lexer_make(out->str);

  for (SwToken token; (token = sw_lexer_next(&definitions)).kind == SW_TOKEN_DIRECTIVE;) {
    SwLexer words = sw_lexer_enter(token);
    if (sw_token_is(sw_lexer_next(&words), "define"))
      note_definition(&self, words);
  }

  File *file = open_file(&self, path, text, error);
  return file && expand_file(&self, path, file, error);
}
