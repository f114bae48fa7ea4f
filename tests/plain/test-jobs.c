/* Plain jobs through the command line, against results worked out on the host. */

#include "sw-test-docs.h"
#include "sw-test-watchdog.h"

#include <math.h>

#define PAGE "docs/plain-form.md"
#define STAGED_CELLS 8192
#define STAGED_ROUNDS 4

static const char *get_path(const char *name)
{
  g_autofree char *path = g_build_filename(g_getenv("G_TEST_SRCDIR"), name, NULL);

  return g_intern_string(path);
}

/* The values of a table with one column, whose indices must count from 0. */
static GArray *parse_column(const char *csv)
{
  GArray *values = g_array_new(FALSE, FALSE, sizeof(double));

  for (char *at = strchr(csv, '\n'); at[1]; at += strcspn(at, "\n")) {
    g_assert_cmpuint(g_ascii_strtoull(at + 1, &at, 10), ==, values->len);
    double value = g_ascii_strtod(at + 1, &at);
    g_array_append_val(values, value);
  }
  return values;
}

static GArray *take_column(SwTestOutput output, guint rows)
{
  g_auto(SwTestOutput) owned = output;

  sw_assert_status(owned, 0);
  GArray *values = parse_column(owned.out);
  g_assert_cmpuint(values->len, ==, rows);
  return values;
}

#define run_column(rows, ...) take_column(sw_test_cli("run", "--csv", "-", __VA_ARGS__), (rows))
#define at(values, i) g_array_index(values, double, i)

static void check_failure(SwTestOutput output, int status, const char *message)
{
  g_auto(SwTestOutput) owned = output;

  sw_assert_status(owned, status);
  sw_assert_contains(owned.err, message);
  g_assert_cmpstr(owned.out, ==, "");
}

static const char *write_job(const char *settings)
{
  g_autofree char *text = g_strdup_printf("[job]\nversion=1\nsource=%s\n%s",
                                          get_path("plain/kernels/jobs.cl"), settings);

  return sw_test_write("test.job", text);
}

static void test_roots(void)
{
  sw_test_example_write(PAGE, "roots.cl");
  sw_test_example_write(PAGE, "roots.job");
  g_free(sw_test_example_run(PAGE, "run-roots"));
  g_free(sw_test_example_run(PAGE, "share-roots"));

  g_autofree char *csv = sw_test_read(sw_test_path("roots.csv"));
  g_autofree char *shared = sw_test_read(sw_test_path("shared.csv"));
  g_autoptr(GArray) roots = parse_column(csv);

  g_assert_cmpuint(roots->len, ==, 1000003);
  for (guint i = 0; i < roots->len; i++)
    g_assert_cmpfloat_with_epsilon(at(roots, i), 2 * sqrt(i), 1e-3);
  g_assert_true(g_str_equal(csv, shared));
}

static void test_counter(void)
{
  sw_test_example_write(PAGE, "squares.cl");
  const char *job = sw_test_example_write(PAGE, "squares.job");
  g_autoptr(GArray) found = run_column(1000, job);
  gboolean seen[1000] = {0};

  for (guint i = 0; i < found->len; i++) {
    guint root = (guint)sqrt(at(found, i));

    g_assert_true(root < 1000 && root * root == at(found, i) && !seen[root]);
    seen[root] = TRUE;
  }

  g_auto(SwTestOutput) full = sw_test_cli("run", job, "--set", "room=1000", "--json");
  sw_assert_contains(full.out, "\"results\":1000,");
  check_failure(sw_test_cli("run", job, "--set", "room=999", "--csv", "-"), 1,
                "“count” has reached 1,000, but “found” has room for only 999");
}

/* A slice time that nothing fits keeps the rounds from being timed together. */
static const char *const slice_times[] = {"100", "0.0001"};

static void test_flag(void)
{
  sw_test_example_write(PAGE, "spread.cl");
  const char *job = sw_test_example_write(PAGE, "spread.job");

  SwTestWatchdog watchdog = {.limit_ms = 10000};
  g_auto(GStrv) limited = sw_test_watchdog_env(&watchdog);

  /* A device with a limit waits for the flag in another way. */
  for (gsize way = 0; way < 2 * G_N_ELEMENTS(slice_times); way++) {
    const char *const args[] = {"run", job, "--slice-ms", slice_times[way / 2], "--csv", "-", NULL};
    g_autoptr(GArray) distances =
        take_column(sw_test_cli_with(way % 2 ? (const char *const *)limited : NULL, args), 300);

    for (int i = 0; i < 300; i++)
      g_assert_cmpfloat(at(distances, i), ==, abs(i - 100));
  }
}

static void test_heat(void)
{
  enum {
    WIDTH = 64,
    HEIGHT = 48,
    STEPS = 201
  };
  static double grids[2][HEIGHT][WIDTH];

  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      grids[0][y][x] =
          hypot(x + 0.5 - WIDTH / 2.0, y + 0.5 - HEIGHT / 2.0) < HEIGHT / 4.0 ? 100 : 0;
  for (int step = 0; step < STEPS; step++)
    for (int y = 1; y < HEIGHT - 1; y++)
      for (int x = 1; x < WIDTH - 1; x++) {
        double(*old)[WIDTH] = grids[step % 2];
        grids[1 - step % 2][y][x] =
            (old[y][x - 1] + old[y][x + 1] + old[y - 1][x] + old[y + 1][x]) / 4;
      }

  for (gsize way = 0; way < G_N_ELEMENTS(slice_times); way++) {
    g_autoptr(GArray) grid =
        run_column(WIDTH * HEIGHT, get_path("../examples/heat/heat.job"), "--size", "64,48",
                   "--set", "steps=201", "--slice-ms", slice_times[way]);

    for (guint i = 0; i < grid->len; i++)
      g_assert_cmpfloat_with_epsilon(at(grid, i), grids[STEPS % 2][i / WIDTH][i % WIDTH], 1e-3);
  }
}

static void test_mandelbrot(void)
{
  g_autoptr(GArray) steps =
      run_column(160 * 120, "mandelbrot", "--size", "160,120", "--set", "iterations=50");
  guint agreeing = 0, inside = 0;

  for (guint i = 0; i < steps->len; i++) {
    guint row = i / 160, step = 0;
    double cx = -0.7 + (i % 160 - 79.5) * 2.8 / 120, cy = (59.5 - row) * 2.8 / 120;
    double x = 0, y = 0;

    for (; step < 50 && hypot(x, y) <= 2; step++) {
      double next_x = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = next_x;
    }
    inside += at(steps, i) == 0;
    agreeing += at(steps, i) == (hypot(x, y) <= 2 ? 0 : step);
  }
  /* Floats and doubles part ways on a few points of the border. */
  g_assert_cmpuint(agreeing, >=, steps->len - 20);
  g_assert_cmpuint(inside, >, 2000);
}

static guint32 churn(guint32 x)
{
  for (guint i = 0; i < 3000; i++)
    x = x * 1664525 + 1013904223;
  return x;
}

static void check_staged(const GArray *found)
{
  static guint32 cells[2][STAGED_CELLS];

  for (guint32 round = 0; round < STAGED_ROUNDS; round++) {
    guint32 *now = cells[round % 2], *next = cells[1 - round % 2];

    for (guint32 i = 0; i < STAGED_CELLS; i++)
      now[i] = churn(now[i] ^ round) + i;
    for (guint32 i = 0; i < STAGED_CELLS; i++)
      next[i] ^= churn(now[(i + 1) % STAGED_CELLS]);
  }
  for (guint i = 0; i < STAGED_CELLS; i++)
    g_assert_cmpfloat(at(found, i), ==, (guint32)(cells[STAGED_ROUNDS % 2][i] + STAGED_ROUNDS));
}

/* Stops as soon as it can, again and again, so that checkpoints fall anywhere in a stage. */
static void test_resume(void)
{
  const char *job =
      write_job("size=8192\nlocal=8\nrepeat=100\nuntil=flag\nswap=now,next\ntable=now\n"
                "[values]\nnow=zeros:size\nnext=zeros:size\nflag=zeros:1\n"
                "round=iteration\nlast=3\n"
                "[stage in_place]\n[stage raise_at]\nsize=1\nlocal=1\n[stage shift]\n"
                "[stage finish]\nwhen=after\n");
  g_auto(SwTestOutput) output =
      sw_test_cli("run", job, "--dir", "run", "--max-time", "0.001", "--slice-ms", "1", "--json");

  for (guint stops = 0; stops < 8 && strstr(output.out, "\"stopped\""); stops++) {
    sw_test_output_clear(&output);
    output = sw_test_cli("resume", "run", "--max-time", "0.001", "--json");
    sw_assert_status(output, 0);
  }
  sw_assert_status(output, 0);

  g_autoptr(GArray) found = take_column(sw_test_cli("resume", "run", "--csv", "-"), STAGED_CELLS);
  check_staged(found);
}

static double get_figure(const SwTestOutput *output, const char *key)
{
  sw_assert_status(*output, 0);
  return g_ascii_strtod(strstr(output->out, key) + strlen(key), NULL);
}

/* The first stage has nine tenths of the work-items, and takes next to none of the time. */
static void test_fraction(void)
{
  const char *job =
      write_job("size=1000\nlocal=8\nrepeat=100000\ntable=cells\n"
                "[values]\ncells=zeros:size\nflag=zeros:1\nround=0\nlast=1\njump=0\n"
                "[stage raise_at]\nwhen=before\nsize=900M\nlocal=1000\n[stage jumps]\n");
  g_auto(SwTestOutput) output = {0};

  /* A loaded machine needs longer to get into the second stage. */
  for (guint tenths = 5; !output.out || get_figure(&output, "\"items\":") < 900e6 + 1e4;
       tenths *= 2) {
    g_autofree char *time = g_strdup_printf("%u.%u", tenths / 10, tenths % 10);

    sw_test_output_clear(&output);
    output = sw_test_cli("run", job, "--device", "cpu0", "--max-time", time, "--json");
  }
  g_assert_cmpfloat(get_figure(&output, "\"fraction\":"), >, 0);
  g_assert_cmpfloat(get_figure(&output, "\"fraction\":"), <, 0.5);
}

/* In the first job whole rounds are short, and in the second each needs slicing. On the word of the
 * cheap rounds, the first dear slice would take seconds. */
static void test_jump(void)
{
  static const struct {
    guint cells, jump, rounds;
  } jobs[] = {{4096, 4000, 4400}, {1 << 21, 6, 7}};

  for (gsize i = 0; i < G_N_ELEMENTS(jobs); i++) {
    SwTestWatchdog watchdog = {.limit_ms = 1500};
    g_auto(GStrv) env = sw_test_watchdog_env(&watchdog);
    g_autofree char *settings =
        g_strdup_printf("kernel=jumps\nsize=%u\nlocal=32\nrepeat=%u\n"
                        "[values]\ncells=zeros:size\nround=iteration\njump=%u\n",
                        jobs[i].cells, jobs[i].rounds, jobs[i].jump);
    const char *const args[] = {"run", write_job(settings), "--slice-ms", "50", "--json", NULL};
    g_auto(SwTestOutput) output = sw_test_cli_with((const char *const *)env, args);

    sw_assert_contains(output.out, "\"status\":\"complete\"");
    sw_assert_contains(output.out, "\"restarts\":0");
  }
}

/* Both sizes are prime, and the buffer is longer than the range. */
static void test_devices(void)
{
  const char *const env[] = {"POCL_DEVICES=basic basic basic", NULL};
  const char *job = write_job("kernel=count_up\nsize=101,307\nlocal=4,4\n"
                              "[values]\ncells=zeros:size+9\n[buffer cells]\nper-item=1\n");
  const char *const args[] = {"run",      job,    "--device", "cpu0", "--device", "cpu1",
                              "--device", "cpu2", "--csv",    "-",    NULL};
  g_autoptr(GArray) cells = take_column(sw_test_cli_with(env, args), 101 * 307 + 9);

  for (guint i = 0; i < cells->len; i++) {
    guint x = i % 101, y = i / 101;
    g_assert_cmpfloat(at(cells, i), ==, y < 307 ? 1 + x + 3 * y : 0);
  }

  write_job("kernel=count_up\nsize=101,307\n[values]\ncells=zeros:size\n");
  check_failure(sw_test_cli_with(env, args), 2, "any part of “cells”");
  check_failure(
      sw_test_cli("run", get_path("../examples/heat/heat.job"), "--shard", "0/2", "--dir", "shard"),
      2, "stages or rounds");
}

static void test_printf(void)
{
  g_auto(SwTestOutput) output =
      sw_test_cli("run", get_path("plain/kernels/jobs.cl"), "--kernel", "greet", "--size", "128",
                  "--set", "out=zeros:128", "--csv", "-");
  g_autoptr(GArray) values = parse_column(output.out);

  g_assert_cmpuint(values->len, ==, 128);
  sw_assert_contains(output.err, "hello from 77\n");
  g_assert_null(strstr(strstr(output.err, "hello") + 1, "hello"));
}

static void test_overrun(void)
{
  check_failure(sw_test_cli("run", get_path("plain/kernels/jobs.cl"), "--kernel", "greet", "--size",
                            "64", "--set", "out=zeros:63", "--csv", "-"),
                1, "past the end of “out”");
}

static void test_local_sizes(void)
{
  const char *path = sw_test_write(
      "groups.cl",
      "kernel void ids(global uint *out) { out[get_global_id(0)] += get_num_groups(0); }\n"
      "kernel void tiled(global uint *out) {\n"
      "  local uint tile[16]; tile[get_local_id(0)] = get_global_id(0);\n"
      "  barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = tile[15 - get_local_id(0)]; }\n");
#define RUN(kernel) path, "--kernel", kernel, "--set", "out=zeros:size", "--size"
  g_autoptr(GArray) groups = run_column(1009, RUN("ids"), "1009");
  g_autoptr(GArray) reversed = run_column(1600, RUN("tiled"), "1600", "--local", "16");

  for (guint i = 0; i < groups->len; i++)
    g_assert_cmpfloat(at(groups, i), ==, 1009);
  for (guint i = 0; i < reversed->len; i++)
    g_assert_cmpfloat(at(reversed, i), ==, i ^ 15);
  check_failure(sw_test_cli("run", RUN("ids"), "1009", "--local", "16"), 2, "divide the size");
  check_failure(sw_test_cli("run", RUN("tiled"), "1600"), 2, "--local");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/jobs/roots", test_roots);
  g_test_add_func("/jobs/counter", test_counter);
  g_test_add_func("/jobs/flag", test_flag);
  g_test_add_func("/jobs/heat", test_heat);
  g_test_add_func("/jobs/mandelbrot", test_mandelbrot);
  g_test_add_func("/jobs/resume", test_resume);
  g_test_add_func("/jobs/fraction", test_fraction);
  g_test_add_func("/jobs/jump", test_jump);
  g_test_add_func("/jobs/devices", test_devices);
  g_test_add_func("/jobs/printf", test_printf);
  g_test_add_func("/jobs/overrun", test_overrun);
  g_test_add_func("/jobs/local-sizes", test_local_sizes);
  return g_test_run();
}
