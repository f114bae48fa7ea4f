#pragma once

#include "run/sw-ledger.h"
#include "run/sw-meter.h"
#include "run/sw-recovery.h"
#include "run/sw-run.h"
#include "run/sw-saver.h"
#include "store/sw-folder.h"
#include "store/sw-slice-log.h"

/* The inside of a run. All of it belongs to the worker thread; other threads reach it only through
 * sw-run.c. Times are on the run's own clock, which stands still during a pause. */

/* One device, and the runner that it has at present. */
typedef struct {
  SwDevice *device; /* NULL until the first runner has named it */
  int number;       /* in the checkpoint's devices; -1 before it is ready */
  SwRecovery recovery;
  gboolean is_retired;  /* no runner is to be started again */
  gboolean is_lost;     /* because it failed */
  gint64 start_at_us;   /* when there is no runner: the earliest time for one */
  guint8 pending_flags; /* for its next slice */
  guint64 earlier_items;
  SwTotals totals;
  SwMeter meter;

  SwProcess *process;  /* NULL if there is no runner; then the rest means nothing */
  SwAccount *account;  /* from when it is ready */
  gboolean is_waiting; /* for work, with none in hand */
  guint64 want;
  double late_ms;
  gboolean late_is_smallest;
  gint64 heard_us;
  GError *error;
} SwPost;

typedef struct {
  const SwRunParams *params;
  GCancellable *wake;
  SwWish wish;
  SwProfile profile;
  gint64 stop_us;
  gboolean reached_limit;
  gboolean has_failed;
  GError *error;
  char *notice;

  SwFolderLock *lock;
  char *folder;          /* once the run is created */
  gboolean found_folder; /* the user's own empty folder, to be left if the run is never created */
  SwManifest *manifest;  /* NULL until the run is created; so are the next four */
  SwCheckpoint *checkpoint;
  SwLedger *ledger;
  SwSaver *saver;
  SwSliceLog *log;
  guint64 generation;
  guint64 saved_generation;
  gint64 saved_us;

  GPtrArray *posts;

  gint64 origin_us;     /* the monotonic time at which the clock read zero */
  gint64 paused_us;     /* since when; 0 if it is not */
  double first_slice_s; /* negative before it */
  double last_slice_s;
  SwMeter meter;
} SwSupervisor;

/* sw-supervisor.c: the run as a whole. */

/* Takes the folder. `wake` is cancelled to interrupt sw_supervisor_turn(). */
SwSupervisor *sw_supervisor_new(const SwRunParams *params, GCancellable *wake);
void sw_supervisor_free(SwSupervisor *self);

void sw_supervisor_set_wish(SwSupervisor *self, SwWish wish);
void sw_supervisor_set_profile(SwSupervisor *self, SwProfile profile);

/* Waits for something to happen, for at most `timeout_ms` unless that is negative, and deals with
 * it. FALSE once the run has ended, and its folder is saved and unlocked. */
gboolean sw_supervisor_turn(SwSupervisor *self, int timeout_ms);

/* Takes over `error`, and stops the run. */
void sw_supervisor_fail(SwSupervisor *self, GError *error);

/* Reads the manifest and the checkpoint of a run that has been created. */
gboolean sw_supervisor_load(SwSupervisor *self, GError **error);

/* The run's clock at a monotonic time. */
double sw_supervisor_get_time_s(const SwSupervisor *self, gint64 time_us);

/* sw-post.c: its devices. */

SwPost *sw_post_new(const SwDevice *device);
void sw_post_free(SwPost *self);
SwPace sw_post_get_pace(const SwPost *self, const SwSupervisor *run);
void sw_post_start(SwPost *self, SwSupervisor *run);
void sw_post_send_control(SwPost *self, const SwSupervisor *run);

/* Answers a runner that is waiting, if there is work for it. */
void sw_post_offer_work(SwPost *self, SwSupervisor *run);

/* Deals with the runner's next message, or with its end. */
void sw_post_receive(SwPost *self, SwSupervisor *run);

/* Ends the runner on purpose. */
void sw_post_dismiss(SwPost *self, SwSupervisor *run);

/* sw-progress.c */

SwProgress *sw_progress_new(const SwSupervisor *run, gboolean has_ended);
SwProgress *sw_progress_copy(const SwProgress *self);
