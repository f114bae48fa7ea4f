#pragma once

#include <glib.h>

typedef enum {
  SW_SLICE_OVERFLOW = 1 << 0,   /* its records did not fit, and its work was done again */
  SW_SLICE_CHECKPOINT = 1 << 1, /* the first slice after a checkpoint */
  SW_SLICE_RESTART = 1 << 2,    /* the first slice of a runner that replaced a lost one */
} SwSliceFlags;

/* One line of the slice log. */
typedef struct {
  double start_s;  /* since the run began, not counting time paused or stopped */
  guint64 items;   /* work-items, items or steps */
  guint64 results; /* records emitted */
  double score;    /* the least that its runner has seen so far, or NAN */
  float time_ms;   /* start to end, as a watchdog sees it */
  float work_ms;   /* the part of that not spent behind an overlapping launch */
  float target_ms;
  guint16 device; /* into the checkpoint's `devices` */
  guint8 stage;   /* the stage of a plain job; the pass of an item job */
  guint8 flags;   /* SwSliceFlags */
} SwSlice;
