/* The step form's calls and settings, through the command line. */

#include "sw-step-test.h"

#define PAGE "docs/step-form.md"
#define RANGES                                                                                     \
  "run ranges.job --csv - --size %u --set span=%u --set every=%u --set peels=%u --set fault=0"
#define FLOOR "level,mark\r\n-500,0\r\n-500,1\r\n-500,2\r\n"

typedef struct {
  guint items, span, every, peels;
  const char *options;
} Ranges;

static guint work_out(const Ranges *self, GString *csv)
{
  guint rows = 0;

  g_string_assign(csv, "item,number,values\r\n");
  for (guint item = 0; item < self->items; item++)
    for (guint at = 0; at < self->span >> item % 8; at++) {
      guint hash = (at * 2654435761U + item * 40503U) >> 8;

      for (guint copy = 0; hash % self->every == 0 && copy <= hash / self->every % 3; copy++) {
        guint length = hash % 7 == 0 ? 125 + hash % 16 : (hash + copy) % 5;

        g_string_append_printf(csv, "%u,%u,", item, at);
        for (guint i = 0; i < length; i++)
          g_string_append_printf(csv, i ? " %u" : "%u", (guint16)(hash + i));
        g_string_append(csv, "\r\n");
        rows++;
      }
    }
  return rows;
}

static void check_ranges(const char *const *env, Ranges ranges)
{
  g_autoptr(GString) expected = g_string_new(NULL);
  g_autofree char *csv =
      sw_step_test_run(env, RANGES " %s", ranges.items, ranges.span, ranges.every, ranges.peels,
                       ranges.options ? ranges.options : "");

  work_out(&ranges, expected);
  sw_step_test_compare(csv, expected->str);
}

static void test_order(void)
{
  sw_step_test_write_job("ranges", "");
  for (guint i = 0; i < 8; i++) {
    guint every = 1U << g_test_rand_int_range(0, 12);
    g_autofree char *options =
        g_strdup_printf("--slice-ms %d --buffer-bytes %d", g_test_rand_int_range(1, 20),
                        1 << g_test_rand_int_range(8, 24));

    check_ranges(NULL, (Ranges){21, g_test_rand_int_range(1, 2000) * every, every, 0, options});
  }
  check_ranges(NULL, (Ranges){21, 0, 1});
  check_ranges(NULL, (Ranges){21, 300, 1, 0, "--buffer-bytes 1"});
  check_ranges(NULL, (Ranges){21, 3000000, 1000, 1, "--slice-ms 1"});
}

static void test_many_items(void)
{
  sw_step_test_write_job("ranges", "");
  check_ranges(NULL, (Ranges){200000, 20, 50});
}

/* It has groups of many work-items, and a run-time limit. */
static void test_gpu(void)
{
  SwTestWatchdog watchdog = {0};
  g_auto(GStrv) env = sw_test_watchdog_env(&watchdog);

  sw_step_test_write_job("ranges", "");
  check_ranges((const char *const *)env, (Ranges){21, 500000, 100});
  g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), ==, 0);
}

/* A round is two launches, so either of its kernels is hit. */
static void test_false_success(void)
{
  sw_step_test_write_job("ranges", "");
  for (int launch = 61; launch <= 62; launch++) {
    SwTestWatchdog watchdog = {.manner = "silent-once", .kill_at = launch};
    g_auto(GStrv) env = sw_test_watchdog_env(&watchdog);

    check_ranges((const char *const *)env, (Ranges){21, 500000, 100});
    g_assert_cmpuint(sw_test_watchdog_count_kills(&watchdog), ==, 1);
  }
}

static void test_count(void)
{
  Ranges ranges = {21, 100000, 10};
  g_autoptr(GString) csv = g_string_new(NULL);
  g_autofree char *expected = g_strdup_printf("count\r\n%u\r\n", work_out(&ranges, csv));

  sw_step_test_write_job("ranges", "keep=count");

  g_autofree char *count =
      sw_step_test_run(NULL, RANGES, ranges.items, ranges.span, ranges.every, 0);
  g_assert_cmpstr(count, ==, expected);
}

static void test_count_past_32_bits(void)
{
  sw_test_write("sum.cl", "struct sw_state { uint turns; };\n"
                          "void sw_init(__global sw_state *s, ulong index) { s->turns = index; }\n"
                          "SW_STEP void step(sw_step self, __global sw_state *s) {\n"
                          "  for (; s->turns > 0 && !sw_yield(self); s->turns--)\n"
                          "    sw_count(self, 3000000001UL);\n"
                          "}\n");

  g_autofree char *count = sw_step_test_run(NULL, "run sum.cl --size 1001 --csv -");
  g_assert_cmpstr(count, ==, "count\r\n1501500000500500\r\n");
}

static void check_failure(const char *options, int status, const char *words)
{
  g_auto(SwTestOutput) output = sw_step_test_try(NULL, RANGES " %s", 21, 100, 1, 0, options);

  sw_assert_status(output, status);
  sw_assert_contains(output.err, words);
}

static void test_faults(void)
{
  sw_step_test_write_job("ranges", "");
  check_failure("--set fault=1", 1, "more than 16 records");
  check_failure("--set fault=2", 1, "greater than the record’s array");
}

static void test_wrong_init(void)
{
  sw_test_write("wrong.cl", "struct sw_state { uint n; };\n"
                            "void sw_init(__global sw_state *s, ulong index) {}\n"
                            "SW_STEP void wrong(sw_step step, __global sw_state *s, uint n) {}\n");

  g_auto(SwTestOutput) output = sw_step_test_try(NULL, "run wrong.cl --size 1 --set n=1");
  g_assert_cmpint(output.status, !=, 0);
  sw_assert_contains(output.err, "sw_init() takes a __global state, the index and then");
}

static void test_bad_settings(void)
{
  static const char *const cases[][2] = {
      {"lanes=3", "no key “lanes”"},     {"keep=all", "records or count"},
      {"burst=0", "group’s burst"},      {"items=many", "group’s items"},
      {"team=32", "A team cannot keep"}, {"gpu-lanes=1e9", "at most 65536"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    sw_step_test_write_job("ranges", cases[i][0]);
    check_failure("", 2, cases[i][1]);
  }
}

/* The job never ends, so it is resumed until it has got there. */
static void descend(const char *const *env, const char *settings)
{
  g_autofree char *group = g_strconcat("items=endless\nscratch=6\n", settings, NULL);

  sw_test_remove_tree(sw_test_path("run"));
  sw_step_test_write_job("descent", group);

  g_auto(SwTestOutput) output =
      sw_step_test_try(env, "run descent.job --dir run --max-time 0.1 --csv out.csv --json");
  for (guint i = 0; output.status == 0 && !strstr(output.out, "\"score\":-125") && i < 100; i++) {
    sw_test_output_clear(&output);
    output = sw_step_test_try(env, "resume run --max-time 0.3 --csv out.csv --json");
  }
  sw_assert_status(output, 0);
  sw_assert_contains(output.out, "\"stopped\"");

  g_autofree char *csv = sw_test_read(sw_test_path("out.csv"));
  g_assert_cmpstr(csv, ==, FLOOR);
}

static void test_best(void)
{
  g_auto(GStrv) env = sw_test_watchdog_env(&(SwTestWatchdog){0});

  descend(NULL, "cpu-lanes=3");
  descend(NULL, "team=4\ncpu-team=4");
  descend((const char *const *)env, "gpu-lanes=200");
}

/* Returns Oclgrind's complaints. */
static char *simulate(const char *line, const char *expected)
{
  g_autofree char *command = g_strdup_printf(
      "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 oclgrind --data-races "
      "--check-api --log log \"$SLICEWATCH_CLI\" %s --local 4 --slice-ms 2000 --csv -",
      line);
  g_auto(SwTestOutput) output = sw_test_command("sh", "-c", command);

  sw_assert_status(output, 0);
  sw_assert_contains(output.out, expected);
  return sw_test_read(sw_test_path("log"));
}

static void check_simulated(const char *line, const char *expected)
{
  g_autofree char *log = simulate(line, expected);

  g_assert_cmpstr(log, ==, "");
}

/* So that the silence of the other runs means something. */
static void test_oclgrind_sees_races(void)
{
  sw_test_write("racy.cl", "struct sw_state { uint index; };\n"
                           "void sw_init(__global sw_state *s, ulong index) { s->index = index; }\n"
                           "SW_STEP void racy(sw_step step, __global sw_state *s) {\n"
                           "  ((__global sw_state *)sw_peer(step, 0))->index = s->index;\n"
                           "}\n");

  g_autofree char *log = simulate("run racy.cl --size 9", "count");
  sw_assert_contains(log, "data race");
}

static void test_oclgrind(void)
{
  g_autoptr(GString) expected = g_string_new(NULL);

  sw_step_test_write_job("ranges", "cpu-lanes=14");
  work_out(&(Ranges){3, 400, 16}, expected);
  check_simulated("run ranges.job --size 3 --set span=400 --set every=16 --set peels=0 "
                  "--set fault=0 --buffer-bytes 20000",
                  expected->str);
  check_simulated("run paths --size 4 --buffer-bytes 20000 --shard 0/64", "11 15\r\n");

  sw_step_test_write_job("descent", "items=endless\nscratch=6\ncpu-lanes=14");
  check_simulated("run descent.job --max-time 0.5", ",2\r\n");
  sw_step_test_write_job("descent", "items=endless\nscratch=6\ncpu-lanes=3\ncpu-team=4");
  check_simulated("run descent.job --max-time 0.5", ",2\r\n");
}

static void test_manual(void)
{
  g_autofree char *expected = sw_test_example(PAGE, "boxes-output");

  sw_test_example_write(PAGE, "before.cl");
  sw_test_example_write(PAGE, "boxes.cl");

  g_autofree char *output = sw_test_example_run(PAGE, "run-boxes");
  g_assert_cmpstr(output, ==, expected);

  g_autofree char *found =
      sw_step_test_run(NULL, "run before.cl --size 6 --set n=6 --set found=zeros:1 --csv -");
  g_assert_cmpstr(found, ==, "index,found\r\n0,4\r\n");
}

/* With the changes that the page describes in words. */
static void test_manual_split(void)
{
  g_autofree char *boxes = sw_test_example(PAGE, "boxes.cl");
  g_autofree char *split = sw_test_example(PAGE, "split.cl");
  g_autoptr(GString) source = g_string_new(boxes);
  g_autoptr(GString) expected = g_string_new("a,b,c,d\r\n");

  g_assert_cmpuint(g_string_replace(source, "uint a, b, c;", "uint a, b, c, last;", 0), ==, 1);
  g_assert_cmpuint(g_string_replace(source, "index + 1;", "index + 1; s->last = n;", 0), ==, 1);
  g_assert_cmpuint(g_string_replace(source, "s->b <= n", "s->b <= s->last", 0), ==, 1);
  sw_test_write("split.cl", g_string_append(source, split)->str);

  for (guint a = 1; a <= 3; a++)
    for (guint b = a; b <= 900; b++)
      for (guint c = b, d = c; c <= 900; c++) {
        while (d * d < a * a + b * b + c * c)
          d++;
        if (d * d == a * a + b * b + c * c)
          g_string_append_printf(expected, "%u,%u,%u,%u\r\n", a, b, c, d);
      }

  g_autofree char *csv = sw_step_test_run(NULL, "run split.cl --size 3 --set n=900 --csv -");
  sw_step_test_compare(csv, expected->str);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/step/order", test_order);
  g_test_add_func("/step/many-items", test_many_items);
  g_test_add_func("/step/gpu", test_gpu);
  g_test_add_func("/step/false-success", test_false_success);
  g_test_add_func("/step/count", test_count);
  g_test_add_func("/step/count-past-32-bits", test_count_past_32_bits);
  g_test_add_func("/step/faults", test_faults);
  g_test_add_func("/step/wrong-init", test_wrong_init);
  g_test_add_func("/step/bad-settings", test_bad_settings);
  g_test_add_func("/step/best", test_best);
  g_test_add_func("/step/manual", test_manual);
  g_test_add_func("/step/manual-split", test_manual_split);
  g_test_add_func("/step/oclgrind", test_oclgrind);
  g_test_add_func("/step/oclgrind-sees-races", test_oclgrind_sees_races);
  return g_test_run();
}
