#pragma once

#include "store/sw-checkpoint.h"
#include "store/sw-manifest.h"

/* One table of a run as it stood at a checkpoint. Immutable and thread safe; memory stays bounded
 * whatever its size. Every call but the getters may wait on the disk. */
typedef struct SwTable SwTable;

/* The names that sw_table_open() takes, the default first: the run's own, and `slices`. */
GStrv sw_table_list(const SwManifest *manifest);

/* `name` NULL is the default table. `checkpoint` NULL is the one saved in the folder. */
SwTable *sw_table_open(const char *folder, const SwCheckpoint *checkpoint, const char *name,
                       GError **error);
SwTable *sw_table_ref(SwTable *self);
void sw_table_unref(SwTable *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwTable, sw_table_unref)

const SwSchema *sw_table_get_schema(const SwTable *self);
guint64 sw_table_get_n_rows(const SwTable *self);

/* NULL if the table is whole; else a sentence that says which part is done. */
const char *sw_table_get_partial_note(const SwTable *self);

/* Consecutive rows, as stored. */
typedef struct {
  GBytes *bytes;
  guint64 rows;
  guint64 first_index; /* in an indexed table: the first row's index; the others follow it */
} SwRows;

/* Reads at least one row and at most `most`, from `first_row`. The caller unrefs `rows->bytes`. */
gboolean sw_table_read(SwTable *self, guint64 first_row, guint64 most, SwRows *rows,
                       GError **error);
