/* Fits the step engine to a job and a device: its sizes, its program and its buffers. */

#include "base/sw-embedded.h"
#include "base/sw-size.h"
#include "slicer/sw-step-private.h"

#define GPU_POOL_BYTES (32u << 20)
#define CPU_POOL_BYTES (8u << 20)
#define MOST_SLACK_BYTES (32u << 20)
#define ALL_STATES_BYTES (128u << 20)
#define GPU_GROUP_LANES 128
#define ENGINE_LOCAL_BYTES 256
#define LIST_LENGTH_BYTES 4
#define LEAST_RUNS 4096

static guint32 round_up(guint64 count, guint multiple)
{
  return (guint32)(sw_divide_up(count, multiple) * multiple);
}

static gboolean choose_groups(SwStepKernel *self, const SwStepKernelParams *params, GError **error)
{
  const SwDevice *device = self->compute->device;
  guint64 local_bytes = device->local_memory_bytes - ENGINE_LOCAL_BYTES;
  guint scratch_bytes = round_up(params->scratch_bytes, 4);

  if (params->team > device->max_group_size)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The job’s team is %u work-items, but %s allows at most %u."), params->team,
                   device->name, (guint)device->max_group_size);
  if (scratch_bytes > local_bytes)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The job’s scratch is %u bytes, but %s has room for %u."), scratch_bytes,
                   device->name, (guint)local_bytes);

  /* A CPU runs a group's work-items in turn anyway. */
  self->helpers = params->group_lanes             ? params->group_lanes
                  : device->kind == SW_DEVICE_CPU ? 1
                                                  : GPU_GROUP_LANES;
  while (self->helpers > MIN(device->max_group_size, 256))
    self->helpers /= 2;
  self->team = params->team;
  self->group_lanes = self->team > 1 ? 1 : self->helpers;
  while ((guint64)self->group_lanes * scratch_bytes > local_bytes)
    self->group_lanes /= 2;
  return TRUE;
}

static void choose_shape(SwStepKernel *self, const SwStepKernelParams *params)
{
  const SwDevice *device = self->compute->device;
  gboolean is_cpu = device->kind == SW_DEVICE_CPU;
  guint64 states_bytes =
      MIN(ALL_STATES_BYTES, MIN(device->max_buffer_bytes, device->memory_bytes / 8));
  SwStepShape *shape = &self->shape;

  /* Cores that write to one cache line slow each other down. */
  self->state_bytes = params->state_bytes;
  self->stride_bytes = round_up(params->state_bytes, is_cpu ? 64 : 16);
  shape->splits = sw_source_mentions(params->source, "sw_split");
  shape->round_ms = is_cpu ? 1 : 0.4;
  shape->lanes = (guint32)MIN((guint64)device->compute_units * params->unit_lanes,
                              states_bytes / (self->stride_bytes + sizeof(SwStepTask)));
  shape->lanes = MAX(shape->lanes, 1);
  shape->wave = MIN(device->compute_units, shape->lanes);
  shape->least_lanes = MIN(4 * device->compute_units, shape->lanes);
  self->slots = round_up(shape->lanes, self->helpers);

  if (params->keep == SW_STEP_KEEP_BEST)
    shape->pool_bytes = SW_STEP_MAX_REPORT_BYTES + sizeof(SwStepBlock);
  if (params->keep != SW_STEP_KEEP_RECORDS)
    return;

  shape->record_bytes = params->record_bytes + (params->element_bytes ? LIST_LENGTH_BYTES : 0);
  shape->burst = params->burst;
  shape->pool_bytes = params->buffer_bytes ? (guint32)MIN(params->buffer_bytes, GPU_POOL_BYTES)
                      : is_cpu             ? CPU_POOL_BYTES
                                           : GPU_POOL_BYTES;

  guint64 lane_bytes = sw_step_shape_get_lane_slack(shape);
  guint64 slack_bytes = MAX(lane_bytes * shape->lanes, shape->pool_bytes);
  shape->slack_bytes = (guint32)MAX(MIN(slack_bytes, MOST_SLACK_BYTES), lane_bytes);
  /* The pool is at least one block, however small it was asked to be. */
  shape->pool_bytes = MAX(shape->pool_bytes, (guint32)MIN(lane_bytes, GPU_POOL_BYTES));
}

static guint64 get_common_divisor(guint64 a, guint64 b)
{
  while (b > 0) {
    guint64 rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

/* Neighbouring items tend to cost the same. Striding through runs of them by the golden ratio makes
 * any long stretch of positions, and so any shard, a fair sample. */
static guint64 choose_scatter(guint64 runs)
{
  guint64 scatter = (guint64)((double)runs * 0.6180339887) | 1;

  while (get_common_divisor(scatter, runs) > 1)
    scatter++;
  return scatter;
}

static char *write_epilogue(const SwStepKernel *self, const SwStepKernelParams *params,
                            gboolean scores)
{
  guint64 run_items = params->is_endless ? params->items : MAX(params->items / LEAST_RUNS, 1);
  guint64 runs = params->items / run_items;
  const struct {
    const char *name;
    guint64 value;
  } macros[] = {
      {"RUN_ITEMS", run_items},
      {"RUNS", runs},
      {"SCATTER", choose_scatter(runs)},
      {"SLOTS", self->slots},
      {"STRIDE", self->stride_bytes},
      {"TEAM", self->team},
      {"HELPERS", self->helpers},
      {"GROUP_LANES", self->group_lanes},
      {"SCRATCH_WORDS", sw_divide_up(params->scratch_bytes, 4)},
      {"SPLITS", self->shape.splits},
      {"SCORES", scores},
      {"KEEPS_RECORDS", params->keep == SW_STEP_KEEP_RECORDS},
      {"KEEPS_COUNT", params->keep == SW_STEP_KEEP_COUNT},
      {"KEEPS_BEST", params->keep == SW_STEP_KEEP_BEST},
      {"BURST", params->burst},
      {"FIXED_BYTES", params->fixed_bytes},
      {"LIST_ELEMENT_BYTES", params->element_bytes},
  };
  GString *text = g_string_new(params->macros);

  for (gsize i = 0; i < G_N_ELEMENTS(macros); i++)
    g_string_append_printf(text, "\n#define SW_%s %" G_GUINT64_FORMAT, macros[i].name,
                           macros[i].value);
  g_string_append_printf(text, "\n%s\n%s", sw_embedded_get("engine/step-calls.cl"),
                         sw_embedded_get("engine/step-round.cl"));
  return g_string_free(text, FALSE);
}

/* The source has compiled before, on its own. An error in the engine's part is about how the engine
 * calls it. */
static gboolean explain_failure(const GError *failure, GError **error)
{
  const char *log = strchr(failure->message, '\n');

  if (failure->code != SW_ERROR_BUILD || !log || !strstr(log, "<epilogue>"))
    return sw_fail(error, failure->code, "%s", failure->message);
  return sw_fail(error, SW_ERROR_BUILD, "%s%s",
                 _("The kernel does not compile: sw_init() takes a __global state, the index and "
                   "then the step function’s own parameters; sw_split() takes two states; and "
                   "sw_report() a step and a state."),
                 log);
}

static gboolean build(SwStepKernel *self, const SwStepKernelParams *params, GError **error)
{
  static const char *const names[SW_STEP_N_KERNELS] = {"sw_refill", "sw_advance", "sw_pick"};
  gboolean scores = sw_source_mentions(params->source, "sw_score");
  g_autofree char *epilogue = write_epilogue(self, params, scores);
  g_autofree char *prelude =
      g_strdup_printf("#define SW_TEAM %u\n#define SW_SCRATCH_STRIDE %u\n%s", self->team,
                      self->group_lanes, sw_embedded_get("engine/step.h"));
  SwBuildParams parts = {.prelude = prelude, .epilogue = epilogue};
  g_autoptr(GError) failure = NULL;
  g_auto(cl_program) program = sw_program_build(self->compute, params->source, &parts, &failure);

  if (!program)
    return explain_failure(failure, error);
  for (guint i = 0; i < (scores ? SW_STEP_N_KERNELS : SW_STEP_PICK); i++) {
    self->kernels[i] = sw_program_create_kernel(program, names[i], error);
    if (!self->kernels[i] || !params->bind(self->kernels[i], params->bind_data, error))
      return FALSE;
    for (guint buffer = 0; buffer < SW_STEP_N_BUFFERS; buffer++)
      if (!SW_CL(error, clSetKernelArg, self->kernels[i], self->orders_argument + 1 + buffer,
                 sizeof(cl_mem), &self->buffers[buffer]))
        return FALSE;
  }
  return TRUE;
}

static gboolean allocate(const SwStepKernel *self, cl_mem *memory, gsize size_bytes, GError **error)
{
  cl_int status;

  *memory = clCreateBuffer(self->compute->context, 0, MAX(size_bytes, 16), NULL, &status);
  return sw_cl_check(status, "clCreateBuffer", error);
}

static gboolean make_buffers(SwStepKernel *self, GError **error)
{
  gsize slots = self->slots;
  const gsize sizes[SW_STEP_N_BUFFERS] = {
      [SW_STEP_ROUNDS] = sizeof(SwStepRound) * (SW_PIPELINE_SLOTS * SW_STEP_MOST_ROUNDS + 1),
      [SW_STEP_LISTS] = 2 * slots * sizeof(guint32),
      [SW_STEP_TASKS] = slots * sizeof(SwStepTask),
      [SW_STEP_STATES] = slots * self->stride_bytes,
      [SW_STEP_COPIES] = self->has_peers ? slots * self->stride_bytes : 0,
      [SW_STEP_BEST] = self->stride_bytes,
      [SW_STEP_RANKS] = slots * sizeof(guint64),
  };
  g_autofree void *zeros = g_malloc0(MAX(sizes[SW_STEP_TASKS], sizes[SW_STEP_ROUNDS]));
  SwStepRound start = {.best_rank = SW_STEP_NO_RANK};

  for (guint i = 0; i < SW_STEP_N_BUFFERS; i++)
    if (!allocate(self, &self->buffers[i], sizes[i], error))
      return FALSE;
  for (guint i = 0; i < SW_PIPELINE_SLOTS; i++)
    if (!allocate(self, &self->flights[i].pool,
                  (gsize)self->shape.pool_bytes + self->shape.slack_bytes, error))
      return FALSE;

  self->last_round = SW_PIPELINE_SLOTS * SW_STEP_MOST_ROUNDS;
  return sw_pinned_reserve(&self->rounds, self->compute, sizes[SW_STEP_ROUNDS], error) &&
         sw_step_kernel_write(self, SW_STEP_TASKS, 0, zeros, sizes[SW_STEP_TASKS], error) &&
         sw_step_kernel_write(self, SW_STEP_ROUNDS, 0, zeros, sizes[SW_STEP_ROUNDS], error) &&
         sw_step_kernel_write(self, SW_STEP_ROUNDS, self->last_round * sizeof start, &start,
                              sizeof start, error) &&
         sw_step_kernel_reset_lists(self, error);
}

SwStepKernel *sw_step_kernel_new(const SwCompute *compute, const SwStepKernelParams *params,
                                 GError **error)
{
  g_autoptr(SwStepKernel) self = g_new0(SwStepKernel, 1);

  self->compute = compute;
  self->keep = params->keep;
  self->has_peers = sw_source_mentions(params->source, "sw_peer");
  self->orders_argument = SW_STEP_FIRST_ARGUMENT + params->n_arguments;
  if (!choose_groups(self, params, error))
    return NULL;
  choose_shape(self, params);
  if (!make_buffers(self, error) || !build(self, params, error) ||
      !sw_step_kernel_warm_up(self, error))
    return NULL;
  return g_steal_pointer(&self);
}

void sw_step_kernel_free(SwStepKernel *self)
{
  for (guint i = 0; i < SW_STEP_N_KERNELS; i++)
    g_clear_pointer(&self->kernels[i], clReleaseKernel);
  for (guint i = 0; i < SW_STEP_N_BUFFERS; i++)
    g_clear_pointer(&self->buffers[i], clReleaseMemObject);
  for (guint i = 0; i < SW_PIPELINE_SLOTS; i++)
    g_clear_pointer(&self->flights[i].pool, clReleaseMemObject);
  sw_pinned_clear(&self->rounds);
  g_free(self);
}

const SwStepShape *sw_step_kernel_get_shape(const SwStepKernel *self)
{
  return &self->shape;
}
