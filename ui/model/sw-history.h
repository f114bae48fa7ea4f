#pragma once

#include "model/sw-summary.h"

/* A run's slice log, as the charts need it. One thread at a time may use it, and its calls wait on
 * the disk. Made with g_atomic_rc_box. */
typedef struct SwHistory SwHistory;

SwHistory *sw_history_new(const char *folder);
SwHistory *sw_history_ref(SwHistory *self);
void sw_history_unref(SwHistory *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwHistory, sw_history_unref)

/* Takes in what is new among the log's first `n_slices`. */
gboolean sw_history_update(SwHistory *self, guint64 n_slices, GError **error);

/* The whole run so far. */
const SwSummary *sw_history_get_whole(const SwHistory *self);

/* A stretch of time and a little on each side, of which the stretch itself takes between `bins` / 2
 * and `bins` bins. The log is read again only where the whole run's bins are too coarse. */
SwSummary *sw_history_view(const SwHistory *self, double from_s, double to_s, guint bins,
                           GError **error);
