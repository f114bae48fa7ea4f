#pragma once

#include "store/sw-segment.h"

/* Merges any number of sorted lists of entries in bounded memory. Entries with equal keys keep the
 * order in which their lists were added. */
typedef struct SwSorter SwSorter;

/* `folder` is for scratch files. */
SwSorter *sw_sorter_new(const char *folder);
void sw_sorter_free(SwSorter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwSorter, sw_sorter_free)

/* Takes over a cursor that has not been advanced. */
gboolean sw_sorter_add(SwSorter *self, SwCursor *cursor, GError **error);

typedef gboolean (*SwEntryFunc)(const SwEntry *entry, const guint8 *key, gpointer data,
                                GError **error);

/* Calls `func` for every entry in order. */
gboolean sw_sorter_finish(SwSorter *self, SwEntryFunc func, gpointer data, GError **error);
