#pragma once

#include "model/sw-choices.h"

typedef struct {
  double total_s;      /* negative if there is no telling */
  double one_launch_s; /* the device's own time; 0 for a job that could not be one launch */
  guint64 disk_bytes;
  gboolean is_guess;
  gboolean lacks_room;
} SwEstimate;

/* Runs the job for a moment in a scratch folder. Blocks. */
gboolean sw_trial_run(const SwChoices *choices, SwEstimate *estimate, GCancellable *cancellable,
                      GError **error);
