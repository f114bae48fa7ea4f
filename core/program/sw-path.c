#include "program/sw-path.h"

#include <stdlib.h>

static char *follow_links(const char *path)
{
  char *real = realpath(path, NULL);
  char *copy = real ? g_strdup(real) : g_canonicalize_filename(path, NULL);

  free(real);
  return copy;
}

char *sw_path_make_absolute(const char *path, const char *folder)
{
  g_autofree char *start = folder ? g_strdup(folder) : g_get_current_dir();
  g_autofree char *whole = g_build_filename(g_path_is_absolute(path) ? "" : start, path, "/", NULL);
  char *last_up = g_strrstr(whole, "/../");

  if (!last_up)
    return g_canonicalize_filename(whole, NULL);

  g_autofree char *head = g_strndup(whole, (gsize)(last_up - whole) + strlen("/.."));
  g_autofree char *real = follow_links(head);
  g_autofree char *joined = g_build_filename(real, last_up + strlen("/../"), NULL);
  return g_canonicalize_filename(joined, NULL);
}

/* What follows `folder` in `path`, or NULL if the path lies elsewhere. */
static const char *skip_folder(const char *path, const char *folder)
{
  gsize length = strlen(folder) - g_str_has_suffix(folder, "/");

  if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
    return NULL;
  return path[length] && path[length + 1] ? path + length + 1 : ".";
}

char *sw_path_make_relative(const char *path, const char *folder)
{
  if (skip_folder(path, folder))
    return g_strdup(skip_folder(path, folder));

  g_autofree char *base = follow_links(folder);
  g_autoptr(GString) ups = g_string_new(NULL);

  for (char *slash; !skip_folder(path, base) && (slash = strrchr(base, '/')); *slash = '\0')
    g_string_append(ups, "../");
  return skip_folder(path, base) ? g_strconcat(ups->str, skip_folder(path, base), NULL)
                                 : g_strdup(path);
}
