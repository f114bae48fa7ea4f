#pragma once

#include "device/sw-compute.h"
#include "program/sw-source.h"

typedef struct {
  const char *prelude;  /* goes before the source; may be NULL */
  const char *epilogue; /* goes after it; may be NULL */
  gboolean no_cache;    /* do not read or write the user's cache of built programs */
} SwBuildParams;

/* Builds the source, or loads it from a cache keyed by the whole text, the options and the driver.
 * Fails with SW_ERROR_BUILD. The caller releases the program. */
cl_program sw_program_build(const SwCompute *compute, const SwSource *source,
                            const SwBuildParams *params, GError **error);

typedef struct {
  char *path;
  guint line;
  guint column;
  gboolean is_error;
  char *message;
} SwDiagnostic;

/* The SwDiagnostics in the message of an SW_ERROR_BUILD. */
GPtrArray *sw_diagnostics_parse(const char *log);
