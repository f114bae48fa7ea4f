#include "job/sw-job-private.h"

static char *make_portable(const SwJobEntry *entry, const char *folder)
{
  gboolean is_file = entry->value[0] == '@' && (g_str_equal(entry->group, SW_GROUP_VALUES) ||
                                                g_str_has_prefix(entry->key, SW_KEY_SET));
  gboolean is_source = g_str_equal(entry->group, SW_GROUP_JOB) && g_str_equal(entry->key, "source");

  if (!(is_file || is_source) || !g_path_is_absolute(entry->value + is_file))
    return g_strdup(entry->value);

  g_autofree char *relative = sw_path_make_relative(entry->value + is_file, folder);
  return g_strconcat(is_file ? "@" : "", relative, NULL);
}

static void append_comment(GString *text, const char *comment)
{
  g_auto(GStrv) lines = g_strsplit(comment ? comment : "", "\n", -1);

  for (char **line = lines; *line; line++)
    if (**line)
      g_string_append_printf(text, "#%s\n", *line);
}

static void append_include_dirs(const SwJob *self, const char *folder, GString *text)
{
  for (guint i = 0; i < self->include_dirs->len; i++) {
    g_autofree char *relative = sw_path_make_relative(self->include_dirs->pdata[i], folder);

    g_string_append_printf(text, "%s%s%s", i == 0 ? "include=" : "", relative,
                           i + 1 == self->include_dirs->len ? "\n" : ";");
  }
}

static void append_group(const SwJob *self, const char *group, const char *folder, GString *text)
{
  g_autoptr(GPtrArray) entries = sw_job_list_entries(self, group);
  gboolean is_job = g_str_equal(group, SW_GROUP_JOB);

  if (text->len > 0)
    g_string_append_c(text, '\n');
  for (guint i = 0; i < self->entries->len; i++) {
    const SwJobEntry *entry = self->entries->pdata[i];

    if (!entry->key && g_str_equal(entry->group, group))
      append_comment(text, entry->comment);
  }
  g_string_append_printf(text, "[%s]\n", group);
  if (is_job && !sw_job_get(self, "version"))
    g_string_append(text, "version=" SW_JOB_VERSION "\n");

  for (guint i = 0; i < entries->len; i++) {
    const SwJobEntry *entry = entries->pdata[i];
    g_autofree char *value = make_portable(entry, folder);

    append_comment(text, entry->comment);
    g_string_append_printf(text, "%s=%s\n", entry->key, value);
  }
  if (is_job)
    append_include_dirs(self, folder, text);
}

static char *write_text(const SwJob *self, const char *folder)
{
  g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < self->entries->len; i++) {
    const SwJobEntry *entry = self->entries->pdata[i];

    if (g_hash_table_add(written, entry->group))
      append_group(self, entry->group, folder, text);
  }
  return g_string_free(text, FALSE);
}

/* A line break, or a backslash in a file's name, would come back as something else. */
static gboolean check_reads_back(const SwJob *self, const char *text, const char *folder,
                                 GError **error)
{
  g_autoptr(SwJob) read = sw_job_new(self->origin);

  if (!sw_job_parse(read, text, folder, error)) {
    g_prefix_error(error, "%s ", _("The job cannot be saved:"));
    return FALSE;
  }
  for (guint i = 0; i < self->entries->len; i++) {
    const SwJobEntry *entry = self->entries->pdata[i];
    const char *back = sw_job_lookup(read, entry->group, entry->key);
    g_autofree char *value = g_strstrip(g_strdup(entry->value ? entry->value : ""));
    g_autofree char *shown = g_utf8_make_valid(entry->key ? entry->key : "", -1);

    if (!g_str_equal(value, back ? back : ""))
      return sw_fail(error, SW_ERROR_INPUT, _("A job file cannot hold the value of “%s”."), shown);
  }

  g_auto(GStrv) folders = sw_job_list_include_dirs(self);
  g_auto(GStrv) folders_back = sw_job_list_include_dirs(read);
  if (!g_strv_equal((const char *const *)folders, (const char *const *)folders_back))
    return sw_fail(error, SW_ERROR_INPUT, _("A job file cannot hold the value of “%s”."),
                   "include");
  return TRUE;
}

gboolean sw_job_save(const SwJob *self, const char *path, GError **error)
{
  g_autofree char *absolute = sw_path_make_absolute(path, NULL);
  g_autofree char *folder = g_path_get_dirname(absolute);
  g_autofree char *text = write_text(self, folder);
  g_autoptr(GError) cause = NULL;

  if (!check_reads_back(self, text, folder, error))
    return FALSE;
  if (!g_file_set_contents(absolute, text, -1, &cause))
    return sw_fail(error, SW_ERROR_STORE, "%s.", cause->message);
  return TRUE;
}
