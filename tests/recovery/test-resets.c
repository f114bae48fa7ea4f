/* Launches that the emulated watchdog kills by force, in each maker's manner. */

#include "sw-drill.h"

static const char *const manners[] = {"nvidia", "intel", "abort", "hang", "silent", "silent-once"};

typedef struct {
  SwDrillKind kind;
  const char *manner;
} Case;

/* A smallest launch that hangs is a slow work-group for all one can tell, and is not retried. On a
 * busy computer any launch may shrink to that, so the drill is then resumed, and tried again. */
static SwTestOutput survive_one_kill(SwDrill drill, const SwTestWatchdog *watchdog)
{
  for (int attempt = 1;; attempt++) {
    g_test_message("killing launch %d", watchdog->kill_at);
    g_auto(GStrv) env = sw_test_watchdog_env(watchdog);
    drill.env = (const char *const *)env;
    sw_test_remove_tree(sw_test_path("run"));

    SwTestOutput output = sw_drill_run(&drill);
    g_assert_cmpuint(sw_test_watchdog_count_kills(watchdog), ==, 1);
    if (attempt == 5 || !g_str_equal(watchdog->manner, "hang") ||
        !strstr(output.err, "smallest possible launch")) {
      sw_assert_status(output, 0);
      sw_drill_check(&drill);
      return output;
    }
    sw_test_output_clear(&output);
    sw_drill_check_resume(&drill);
  }
}

static void test_reset(gconstpointer data)
{
  const Case *row = data;
  const SwDrill drill = {row->kind, SW_DRILL_SECOND / 16, .options = SW_WORDS("--slice-ms", "2"),
                         .size = 4 * SW_DRILL_SIZE};
  int first = g_str_equal(row->manner, "hang") ? 20 : 1;
  for (int i = 0; i < (g_test_slow() ? 20 : 1); i++) {
    const SwTestWatchdog watchdog = {
        .limit_ms = 1000, .manner = row->manner, .kill_at = g_test_rand_int_range(first, 50)};
    g_auto(SwTestOutput) output = survive_one_kill(drill, &watchdog);
    /* States that one launch failed to advance are simply advanced by the next. */
    if (row->kind != SW_DRILL_STEP || !g_str_equal(row->manner, "silent-once"))
      g_assert_cmpfloat(sw_drill_get_number(&output, "restarts"), >=, 1);
  }
}

/* The kill comes after a checkpoint, so that there is a state to go back to and work to undo. */
static void test_reset_after_resume(gconstpointer data)
{
  const Case *row = data;
  SwDrill drill = {row->kind, SW_DRILL_SECOND, .options = SW_WORDS("--slice-ms", "4")};
  GPid cli = sw_drill_start(&drill);
  sw_drill_await_slices(cli, 40);
  g_assert_no_errno(kill(cli, SIGTERM));
  g_auto(SwTestOutput) stopped = sw_drill_finish(cli);
  sw_assert_status(stopped, 130);
  g_assert_cmpfloat(sw_drill_get_number(&stopped, "items"), >, 0);

  const SwTestWatchdog watchdog = {.manner = row->manner, .kill_at = 30};
  g_auto(GStrv) env = sw_test_watchdog_env(&watchdog);
  drill.env = (const char *const *)env;
  sw_drill_check_resume(&drill);
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), ==, 1);
}

/* Nothing is forced here: the stated limit is wrong, so a launch grows until the real one ends it.
 */
static void test_limit_is_lower(gconstpointer data)
{
  const Case *row = data;
  const SwTestWatchdog watchdog = {.limit_ms = 400, .manner = row->manner};
  g_auto(GStrv) env = sw_test_watchdog_env(&watchdog);
  const SwDrill drill = {row->kind, 3 * SW_DRILL_SECOND, (const char *const *)env,
                         .options = SW_WORDS("--limit-ms", "60000", "--slice-ms", "1000")};
  g_auto(SwTestOutput) output = sw_drill_run(&drill);
  sw_assert_status(output, 0);
  sw_drill_check(&drill);
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), >=, 1);
  sw_assert_contains(output.err, "timed out");
  g_assert_null(strstr(output.err, "crashed"));
}

/* With cheap items the runner is nearly always inside a blocking read when one hangs. */
static void test_hang_during_transfer(void)
{
  const SwDrill drill = {SW_DRILL_EMIT, 128, .options = SW_WORDS("--slice-ms", "2"),
                         .size = 8 * SW_DRILL_SIZE};
  for (int launch = 20; launch < 23; launch++) {
    const SwTestWatchdog watchdog = {.limit_ms = 1000, .manner = "hang", .kill_at = launch};
    g_auto(SwTestOutput) output = survive_one_kill(drill, &watchdog);
    sw_assert_contains(output.err, "timed out");
  }
}

static void test_retries_are_few(void)
{
  const SwTestWatchdog watchdog = {.manner = "intel", .kill_at = 3, .kill_times = 100};
  g_auto(GStrv) env = sw_test_watchdog_env(&watchdog);
  SwDrill drill = {SW_DRILL_IN_PLACE, SW_DRILL_SECOND / 8, .env = (const char *const *)env};
  g_auto(SwTestOutput) output = sw_drill_run(&drill);
  sw_assert_status(output, 1);
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), >=, 2);
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), <, 6);
  g_assert_false(g_file_test(sw_test_path("out.csv"), G_FILE_TEST_EXISTS));

  drill.env = NULL;
  sw_drill_check_resume(&drill);
}

static void add(const char *group, Case row, GTestDataFunc test)
{
  g_autofree char *path = g_build_path("/", group, sw_drill_names[row.kind], row.manner, NULL);
  static Case rows[32];
  static gsize count;
  g_assert_cmpuint(count, <, G_N_ELEMENTS(rows));
  rows[count] = row;
  g_test_add_data_func(path, &rows[count++], test);
}

int main(int argc, char **argv)
{
  sw_drill_init(&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS(manners); i++) {
    add("/reset", (Case){SW_DRILL_EMIT, manners[i]}, test_reset);
    add("/reset", (Case){SW_DRILL_STEP, manners[i]}, test_reset);
    /* An unchanged kernel cannot count what it did: see docs/watchdogs.md. */
    if (!g_str_equal(manners[i], "silent-once"))
      add("/reset", (Case){SW_DRILL_IN_PLACE, manners[i]}, test_reset);
  }
  add("/reset", (Case){SW_DRILL_REPEATED, "nvidia"}, test_reset);
  add("/reset", (Case){SW_DRILL_REPEATED, "silent"}, test_reset);
  for (SwDrillKind kind = 0; kind < SW_DRILL_KINDS; kind++)
    add("/after-resume", (Case){kind, "silent"}, test_reset_after_resume);
  add("/limit-is-lower", (Case){SW_DRILL_EMIT, "abort"}, test_limit_is_lower);
  add("/limit-is-lower", (Case){SW_DRILL_IN_PLACE, "nvidia"}, test_limit_is_lower);
  g_test_add_func("/hang-during-transfer", test_hang_during_transfer);
  g_test_add_func("/retries-are-few", test_retries_are_few);
  return g_test_run();
}
