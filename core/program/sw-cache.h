#pragma once

#include <glib.h>

/* The user's cache of built programs and signatures. Several processes may use it at once. It is
 * only ever a shortcut, so nothing here fails: a damaged or missing entry is just not found. */

#define SW_CACHE_MAX_BYTES (256 << 20)
#define SW_CACHE_MAX_ENTRIES 1000

/* NULL if there is no intact entry. `key` is a file name. */
GBytes *sw_cache_load(const char *key);

/* Also drops the entries used longest ago, if the cache is then over its limits. */
void sw_cache_store(const char *key, GBytes *contents);
