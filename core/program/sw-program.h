#pragma once

#include "device/sw-compute.h"
#include "program/sw-diagnostics.h"
#include "program/sw-source.h"

typedef struct {
  const char *prelude;  /* goes before the source; may be NULL */
  const char *epilogue; /* goes after it, and sees none of its macros but SW_*; may be NULL */
  const char *options;  /* the caller's own, added to the source's; may be NULL */
  gboolean no_cache;    /* do not read or write the user's cache of built programs */
} SwBuildParams;

/* Builds the source, or loads it from a cache keyed by the whole text, the options and the driver.
 * Fails with SW_ERROR_BUILD. The caller releases the program. */
cl_program sw_program_build(const SwCompute *compute, const SwSource *source,
                            const SwBuildParams *params, GError **error);

/* PoCL's headers put this before any name that a built-in function also has, such as `step`. */
#define SW_RENAMED "_cl_"

/* clCreateKernel() for a kernel's name as the source spells it. The caller releases the kernel. */
cl_kernel sw_program_create_kernel(cl_program program, const char *name, GError **error);

/* What the cache files a source under. `purpose` keeps different kinds of entry apart. */
char *sw_program_make_key(const SwCompute *compute, const SwSource *source, const char *purpose);
