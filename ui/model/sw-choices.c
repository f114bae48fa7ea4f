#include "model/sw-choices.h"

SwChoices sw_choices_copy(const SwChoices *self)
{
  SwChoices copy = *self;

  copy.original = sw_job_copy(self->original);
  copy.job = sw_job_copy(self->job);
  copy.devices = g_strdupv(self->devices);
  return copy;
}

void sw_choices_clear(SwChoices *self)
{
  g_clear_pointer(&self->original, sw_job_free);
  g_clear_pointer(&self->job, sw_job_free);
  g_clear_pointer(&self->devices, g_strfreev);
}

SwRunParams sw_choices_get_params(const SwChoices *self)
{
  return (SwRunParams){.job = self->job,
                       .devices = (const char *const *)self->devices,
                       .profile = self->profile,
                       .slice_ms = self->slice_ms,
                       .limit_ms = self->limit_ms,
                       .max_time_s = self->max_time_s,
                       .max_results = self->max_results};
}

void sw_shell_append_word(GString *command, const char *word)
{
  static const char harmless[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/@";
  g_autofree char *quoted = g_shell_quote(word);

  g_string_append_printf(command, "%s%s", command->len > 0 ? " " : "",
                         *word && !word[strspn(word, harmless)] ? word : quoted);
}

static void add_option(GString *command, const char *option, const char *value)
{
  sw_shell_append_word(command, option);
  sw_shell_append_word(command, value);
}

static void add_amount(GString *command, const char *option, double amount)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (amount > 0)
    add_option(command, option, g_ascii_formatd(text, sizeof text, "%.15g", amount));
}

static gboolean add_keys(GString *command, const SwChoices *self)
{
  static const char *const options[] = {"--kernel", "--size", "--local"};

  for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
    const char *value = sw_job_get(self->job, options[i] + 2);

    if (g_strcmp0(value, sw_job_get(self->original, options[i] + 2)) == 0)
      continue;
    if (!value)
      return FALSE;
    add_option(command, options[i], value);
  }
  return TRUE;
}

static GStrv list_settings(const SwJob *job)
{
  GStrv settings = sw_job_list_values(job);

  for (char **setting = settings; *setting; setting++) {
    g_autofree char *name = *setting;

    *setting = g_strjoin("=", name, sw_job_get_value(job, name), NULL);
  }
  return settings;
}

/* NAME=VALUE replaces what had that name; anything else is only ever added. */
static gboolean add_list(GString *command, const SwChoices *self, const char *option,
                         GStrv (*list)(const SwJob *job))
{
  g_auto(GStrv) before = list(self->original);
  g_auto(GStrv) now = list(self->job);

  for (char **old = before; *old; old++) {
    gsize compared = strcspn(*old, "=") + 1;
    char **item = now;

    while (*item && strncmp(*item, *old, compared) != 0)
      item++;
    if (!*item)
      return FALSE;
  }
  for (char **item = now; *item; item++)
    if (!g_strv_contains((const char *const *)before, *item))
      add_option(command, option, *item);
  return TRUE;
}

char *sw_choices_get_command(const SwChoices *self)
{
  static const char *const profiles[] = {
      [SW_PROFILE_SMOOTH] = "smooth", [SW_PROFILE_FULL] = "full"};
  g_autoptr(GString) command = g_string_new("slicewatch-cli run");

  sw_shell_append_word(command, sw_job_get_origin(self->job));
  for (char **device = self->devices; device && *device; device++)
    add_option(command, "--device", *device);
  if (!add_keys(command, self) || !add_list(command, self, "-D", sw_job_list_defines) ||
      !add_list(command, self, "-I", sw_job_list_include_dirs) ||
      !add_list(command, self, "--set", list_settings))
    return NULL;
  if (self->profile != SW_PROFILE_BALANCED)
    add_option(command, "--profile", profiles[self->profile]);
  add_amount(command, "--slice-ms", self->slice_ms);
  add_amount(command, "--limit-ms", self->limit_ms);
  add_amount(command, "--max-time", self->max_time_s);
  if (self->max_results > 0)
    g_string_append_printf(command, " --max-results %" G_GUINT64_FORMAT, self->max_results);
  return g_string_free(g_steal_pointer(&command), FALSE);
}

char *sw_job_dup_title(const SwJob *job)
{
  const char *title = sw_job_get(job, "title");

  return title ? g_strdup(title) : g_filename_display_basename(sw_job_get_origin(job));
}
