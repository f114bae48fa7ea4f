#pragma once

#include <glib.h>

typedef struct {
  char *path;
  guint line;
  guint column;
  gboolean is_error;
  char *message;
} SwDiagnostic;

/* The SwDiagnostics in the message of an SW_ERROR_BUILD. */
GPtrArray *sw_diagnostics_parse(const char *log);

/* Rewrites a driver's log of building `text` as `path:line:column: error: message`, with the files
 * and lines of the text's #line marks even if the driver ignored them. Valid UTF-8. */
char *sw_diagnostics_tidy(const char *log, const char *text);
