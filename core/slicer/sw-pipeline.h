#pragma once

#include "device/sw-compute.h"
#include "slicer/sw-pace.h"
#include "slicer/sw-sizer.h"

/* Keeps a few launches in flight, sleeps until each ends, and times it. Every form drives it so:
 *
 *   while (work is left || !sw_pipeline_is_empty(p)) {
 *     if (work is left && sw_pipeline_has_room(p, &sizer)) {
 *       SwLaunch *launch = sw_pipeline_begin(p, &sizer);
 *       ...enqueue at most launch->units on launch->queue, and fill in the launch...
 *       sw_pipeline_submit(p, launch, error);
 *     } else {
 *       SwLaunch *launch = sw_pipeline_wait(p, error);
 *       ...use its output, and report launch->slice...
 *     }
 *   }
 *
 * One thread at a time may use it. After an error it can only be freed. */
typedef struct SwPipeline SwPipeline;

#define SW_PIPELINE_SLOTS 4

typedef struct {
  guint slot; /* below SW_PIPELINE_SLOTS, and shared with no other launch in flight */
  cl_command_queue queue;
  SwSizer *sizer;
  guint64 units; /* the size to launch; the caller lowers it to what it did launch */

  /* Set by the caller; the pipeline releases them. */
  cl_event first; /* the kernel, or the first of several */
  cl_event last;  /* the last of several kernels, or NULL */
  cl_event done;  /* a later command to wait for, such as a read, or NULL */

  /* Times are filled in by sw_pipeline_wait(), `start_s` on the monotonic clock. The rest is the
   * caller's. */
  SwSlice slice;
} SwLaunch;

typedef struct {
  const SwPace *pace;     /* borrowed, and read again for each launch */
  gboolean overlap;       /* launches are independent: a second queue may fill each one's tail */
  guint depth;            /* the most launches in flight; 0 is SW_PIPELINE_SLOTS */
  gboolean finishes;      /* sw_pipeline_free() waits for launches in flight, however long */
  cl_command_queue queue; /* launch on this in-order queue rather than on a new one; may be NULL */
  /* Called about every 20 ms while a launch is late. May be NULL. */
  void (*late)(double running_ms, gboolean is_smallest, gpointer data);
  /* Called with the error of a wait that fails, before anything else touches the driver. May be
   * NULL. */
  void (*lost)(const GError *error, gpointer data);
  /* Called for each launch that is submitted. May be NULL. */
  void (*submitted)(const SwLaunch *launch, gboolean is_smallest, gpointer data);
  gpointer data; /* for all three */
} SwPipelineParams;

/* `compute` must outlive the pipeline. */
SwPipeline *sw_pipeline_new(const SwCompute *compute, const SwPipelineParams *params,
                            GError **error);

/* Waits for whatever is enqueued if the pipeline `finishes`. TRUE if nothing is then in flight. */
gboolean sw_pipeline_settle(SwPipeline *self);

/* Settles it first. */
void sw_pipeline_free(SwPipeline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwPipeline, sw_pipeline_free)

gboolean sw_pipeline_is_empty(const SwPipeline *self);

/* Always TRUE when empty. While `sizer` is still growing, launches go one at a time. */
gboolean sw_pipeline_has_room(const SwPipeline *self, const SwSizer *sizer);

/* The work that one launch should hold now: half the slice time where launches overlap. */
double sw_pipeline_get_work_ms(const SwPipeline *self);

/* A launch that is begun and never submitted is simply forgotten. */
SwLaunch *sw_pipeline_begin(SwPipeline *self, SwSizer *sizer);
gboolean sw_pipeline_submit(SwPipeline *self, SwLaunch *launch, GError **error);

/* Waits for the oldest launch and tells its sizer the time. The launch is valid until the next
 * sw_pipeline_begin(). NULL with SW_ERROR_LOST if it was killed, or SW_ERROR_TOO_SLOW once it has
 * run for half the limit. */
SwLaunch *sw_pipeline_wait(SwPipeline *self, GError **error);
