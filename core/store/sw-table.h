#pragma once

#include "store/sw-checkpoint.h"
#include "store/sw-manifest.h"

/* One table of a run as it stood at a checkpoint. Immutable and thread safe; memory stays bounded
 * whatever its size. Every call but the getters may wait on the disk. */
typedef struct SwTable SwTable;

/* These names always mean the slice log, and the items that a striped run has done. They are listed
 * as `slices` and `done` unless the job has a table of that name itself. */
#define SW_SLICES_TABLE "run-slices"
#define SW_DONE_TABLE "run-done"

/* The names that sw_table_open() takes, the default first: the run's own, `done` and `slices`. */
GStrv sw_table_list(const SwManifest *manifest);

/* Fails as sw_table_open() would for a name that is unknown, or NULL where there is no default. */
gboolean sw_table_check_name(const SwManifest *manifest, const char *name, GError **error);

/* `name` NULL is the default table. `checkpoint` NULL is the one saved in the folder; damage that
 * would make the table less than it was is then an error. Opening takes time in proportion to the
 * number of pieces, so a view that follows a run should leave several times that between opens. */
SwTable *sw_table_open(const char *folder, const SwCheckpoint *checkpoint, const char *name,
                       GError **error);
SwTable *sw_table_ref(SwTable *self);
void sw_table_unref(SwTable *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwTable, sw_table_unref)

const SwSchema *sw_table_get_schema(const SwTable *self);
guint64 sw_table_get_n_rows(const SwTable *self);

/* Whether the rows are SwSlice. */
gboolean sw_table_is_slice_log(const SwTable *self);

/* In an indexed table: whether each row's index is its number. */
gboolean sw_table_is_dense(const SwTable *self);

/* NULL if the table is whole; else a sentence that says which part is done. */
const char *sw_table_get_partial_note(const SwTable *self);

/* Whether the table is whole, or lacks only what other shards hold. */
gboolean sw_table_has_its_share(const SwTable *self);

/* Consecutive rows, as stored. */
typedef struct {
  GBytes *bytes;
  guint64 rows;
  guint64 first_index; /* in an indexed table: the first row's index; the others follow it */
} SwRows;

/* Reads at least one row and at most `most`, from `first_row`. The caller unrefs `rows->bytes`. */
gboolean sw_table_read(SwTable *self, guint64 first_row, guint64 most, SwRows *rows,
                       GError **error);

/* How many rows from `first_row` are best read together: at least one, at most `most`. Readers that
 * split a table along these lines read nothing twice. 0 on error. */
guint64 sw_table_measure_span(SwTable *self, guint64 first_row, guint64 most, GError **error);
