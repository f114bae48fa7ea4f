/* Runs that are killed, interrupted or contended for. `-m slow` deals 200 kills. */

#include <json-glib/json-glib.h>

#include "sw-drill.h"

#define DEVICES_4 "pthread pthread pthread pthread "

static gboolean kill_runner(GPid cli)
{
  g_autoptr(GArray) runners = sw_drill_list_runners(cli);
  return runners->len > 0 &&
         kill(g_array_index(runners, GPid, g_test_rand_int_range(0, runners->len)), SIGKILL) == 0;
}

/* Deals up to `count` kills at random moments, the last of them to the parent at the latest. */
static guint harass(GPid cli, guint count)
{
  guint dealt = 0;
  while (dealt < count) {
    /* Squared, so that start-up gets its share. */
    double share = g_test_rand_double();
    g_usleep((gulong)(share * share * 2.5 * G_USEC_PER_SEC));
    if (!sw_drill_is_running(cli))
      break;
    if (g_test_rand_bit())
      return dealt + (kill(cli, SIGKILL) == 0);
    dealt += kill_runner(cli);
  }
  return dealt;
}

static void test_kill_9(gconstpointer kind)
{
  const SwDrill drill = {GPOINTER_TO_INT(kind),
                         .rounds = (g_test_slow() ? 4 : 2) * SW_DRILL_SECOND};
  for (guint left = g_test_slow() ? 50 : 3; left > 0;) {
    for (gboolean is_done = FALSE; !is_done;) {
      gboolean exists = g_file_test(sw_test_path("run/manifest"), G_FILE_TEST_EXISTS);
      GPid cli = exists ? sw_drill_start_resume(&drill) : sw_drill_start(&drill);
      left -= harass(cli, left);
      g_auto(SwTestOutput) output = sw_drill_finish(cli);
      is_done = output.status != 128 + SIGKILL;
      if (is_done)
        sw_assert_status(output, 0);
    }
    sw_drill_check(&drill);
    sw_test_remove_tree(sw_test_path("run"));
  }
}

static void test_kill_9_keeps_saved_work(void)
{
  const SwDrill drill = {SW_DRILL_EMIT, .rounds = 1000 * SW_DRILL_SECOND,
                         .options = SW_WORDS("--local", "1")};
  GPid cli = sw_drill_start(&drill);
  sw_drill_await_slices(cli, 1);
  gsize rows_bytes = 0;
  for (int second = 0; second < 60 && rows_bytes == 0; second++) {
    g_usleep(G_USEC_PER_SEC);
    g_auto(SwTestOutput) saved = sw_test_cli("export", "run", "--csv", "-");
    rows_bytes = saved.status == 0 ? strlen(saved.out) - strlen("index,value\r\n") : 0;
  }
  g_assert_no_errno(kill(cli, SIGKILL));
  g_auto(SwTestOutput) killed = sw_drill_finish(cli);

  g_auto(SwTestOutput) kept = sw_test_cli("export", "run", "--csv", "-");
  sw_assert_status(kept, 0);
  g_assert_cmpuint(rows_bytes, >, 0);
  g_assert_cmpuint(strlen(kept.out), >, rows_bytes);
  sw_assert_contains(kept.err, "artial");
}

/* A terminal sends Ctrl-C to the whole group, runners included. */
static void test_interrupt(gconstpointer kind)
{
  const SwDrill drill = {GPOINTER_TO_INT(kind), 2 * SW_DRILL_SECOND,
                         .options = SW_WORDS("--slice-ms", "4")};
  const int signals[] = {SIGINT, SIGTERM};
  double slices = 0, items = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
    GPid cli = i == 0 ? sw_drill_start(&drill) : sw_drill_start_resume(&drill);
    sw_drill_await_slices(cli, (goffset)slices + 20);
    g_assert_no_errno(kill(signals[i] == SIGINT ? -cli : cli, signals[i]));
    g_auto(SwTestOutput) output = sw_drill_finish(cli);
    sw_assert_status(output, 130);
    sw_assert_contains(output.err, "resume");
    g_assert_cmpfloat(sw_drill_get_number(&output, "restarts"), ==, 0);
    g_assert_cmpfloat(sw_drill_get_number(&output, "items"), >, items);
    items = sw_drill_get_number(&output, "items");
    slices = sw_drill_get_number(&output, "slices");
  }
  sw_drill_check_resume(&drill);
}

static void test_two_writers(void)
{
  const SwDrill drill = {SW_DRILL_EMIT, .rounds = SW_DRILL_SECOND};
  GPid cli = sw_drill_start(&drill);
  sw_drill_await_slices(cli, 1);
  g_assert_no_errno(kill(cli, SIGSTOP));
  g_auto(SwTestOutput) resumed = sw_test_cli("resume", "run");
  g_auto(SwTestOutput) rerun = sw_test_cli("run", "primes", "--size", "100", "--dir", "run");
  g_assert_no_errno(kill(cli, SIGCONT));
  sw_assert_status(resumed, 2);
  sw_assert_contains(resumed.err, "in use");
  sw_assert_status(rerun, 2);

  g_auto(SwTestOutput) first = sw_drill_finish(cli);
  sw_assert_status(first, 0);
  g_auto(SwTestOutput) later = sw_test_cli("run", "primes", "--size", "100", "--dir", "run");
  sw_assert_status(later, 2);
  sw_drill_check_resume(&drill);
}

static guint count_busy_devices(const SwTestOutput *output, guint expected_count)
{
  g_autoptr(JsonNode) root = json_from_string(output->out, NULL);
  JsonArray *devices = json_object_get_array_member(json_node_get_object(root), "devices");
  guint busy = 0;
  g_assert_cmpuint(json_array_get_length(devices), ==, expected_count);
  for (guint i = 0; i < expected_count; i++)
    busy += json_object_get_int_member(json_array_get_object_element(devices, i), "items") > 0;
  return busy;
}

static void share_among_16(SwDrillKind kind, gboolean kills_one)
{
  const SwDrill drill = {
      kind, 3 * SW_DRILL_SECOND / 2 * CLAMP(g_get_num_processors(), 2, 16),
      SW_WORDS("OCL_ICD_VENDORS=pocl.icd", "POCL_DEVICES=" DEVICES_4 DEVICES_4 DEVICES_4 DEVICES_4),
      .options = SW_WORDS("--device", "all", "--slice-ms", "10")};
  GPid cli = sw_drill_start(&drill);
  if (kills_one) {
    sw_drill_await_slices(cli, 20);
    /* The oldest, which is sure to have work in hand. */
    g_autoptr(GArray) runners = sw_drill_list_runners(cli);
    g_assert_cmpuint(runners->len, ==, 16);
    g_assert_no_errno(kill(g_array_index(runners, GPid, 0), SIGKILL));
  }
  g_auto(SwTestOutput) output = sw_drill_finish(cli);
  sw_assert_status(output, 0);
  sw_drill_check(&drill);
  g_assert_cmpfloat(sw_drill_get_number(&output, "restarts"), ==, kills_one);
  g_assert_cmpuint(count_busy_devices(&output, 16), >, 4);
}

static void test_16_devices(void)
{
  share_among_16(SW_DRILL_EMIT, FALSE);
}

static void test_16_devices_less_one(gconstpointer kind)
{
  share_among_16(GPOINTER_TO_INT(kind), TRUE);
}

int main(int argc, char **argv)
{
  sw_drill_init(&argc, &argv);
  for (SwDrillKind kind = 0; kind < SW_DRILL_KINDS; kind++) {
    g_autofree char *killed = g_strconcat("/kill-9/", sw_drill_names[kind], NULL);
    g_autofree char *interrupted = g_strconcat("/interrupt/", sw_drill_names[kind], NULL);
    g_test_add_data_func(killed, GINT_TO_POINTER(kind), test_kill_9);
    g_test_add_data_func(interrupted, GINT_TO_POINTER(kind), test_interrupt);
  }
  g_test_add_func("/kill-9-keeps-saved-work", test_kill_9_keeps_saved_work);
  g_test_add_func("/two-writers", test_two_writers);
  g_test_add_func("/16-devices/calm", test_16_devices);
  g_test_add_data_func("/16-devices/one-killed/emit", GINT_TO_POINTER(SW_DRILL_EMIT),
                       test_16_devices_less_one);
  g_test_add_data_func("/16-devices/one-killed/step", GINT_TO_POINTER(SW_DRILL_STEP),
                       test_16_devices_less_one);
  return g_test_run();
}
