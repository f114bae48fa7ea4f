/* The emulated watchdog does to a plain OpenCL program what the recovery tests rely on. Each
 * program is a subprocess, because a kill lasts as long as its process. */

#include <unistd.h>

#include "device/sw-compute.h"
#include "sw-test-watchdog.h"

#define GROUPS 8
#define FOR_EVER G_MAXUINT64

static const char *source = "kernel void count(global uint *runs, ulong rounds) {"
                            "  for (volatile ulong i = 0; i < rounds; i++);"
                            "  runs[get_group_id(0)]++;"
                            "}";

typedef struct {
  const char *name;
  SwTestWatchdog watchdog;
  guint64 rounds;
  const char *seen; /* a pattern for what the program prints */
  guint kills;
} Case;

/* Each launch prints the result of its enqueue, of clFinish(), its status, and the read after it.
 */
static const Case cases[] = {
    {"calm", {0}, 1, "0 0 0 0 11111111\n0 0 0 0 22222222\n0 0 0 0 33333333\n", 0},
    {"forced/nvidia",
     {.kill_at = 2},
     1,
     "0 0 0 0 11111111\n0 -36 -9999 -5 00000000\n-5 *no context\n",
     1},
    {"forced/intel",
     {.kill_at = 1, .manner = "intel"},
     1,
     "0 -5 -777 -5 00000000\n-5 *no context\n",
     1},
    {"forced/abort", {.kill_at = 2, .manner = "abort"}, 1, "0 0 0 0 11111111\n", 1},
    {"forced/hang", {.kill_at = 2, .manner = "hang"}, 1, "0 0 0 0 11111111\nhung\n", 1},
    {"forced/silent",
     {.kill_at = 2, .manner = "silent"},
     1,
     "*\n0 0 0 0 22221111\n0 0 0 0 22221111\n",
     1},
    {"forced/silent-once",
     {.kill_at = 2, .manner = "silent-once"},
     1,
     "*\n0 0 0 0 22221111\n0 0 0 0 33332222\n",
     1},
    {"limit/nvidia", {.limit_ms = 100}, FOR_EVER, "0 -36 -9999 -5 00000000\n*no context\n", 1},
    {"limit/abort", {.limit_ms = 100, .manner = "abort"}, FOR_EVER, "", 1},
    {"limit/hang", {.limit_ms = 100, .manner = "hang"}, FOR_EVER, "hung\n", 1},
    {"limit/silent", {.limit_ms = 100, .manner = "silent"}, FOR_EVER, "0 0 0 0 00000000\n*", 1},
    {"skew", {.limit_ms = 600000, .skews_times = TRUE}, 10000000, "*skewed\n*", 0},
};

static gpointer report_hang(gpointer unused)
{
  const SwTestWatchdog watchdog = {.folder = g_getenv("SW_WATCHDOG_FOLDER")};
  while (sw_test_watchdog_count_kills(&watchdog) == 0)
    g_usleep(10000);
  g_usleep(300000);
  g_print("hung\n");
  _exit(0);
}

static gboolean is_skewed(cl_event event, gint64 wall_us)
{
  cl_ulong start_ns = 0, end_ns = 0;
  clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start_ns, &start_ns, NULL);
  clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end_ns, &end_ns, NULL);
  return end_ns > start_ns && (gint64)(end_ns - start_ns) * 40 < wall_us * 1000;
}

static void launch(const Case *row, cl_command_queue queue, cl_kernel kernel, cl_mem runs)
{
  cl_event event = NULL;
  cl_int status = 0;
  cl_uint counts[GROUPS] = {0};
  gint64 start_us = g_get_monotonic_time();
  cl_int enqueued = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){GROUPS}, &(size_t){1},
                                           0, NULL, &event);
  cl_int finished = clFinish(queue);
  if (event)
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (row->watchdog.skews_times)
    g_print("%s\n", is_skewed(event, g_get_monotonic_time() - start_us) ? "skewed" : "true");
  cl_int read = clEnqueueReadBuffer(queue, runs, CL_TRUE, 0, sizeof counts, counts, 0, NULL, NULL);
  g_print("%d %d %d %d ", enqueued, finished, status, read);
  for (gsize i = 0; i < GROUPS; i++)
    g_print("%u", counts[i]);
  g_print("\n");
}

static G_NORETURN void run_program(const Case *row)
{
  GPtrArray *devices = sw_device_discover();
  const SwDevice *device = sw_device_choose(devices, "gpu0", NULL);
  g_assert_cmpuint(devices->len, ==, 1);
  g_assert_cmpint(device->has_display, ==, SW_ANSWER_YES);
  g_assert_cmpfloat(device->limit_ms, ==, row->watchdog.limit_ms ? row->watchdog.limit_ms : 2000);
  if (g_strcmp0(row->watchdog.manner, "hang") == 0)
    g_thread_new("hang", report_hang, NULL);

  cl_context context = sw_compute_new(device, NULL, NULL)->context;
  cl_command_queue queue =
      clCreateCommandQueue(context, device->handle, CL_QUEUE_PROFILING_ENABLE, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  g_assert_cmpint(clBuildProgram(program, 0, NULL, "", NULL, NULL), ==, CL_SUCCESS);
  cl_kernel kernel = clCreateKernel(program, "count", NULL);
  cl_uint zeros[GROUPS] = {0};
  cl_mem runs = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &runs);
  clSetKernelArg(kernel, 1, sizeof row->rounds, &row->rounds);

  for (int i = 0; i < 3; i++)
    launch(row, queue, kernel, runs);
  if (!sw_compute_new(device, NULL, NULL))
    g_print("no context\n");
  _exit(0);
}

static void test_case(gconstpointer data)
{
  const Case *row = data;
  if (g_test_subprocess()) {
    sw_test_remove_scratch();
    run_program(row);
  }

  sw_test_watchdog_apply(&row->watchdog);
  g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_assert_cmpint(g_test_trap_has_passed(), ==, g_strcmp0(row->watchdog.manner, "abort") != 0);
  g_test_trap_assert_stdout(row->seen);
  g_assert_cmpuint(sw_test_watchdog_count_kills(&row->watchdog), ==, row->kills);

  if (row->watchdog.kill_at && !row->watchdog.manner) {
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
    g_test_trap_assert_stdout(cases[0].seen);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/emulator/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_case);
  }
  return g_test_run();
}
