/* What slicing an item job costs: a whole run through the engine, beside one launch of the same
 * kernel and beside a launch-and-wait loop with the same longest launch.
 *
 *   bench-slicing [SECONDS [SLICE_MS...]] */

#include <stdio.h>
#include <time.h>

#include "run/sw-run.h"
#include "slicer/sw-item-kernel.h"
#include "store/sw-slice-log.h"
#include "sw-test.h"

typedef struct {
  const char *name;
  cl_uint arguments[3];
} Load;

typedef struct {
  double time_s;
  guint64 results;
  double host_share;
  double on_target_share;
  double longest_ms;
} Timing;

typedef struct {
  SwCompute *compute;
  SwItemKernel *kernel;
  const char *path;
  const Load *load;
  guint64 items;
} Bench;

static void check(gboolean succeeded, GError *const *error)
{
  if (!succeeded)
    g_error("%s", (*error)->message);
}

static double get_clock_s(clockid_t clock)
{
  struct timespec now = {0};

  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Contiguous launches of `launch_items`, each waited for, with its counters read. */
static Timing launch_by_hand(const Bench *bench, guint64 items, guint64 launch_items)
{
  double began_s = get_clock_s(CLOCK_MONOTONIC),
         began_cpu_s = get_clock_s(CLOCK_PROCESS_CPUTIME_ID);
  g_autoptr(GError) error = NULL;
  /* One long launch is quickest in the smallest tiles, which leave the least tail. */
  double density = launch_items == items ? 1e9 : 0;
  Timing timing = {0};

  for (guint64 first = 0; first < items; first += launch_items) {
    SwLattice lattice = {.first = first, .columns = MIN(launch_items, items - first), .rows = 1};
    SwLaunch launch = {.queue = bench->compute->queue};
    SwItemTally tally = {0};

    check(sw_item_kernel_enqueue(bench->kernel, &launch, &lattice, 0, density, 0, &error) &&
              SW_CL(&error, clFinish, launch.queue) &&
              sw_item_kernel_get_tally(bench->kernel, &launch, &tally, &error),
          &error);
    clReleaseEvent(launch.first);
    clReleaseEvent(launch.done);
    timing.results += tally.records;
  }
  timing.time_s = get_clock_s(CLOCK_MONOTONIC) - began_s;
  timing.host_share = (get_clock_s(CLOCK_PROCESS_CPUTIME_ID) - began_cpu_s) / timing.time_s;
  return timing;
}

/* Of this process and its children; negative once there are none. */
static double get_host_s(void)
{
  g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
  const char *thread;

  while ((thread = g_dir_read_name(threads))) {
    g_autofree char *path = g_build_filename("/proc/self/task", thread, "children", NULL);
    g_autofree char *children = NULL;
    clockid_t clock;

    if (g_file_get_contents(path, &children, NULL, NULL) && *children &&
        clock_getcpuclockid((pid_t)g_ascii_strtoll(children, NULL, 10), &clock) == 0)
      return get_clock_s(clock) + get_clock_s(CLOCK_PROCESS_CPUTIME_ID);
  }
  return -1;
}

static double watch_host_share(SwRun *run)
{
  double first_s = 0, first_host_s = -1, share = 0;

  while (!sw_run_wait(run, 0.4)) {
    g_autoptr(SwProgress) progress = sw_run_get_progress(run);
    if (progress->fraction < 0.05 || progress->fraction > 0.85)
      continue;

    double host_s = get_host_s(), now_s = get_clock_s(CLOCK_MONOTONIC);
    if (first_host_s < 0) {
      first_host_s = host_s;
      first_s = now_s;
    } else if (host_s > 0) {
      share = (host_s - first_host_s) / (now_s - first_s);
    }
  }
  return share;
}

static Timing run_sliced(const Bench *bench, double slice_ms)
{
  static const char *const names[] = {"rounds", "tail", "keep_bits"};
  const char *devices[] = {bench->compute->device->id, NULL};
  g_autoptr(GError) error = NULL;
  g_autoptr(SwJob) job = sw_job_open(bench->path, &error);
  g_autofree char *size = g_strdup_printf("%" G_GUINT64_FORMAT, bench->items);

  check(job != NULL, &error);
  sw_job_set(job, "size", size);
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *value = g_strdup_printf("%u", bench->load->arguments[i]);
    sw_job_set_value(job, names[i], value);
  }

  g_autoptr(SwRun) run =
      sw_run_start(&(SwRunParams){.job = job, .devices = devices, .slice_ms = slice_ms});
  Timing timing = {.host_share = watch_host_share(run)};
  g_autoptr(SwProgress) progress = sw_run_get_progress(run);
  g_autofree SwSlice *slices = g_new0(SwSlice, progress->slices);

  check(progress->state == SW_RUN_COMPLETE, &progress->error);
  check(sw_slice_log_read(progress->folder, 0, slices, progress->slices, &error), &error);
  for (guint64 i = 0; i < progress->slices; i++)
    timing.on_target_share += (slices[i].time_ms <= 1.5 * slice_ms) / (double)progress->slices;
  timing.time_s = progress->slicing_s;
  timing.results = progress->results;
  timing.longest_ms = progress->longest_slice_ms;
  return timing;
}

static void measure(Bench *bench, double seconds, char *const *slice_times)
{
  double time_s = 0;

  for (cl_uint i = 0; i < G_N_ELEMENTS(bench->load->arguments); i++)
    clSetKernelArg(sw_item_kernel_get_handle(bench->kernel), SW_ITEM_FIRST_ARGUMENT + i,
                   sizeof(cl_uint), &bench->load->arguments[i]);
  launch_by_hand(bench, 1, 1);
  for (bench->items = 1024; time_s < 0.1;) {
    bench->items *= 2;
    time_s = launch_by_hand(bench, bench->items, bench->items).time_s;
  }
  bench->items = (guint64)((double)bench->items * seconds / time_s);

  Timing one = launch_by_hand(bench, bench->items, bench->items);
  for (char *const *text = slice_times; *text; text++) {
    double slice_ms = g_ascii_strtod(*text, NULL);
    Timing sliced = run_sliced(bench, slice_ms);
    /* The loop's cost is large enough to show in a fifth of the work. */
    guint64 launch_items = (guint64)((double)bench->items * slice_ms / 1e3 / one.time_s) + 1;
    Timing loop = launch_by_hand(bench, bench->items / 5, launch_items);

    g_assert_cmpuint(sliced.results, ==, one.results);
    printf("%-13s %5g %8.3f %+9.2f%% %+7.2f%% %9.1f%% %8.1f %8.1f%% %7.0f%% %8" G_GUINT64_FORMAT
           "\n",
           bench->load->name, slice_ms, one.time_s, 100 * (sliced.time_s / one.time_s - 1),
           100 * (5 * loop.time_s / one.time_s - 1), 100 * sliced.on_target_share,
           sliced.longest_ms, 100 * sliced.host_share, 100 * loop.host_share, one.results);
    fflush(stdout);
  }
}

int main(int argc, char **argv)
{
  static const Load loads[] = {
      {"cheap", {2, 1, 28}},
      {"heavy", {8000, 1, 18}},
      {"heavy-tailed", {4000, 16, 18}},
  };
  double seconds = argc > 1 ? g_ascii_strtod(argv[1], NULL) : 5.2;
  g_auto(GStrv) slice_times = argc > 2 ? g_strdupv(argv + 2) : g_strsplit("8 4", " ", 0);
  g_autoptr(GError) error = NULL;

  argc = 1;
  sw_test_init(&argc, &argv);

  g_autofree char *path = g_test_build_filename(G_TEST_DIST, "bench", "slicing.cl", NULL);
  g_autoptr(GPtrArray) devices = sw_device_discover();
  SwDevice *device = sw_device_choose(devices, g_getenv("SW_TEST_DEVICE"), &error);
  check(device != NULL, &error);
  g_autoptr(SwCompute) compute = sw_compute_new(device, NULL, &error);
  check(compute != NULL, &error);
  g_autoptr(SwSource) source = sw_source_new(&(SwSourceParams){.path = path}, &error);
  check(source != NULL, &error);

  SwItemKernelParams params = {source,
                               "#define SW_FUNCTION search\n"
                               "#define SW_PARAMETERS , uint sw_a, uint sw_b, uint sw_c\n"
                               "#define SW_ARGUMENTS , sw_a, sw_b, sw_c\n",
                               sizeof(cl_ulong)};
  g_autoptr(SwItemKernel) kernel = sw_item_kernel_new(compute, &params, SW_PASS_ONLY, &error);
  check(kernel != NULL, &error);
  if (device->has_limit != SW_ANSWER_NO && device->kind != SW_DEVICE_CPU) {
    printf("Skipped: one long launch could be killed on %s.\n", device->name);
    return 0;
  }

  printf("Slicing item jobs on %s; results checked equal in number\n", device->name);
  printf("%-13s %5s %8s %10s %8s %10s %8s %9s %8s %8s\n", "items", "ms", "one (s)", "Slicewatch",
         "loop", "<=1.5x", "longest", "host CPU", "loop CPU", "results");
  for (gsize i = 0; i < G_N_ELEMENTS(loads); i++)
    measure(&(Bench){compute, kernel, path, &loads[i]}, seconds, slice_times);
  return 0;
}
