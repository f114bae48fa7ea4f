#pragma once

#include "base/sw-error.h"

/* Where an export goes. A file appears under its name only when it is finished; standard output, a
 * pipe or a device is written straight. One thread does everything. */
typedef struct SwOutput SwOutput;

/* Fails with SW_ERROR_INPUT, unless the disk is full. */
SwOutput *sw_output_open(const char *path, GError **error);

/* Deletes an unfinished file. */
void sw_output_free(SwOutput *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwOutput, sw_output_free)

/* G_MAXUINT64 for a stream. */
guint64 sw_output_get_free_bytes(const SwOutput *self);

/* G_IO_ERROR_BROKEN_PIPE once the reader has gone. */
gboolean sw_output_write(SwOutput *self, const void *data, gsize size_bytes,
                         GCancellable *cancellable, GError **error);
gboolean sw_output_finish(SwOutput *self, GError **error);
