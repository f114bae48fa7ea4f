#pragma once

#include <glib.h>

typedef struct {
  guint line; /* from 1; 0 if it is about another file, or none */
  guint column;
  gboolean is_warning;
  char *text;
} SwBuildNote;

/* The errors and warnings in a compiler's log, as SwBuildNote. `path` is the file being edited. */
GArray *sw_build_log_parse(const char *log, const char *path);
