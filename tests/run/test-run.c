#include "run/sw-run.h"

#include "run/sw-query.h"
#include "store/sw-slice-log.h"
#include "store/sw-table.h"
#include "sw-test.h"

static SwRun *start(const char *size, SwRunParams params)
{
  const char *devices[] = {g_getenv("SW_TEST_DEVICE"), NULL};
  g_autoptr(SwJob) job = size ? sw_job_open("primes", NULL) : NULL;

  if (job)
    sw_job_set(job, "size", size);
  params.job = job;
  params.devices = devices;
  params.folder = sw_test_path("run");
  return sw_run_start(&params);
}

static SwProgress *await(SwRun *run, SwRunState state, guint64 slices)
{
  for (;;) {
    gboolean has_ended = sw_run_wait(run, 0.005);
    g_autoptr(SwProgress) progress = sw_run_get_progress(run);

    if (progress->state == state && progress->slices >= slices)
      return g_steal_pointer(&progress);
    if (has_ended)
      g_error("The run ended in state %d: %s", progress->state,
              progress->error ? progress->error->message : "");
  }
}

/* Once every launch in flight has been reported and committed. */
static SwProgress *await_quiet(SwRun *run)
{
  for (;;) {
    g_autoptr(SwProgress) before = await(run, SW_RUN_PAUSED, 0);
    sw_run_wait(run, 0.3);
    g_autoptr(SwProgress) after = await(run, SW_RUN_PAUSED, 0);
    g_autoptr(SwCheckpoint) checkpoint = sw_run_get_checkpoint(run);

    if (after->slices == before->slices && checkpoint->items == after->items)
      return g_steal_pointer(&after);
  }
}

static void test_pause_change_profile_and_stop(void)
{
  g_autoptr(SwRun) run = start("2^50", (SwRunParams){.is_watched = TRUE});
  g_autoptr(SwProgress) running = await(run, SW_RUN_RUNNING, 20);

  sw_run_pause(run);
  g_autoptr(SwProgress) paused = await_quiet(run);
  g_autoptr(SwCheckpoint) checkpoint = sw_run_get_checkpoint(run);
  g_autoptr(SwTable) table = sw_table_open(paused->folder, checkpoint, NULL, NULL);
  g_assert_cmpuint(sw_table_get_n_rows(table), ==, paused->results);
  g_assert_nonnull(sw_table_get_partial_note(table));

  sw_run_set_profile(run, SW_PROFILE_SMOOTH);
  sw_run_continue(run);
  g_autoptr(SwProgress) smooth = await(run, SW_RUN_RUNNING, paused->slices + 20);
  SwSlice slices[2];
  g_assert_true(sw_slice_log_read(smooth->folder, smooth->slices - 2, slices, 2, NULL));
  g_assert_cmpfloat(slices[1].target_ms, <,
                    g_array_index(running->lanes, SwLane, 0).pace.target_ms);
  g_assert_cmpfloat(slices[1].start_s, >, slices[0].start_s + slices[0].time_ms / 1e3);

  sw_run_stop(run);
  g_autoptr(SwProgress) stopped = await(run, SW_RUN_STOPPED, 0);
  g_autoptr(SwCheckpoint) saved = sw_checkpoint_load(stopped->folder, NULL);
  g_assert_no_error(stopped->error);
  g_assert_cmpuint(saved->items, ==, stopped->items);
  g_assert_cmpuint(saved->items, >, paused->items);
}

static void test_stop_and_resume_until_complete(void)
{
  SwRunParams params = {.max_time_s = 0.05, .slice_ms = 0.05, .buffer_bytes = 4096};
  g_autoptr(SwProgress) progress = NULL;
  guint starts = 0;

  do {
    g_autoptr(SwRun) run = start(starts++ ? NULL : "1e7", params);

    sw_run_wait(run, -1);
    g_clear_pointer(&progress, sw_progress_free);
    progress = sw_run_get_progress(run);
    g_assert_no_error(progress->error);
    g_assert_true(progress->reached_limit == (progress->state == SW_RUN_STOPPED));
    if (starts == 3)
      params = (SwRunParams){0};
  } while (progress->state != SW_RUN_COMPLETE);

  g_assert_cmpuint(starts, >, 1);
  g_assert_cmpuint(progress->items, ==, 10000000);
  g_assert_cmpuint(progress->results, ==, 664579); /* OEIS A006880 */
}

static void test_mistake_leaves_no_folder(void)
{
  g_autoptr(SwRun) run = start("0", (SwRunParams){0});
  g_autoptr(SwProgress) progress = await(run, SW_RUN_FAILED, 0);

  g_assert_error(progress->error, SW_ERROR, SW_ERROR_INPUT);
  g_assert_null(progress->folder);
  g_assert_false(g_file_test(sw_test_path("run"), G_FILE_TEST_EXISTS));
}

static void test_queries(void)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(SwJob) job = sw_job_open("primes", NULL);
  g_autoptr(GPtrArray) devices = sw_query_devices(NULL, NULL);
  const char *id = ((const SwDevice *)devices->pdata[0])->id;
  g_autoptr(SwSignature) signature = sw_query_signature(job, id, NULL, NULL);

  g_assert_cmpstr(g_array_index(signature->record->columns, SwColumn, 0).name, ==, "prime");
  g_assert_null(sw_query_signature(job, "gpu99", NULL, &error));
  sw_assert_contains(error->message, "gpu99");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/run/pause-change-profile-and-stop", test_pause_change_profile_and_stop);
  g_test_add_func("/run/stop-and-resume", test_stop_and_resume_until_complete);
  g_test_add_func("/run/mistake-leaves-no-folder", test_mistake_leaves_no_folder);
  g_test_add_func("/run/queries", test_queries);
  return g_test_run();
}
