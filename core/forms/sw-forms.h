#pragma once

#include "runner/sw-worker.h"

/* How each form of kernel runs inside a runner.
 *
 * `settle` is called once, when the run is created and before the plan is saved. It fixes whatever
 * has to stay the same on every device, such as local sizes, and sets the manifest's `items`,
 * `positions`, `is_striped` and `indivisible`. The manifest already has `max_results` and the
 * shard. `is_shared` says that several devices or shards will take part.
 *
 * `run` takes work until there is none or the run stops, commits it, and returns. It is called
 * again if a lost device leaves work behind. */

gboolean sw_item_form_settle(SwPlan *plan, const SwCompute *compute, gboolean is_shared,
                             GError **error);
gboolean sw_item_form_run(SwWorker *worker, GError **error);

gboolean sw_plain_form_settle(SwPlan *plan, const SwCompute *compute, gboolean is_shared,
                              GError **error);
gboolean sw_plain_form_run(SwWorker *worker, GError **error);

gboolean sw_step_form_settle(SwPlan *plan, const SwCompute *compute, gboolean is_shared,
                             GError **error);
gboolean sw_step_form_run(SwWorker *worker, GError **error);
