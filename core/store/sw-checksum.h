#pragma once

#include <glib.h>

/* XXH3, 64 bits. It finds damage, and is no defence against forgery. */
guint64 sw_checksum(const void *data, gsize size_bytes, guint64 seed);
