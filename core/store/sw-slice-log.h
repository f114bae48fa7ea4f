#pragma once

#include "base/sw-error.h"
#include "base/sw-slice.h"

/* A run's slices, as checksummed records of one size, in about the order of their start. */
typedef struct SwSliceLog SwSliceLog;

/* Opens the log for appending after its first `keep` slices. */
SwSliceLog *sw_slice_log_open(const char *folder, guint64 keep, GError **error);
gboolean sw_slice_log_append(SwSliceLog *self, const SwSlice *slices, gsize n, GError **error);
void sw_slice_log_free(SwSliceLog *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwSliceLog, sw_slice_log_free)

/* Reads exactly `n` slices, also while the run is going. */
gboolean sw_slice_log_read(const char *folder, guint64 first, SwSlice *slices, gsize n,
                           GError **error);

/* How many of the first `most` slices can be read. */
guint64 sw_slice_log_count_intact(const char *folder, guint64 most);
