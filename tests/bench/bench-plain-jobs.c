/* Whole plain jobs as the app runs them: cost cliffs, the time left, and many short rounds. */

#include "run/sw-run.h"
#include "sw-test-plain.h"
#include "sw-test.h"

#include <math.h>

#define SOURCE "bench/bench-plain.cl"
#define HEAT "../examples/heat/heat.cl"
#define ROUNDS 10000
#define TRIES 3

typedef struct {
  double slicing_ms;
  double longest_ms;
  double target_ms;
  double estimate_error; /* of the first time left that was shown once 5% was done */
} Outcome;

static const SwDevice *get_device(void)
{
  return sw_test_plain_get_compute()->device;
}

/* `settings` go on from the start of a job file's [job] group. */
static Outcome run_job(const char *source, const char *settings)
{
  g_autofree char *text = g_strdup_printf("[job]\nversion=1\nsource=%s/%s\n%s",
                                          g_getenv("G_TEST_SRCDIR"), source, settings);
  g_autoptr(GError) error = NULL;
  g_autoptr(SwJob) job = sw_job_open(sw_test_write("bench.job", text), &error);
  const char *devices[] = {get_device()->id, NULL};
  double promised_s = NAN, promised_at_s = 0;

  g_assert_no_error(error);
  g_autoptr(SwRun) run =
      sw_run_start(&(SwRunParams){.job = job, .devices = devices, .is_temporary = TRUE});
  while (!sw_run_wait(run, 0.01)) {
    g_autoptr(SwProgress) progress = isnan(promised_s) ? sw_run_get_progress(run) : NULL;

    if (progress && progress->fraction >= 0.05) {
      promised_s = progress->left_s;
      promised_at_s = progress->slicing_s;
    }
  }

  g_autoptr(SwProgress) end = sw_run_get_progress(run);
  g_assert_no_error(end->error);
  return (Outcome){end->slicing_s * 1e3, end->longest_slice_ms,
                   sw_pace_make(get_device(), SW_PROFILE_BALANCED, 0).target_ms,
                   promised_s / (end->slicing_s - promised_at_s) - 1};
}

/* How many dear items the device gets through in a second. */
static double measure_rate(cl_uint iterations, guint64 local)
{
  g_auto(cl_program) program = sw_test_plain_build(SOURCE, NULL);
  g_auto(cl_kernel) kernel = sw_test_plain_kernel(program, "compute");
  g_auto(cl_mem) out = sw_test_plain_buffer(NULL, sizeof(float));
  SwRange range = {1, {local * get_device()->compute_units * 64, 1, 1}, {local, 1, 1}, {0}};

  sw_test_plain_set(kernel, 0, out);
  sw_test_plain_set(kernel, 1, iterations);
  sw_test_plain_launch_ms(kernel, &range, 1);
  return (double)range.size[0] / sw_test_plain_launch_ms(kernel, &range, 1) * 1e3;
}

static void bench_cliffs(void)
{
  static const struct {
    const char *title;
    guint dims, dimension, from, to;
  } cliffs[] = {
      {"no cliff", 1, 0, 0, 1000},
      {"the last 30%", 1, 0, 700, 1000},
      {"a 2% band", 1, 0, 610, 630},
      {"a vertical 2% band", 2, 0, 610, 630},
      {"a horizontal 2% band", 2, 1, 610, 630},
  };
  gboolean is_gpu = get_device()->kind == SW_DEVICE_GPU;
  guint iterations = is_gpu ? 100 : 20, side = is_gpu ? 16 : 8;
  double dear_items = 2.5 * measure_rate(1000 * iterations, side * side);

  g_print("%-24s %10s %10s %10s %12s\n", "1000x dearer in", "run", "target", "longest",
          "time left");
  for (gsize i = 0; i < G_N_ELEMENTS(cliffs); i++) {
    double groups = dear_items * 1000 / (cliffs[i].to - cliffs[i].from) / (side * side);
    double length = round(sqrt(groups)) * side;
    g_autofree char *range =
        cliffs[i].dims == 1
            ? g_strdup_printf("size=%.0f\nlocal=%u", round(groups) * side * side, side * side)
            : g_strdup_printf("size=%.0f,%.0f\nlocal=%u,%u", length, length, side, side);
    g_autofree char *settings = g_strdup_printf(
        "kernel=cliff\n%s\n[values]\nout=zeros:1\niterations=%u\ndimension=%u\nfrom=%u\nto=%u\n",
        range, iterations, cliffs[i].dimension, cliffs[i].from, cliffs[i].to);
    Outcome outcome = run_job(SOURCE, settings);

    g_print("%-24s %7.0f ms %7.0f ms %7.1f ms %+11.1f%%\n", cliffs[i].title, outcome.slicing_ms,
            outcome.target_ms, outcome.longest_ms, 100 * outcome.estimate_error);
  }
}

static void print_against_loop(const char *title, double loop_ms, const char *source,
                               const char *settings)
{
  double job_ms = INFINITY;

  for (guint i = 0; i < TRIES; i++)
    job_ms = MIN(job_ms, run_job(source, settings).slicing_ms);
  g_print("%-32s %9.1f ms %9.1f ms %+8.1f%%\n", title, loop_ms, job_ms,
          100 * (job_ms / loop_ms - 1));
}

static double time_heat_loop_ms(cl_kernel kernel, size_t side)
{
  cl_command_queue queue = sw_test_plain_get_compute()->queue;
  g_auto(cl_mem) a = sw_test_plain_buffer(NULL, side * side * sizeof(float));
  g_auto(cl_mem) b = sw_test_plain_buffer(NULL, side * side * sizeof(float));
  size_t global[] = {side, side}, local[] = {32, 8};
  gint64 start_us = g_get_monotonic_time();

  for (cl_uint round = 0; round < ROUNDS; round++) {
    sw_test_plain_set(kernel, round % 2, a);
    sw_test_plain_set(kernel, 1 - round % 2, b);
    clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL);
  }
  g_assert_cmpint(clFinish(queue), ==, CL_SUCCESS);
  return (double)(g_get_monotonic_time() - start_us) / 1e3;
}

static void bench_heat(size_t side)
{
  g_auto(cl_program) program = sw_test_plain_build(HEAT, NULL);
  g_auto(cl_kernel) kernel = sw_test_plain_kernel(program, "diffuse");
  float rate = 0.25F;
  double loop_ms = INFINITY;

  sw_test_plain_set(kernel, 2, rate);
  for (guint i = 0; i < TRIES; i++)
    loop_ms = MIN(loop_ms, time_heat_loop_ms(kernel, side));

  g_autofree char *title = g_strdup_printf("heat, %zu x %zu", side, side);
  g_autofree char *settings =
      g_strdup_printf("kernel=diffuse\nsize=%zu,%zu\nlocal=32,8\nrepeat=%d\nswap=grid,next\n"
                      "[values]\ngrid=zeros:size\nnext=zeros:size\nrate=0.25\n",
                      side, side, ROUNDS);
  print_against_loop(title, loop_ms, HEAT, settings);
}

static double time_flag_loop_ms(cl_kernel kernel, size_t size)
{
  cl_command_queue queue = sw_test_plain_get_compute()->queue;
  g_auto(cl_mem) cells = sw_test_plain_buffer(NULL, size * sizeof(cl_uint));
  g_auto(cl_mem) flag = sw_test_plain_buffer(NULL, sizeof(cl_uint));
  cl_uint zero = 0, moved = 1;
  size_t local = 256;
  gint64 start_us = g_get_monotonic_time();

  sw_test_plain_set(kernel, 0, cells);
  sw_test_plain_set(kernel, 1, flag);
  while (moved) {
    clEnqueueWriteBuffer(queue, flag, CL_FALSE, 0, sizeof zero, &zero, 0, NULL, NULL);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &local, 0, NULL, NULL);
    g_assert_cmpint(
        clEnqueueReadBuffer(queue, flag, CL_TRUE, 0, sizeof moved, &moved, 0, NULL, NULL), ==,
        CL_SUCCESS);
  }
  return (double)(g_get_monotonic_time() - start_us) / 1e3;
}

static void bench_flag(void)
{
  g_auto(cl_program) program = sw_test_plain_build(SOURCE, NULL);
  g_auto(cl_kernel) kernel = sw_test_plain_kernel(program, "settle");
  cl_uint goal = ROUNDS - 1;
  double loop_ms = INFINITY;

  sw_test_plain_set(kernel, 2, goal);
  for (guint i = 0; i < TRIES; i++)
    loop_ms = MIN(loop_ms, time_flag_loop_ms(kernel, 65536));

  g_autofree char *settings =
      g_strdup_printf("kernel=settle\nsize=65536\nlocal=256\nwhile=moved\nrepeat=1M\n"
                      "[values]\ncells=zeros:size\nmoved=zeros:1\ngoal=%u\n",
                      goal);
  print_against_loop("a flag read after each round", loop_ms, SOURCE, settings);
}

static void bench_rounds(void)
{
  g_print("%-32s %12s %12s\n", "10,000 rounds of", "host loop", "job");
  bench_heat(256);
  bench_heat(get_device()->kind == SW_DEVICE_GPU ? 2048 : 512);
  bench_flag();
}

/* Choose one table with -p /cliffs or -p /rounds. */
int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_print("%s\n", get_device()->name);
  g_test_add_func("/cliffs", bench_cliffs);
  g_test_add_func("/rounds", bench_rounds);
  return g_test_run();
}
