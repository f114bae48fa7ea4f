#include "model/sw-trial.h"

#include "store/sw-folder.h"

#define TRIAL_S 0.3
#define POLL_S 0.01

static void estimate_run(SwRun *run, const SwProgress *progress, const SwChoices *choices,
                         SwEstimate *estimate)
{
  g_autoptr(SwCheckpoint) checkpoint = sw_run_get_checkpoint(run);
  g_auto(GStrv) stages = sw_job_list_stage_kernels(choices->job);
  gboolean is_whole = progress->state == SW_RUN_COMPLETE;
  double fraction = is_whole ? 1 : progress->fraction;
  double growing_bytes = 0;

  *estimate = (SwEstimate){.total_s = -1, .disk_bytes = progress->disk_bytes};
  if (!(fraction > 0) || progress->lanes->len == 0)
    return;

  /* The first slices are small and slow, which the run's own estimate allows for. */
  double whole_s = !is_whole && progress->left_s >= 0 ? progress->slicing_s + progress->left_s
                                                      : progress->slicing_s / fraction;
  double share = choices->max_time_s > 0 ? MIN(choices->max_time_s / whole_s, 1) : 1;
  if (choices->max_results > 0 && progress->results > 0)
    share = MIN(share, fraction * (double)choices->max_results / (double)progress->results);

  for (guint i = 0; i < checkpoint->files->len; i++)
    if (g_array_index(checkpoint->files, SwDataFile, i).kind == SW_FILE_RESULTS)
      growing_bytes += (double)g_array_index(checkpoint->files, SwDataFile, i).length_bytes;
  estimate->disk_bytes += (guint64)CLAMP(growing_bytes * (share / fraction - 1), 0, 0x1p62);
  estimate->total_s = whole_s * share;
  estimate->is_guess = !is_whole && progress->is_guess;
  if (progress->lanes->len == 1 && !stages[0] && !sw_job_get(choices->job, "repeat"))
    estimate->one_launch_s = whole_s * g_array_index(progress->lanes, SwLane, 0).pace.busy_share;
  estimate->lacks_room =
      (gint64)estimate->disk_bytes > sw_folder_get_room_bytes(g_get_user_data_dir());
}

static gboolean run_in(const char *folder, const SwChoices *choices, SwEstimate *estimate,
                       GCancellable *cancellable, GError **error)
{
  SwRunParams params = sw_choices_get_params(choices);

  params.folder = folder;
  params.max_time_s = TRIAL_S;
  params.is_temporary = TRUE;

  g_autoptr(SwRun) run = sw_run_start(&params);
  while (!sw_run_wait(run, POLL_S))
    if (g_cancellable_is_cancelled(cancellable))
      sw_run_stop(run);

  g_autoptr(SwProgress) progress = sw_run_get_progress(run);
  if (progress->state == SW_RUN_FAILED) {
    g_propagate_error(error, g_steal_pointer(&progress->error));
    return FALSE;
  }
  estimate_run(run, progress, choices, estimate);
  return TRUE;
}

/* Also those that a killed window left behind. One that is still in use cannot be locked. */
static void delete_trials(const char *trials)
{
  g_autoptr(GDir) folders = g_dir_open(trials, 0, NULL);

  for (const char *name; folders && (name = g_dir_read_name(folders));) {
    g_autofree char *folder = g_build_filename(trials, name, NULL);
    g_autoptr(SwFolderLock) lock = sw_folder_lock(folder, NULL);

    if (lock)
      sw_folder_delete(lock, NULL);
  }
}

gboolean sw_trial_run(const SwChoices *choices, SwEstimate *estimate, GCancellable *cancellable,
                      GError **error)
{
  /* Not the temporary folder, which may be in memory: the trial writes results at full speed. */
  g_autofree char *trials = g_build_filename(g_get_user_cache_dir(), "slicewatch", "trials", NULL);
  g_autofree char *name = g_uuid_string_random();
  g_autofree char *folder = g_build_filename(trials, name, NULL);
  gboolean succeeded = run_in(folder, choices, estimate, cancellable, error);

  delete_trials(trials);
  return succeeded;
}
