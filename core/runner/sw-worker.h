#pragma once

#include "job/sw-plan.h"
#include "runner/sw-inbox.h"
#include "slicer/sw-pipeline.h"
#include "store/sw-checkpoint.h"
#include "store/sw-data.h"

/* What a runner process offers to the form that runs in it: work to take, a place for results, and
 * the user's wishes. All calls are for the runner's main thread. */
typedef struct SwWorker SwWorker;

/* Lives as long as the process, as must what it is given. */
SwWorker *sw_worker_new(SwChannel *channel, SwInbox *inbox, const SwOpen *open, const char *folder,
                        const SwPlan *plan, const SwCompute *compute);

/* Waits until all that was committed has reached the supervisor. */
void sw_worker_drain(SwWorker *self);

const SwPlan *sw_worker_get_plan(const SwWorker *self);
const SwCompute *sw_worker_get_compute(const SwWorker *self);
const char *sw_worker_get_folder(const SwWorker *self);

/* The size that the user asked for a launch's result buffer, or 0 for the form's own choice. */
gsize sw_worker_get_buffer_bytes(const SwWorker *self);

/* Parameters with the run's pace and its watch on late launches; the form adds the rest. */
SwPipelineParams sw_worker_get_pipeline_params(SwWorker *self);

/* Asks for about `want` positions. A runner that is alone may get many more; one that shares the
 * job, fewer. FALSE if there is nothing to give. The answer takes about 0.1 ms. */
gboolean sw_worker_take(SwWorker *self, guint64 want, SwWork *work);

/* For a runner that has committed all its work: blocks until sw_worker_take() has more to give.
 * FALSE if the run stops first. */
gboolean sw_worker_await_work(SwWorker *self);

/* Logs a slice. Its items and results count as progress unless it overflowed. */
void sw_worker_report(SwWorker *self, const SwSlice *slice);

/* For a form whose slices' items do not add up to the manifest's: the share of the whole job that
 * this runner has done since it started, which may be a guess. */
void sw_worker_report_fraction(SwWorker *self, double fraction, gboolean is_guess);

/* The least score that this runner has seen. */
void sw_worker_report_score(SwWorker *self, double score);

/* Queues a segment for the results file or, with SW_FILE_SNAPSHOT, for the snapshot that the next
 * commit completes. Another thread writes it, then calls `release(owner)`; until then the pieces
 * and their bytes must stay as they are. Blocks while 128 MB are queued. A failed write ends the
 * process. */
void sw_worker_write(SwWorker *self, SwFileKind file, guint table, const SwPiece *pieces,
                     gsize n_pieces, GDestroyNotify release, gpointer owner);

typedef struct {
  const SwInterval *done; /* positions finished, or now held in the snapshot */
  gsize n_done;
  guint64 items; /* since the last commit */
  guint64 results;
  /* The snapshot written since the last commit, even if empty, replaces this runner's earlier one
   * and those that it took. */
  gboolean has_snapshot;
  gboolean is_pending; /* that snapshot holds unfinished work */
} SwCommit;

/* Makes everything written since the last commit count, all at once. If the runner dies, whatever
 * came after its last commit is done again. Does not wait for the disk. */
void sw_worker_commit(SwWorker *self, const SwCommit *commit);

/* TRUE once the user wants a pause or a stop: enqueue nothing more. */
gboolean sw_worker_is_halting(SwWorker *self);

/* TRUE when halting, or when it is time for a commit. The interval allows for `stall_ms`, the time
 * for which the last commit kept the device idle. */
gboolean sw_worker_is_commit_due(SwWorker *self, double stall_ms);

/* To be called after a commit, with nothing in flight if halting. Blocks while the run is paused.
 * FALSE if the form should return. */
gboolean sw_worker_proceed(SwWorker *self);
