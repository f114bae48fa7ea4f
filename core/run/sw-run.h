#pragma once

#include "job/sw-job.h"
#include "slicer/sw-pace.h"
#include "store/sw-checkpoint.h"

/* A run in progress: a worker thread that supervises one runner process for each device. Every
 * call is thread safe, and only sw_run_wait() and sw_run_free() block. The calling process never
 * loads an OpenCL driver. */
typedef struct SwRun SwRun;

typedef struct {
  const SwJob *job;           /* NULL: resume the run in `folder` */
  const char *folder;         /* NULL: a new one under the user's data folder */
  const char *const *devices; /* ids or "all", ending with NULL; NULL: the default device */
  SwProfile profile;
  double slice_ms;     /* 0: the profile's */
  double limit_ms;     /* a run-time limit that the user states; 0: as detected */
  double max_time_s;   /* 0: none. Counted from this start's first slice, pauses apart */
  guint64 max_results; /* 0: none. For a new run only, like the shard */
  guint shard;
  guint n_shards;          /* 0 or 1: the whole job */
  gsize buffer_bytes;      /* for one launch's records; 0: chosen by the form */
  gboolean is_watched;     /* results should show several times a second */
  gboolean is_temporary;   /* deleted once exported, so its end need not wait for the disk */
  gboolean waits_for_room; /* on a full disk, pause; otherwise stop with SW_ERROR_DISK_FULL */

  /* Called on the worker thread when the state changes, and at most 20 times a second for other
   * progress; not once a pause has settled, or after the end. May be NULL. */
  void (*changed)(gpointer data);
  gpointer changed_data;
} SwRunParams;

typedef enum {
  SW_RUN_STARTING, /* loading drivers, building, reading inputs */
  SW_RUN_RUNNING,
  SW_RUN_PAUSED,
  SW_RUN_STOPPING,
  SW_RUN_STOPPED, /* this and the following are final */
  SW_RUN_COMPLETE,
  SW_RUN_FAILED,
} SwRunState;

typedef struct {
  SwDevice *device;
  guint number; /* as in SwSlice.device; G_MAXUINT until its first runner is ready */
  SwPace pace;
  gboolean is_lost; /* and not to be started again */
  guint64 items;
  double items_per_s;
  double busy_share;
  double late_ms; /* how long a late launch has been running, or 0 */
} SwLane;

typedef struct {
  SwRunState state;
  char *folder;           /* NULL until the run is created, and if it failed before that */
  GError *error;          /* why it failed, or why it paused or stopped by itself; else NULL */
  char *notice;           /* the latest thing worth telling, such as a restart; or NULL */
  gboolean reached_limit; /* it stopped at `max_time_s` or `max_results` */
  double fraction;        /* negative if unknown */
  gboolean is_guess;      /* the fraction and the time left are rough */
  double left_s;          /* negative if unknown */
  double wall_s;          /* with start-up and earlier starts, without pauses */
  double slicing_s;       /* of this start: from the first slice's start to the last one's end */
  guint64 items;
  guint64 results;
  double items_per_s;
  double results_per_s;
  double score;   /* the least reported, or NAN */
  guint64 slices; /* so many can be read from the slice log */
  double longest_slice_ms;
  guint restarts;
  guint64 disk_bytes;
  guint64 generation; /* rises whenever sw_run_get_checkpoint() has something new */
  GArray *lanes;      /* SwLane */
} SwProgress;

/* Copies what `params` points to. Mistakes in the job show as a run that fails, and leaves no
 * folder behind. */
SwRun *sw_run_start(const SwRunParams *params);

void sw_run_pause(SwRun *self);
void sw_run_continue(SwRun *self);

/* Leaves the run resumable. A launch that does not end within a second is abandoned. */
void sw_run_stop(SwRun *self);
void sw_run_set_profile(SwRun *self, SwProfile profile);

/* Waits until the state is final and the folder is unlocked, or for `timeout_s` (negative: for
 * ever). TRUE if it is. */
gboolean sw_run_wait(SwRun *self, double timeout_s);

/* Stops the run and waits for it; at once if the state is final. */
void sw_run_free(SwRun *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwRun, sw_run_free)

SwProgress *sw_run_get_progress(SwRun *self);
void sw_progress_free(SwProgress *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwProgress, sw_progress_free)

/* What has been committed so far, for sw_table_open(); newer than what is saved in the folder. Open
 * the table soon: a replaced snapshot's file is deleted after about a second. */
SwCheckpoint *sw_run_get_checkpoint(SwRun *self);
