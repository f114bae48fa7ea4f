#pragma once

#include <glib.h>

/* What the step form keeps beside a task's state, and its records. These mirror the structs of
 * kernels/engine/step-calls.cl and step-round.cl. */

#define SW_STEP_LABEL_WORDS 3
#define SW_STEP_NO_RANK G_MAXUINT64

/* Records are ordered by their place, field by field. */
typedef struct {
  guint64 item;
  guint64 label[SW_STEP_LABEL_WORDS];
  guint64 emitted; /* by the same task, before this place */
} SwStepPlace;

typedef struct {
  SwStepPlace place;
  guint32 splits;
  guint32 status;
  guint32 block;
  guint32 slice;
} SwStepTask;

/* Heads consecutive records of one task. */
typedef struct {
  SwStepPlace place;
  guint32 rows;
  guint32 used_bytes; /* with this header */
} SwStepBlock;

typedef enum {
  SW_STEP_KEEP_RECORDS,
  SW_STEP_KEEP_COUNT,
  SW_STEP_KEEP_BEST,
} SwStepKeep;

/* A rank is a score as a number that compares as the score does. */
static inline double sw_step_rank_to_score(guint64 rank)
{
  union {
    guint64 bits;
    double score;
  } value = {rank >> 63 ? rank << 1 >> 1 : ~rank};

  return value.score;
}
