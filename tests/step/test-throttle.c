/* The throttle against a model of a GPU. */

#include "slicer/sw-step-task.h"
#include "slicer/sw-step-throttle.h"
#include "sw-test.h"

#define TARGET_MS 8.0
#define LANES 100000
#define POOL_BYTES (32u << 20)

typedef struct {
  SwStepThrottle throttle;
  double round_ms;  /* whatever a round does */
  double step_ms;   /* of one lane */
  double width;     /* lanes that run side by side */
  guint step_bytes; /* emitted */
  SwStepTally tally;
} Model;

static Model make_model(SwStepShape shape)
{
  shape.lanes = LANES;
  shape.wave = 25;
  shape.least_lanes = 100;
  shape.round_ms = 0.4;
  return (Model){sw_step_throttle_make(&shape), MAX(shape.empty_ms, 0.02), 0.002, 10000};
}

static double run_slice(Model *self, guint32 live, double target_ms)
{
  SwStepOrders orders = sw_step_throttle_next(&self->throttle, FALSE, target_ms, 0);
  guint32 running = MIN(live, orders.lanes);
  guint64 depth = CLAMP(orders.volume / running, 1, orders.budget) * orders.rounds;
  double time_ms = self->round_ms * orders.rounds +
                   (double)depth * self->step_ms * MAX(running / self->width, 1);
  SwStepTally tally = {orders,          depth * running,    depth,
                       depth * running, .running = running, .live = live};

  if (self->step_bytes > 0) {
    tally.used_bytes = tally.steps * self->step_bytes;
    tally.blocks = (guint32)(tally.used_bytes / orders.block_bytes + running);
  }
  self->tally = tally;
  sw_step_throttle_record(&self->throttle, &tally, time_ms);
  return time_ms;
}

static double settle(Model *self, guint32 live, double target_ms)
{
  for (guint i = 0; i < 80; i++)
    run_slice(self, live, target_ms);
  return run_slice(self, live, target_ms);
}

static void test_starts_with_one_step(void)
{
  Model model = make_model((SwStepShape){.splits = TRUE});

  run_slice(&model, LANES, TARGET_MS);
  g_assert_cmpuint(model.tally.steps, ==, 1);
  g_assert_cmpfloat_with_epsilon(settle(&model, LANES, TARGET_MS), TARGET_MS, 0.5);
  g_assert_cmpuint(model.tally.running, ==, LANES);
}

static void test_lanes_jump(void)
{
  Model model = make_model((SwStepShape){.splits = TRUE});

  for (guint jump = 0; jump < 300; jump++) {
    guint32 live = 1U << g_test_rand_int_range(0, 18);

    for (int i = g_test_rand_int_range(1, 40); i > 0; i--)
      g_assert_cmpfloat(run_slice(&model, live, TARGET_MS), <=, 1.1 * TARGET_MS);
  }
}

static void test_slow_steps(void)
{
  Model model = make_model((SwStepShape){0});

  model.step_ms = 5;
  g_assert_cmpfloat(settle(&model, LANES, TARGET_MS), <=, TARGET_MS);
  g_assert_cmpuint(model.tally.running, >=, model.width / 2);
}

static void test_dear_launches(void)
{
  Model model = make_model((SwStepShape){.empty_ms = 1});

  settle(&model, LANES, 1.5);
  g_assert_cmpuint(model.tally.depth, >, 100);
}

static void test_dense_output(void)
{
  Model model = make_model((SwStepShape){
      .record_bytes = 50, .burst = 16, .pool_bytes = POOL_BYTES, .slack_bytes = POOL_BYTES});

  model.step_bytes = 8;
  settle(&model, LANES, TARGET_MS);
  g_assert_cmpuint(model.tally.used_bytes, >, POOL_BYTES / 2);
  g_assert_cmpuint(model.tally.used_bytes, <, POOL_BYTES);
  g_assert_cmpuint(model.tally.used_bytes / model.tally.running, >, 16384);

  model.step_bytes = 0;
  settle(&model, LANES, TARGET_MS);
  g_assert_cmpuint(model.tally.running, >, model.width);
}

/* When the pool fills, every lane may still finish its step. */
static void test_slack_suffices(void)
{
  for (guint i = 0; i < 200; i++) {
    SwStepShape shape = {.record_bytes =
                             g_test_rand_int_range(1, 1 << g_test_rand_int_range(1, 16)),
                         .burst = g_test_rand_int_range(1, 100),
                         .pool_bytes = 1U << g_test_rand_int_range(17, 26)};

    shape.slack_bytes = (guint32)MAX(sw_step_shape_get_lane_slack(&shape), 1U << 20);

    Model model = make_model(shape);
    for (guint slice = 0; slice < 40; slice++) {
      const SwStepOrders *orders = &model.tally.orders;

      model.step_bytes = g_test_rand_int_range(0, 3);
      run_slice(&model, LANES, TARGET_MS);

      guint64 block_records = (orders->block_bytes - sizeof(SwStepBlock)) / shape.record_bytes;
      guint64 blocks =
          orders->pool_blocks + orders->lanes * ((shape.burst - 1) / block_records + 1);
      g_assert_cmpuint(orders->lanes, >, 0);
      g_assert_cmpuint(blocks * orders->block_bytes, <=, shape.pool_bytes + shape.slack_bytes);
    }
  }
}

static void test_feeds_only_when_hungry(void)
{
  Model model = make_model((SwStepShape){.splits = TRUE});
  guint64 fed = 0;

  for (guint i = 0; i < 100; i++, fed += model.tally.orders.feed)
    run_slice(&model, LANES, TARGET_MS);
  g_assert_cmpuint(fed, ==, 0);
  for (guint i = 0; i < 4; i++, fed += model.tally.orders.feed)
    run_slice(&model, 10, TARGET_MS);
  g_assert_cmpuint(fed, >, 0);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/throttle/starts-with-one-step", test_starts_with_one_step);
  g_test_add_func("/throttle/lanes-jump", test_lanes_jump);
  g_test_add_func("/throttle/slow-steps", test_slow_steps);
  g_test_add_func("/throttle/dear-launches", test_dear_launches);
  g_test_add_func("/throttle/dense-output", test_dense_output);
  g_test_add_func("/throttle/slack-suffices", test_slack_suffices);
  g_test_add_func("/throttle/feeds-only-when-hungry", test_feeds_only_when_hungry);
  return g_test_run();
}
