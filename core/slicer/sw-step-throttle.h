#pragma once

#include "slicer/sw-sizer.h"

/* Decides what each slice of a step job may do, from what those before it did. Pure: it reads no
 * clock and no device. */

#define SW_STEP_MOST_ROUNDS 16
#define SW_STEP_FEED_ALL G_MAXUINT64

typedef struct {
  guint32 lanes;        /* the most tasks that the device holds */
  guint32 wave;         /* so many lanes are no slower than one */
  guint32 least_lanes;  /* fewer would leave compute units idle */
  gboolean splits;      /* idle lanes can take parts of live tasks */
  double round_ms;      /* a shorter round is mostly the cost of launching */
  double empty_ms;      /* the most that a round with nothing to do takes */
  guint32 record_bytes; /* the most that a record takes; 0 if none are kept */
  guint32 burst;        /* the most records of one step */
  guint32 pool_bytes;   /* for one slice's records */
  guint32 slack_bytes;  /* after the pool, for the steps under way when it fills */
} SwStepShape;

typedef struct {
  guint rounds;
  guint32 lanes;
  guint32 budget; /* steps of one lane in one round */
  guint64 volume; /* steps of all lanes in one round; it lowers the budget when many are running */
  guint64 feed;   /* fresh items that are wanted */
  guint32 block_bytes;
  guint32 pool_blocks;
} SwStepOrders;

/* What a slice did. */
typedef struct {
  SwStepOrders orders;
  guint64 steps;
  guint64 depth;   /* steps of each round's busiest lane, summed */
  guint64 offered; /* steps that the running lanes might have taken */
  guint64 results;
  guint32 running; /* lanes, in the fullest round */
  guint32 blocks;
  guint64 used_bytes; /* of those blocks */

  /* How things stood at its end. */
  guint32 live;
  double live_items; /* a task counts for half as much with each split */
  guint64 fed;       /* fresh items ever started */
  guint64 best_rank;
} SwStepTally;

typedef enum {
  SW_STEP_FULL,
  SW_STEP_HUNGRY,
  SW_STEP_SERVED, /* the slice that takes the last portion has not yet ended */
} SwStepAppetite;

typedef struct {
  SwStepShape shape;
  /* A slice's time is bound either by its busiest lane or by the sum of all lanes. With a limit on
   * each, it stays short however suddenly the number of running lanes changes. */
  SwSizer depth;
  SwSizer volume;
  guint64 slices;
  guint rounds;
  guint32 lanes;
  guint32 running;
  guint32 block_bytes;
  double target_ms; /* of the last orders */
  double last_ms;
  double busy_ms; /* all slices together */

  /* Fresh items, for a job that can also split. */
  SwStepAppetite appetite;
  double portion;
  double fed_ms; /* `busy_ms` at the last one */
} SwStepThrottle;

SwStepThrottle sw_step_throttle_make(const SwStepShape *shape);

/* `is_idle` says that the device has no task. `ceiling_ms` is as for sw_sizer_next(). */
SwStepOrders sw_step_throttle_next(SwStepThrottle *self, gboolean is_idle, double target_ms,
                                   double ceiling_ms);
void sw_step_throttle_record(SwStepThrottle *self, const SwStepTally *tally, double time_ms);

/* The slack that one lane needs with blocks of the least size. */
guint64 sw_step_shape_get_lane_slack(const SwStepShape *self);
