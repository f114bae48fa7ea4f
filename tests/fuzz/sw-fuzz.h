#pragma once

#include <glib.h>

/* Feeds bytes to one of the project's readers, as a file in the folder `scratch`, and aborts if the
 * reader breaks its contract. TRUE if it took them. */
typedef gboolean (*SwFuzzFunc)(const char *scratch, const guint8 *data, gsize size_bytes);

typedef struct {
  const char *name; /* of its folder in corpus/ too */
  SwFuzzFunc feed;
} SwFuzzTarget;

/* Ends with a NULL name. */
extern const SwFuzzTarget sw_fuzz_targets[];

gboolean sw_fuzz_folder(const char *scratch, const guint8 *data, gsize size_bytes);

/* Returns the path; the caller frees. */
char *sw_fuzz_write(const char *scratch, const char *name, const void *data, gsize size_bytes);

/* A failure has to come with a sentence, and a success without one. Clears the error. */
gboolean sw_fuzz_check(gboolean succeeded, GError **error);
