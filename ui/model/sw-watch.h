#pragma once

#include "run/sw-run.h"
#include "store/sw-folder.h"

/* A run as the main thread sees it: one that is going, or one read from its folder.
 *
 * Signals: "changed"; and "ended", once, when a run that was going is over and its folder free. */
#define SW_TYPE_WATCH (sw_watch_get_type())
G_DECLARE_FINAL_TYPE(SwWatch, sw_watch, SW, WATCH, GObject)

/* `title` stands in until the run has a manifest. The callback in `params` is ignored. The
 * application does not quit before the run has ended and is saved. */
SwWatch *sw_watch_start(const SwRunParams *params, const char *title);
SwWatch *sw_watch_open(const SwRunInfo *info);

const char *sw_watch_get_title(SwWatch *self);
const SwProgress *sw_watch_get_progress(SwWatch *self);

/* NULL until the run has been created. */
const SwManifest *sw_watch_get_manifest(SwWatch *self);

/* A note of the manifest, or NULL. */
const char *sw_watch_get_note(SwWatch *self, const char *name);

/* The caller frees. */
SwCheckpoint *sw_watch_copy_checkpoint(SwWatch *self);

/* NULL once the run has ended. */
SwRun *sw_watch_get_run(SwWatch *self);

/* Whether it is neither complete nor being written, here or by another process. */
gboolean sw_watch_can_resume(SwWatch *self);

/* The shortest limit among its devices, or 0. */
double sw_watch_get_limit_ms(SwWatch *self);

/* The name of a device by its number in the slice log. The caller frees. */
char *sw_watch_dup_device_name(SwWatch *self, guint number);

SwRunState sw_run_info_get_state(const SwRunInfo *info);
