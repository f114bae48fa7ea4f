#pragma once

#include "base/sw-error.h"

#define SW_SOURCE_MAX_BYTES (64 << 20)

/* A kernel's source that stands alone: its -D definitions and its included files are written into
 * the text, with #line marks so that errors carry the user's own files and lines. */
typedef struct {
  char *text;
  char *options; /* checked compiler options, such as -cl-fast-relaxed-math; never NULL */
} SwSource;

typedef struct {
  const char *path;                /* names the source in errors, and roots its includes */
  const char *text;                /* NULL: read `path` */
  const char *const *defines;      /* NAME or NAME=VALUE; may be NULL */
  const char *const *include_dirs; /* may be NULL */
  const char *options;             /* as clBuildProgram() takes them, -D and -I too; may be NULL */
} SwSourceParams;

SwSource *sw_source_new(const SwSourceParams *params, GError **error);
void sw_source_free(SwSource *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwSource, sw_source_free)

/* Whether an identifier stands anywhere outside comments and strings. `pattern` may end in '*'. */
gboolean sw_source_mentions(const SwSource *self, const char *pattern);

/* The bytes of a source or job file. Refuses one that is over the limit, or is not text. */
char *sw_source_read_file(const char *path, GError **error);

/* A copy without a byte-order mark, and with every kind of line end as a newline. */
char *sw_source_tidy(const char *text);
