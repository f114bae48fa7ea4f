#pragma once

#include "model/sw-choices.h"

typedef struct {
  double total_s;      /* negative if there is no telling */
  double one_launch_s; /* the device's own time; 0 for a job that could not be one launch */
  guint64 disk_bytes;
  gboolean is_guess;
  gboolean lacks_room;
} SwEstimate;

/* Makes the run in a scratch folder, which finds every mistake in the choices. If there is an
 * `estimate` to fill in, it also runs for a moment; otherwise no kernel is launched. Blocks. */
gboolean sw_trial_run(const SwChoices *choices, SwEstimate *estimate, GCancellable *cancellable,
                      GError **error);
