#pragma once

#include "forms/sw-plain-sentinel.h"
#include "forms/sw-plain-stage.h"
#include "runner/sw-buffers.h"
#include "runner/sw-worker.h"

/* A plain job on one device: its buffers, its kernels, and its launches in flight. */

typedef struct {
  const SwStage *stage;
  SwPlainSlicer slicer;
  gboolean went_whole; /* its last slice was a whole box */
  double left_items;   /* over all rounds */
  double timed_items;
  double timed_ms;
} SwPlainStep;

typedef struct {
  SwWorker *worker;
  const SwPlan *plan;
  const SwCompute *compute;
  SwBuffers *buffers;
  SwSentinel *sentinel;

  /* As the plan's stages. Those from `round_first` to `round_end` repeat. */
  SwPlainStep *steps;
  guint n_steps;
  guint round_first;
  guint round_end;
  SwSizer round_sizer; /* for slices made of whole rounds; counts work-groups */

  SwPipeline *serial;
  SwPipeline *overlapping; /* for the slices of one pass; `serial` where the driver allows none */
  SwPipeline *current;     /* the one that may have launches in flight */

  guint64 items;         /* finished by this runner */
  double start_fraction; /* of the job, done before this runner began */
  double fraction;       /* and by now, where the stages are weighed by their cost */
} SwPlainRun;

SwPlainRun *sw_plain_run_new(SwWorker *worker, GError **error);
void sw_plain_run_free(SwPlainRun *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwPlainRun, sw_plain_run_free)

/* Whether a launch may begin on `pipeline` now; if so it becomes the current one. `follows` says
 * that the launch depends on those before it. */
gboolean sw_plain_run_enter(SwPlainRun *self, SwPipeline *pipeline, const SwSizer *sizer,
                            gboolean follows);

/* Launches the step's next slice on the current pipeline. */
gboolean sw_plain_run_launch(SwPlainRun *self, SwPlainStep *step, GError **error);
gboolean sw_plain_run_submit(SwPlainRun *self, SwLaunch *launch, GError **error);

/* Waits for the oldest launch, or for all of them, and reports. */
gboolean sw_plain_run_retire(SwPlainRun *self, GError **error);
gboolean sw_plain_run_drain(SwPlainRun *self, GError **error);

/* Drains, and checks that the buffers can be trusted. */
gboolean sw_plain_run_verify(SwPlainRun *self, GError **error);

/* The two ways to run a job: all of it on this device, or bands of it beside other devices. */
gboolean sw_plain_run_rounds(SwPlainRun *run, const SwWork *work, GError **error);
gboolean sw_plain_run_bands(SwPlainRun *run, GError **error);
