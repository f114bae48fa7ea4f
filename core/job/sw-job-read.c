#include "job/sw-job-private.h"
#include "job/sw-suggest.h"

#define MOST_LINES 10000

static const char *const job_keys[] = {
    "version",   "title",      "description", "source", "kernel", "size",
    "local",     "include",    "options",     "table",  "view",   "reader",
    "size-from", "repeat",     "until",       "while",  "swap",   "size-range",
    "size-step", "size-label", "score-label", "icon",   NULL};
static const char *const buffer_keys[] = {"counter", "per-item", "shape",
                                          "columns", "optional", NULL};
static const char *const stage_keys[] = {"kernel", "when", "size", "local", "set.NAME", NULL};

typedef struct {
  const char *word;
  const char *const *keys; /* NULL: any */
  gboolean has_name;
  gboolean keeps_case; /* its keys are names in the source */
} GroupKind;

static const GroupKind kinds[] = {
    {SW_GROUP_JOB, job_keys, FALSE, FALSE}, {SW_GROUP_DEFINES, NULL, FALSE, TRUE},
    {SW_GROUP_VALUES, NULL, FALSE, TRUE},   {SW_GROUP_HELP, NULL, FALSE, TRUE},
    {SW_GROUP_STEP, NULL, FALSE, FALSE},    {"buffer", buffer_keys, TRUE, FALSE},
    {"stage", stage_keys, TRUE, FALSE},
};

typedef struct {
  SwJob *job;
  GKeyFile *file;
  const char *folder;
} Reading;

/* GKeyFile would join two groups of one name, and keep the last of two keys, without a word. It
 * also cannot say on which line a mistake is. `seen` holds headings, and the keys since the last.
 */
static gboolean check_line(const char *line, guint number, GHashTable *seen, char **heading,
                           GError **error)
{
  gboolean is_heading = line[0] == '[' && g_str_has_suffix(line, "]");
  gsize key_length = strcspn(line, "=");

  if (!*line || *line == '#')
    return TRUE;
  if (!is_heading && (!line[key_length] || key_length == 0))
    return sw_fail(error, SW_ERROR_INPUT, _("Line %u is not [GROUP], KEY=VALUE or a comment."),
                   number);
  if (!is_heading && !*heading)
    return sw_fail(error, SW_ERROR_INPUT, _("Line %u needs [job] or another group above it."),
                   number);
  if (is_heading) {
    g_free(*heading);
    *heading = g_strdup(line);
  }

  g_autofree char *name = g_strchomp(g_strndup(line, key_length));
  if (!g_hash_table_add(seen, g_strconcat(*heading, name, NULL)))
    return sw_fail(error, SW_ERROR_INPUT, _("Line %u gives “%s” for the second time."), number,
                   name);
  return TRUE;
}

static GKeyFile *load(const char *text, GError **error)
{
  g_autofree char *tidied = sw_source_tidy(text);
  g_auto(GStrv) lines = g_strsplit(tidied, "\n", MOST_LINES + 1);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *heading = NULL;

  for (guint i = 0; lines[i]; i++) {
    if (i == MOST_LINES || !g_utf8_validate(lines[i], -1, NULL)) {
      g_set_error(error, SW_ERROR, SW_ERROR_INPUT,
                  i == MOST_LINES ? _("Line %u is past the limit of a job file’s length.")
                                  : _("Line %u is not UTF-8 text."),
                  i + 1);
      return NULL;
    }
    if (*g_strstrip(lines[i]) == ';')
      *lines[i] = '#';
    if (!check_line(lines[i], i + 1, seen, &heading, error))
      return NULL;
  }

  g_autofree char *clean = g_strjoinv("\n", lines);
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_autoptr(GError) cause = NULL;
  if (g_key_file_load_from_data(file, clean, strlen(clean),
                                G_KEY_FILE_KEEP_COMMENTS | G_KEY_FILE_KEEP_TRANSLATIONS, &cause))
    return g_steal_pointer(&file);
  g_set_error(error, SW_ERROR, SW_ERROR_INPUT, "%s.", cause->message);
  return NULL;
}

static char *unquote(const char *typed)
{
  g_autofree char *text = g_strstrip(g_strdup(typed));
  gsize length = strlen(text);
  gboolean is_quoted = length > 1 && strchr("\"'", text[0]) && text[length - 1] == text[0] &&
                       strchr(text + 1, text[0]) == text + length - 1;

  return is_quoted ? g_strndup(text + 1, length - 2) : g_steal_pointer(&text);
}

/* Prose and C are kept as they are; anything else loses its quotes and a closing comment. */
static char *read_value(GKeyFile *file, const char *typed_group, const char *typed_key,
                        gboolean keeps_all)
{
  /* Not g_key_file_get_string(), to which a path's backslashes are escapes. */
  g_autofree char *value = g_key_file_get_value(file, typed_group, typed_key, NULL);

  if (!value || keeps_all)
    return g_steal_pointer(&value);

  char *comment = g_strrstr(value, " # ");
  if (comment && !strchr(comment, '"'))
    *comment = '\0';
  return unquote(value);
}

static gboolean is_verbatim(const char *group, const char *key)
{
  return g_str_equal(group, SW_GROUP_DEFINES) || g_str_equal(group, SW_GROUP_HELP) ||
         (g_str_equal(group, SW_GROUP_JOB) &&
          (g_str_equal(key, "title") || g_str_equal(key, "description") ||
           g_str_has_suffix(key, "-label")));
}

/* Takes a path as it was written on any system. */
static char *resolve_path(const Reading *self, const char *typed)
{
  g_autofree char *path = g_strdelimit(unquote(typed), "\\", '/');

  if (g_str_has_prefix(path, SW_BUILTIN_PREFIX))
    return g_steal_pointer(&path);
  if (!self->folder)
    return g_strconcat(SW_BUILTIN_PREFIX, path, NULL);
  return sw_path_make_absolute(path, self->folder);
}

static char *resolve_value(const Reading *self, const char *group, const char *key,
                           const char *typed)
{
  gboolean is_argument = g_str_equal(group, SW_GROUP_VALUES) || g_str_has_prefix(key, SW_KEY_SET);

  if (is_argument && typed[0] == '@' && typed[1]) {
    g_autofree char *path = resolve_path(self, typed + 1);
    return g_strconcat("@", path, NULL);
  }
  if (g_str_equal(group, SW_GROUP_JOB) && g_str_equal(key, "source"))
    return resolve_path(self, typed);
  if (strchr(group, ' ') && (g_str_equal(key, "when") || g_str_equal(key, "optional")))
    return g_ascii_strdown(typed, -1);
  return g_strdup(typed);
}

static void add_include_dirs(const Reading *self, const char *list)
{
  g_auto(GStrv) folders = g_strsplit(list, ";", -1);

  for (char **folder = folders; *folder; folder++)
    if (*g_strstrip(*folder))
      g_ptr_array_add(self->job->include_dirs, resolve_path(self, *folder));
}

/* The key as the job keeps it, or NULL if the group has no such key. */
static char *read_key(const GroupKind *kind, const char *group, const char *typed, GError **error)
{
  g_autofree char *key = g_strdelimit(g_ascii_strdown(typed, -1), "_", '-');

  if (kind->keeps_case)
    return g_strdup(typed);
  if (kind->keys == stage_keys && g_str_has_prefix(key, SW_KEY_SET))
    return g_strconcat(SW_KEY_SET, typed + strlen(SW_KEY_SET), NULL);
  if (!kind->keys || g_strv_contains(kind->keys, key))
    return g_steal_pointer(&key);
  sw_fail_unknown(error, key, kind->keys, _("[%s] has no key “%s”"), group, typed);
  return NULL;
}

static gboolean read_entries(const Reading *self, const GroupKind *kind, const char *typed_group,
                             const char *group, GError **error)
{
  g_auto(GStrv) keys = g_key_file_get_keys(self->file, typed_group, NULL, NULL);

  for (char **typed_key = keys; *typed_key; typed_key++) {
    g_autofree char *key = read_key(kind, group, *typed_key, error);

    if (!key)
      return FALSE;
    if (sw_job_lookup(self->job, group, key))
      return sw_fail(error, SW_ERROR_INPUT, _("[%s] gives “%s” twice."), group, key);

    g_autofree char *typed =
        read_value(self->file, typed_group, *typed_key, is_verbatim(group, key));
    if (!*typed && kind->keys)
      continue;
    if (kind->keys == job_keys && g_str_equal(key, "include")) {
      add_include_dirs(self, typed);
      continue;
    }

    g_autofree char *value = resolve_value(self, group, key, typed);
    if (kind->keys == buffer_keys && g_str_equal(key, "optional") && !g_str_equal(value, "true") &&
        !g_str_equal(value, "false"))
      return sw_fail(error, SW_ERROR_INPUT, _("In [%s], “optional” must be true or false."), group);
    sw_job_put(self->job, group, key, value)->comment =
        g_key_file_get_comment(self->file, typed_group, *typed_key, NULL);
  }
  return TRUE;
}

static gboolean read_group(const Reading *self, const char *typed, GError **error)
{
  g_autofree char *stripped = g_strstrip(g_strdup(typed));
  gsize word_length = strcspn(stripped, " \t");
  g_autofree char *word = g_ascii_strdown(stripped, (gssize)word_length);
  const char *name = g_strchug(stripped + word_length);
  const char *words[G_N_ELEMENTS(kinds) + 1] = {NULL};
  const GroupKind *kind = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
    words[i] = kinds[i].word;
    kind = g_str_equal(word, words[i]) ? &kinds[i] : kind;
  }
  if (!kind)
    return sw_fail_unknown(error, word, words, _("There is no group “%s”"), typed);
  if (kind->has_name != (*name != '\0'))
    return sw_fail(error, SW_ERROR_INPUT, _("“[%s]” must be written [%s%s]."), typed, word,
                   kind->has_name ? " NAME" : "");

  g_autofree char *group = g_strjoin(" ", word, *name ? name : NULL, NULL);
  guint n_entries = self->job->entries->len;
  SwJobEntry *heading = sw_job_put(self->job, group, NULL, NULL);

  if (self->job->entries->len == n_entries)
    return sw_fail(error, SW_ERROR_INPUT, _("There are two [%s] groups."), group);
  heading->comment = g_key_file_get_comment(self->file, typed, NULL, NULL);
  return read_entries(self, kind, typed, group, error);
}

gboolean sw_job_parse(SwJob *self, const char *text, const char *folder, GError **error)
{
  g_autoptr(GKeyFile) file = load(text, error);

  if (!file)
    return FALSE;

  Reading reading = {self, file, folder};
  g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
  g_autofree char *stated = read_value(file, SW_GROUP_JOB, "version", FALSE);

  /* A later version's new keys are no misspellings, so its groups are not read. */
  for (char **group = groups; *group && (!stated || g_str_equal(stated, SW_JOB_VERSION)); group++)
    if (!read_group(&reading, *group, error))
      return FALSE;

  const char *version = stated ? stated : sw_job_get(self, "version");
  if (version && !g_str_equal(version, SW_JOB_VERSION))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The job file is of version “%s”, and this Slicewatch reads version %s."),
                   version, SW_JOB_VERSION);
  if (!version)
    return sw_fail(error, SW_ERROR_INPUT, _("[job] needs the line “version=%s”."), SW_JOB_VERSION);
  if (!sw_job_get(self, "source"))
    return sw_fail(error, SW_ERROR_INPUT, _("[job] needs a line such as “source=kernel.cl”."));
  self->own_size = g_strdup(sw_job_get(self, "size"));
  return TRUE;
}
