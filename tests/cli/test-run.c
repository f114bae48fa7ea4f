/* `run`, `resume` and `export` from end to end. */

#include <json-glib/json-glib.h>

#include "sw-test-primes.h"
#include "sw-test-watchdog.h"

static JsonObject *parse_object(const char *text)
{
  g_autoptr(JsonNode) node = json_from_string(text, NULL);

  g_assert_nonnull(node);
  return json_node_dup_object(node);
}

static guint count_kept_runs(void)
{
  g_auto(SwTestOutput) output = sw_test_cli("runs", "--json");
  g_autoptr(JsonNode) node = json_from_string(output.out, NULL);

  sw_assert_status(output, 0);
  return json_array_get_length(json_node_get_array(node));
}

static void test_report(void)
{
  g_auto(SwTestOutput) output =
      sw_test_cli("run", "primes", "--size", "1e6", "--csv", "primes.csv", "--json");
  g_autoptr(JsonObject) report = parse_object(output.out);

  sw_assert_status(output, 0);
  sw_test_check_primes("primes.csv", 1000000);
  g_assert_cmpstr(json_object_get_string_member(report, "status"), ==, "complete");
  g_assert_cmpint(json_object_get_int_member(report, "results"), ==, 78498);
  g_assert_cmpint(json_object_get_int_member(report, "restarts"), ==, 0);
  g_assert_cmpint(json_object_get_int_member(report, "slices"), >, 1);
  g_assert_cmpfloat(json_object_get_double_member(report, "longest_slice_ms"), >, 0);
  g_assert_cmpfloat(json_object_get_double_member(report, "wall_s"), >=,
                    json_object_get_double_member(report, "slicing_s"));
  g_assert_false(json_object_get_boolean_member(report, "partial"));
  g_assert_true(json_object_get_null_member(report, "folder"));
}

static void test_same_bytes_at_any_setting(void)
{
  static const char *const settings[][2] = {
      {"--slice-ms", "0.05"},  {"--slice-ms", "1000"}, {"--buffer-bytes", "64"},
      {"--profile", "smooth"}, {"--profile", "full"},  {"--device", "all"},
  };
  guint runs = count_kept_runs();

  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
    g_auto(SwTestOutput) output = sw_test_cli("run", "primes", "--size", "100003", "--csv",
                                              "primes.csv", settings[i][0], settings[i][1]);
    sw_assert_status(output, 0);
    g_assert_cmpstr(output.out, ==, "");
    sw_test_check_primes("primes.csv", 100003);
  }
  g_assert_cmpuint(count_kept_runs(), ==, runs);
}

static void test_max_results(void)
{
  guint runs = count_kept_runs();
  g_auto(SwTestOutput) output = sw_test_cli("run", "primes", "--size", "2^40", "--max-results",
                                            "100", "--csv", "-", "--json", "--quiet");
  g_autoptr(JsonObject) report = parse_object(strchr(output.err, '{'));

  sw_assert_status(output, 0);
  sw_test_write("primes.csv", output.out);
  sw_test_check_primes("primes.csv", 542);
  g_assert_cmpint(json_object_get_int_member(report, "results"), ==, 100);
  g_assert_false(json_object_get_boolean_member(report, "partial"));
  g_assert_cmpuint(count_kept_runs(), ==, runs);
}

static void test_stopped_run_is_partial_and_kept(void)
{
  g_auto(SwTestOutput) output = sw_test_cli("run", "primes", "--size", "1e13", "--max-time", "0.05",
                                            "--csv", "my primes.csv", "--json", "--quiet");
  g_autoptr(JsonObject) report = parse_object(output.out);
  const char *folder = json_object_get_string_member(report, "folder");
  JsonObject *file =
      json_array_get_object_element(json_object_get_array_member(report, "exports"), 0);
  g_autofree char *advice = g_strdup_printf("resume %s --csv 'my primes.csv'\n", folder);
  g_auto(SwTestOutput) listed = sw_test_cli("runs");
  g_auto(SwTestOutput) deleted = sw_test_cli("delete", folder);

  sw_assert_status(output, 0);
  g_assert_cmpstr(json_object_get_string_member(report, "status"), ==, "stopped");
  g_assert_true(json_object_get_boolean_member(report, "partial"));
  sw_assert_contains(json_object_get_string_member(file, "partial"), "items are done");
  sw_assert_contains(output.err, "my primes.csv is partial");
  sw_assert_contains(output.err, advice);
  sw_assert_contains(listed.out, folder);
  sw_assert_contains(listed.out, "stopped");
  sw_assert_status(deleted, 0);
  g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
}

static void test_failed_export_keeps_the_run(void)
{
  guint runs = count_kept_runs();
  g_auto(SwTestOutput) full =
      sw_test_command("sh", "-c", "\"$SLICEWATCH_CLI\" run primes --size 1000 --csv - >/dev/full");

  sw_assert_status(full, 1);
  sw_assert_contains(full.err, "The run is kept");
  g_assert_cmpuint(count_kept_runs(), ==, runs + 1);
}

static void test_closed_pipe(void)
{
  g_auto(SwTestOutput) run = sw_test_cli("run", "primes", "--size", "1e6", "--dir", "run");
  g_auto(SwTestOutput) output = sw_test_command(
      "bash", "-o", "pipefail", "-c", "\"$SLICEWATCH_CLI\" export run --csv - | head -n 2");

  sw_assert_status(run, 0);
  sw_assert_status(output, 0);
  g_assert_cmpstr(output.out, ==, "prime\r\n2\r\n");
  g_assert_cmpstr(output.err, ==, "");
}

static void test_tables_and_rows(void)
{
  static const char *const ranges[][2] = {{"1:3", "prime\r\n3\r\n5\r\n"},
                                          {":1", "prime\r\n2\r\n"},
                                          {"3:", "prime\r\n7\r\n"},
                                          {"3:1k", "prime\r\n7\r\n"}};
  g_auto(SwTestOutput) run = sw_test_cli("run", "primes", "--size", "10", "--dir", "run", "--csv",
                                         "a.csv", "--table", "slices", "--csv", "b.csv");
  g_auto(SwTestOutput) late_table = sw_test_cli("export", "run", "--csv", "-", "--table", "slices");
  g_auto(SwTestOutput) past_end = sw_test_cli("export", "run", "--rows", "4:", "--csv", "-");
  g_auto(SwTestOutput) again = sw_test_cli("run", "primes", "--size", "99", "--dir", "run");
  g_autofree char *slices = sw_test_read(sw_test_path("b.csv"));

  sw_assert_status(run, 0);
  sw_test_check_primes("a.csv", 10);
  sw_assert_contains(slices, "time_ms");
  g_assert_cmpstr(late_table.out, ==, slices);
  sw_assert_status(past_end, 2);
  sw_assert_status(again, 2);
  for (gsize i = 0; i < G_N_ELEMENTS(ranges); i++) {
    g_auto(SwTestOutput) output =
        sw_test_cli("export", "run", "--rows", ranges[i][0], "--csv", "-");
    g_assert_cmpstr(output.out, ==, ranges[i][1]);
  }
}

static void test_limit_warning_comes_first(void)
{
  g_auto(GStrv) env = sw_test_watchdog_env(&(SwTestWatchdog){.limit_ms = 2000});
  g_auto(SwTestOutput) run = sw_test_cli_with(
      (const char *const *)env,
      (const char *const[]){"run", "primes", "--size", "99", "--csv", "-", "--quiet", NULL});
  g_auto(SwTestOutput) devices =
      sw_test_cli_with((const char *const *)env, (const char *const[]){"devices", NULL});

  sw_assert_status(run, 0);
  g_assert_true(g_str_has_prefix(run.err, "Warning for gpu0: "));
  sw_assert_contains(devices.out, "gpu0  Emulated GPU (default)");
  sw_assert_contains(devices.out, "Drives a display  yes");
  sw_assert_contains(devices.out, "Warning");
}

static void test_compiler_options(void)
{
  g_auto(SwTestOutput) output = {0};

  g_mkdir_with_parents(sw_test_path("lib"), 0700);
  sw_test_write("lib/c.h", "#define C 100\n");
  sw_test_write("größe.cl",
                "#include \"c.h\"\n"
                "kernel void other(global int *out) {}\n"
                "kernel void sum(global int *out) { out[get_global_id(0)] = A + B + C; }\n");
  output = sw_test_cli_with((const char *const[]){"LC_ALL=C", NULL},
                            (const char *const[]){"run", "größe.cl", "--kernel=sum", "-DA=1", "-D",
                                                  "B=20", "-Ilib", "--size", "1", "--local", "1",
                                                  "--set", "out=zeros:1", "--csv", "-", NULL});
  sw_assert_status(output, 0);
  g_assert_cmpstr(output.out, ==, "index,out\r\n0,121\r\n");
}

static void test_refusals(void)
{
  static const char *const cases[][2] = {
      {"run primes --size 0", "at least 1"},
      {"run primes --size -5", "at least 1"},
      {"run primes --size 1e30", "at most 2^60"},
      {"run primes --size many", "“many”"},
      {"run primes --device gpu99", "no device “gpu99”"},
      {"run primes --size 1e13 --csv nowhere/p.csv", "nowhere/p.csv"},
      {"run primes --size 1e13 --csv .", "Cannot write"},
      {"run primes --size 1e13 --table prims --csv p.csv", "no table “prims”"},
      {"run primes --csv p.csv --npy ./p.csv", "two exports"},
      {"run primes --table a --csv a.csv --csv b.csv --table b", "each --table before"},
      {"run primes --slice-ms 0", "--slice-ms"},
      {"run primes --max-time nan", "--max-time"},
      {"run primes --max-results 0", "--max-results"},
      {"run primes --profile fast", "smooth, balanced or full"},
      {"run primes --set n", "NAME=VALUE"},
      {"run primes --shard 2/2", "I from 0 to N-1"},
      {"run primes --sise 5", "--sise"},
      {"run primes 1e8", "no use for “1e8”"},
      {"run prims", "prims"},
      {"resume nothing", "“nothing”"},
      {"export nothing", "--csv"},
      {"export nothing --csv - --rows 5", "FIRST:END"},
      {"delete .", "not a run folder"},
      {"walk", "no command “walk”"},
  };
  guint runs = count_kept_runs();

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(GStrv) args = g_strsplit(cases[i][0], " ", -1);
    g_auto(SwTestOutput) output = sw_test_cli_with(NULL, (const char *const *)args);
    sw_assert_status(output, 2);
    sw_assert_contains(output.err, cases[i][1]);
    g_assert_cmpstr(strchr(output.err, '\n') - 1, ==, ".\n");
    g_assert_cmpstr(output.out, ==, "");
  }
  g_assert_cmpuint(count_kept_runs(), ==, runs);
}

static void test_refusal_as_json(void)
{
  g_auto(SwTestOutput) output = sw_test_cli("run", "primes", "--sise", "5", "--json");
  g_autoptr(JsonObject) report = parse_object(output.out);

  sw_assert_status(output, 2);
  g_assert_cmpstr(json_object_get_string_member(report, "status"), ==, "failed");
  sw_assert_contains(json_object_get_string_member(report, "error"), "--sise");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/run/report", test_report);
  g_test_add_func("/run/same-bytes-at-any-setting", test_same_bytes_at_any_setting);
  g_test_add_func("/run/max-results", test_max_results);
  g_test_add_func("/run/stopped-run-is-partial-and-kept", test_stopped_run_is_partial_and_kept);
  g_test_add_func("/run/failed-export-keeps-the-run", test_failed_export_keeps_the_run);
  g_test_add_func("/run/closed-pipe", test_closed_pipe);
  g_test_add_func("/run/tables-and-rows", test_tables_and_rows);
  g_test_add_func("/run/limit-warning-comes-first", test_limit_warning_comes_first);
  g_test_add_func("/run/compiler-options", test_compiler_options);
  g_test_add_func("/run/refusals", test_refusals);
  g_test_add_func("/run/refusal-as-json", test_refusal_as_json);
  return g_test_run();
}
