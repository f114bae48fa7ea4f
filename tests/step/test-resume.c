/* `paths` gives the same bytes however its run is cut up. */

#include "run/sw-run.h"
#include "store/sw-checkpoint.h"
#include "sw-step-test.h"

#define JOB "run paths --size 6 --set max_length=30"
/* A few paths a slice, with rests between slices, so that the job outlasts three checkpoints. */
#define CRAWL "--buffer-bytes", "128", "--profile", "smooth"
#define THREE_CPUS SW_WORDS("OCL_ICD_VENDORS=pocl.icd", "POCL_DEVICES=pthread pthread pthread")

static void check(const char *csv)
{
  static char *whole;

  if (!whole)
    whole = sw_step_test_run(NULL, JOB " --csv -");
  g_assert_cmpuint(strlen(whole), >, 1000000);
  sw_step_test_compare(csv, whole);
}

static void check_resume(const char *const *env, const char *options)
{
  g_autofree char *csv = sw_step_test_run(env, "resume run --csv - %s", options);

  check(csv);
}

static guint count_pending(guint64 *results)
{
  g_autoptr(SwCheckpoint) checkpoint = sw_checkpoint_load(sw_test_path("run"), NULL);
  guint n_pending = 0;

  for (guint i = 0; checkpoint && i < checkpoint->files->len; i++)
    n_pending += g_array_index(checkpoint->files, SwDataFile, i).kind == SW_FILE_PENDING;
  if (results)
    *results = checkpoint ? checkpoint->results : 0;
  return n_pending;
}

/* On the CPU, since a GPU would finish before its second checkpoint. */
static void test_kill_9(void)
{
  guint64 saved = 0;

  for (guint i = 0; i < 3; i++) {
    GPid cli = sw_drill_spawn(NULL, i > 0 ? SW_WORDS("resume", "run", "--device", "cpu0", CRAWL)
                                          : SW_WORDS("run", "paths", "--size", "6", "--set",
                                                     "max_length=30", "--dir", "run", "--device",
                                                     "cpu0", CRAWL));
    guint64 before = saved;

    while (count_pending(&saved) == 0 || saved <= before) {
      g_assert_true(sw_drill_is_running(cli));
      g_usleep(20000);
    }
    g_usleep(g_test_rand_int_range(0, 200000));
    g_assert_no_errno(kill(cli, SIGKILL));

    g_auto(SwTestOutput) output = sw_drill_finish(cli);
    sw_assert_status(output, 128 + SIGKILL);
  }
  check_resume(NULL, "");
}

static SwProgress *await(SwRun *run, SwRunState state, guint64 results)
{
  for (;;) {
    g_autoptr(SwProgress) progress = sw_run_get_progress(run);

    if (progress->state == state && progress->results > results)
      return g_steal_pointer(&progress);
    g_assert_false(sw_run_wait(run, 0.01));
  }
}

static void test_pause(void)
{
  g_autoptr(SwJob) job = sw_job_open("paths", NULL);
  guint64 results = 0;
  double fraction = 0;

  sw_job_set_value(job, "max_length", "30");

  g_autoptr(SwRun) run =
      sw_run_start(&(SwRunParams){.job = job, .folder = sw_test_path("run"), .buffer_bytes = 128});
  for (guint i = 0; i < 3; i++) {
    sw_progress_free(await(run, SW_RUN_RUNNING, results));
    sw_run_pause(run);

    g_autoptr(SwProgress) progress = await(run, SW_RUN_PAUSED, results);
    g_assert_true(progress->is_guess);
    g_assert_cmpfloat(progress->fraction, >=, fraction);
    g_assert_cmpfloat(progress->fraction, <, 1);
    results = progress->results;
    fraction = progress->fraction;
    sw_run_continue(run);
  }
  g_clear_pointer(&run, sw_run_free);
  check_resume(NULL, "");
}

/* The emulated GPU has more lanes than the CPU, so tasks also have to wait their turn. */
static void test_other_device(void)
{
  g_auto(GStrv) gpu = sw_test_watchdog_env(&(SwTestWatchdog){0});

  g_free(sw_step_test_run((const char *const *)gpu, JOB " --dir run --max-time 0.01"));
  for (guint i = 0; i < 4; i++)
    g_free(
        sw_step_test_run(i % 2 ? (const char *const *)gpu : NULL, "resume run --max-time 0.005"));
  check_resume(NULL, "");
}

static void test_devices(void)
{
  g_autofree char *csv = sw_step_test_run(THREE_CPUS, JOB " --device all --csv -");

  check(csv);
}

static void test_one_takes_over(void)
{
  g_free(sw_step_test_run(THREE_CPUS,
                          JOB " --device all --dir run --buffer-bytes 128 --max-time 0.3"));
  for (guint i = 0; count_pending(NULL) < 2; i++) {
    g_assert_cmpuint(i, <, 20);
    g_free(sw_step_test_run(THREE_CPUS, "resume run --device all --buffer-bytes 128 --max-time 1"));
  }
  check_resume(NULL, "");
}

static void test_shards(void)
{
  for (guint shard = 0; shard < 3; shard++)
    g_free(sw_step_test_run(NULL, JOB " --shard %u/3 --dir shard%u", shard, shard));
  g_free(sw_step_test_run(NULL, "merge all shard2 shard0 shard1"));

  g_autofree char *csv = sw_step_test_run(NULL, "export all --csv -");
  check(csv);
}

static void test_max_results(void)
{
  g_auto(SwTestOutput) output =
      sw_step_test_try(NULL, "run paths --size 9 --max-results 100 --csv out.csv --json");
  sw_assert_status(output, 0);
  sw_assert_contains(output.out, "\"rows\":100,");
  sw_assert_contains(output.out, "\"partial\":true");
}

/* A chain that lost its state, or the best one, would need longer than it gets to beat its score.
 */
static void test_endless(void)
{
  double score = 0;

  sw_test_write("climb.job", "[job]\nversion=1\nsource=climb.cl\n[step]\nitems=endless\n");
  sw_test_write("climb.cl", "struct sw_state { uint calls; };\n"
                            "void sw_init(__global sw_state *s, ulong index) {}\n"
                            "SW_STEP void climb(sw_step step, __global sw_state *s) {\n"
                            "  s->calls = sw_best(step) ? s->calls + 1 : 1;\n"
                            "  while (!sw_yield(step)) ;\n"
                            "  sw_score(step, -(float)s->calls);\n"
                            "}\n");
  for (guint i = 0; i < 3; i++) {
    g_auto(SwTestOutput) output = sw_step_test_try(
        NULL, "%s --json",
        i ? "resume run --max-time 0.001" : "run climb.job --dir run --slice-ms 1 --max-time 0.5");

    sw_assert_status(output, 0);
    g_assert_cmpfloat(sw_drill_get_number(&output, "score"), <, score);
    score = sw_drill_get_number(&output, "score");
    g_assert_cmpuint(count_pending(NULL), ==, 1);
  }
}

int main(int argc, char **argv)
{
  sw_drill_init(&argc, &argv);
  g_test_add_func("/step-resume/kill-9", test_kill_9);
  g_test_add_func("/step-resume/pause", test_pause);
  g_test_add_func("/step-resume/other-device", test_other_device);
  g_test_add_func("/step-resume/devices", test_devices);
  g_test_add_func("/step-resume/one-takes-over", test_one_takes_over);
  g_test_add_func("/step-resume/shards", test_shards);
  g_test_add_func("/step-resume/max-results", test_max_results);
  g_test_add_func("/step-resume/endless", test_endless);
  return g_test_run();
}
