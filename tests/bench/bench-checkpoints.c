/* What checkpoints cost, and how much work a kill -9 would lose at the worst moment.
 * Usage: bench-checkpoints [SECONDS] */

#include "run/sw-run.h"
#include "store/sw-slice-log.h"
#include "sw-test.h"

#define LEAST_STALL_S 0.0005

typedef struct {
  const char *title, *job, *size, *repeat, *rounds;
} Case;

static const Case cases[] = {
    {"item job, records", "emit.job", "2^32", NULL, "500000"},
    {"plain job, 96 MB in place", "in-place.job", "24M", "1000000", "2000"},
};

typedef struct {
  double time_s;
  guint64 items;
} Sample;

/* Follows the run to its end, comparing what it has done with what its folder holds. */
static double measure_worst_loss_s(SwRun *run, const char *folder, guint *saves)
{
  g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
  double worst_s = 0;
  guint64 saved_items = 0;
  for (guint first_unsaved = 0; !sw_run_wait(run, 0.05);) {
    g_autoptr(SwProgress) progress = sw_run_get_progress(run);
    g_autoptr(SwCheckpoint) saved = progress->items ? sw_checkpoint_load(folder, NULL) : NULL;
    if (!saved)
      continue;
    Sample now = {progress->wall_s, progress->items};
    g_array_append_val(samples, now);
    while (first_unsaved + 1 < samples->len &&
           g_array_index(samples, Sample, first_unsaved).items < saved->items)
      first_unsaved++;
    worst_s = MAX(worst_s, now.time_s - g_array_index(samples, Sample, first_unsaved).time_s);
    *saves += saved->items > saved_items;
    saved_items = saved->items;
  }
  return worst_s;
}

/* Every noticeable gap between launches is charged to checkpoints, whatever its cause. */
static double measure_stall_share(const char *folder, guint64 count)
{
  g_autofree SwSlice *slices = g_new(SwSlice, count);
  g_assert_true(sw_slice_log_read(folder, 0, slices, count, NULL));
  double stalled_s = 0, busy_until_s = slices[0].start_s;
  for (const SwSlice *slice = slices; slice < slices + count; slice++) {
    if (slice->start_s - busy_until_s > LEAST_STALL_S)
      stalled_s += slice->start_s - busy_until_s;
    busy_until_s = MAX(busy_until_s, slice->start_s + slice->time_ms / 1e3);
  }
  return stalled_s / (busy_until_s - slices[0].start_s);
}

static void measure(const Case *row, double seconds)
{
  g_autofree char *path =
      g_build_filename(g_getenv("G_TEST_SRCDIR"), "recovery", "jobs", row->job, NULL);
  g_autoptr(SwJob) job = sw_job_open(path, NULL);
  sw_job_set(job, "size", row->size);
  sw_job_set_value(job, "rounds", row->rounds);
  if (row->repeat)
    sw_job_set(job, "repeat", row->repeat);

  g_autofree char *folder = g_dir_make_tmp("slicewatch-bench-XXXXXX", NULL);
  const char *const devices[] = {g_getenv("SW_TEST_DEVICE"), NULL};
  g_autoptr(SwRun) run = sw_run_start(&(SwRunParams){job, folder, devices, .max_time_s = seconds});
  guint saves = 0;
  double loss_s = measure_worst_loss_s(run, folder, &saves);
  g_autoptr(SwProgress) end = sw_run_get_progress(run);
  g_assert_no_error(end->error);
  g_print("%-28s %11u %13.2f%% %13.1f s\n", row->title, saves,
          100 * measure_stall_share(folder, end->slices), loss_s);
  sw_test_remove_tree(folder);
}

int main(int argc, char **argv)
{
  double seconds = argc > 1 ? g_ascii_strtod(argv[1], NULL) : 20;
  g_print("%-28s %11s %14s %15s\n", "", "checkpoints", "device stalled", "most work lost");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    measure(&cases[i], cases[i].repeat ? seconds : seconds / 3);
  return 0;
}
