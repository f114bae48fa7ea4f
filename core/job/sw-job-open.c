/* Finds a job and its source, among the built-ins or on the disk. */

#include "base/sw-embedded.h"
#include "job/sw-job-private.h"
#include "job/sw-suggest.h"

GStrv sw_job_list_builtins(void)
{
  g_auto(GStrv) files = sw_embedded_list("jobs");
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();

  qsort(files, g_strv_length(files), sizeof *files, sw_compare_names);
  g_strv_builder_add(names, "primes");
  for (char **file = files; *file; file++) {
    if (g_str_has_suffix(*file, ".job") && !g_str_equal(*file, "primes.job")) {
      *strrchr(*file, '.') = '\0';
      g_strv_builder_add(names, *file);
    }
  }
  return g_strv_builder_end(names);
}

static SwJob *open_text(const char *origin, const char *text, const char *folder, GError **error)
{
  g_autoptr(SwJob) self = sw_job_new(origin);
  g_autofree char *shown = g_filename_display_basename(origin);

  if (sw_job_parse(self, text, folder, error))
    return g_steal_pointer(&self);
  g_prefix_error(error, "%s: ", shown);
  return NULL;
}

static SwJob *open_file(const char *name, gboolean is_job, GError **error)
{
  g_autofree char *text = sw_source_read_file(name, error);
  g_autofree char *path = sw_path_make_absolute(name, NULL);
  g_autofree char *folder = g_path_get_dirname(path);

  if (!text)
    return NULL;
  if (is_job)
    return open_text(path, text, folder, error);

  SwJob *self = sw_job_new(path);
  sw_job_set(self, "source", path);
  return self;
}

SwJob *sw_job_open(const char *name, GError **error)
{
  g_auto(GStrv) builtins = sw_job_list_builtins();
  g_autofree char *lower = g_ascii_strdown(name, -1);

  if (g_strv_contains((const char *const *)builtins, name)) {
    g_autofree char *path = g_strconcat("jobs/", name, ".job", NULL);
    return open_text(name, sw_embedded_get(path), NULL, error);
  }
  if (g_str_has_suffix(lower, ".job") || g_str_has_suffix(lower, ".cl") ||
      g_str_has_suffix(lower, ".ocl"))
    return open_file(name, g_str_has_suffix(lower, ".job"), error);

  sw_fail_unknown(error, name, (const char *const *)builtins,
                  _("“%s” is not a .cl file, a .job file or a built-in job"), name);
  return NULL;
}

gboolean sw_job_has_builtin_source(const SwJob *self)
{
  const char *source = sw_job_get(self, "source");

  return source && g_str_has_prefix(source, SW_BUILTIN_PREFIX);
}

char *sw_job_read_text(const SwJob *self, GError **error)
{
  const char *source = sw_job_get(self, "source");

  if (self->text)
    return g_strdup(self->text);
  if (source && !sw_job_has_builtin_source(self))
    return sw_source_read_file(source, error);

  g_autofree char *path =
      source ? g_strconcat("jobs/", source + strlen(SW_BUILTIN_PREFIX), NULL) : NULL;
  const char *text = path ? sw_embedded_get(path) : NULL;
  if (!text)
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("The job’s “source” names no kernel file."));
  return g_strdup(text);
}

void sw_job_set_text(SwJob *self, const char *text)
{
  g_autofree char *earlier = self->text;

  self->text = g_strdup(text);
}

SwSource *sw_job_make_source(const SwJob *self, GHashTable *extra_defines, GError **error)
{
  g_autofree char *text = sw_job_read_text(self, error);
  g_autoptr(SwJob) whole = sw_job_copy(self);
  g_autoptr(GPtrArray) names = extra_defines ? sw_list_sorted_keys(extra_defines) : NULL;
  const char *path = sw_job_get(self, "source");

  if (!text)
    return NULL;
  for (guint i = 0; names && i < names->len; i++)
    sw_job_put(whole, SW_GROUP_DEFINES, names->pdata[i],
               g_hash_table_lookup(extra_defines, names->pdata[i]));

  g_auto(GStrv) defines = sw_job_list_defines(whole);
  SwSourceParams params = {path ? path : self->origin, text, (const char *const *)defines,
                           (const char *const *)self->include_dirs->pdata,
                           sw_job_get(self, "options")};
  return sw_source_new(&params, error);
}
