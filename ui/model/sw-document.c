#include "model/sw-document.h"

#include <glib/gstdio.h>

#include "model/sw-resources.h"

gboolean sw_document_is_job_path(const char *path)
{
  g_autofree char *lower = g_ascii_strdown(path, -1);

  return g_str_has_suffix(lower, ".job");
}

gboolean sw_document_open(SwDocument *self, const char *name, GError **error)
{
  g_auto(SwDocument) opened = {sw_job_open(name, error), NULL};

  if (!opened.job || !(opened.text = sw_job_read_text(opened.job, error)))
    return FALSE;
  sw_document_clear(self);
  *self = (SwDocument){g_steal_pointer(&opened.job), g_steal_pointer(&opened.text)};
  return TRUE;
}

void sw_document_clear(SwDocument *self)
{
  g_clear_pointer(&self->job, sw_job_free);
  g_clear_pointer(&self->text, g_free);
}

/* Keeps the file's links and permissions. */
static gboolean write_text(const char *path, const char *text, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GError) cause = NULL;

  return g_file_replace_contents(file, text, strlen(text), NULL, FALSE, G_FILE_CREATE_NONE, NULL,
                                 NULL, &cause) ||
         sw_fail(error, SW_ERROR_STORE, "%s.", cause->message);
}

static gboolean check_is_new(const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_basename(path);

  return !g_file_test(path, G_FILE_TEST_EXISTS) ||
         sw_fail(error, SW_ERROR_INPUT, _("“%s” already exists. Choose another name."), name);
}

gboolean sw_document_complete_path(char **path, GError **error)
{
  if (sw_document_is_job_path(*path))
    return TRUE;

  g_autofree char *typed = *path;
  *path = g_strconcat(typed, ".job", NULL);
  return check_is_new(*path, error);
}

/* The user has agreed to replace the job file, and knows nothing of this one. Returns its path. */
static char *create_source(const char *job_path, const char *text, GError **error)
{
  g_autofree char *stem = g_strndup(job_path, strlen(job_path) - strlen(".job"));
  g_autofree char *path = g_strconcat(stem, ".cl", NULL);

  return check_is_new(path, error) && write_text(path, text, error) ? g_steal_pointer(&path) : NULL;
}

gboolean sw_document_create(SwDocument *self, const char *path, GError **error)
{
  g_autofree char *source = create_source(path, self->text, error);

  if (!source)
    return FALSE;
  sw_job_set(self->job, "source", source);
  sw_job_set(self->job, "title", NULL);
  return sw_job_save(self->job, path, error) && sw_document_open(self, path, error);
}

static const char *get_template(const char *form, const char *ending)
{
  g_autofree char *path = g_strconcat(SW_RESOURCES "templates/", form, ending, NULL);
  g_autoptr(GBytes) bytes = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  return g_bytes_get_data(bytes, NULL); /* part of the program's image, and ending in a NUL */
}

gboolean sw_document_create_from_template(SwDocument *self, const char *form, const char *path,
                                          GError **error)
{
  g_autofree char *source = create_source(path, get_template(form, ".cl"), error);

  if (!source || !write_text(path, get_template(form, ".job"), error) ||
      !(self->job = sw_job_open(path, error)))
    return FALSE;
  sw_job_set(self->job, "source", source);
  return sw_job_save(self->job, path, error) && sw_document_open(self, path, error);
}

gboolean sw_document_save_source(const SwDocument *self, char **last_seen, GError **error)
{
  const char *path = sw_job_get(self->job, "source");
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *found = sw_source_read_file(path, NULL);
  g_autofree char *seen = *last_seen;

  if (found && !g_str_equal(found, seen)) {
    *last_seen = g_steal_pointer(&found);
    return sw_fail(error, SW_ERROR_STORE,
                   _("Another program has changed “%s”. Save again to replace it."), name);
  }

  gboolean is_written = write_text(path, self->text, error);
  *last_seen = g_strdup(is_written ? self->text : seen);
  return is_written;
}
