#pragma once

#include "base/sw-error.h"

/* Scratch bytes that only grow: in memory while they are few, then in a file with no name. */
typedef struct SwSpill SwSpill;

/* The file goes into `folder` if that can be written, since /tmp is often memory itself. */
SwSpill *sw_spill_new(const char *folder);
void sw_spill_free(SwSpill *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwSpill, sw_spill_free)

gboolean sw_spill_append(SwSpill *self, const void *data, gsize size_bytes, GError **error);
guint64 sw_spill_get_length(const SwSpill *self);

/* The range must have been appended. Thread safe once nothing more is. */
gboolean sw_spill_read(const SwSpill *self, guint64 offset, void *data, gsize size_bytes,
                       GError **error);
