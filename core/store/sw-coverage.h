#pragma once

#include "store/sw-checkpoint.h"
#include "store/sw-manifest.h"

/* Which part of its job a run has done. */

/* The items (SwInterval) that a striped run has done. */
GArray *sw_coverage_list_items(const SwManifest *manifest, const SwCheckpoint *checkpoint);

/* Every item of the shard below this is done: G_MAXUINT64 if all are, and 0 if it cannot be told.
 */
guint64 sw_coverage_get_frontier(const SwManifest *manifest, const SwCheckpoint *checkpoint);

/* Whether all of the shard's work is done. */
gboolean sw_coverage_is_finished(const SwManifest *manifest, const SwCheckpoint *checkpoint);

/* The sentence for a table of a run that is unfinished or is one shard. `done_table` is the name
 * under which the items done are listed. */
char *sw_coverage_describe(const SwManifest *manifest, const SwCheckpoint *checkpoint,
                           const char *done_table);
