#pragma once

#include <glib.h>

/* The text of a file of the kernels/ folder, such as "engine/item.h", or NULL if there is none.
 * The text is static. Thread safe. */
const char *sw_embedded_get(const char *path);

/* The names in a folder of kernels/, such as "jobs", in no particular order. The caller frees. */
GStrv sw_embedded_list(const char *folder);
