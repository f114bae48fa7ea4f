#pragma once

#include "base/sw-error.h"

/* Appends a source file to `out` with its included files written in place. `out` may already hold
 * definitions. `text` NULL reads `path`. `folders` ends with NULL.
 *
 * Conditions are left to the compiler: every include is expanded, and one that cannot be becomes an
 * #error, which matters only if the compiler reaches it. */
gboolean sw_includes_expand(GString *out, const char *path, const char *text,
                            const char *const *folders, GError **error);

/* Appends a #line directive, on a line of its own. */
void sw_append_line_mark(GString *out, guint line, const char *path);
