#include "slicer/sw-step-throttle.h"

#include "base/sw-size.h"
#include "slicer/sw-step-task.h"

/* Slices begin with one step. After so many they are long enough to judge a job by. */
#define WARM_UP_SLICES 12
#define LEASE_MS 100
#define LEAST_BLOCK_BYTES 128
#define MOST_BLOCK_BYTES 16384
#define MOST_BUDGET (1u << 30)

static guint32 get_least_block_bytes(const SwStepShape *shape)
{
  return (guint32)MAX(sw_divide_up(sizeof(SwStepBlock) + shape->record_bytes, 16) * 16,
                      LEAST_BLOCK_BYTES);
}

static guint64 get_lane_slack(const SwStepShape *shape, guint32 block_bytes)
{
  guint64 block_records = (block_bytes - sizeof(SwStepBlock)) / shape->record_bytes;

  return sw_divide_up(shape->burst, block_records) * block_bytes;
}

guint64 sw_step_shape_get_lane_slack(const SwStepShape *self)
{
  return get_lane_slack(self, get_least_block_bytes(self));
}

SwStepThrottle sw_step_throttle_make(const SwStepShape *shape)
{
  return (SwStepThrottle){
      .shape = *shape,
      .volume.wave = shape->wave,
      .rounds = shape->splits ? SW_STEP_MOST_ROUNDS : 1,
      .lanes = shape->record_bytes ? MIN(shape->lanes, 8 * shape->least_lanes) : shape->lanes,
      .running = 1,
      .block_bytes = get_least_block_bytes(shape),
      .portion = MAX(shape->lanes / 1024, 1),
  };
}

/* Blocks shrink until the slack holds what all the lanes may write once the pool is full. */
static void fit_pool(const SwStepThrottle *self, SwStepOrders *orders)
{
  const SwStepShape *shape = &self->shape;
  guint32 least_bytes = get_least_block_bytes(shape), block_bytes = self->block_bytes;

  while (block_bytes > least_bytes &&
         (get_lane_slack(shape, block_bytes) * orders->lanes > shape->slack_bytes ||
          block_bytes > shape->pool_bytes))
    block_bytes /= 2;
  orders->lanes =
      (guint32)MIN(orders->lanes, shape->slack_bytes / get_lane_slack(shape, block_bytes));
  orders->block_bytes = block_bytes;
  orders->pool_blocks = MAX(shape->pool_bytes / block_bytes, 1);
}

/* A job that can split gets only as many items as keep it busy for a while. That leaves the rest to
 * other devices, and makes the items finished a fair measure of progress. */
static guint64 choose_feed(SwStepThrottle *self, gboolean is_idle)
{
  double lease_ms = MAX(LEASE_MS, self->busy_ms / 50), lasted_ms = self->busy_ms - self->fed_ms;

  if (!self->shape.splits)
    return SW_STEP_FEED_ALL;
  if (!is_idle && self->appetite != SW_STEP_HUNGRY)
    return 0;
  if (lasted_ms > 0)
    self->portion = CLAMP(self->portion * MIN(lease_ms / lasted_ms, 8), 1, G_MAXUINT32);
  self->appetite = SW_STEP_SERVED;
  self->fed_ms = self->busy_ms;
  return (guint64)self->portion;
}

SwStepOrders sw_step_throttle_next(SwStepThrottle *self, gboolean is_idle, double target_ms,
                                   double ceiling_ms)
{
  /* A slice with no time to spare for steps would never grow. */
  double least_ms = 4 * self->shape.empty_ms, round_ms = MAX(self->shape.round_ms, least_ms);

  self->target_ms = MAX(target_ms, ceiling_ms > 0 ? MIN(least_ms, ceiling_ms) : least_ms);

  guint64 depth = sw_sizer_next(&self->depth, self->target_ms, ceiling_ms);
  guint64 volume = sw_sizer_next(&self->volume, self->target_ms, ceiling_ms);
  double rounds_by_time = MIN(2 + self->last_ms / round_ms, self->target_ms / round_ms);
  guint64 most_rounds = MIN(MIN(depth, volume / self->running), (guint64)rounds_by_time);
  SwStepOrders orders = {.rounds = (guint)CLAMP(most_rounds, 1, self->rounds)};

  orders.budget = (guint32)MIN(depth / orders.rounds, MOST_BUDGET);
  orders.volume = volume / orders.rounds;
  orders.lanes = (guint32)MIN(self->lanes, orders.volume);
  orders.feed = choose_feed(self, is_idle);
  if (self->shape.record_bytes)
    fit_pool(self, &orders);
  return orders;
}

/* Lanes whose task ends wait for the next round, so much waiting calls for shorter rounds, and for
 * fresh items, which last longer than the parts of old ones. */
static void judge_turnover(SwStepThrottle *self, const SwStepTally *tally)
{
  double busy_share = (double)tally->steps / (double)tally->offered;
  gboolean is_sparse = tally->running < tally->orders.lanes / 2;
  gboolean is_brief = tally->live <= tally->running / 2;

  if (busy_share < 0.85 || is_brief || (is_sparse && self->shape.splits))
    self->rounds = MIN(2 * self->rounds, SW_STEP_MOST_ROUNDS);
  else if (self->slices >= WARM_UP_SLICES && busy_share > 0.97)
    self->rounds = MAX(self->rounds / 2, 1);

  if (self->appetite == SW_STEP_FULL && self->slices >= WARM_UP_SLICES &&
      (busy_share < 0.85 || is_sparse))
    self->appetite = SW_STEP_HUNGRY;
}

/* Where records come thick and fast, a few lanes fill the pool. More would be no quicker, and would
 * cut the results into small pieces. */
static void judge_output(SwStepThrottle *self, const SwStepTally *tally)
{
  const SwStepShape *shape = &self->shape;
  guint32 block_bytes = tally->orders.block_bytes;
  double lane_bytes =
      (double)tally->used_bytes / (double)tally->steps * self->target_ms / self->depth.unit_ms;
  double lanes = 0.75 * shape->pool_bytes / MAX(lane_bytes, 1);
  /* Tasks may end long before they have written that much. */
  if (tally->used_bytes < shape->pool_bytes / 8)
    lanes = MAX(lanes, 2.0 * tally->orders.lanes);

  double most_lanes = (self->slices < WARM_UP_SLICES ? 1.0 : 2.0) * self->lanes;

  self->lanes = (guint32)MIN(MAX(MIN(lanes, most_lanes), shape->least_lanes), shape->lanes);
  if (tally->blocks == 0)
    return;

  double fill = ((double)tally->used_bytes / tally->blocks + shape->record_bytes) / block_bytes;
  if (fill > 0.85 && block_bytes < MOST_BLOCK_BYTES)
    self->block_bytes = 2 * block_bytes;
  else if (fill < 0.5 && block_bytes > get_least_block_bytes(shape))
    self->block_bytes = block_bytes / 2;
}

void sw_step_throttle_record(SwStepThrottle *self, const SwStepTally *tally, double time_ms)
{
  self->busy_ms += time_ms;
  self->shape.empty_ms = MIN(self->shape.empty_ms, time_ms / tally->orders.rounds);
  if (tally->orders.feed > 0)
    self->appetite = SW_STEP_FULL;
  if (tally->steps == 0)
    return;

  self->slices++;
  self->last_ms = time_ms;
  self->running = tally->running;
  sw_sizer_record(&self->depth, tally->depth, time_ms, self->target_ms);
  sw_sizer_record(&self->volume, tally->steps, time_ms, self->target_ms);
  if (!self->shape.record_bytes || tally->blocks < tally->orders.pool_blocks)
    judge_turnover(self, tally);
  if (self->shape.record_bytes)
    judge_output(self, tally);
}
