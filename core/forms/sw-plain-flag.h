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

/* This and the next use the compute's own queue. */
gboolean sw_flag_enqueue_reset(const SwFlag *self, GError **error);

/* Reads the flag once all in the queue has run. If `late` is not NULL it waits only briefly, and
 * then puts the read's event there, for the caller to wait for and release. */
gboolean sw_flag_read(SwFlag *self, cl_event *late, GError **error);

/* By the last read. */
gboolean sw_flag_says_stop(const SwFlag *self);
