#pragma once

#include "forms/sw-plain-run.h"
#include "slicer/sw-pinned.h"

/* The buffer that ends a job's rounds. All zeros is the flag of a job that has none. */
typedef struct {
  const SwPlainRun *run;
  gsize size_bytes;
  SwPinned seen;
  guint8 *zeros;
} SwFlag;

gboolean sw_flag_init(SwFlag *self, const SwPlainRun *run, GError **error);
void sw_flag_clear(SwFlag *self);

gboolean sw_flag_enqueue_reset(const SwFlag *self, cl_command_queue queue, GError **error);

/* Reads the flag once all in the queue has run. If `is_late` is not NULL it waits only briefly, and
 * then says so there; the flag is known when the queue has been seen to finish. */
gboolean sw_flag_read(SwFlag *self, cl_command_queue queue, gboolean *is_late, GError **error);

/* By the last read. */
gboolean sw_flag_says_stop(const SwFlag *self);
