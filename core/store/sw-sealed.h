#pragma once

#include "base/sw-error.h"

#define SW_FORMAT_VERSION 1

/* Whole files of a run folder, written under another name and then renamed. `name` is relative to
 * `folder`, and may start with a subfolder, which is made. Saving does not wait for the disk: a
 * durable checkpoint does that for every file. A damaged or missing file is SW_ERROR_CORRUPT. */

#define SW_UNFINISHED_SUFFIX ".new"

/* A value with the format's version and a checksum. Sinks a floating `value`. */
gboolean sw_sealed_save(const char *folder, const char *name, GVariant *value, GError **error);
GVariant *sw_sealed_load(const char *folder, const char *name, const char *type, GError **error);

/* The same, but a missing file gives NULL and no error. */
GVariant *sw_sealed_load_if_there(const char *folder, const char *name, const char *type,
                                  GError **error);

/* Bytes as they are. The caller keeps their checksum, in a sealed value. */
gboolean sw_sealed_save_bytes(const char *folder, const char *name, GBytes *bytes,
                              guint64 *checksum, GError **error);

/* Maps the file and checks it. */
GBytes *sw_sealed_load_bytes(const char *folder, const char *name, guint64 checksum,
                             GError **error);

/* `text` as a floating "s", even if it is NULL or holds a file name that is not UTF-8. */
GVariant *sw_sealed_text(const char *text);
