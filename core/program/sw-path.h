#pragma once

#include <glib.h>

/* `path` made absolute, from `folder` or for NULL the current one. Unlike
 * g_canonicalize_filename(), it takes `..` as the system does: out of the folder that a symbolic
 * link leads to. */
char *sw_path_make_absolute(const char *path, const char *folder);

/* The inverse, for two absolute paths. */
char *sw_path_make_relative(const char *path, const char *folder);
