/* How fast `tournament` searches, and how soon it reaches a distance.
 * Usage: bench-tournament [FILE GOAL SECONDS [SEED...]]
 * Without arguments: 16 teams in a ring, on the device and on one core of PoCL. A move is a pair of
 * teams or of rounds, all of whose partial exchanges are priced. */

#include <stdio.h>

#include "run/sw-run.h"
#include "sw-test.h"

#define GPU_TEAM 32 /* as in the job file */

static gboolean search(const SwJob *job, const char *device, const char *label, double goal,
                       double most_s)
{
  const char *const devices[] = {device, NULL};
  SwRunParams params = {
      .job = job, .devices = device && *device ? devices : NULL, .max_time_s = most_s};
  g_autoptr(SwRun) run = sw_run_start(&params);
  g_autoptr(SwProgress) progress = NULL;
  const SwDevice *used;

  for (gboolean has_ended = FALSE; !has_ended;) {
    has_ended = sw_run_wait(run, 0.02);
    g_clear_pointer(&progress, sw_progress_free);
    progress = sw_run_get_progress(run);
    if (progress->score <= goal)
      sw_run_stop(run);
  }
  if (progress->error) {
    printf("%s: %s\n", label, progress->error->message);
    return FALSE;
  }
  used = g_array_index(progress->lanes, SwLane, 0).device;
  printf("%-20s %-6s %8.0f %10.2f %8.2f %10.1f %12.1f\n", label, used->id, progress->score,
         progress->slicing_s, progress->wall_s,
         progress->items * (used->kind == SW_DEVICE_CPU ? 1 : GPU_TEAM) / progress->slicing_s / 1e6,
         progress->longest_slice_ms);
  fflush(stdout);
  return TRUE;
}

static gboolean compare_speeds(SwJob *job, const char *device)
{
  sw_job_set(job, "size", "16");
  if (!search(job, device, "CIRC16", 0, 2))
    return FALSE;
  g_setenv("POCL_MAX_PTHREAD_COUNT", "1", TRUE);
  g_setenv("POCL_CPU_MAX_CU_COUNT", "1", TRUE);
  return search(job, "cpu0", "CIRC16, one core", 0, 2);
}

static gboolean reach_goal(SwJob *job, const char *device, char **args)
{
  static const char *const first_seed[] = {"1", NULL};
  g_autofree char *name = g_path_get_basename(args[0]);
  g_autofree char *file = g_strconcat("@", args[0], NULL);

  sw_job_set_value(job, "distances", file);
  for (const char *const *seed = args[3] ? (const char *const *)args + 3 : first_seed; *seed;
       seed++) {
    g_autofree char *label = g_strdup_printf("%s, seed %s", name, *seed);
    sw_job_set_value(job, "seed", *seed);
    if (!search(job, device, label, g_ascii_strtod(args[1], NULL), g_ascii_strtod(args[2], NULL)))
      return FALSE;
  }
  return TRUE;
}

int main(int argc, char **argv)
{
  g_autoptr(SwJob) job = NULL;
  const char *device = g_getenv("SW_TEST_DEVICE");

  sw_test_init(&argc, &argv);
  job = sw_job_open("tournament", NULL);
  puts("instance             device     best search (s) wall (s)  M moves/s longest (ms)");
  return (argc > 3 ? reach_goal(job, device, argv + 1) : compare_speeds(job, device)) ? 0 : 1;
}
