/* Loading a table of a million rows and six columns, beside numpy.loadtxt.
 * Usage: bench-load [ROWS] */

#include <stdio.h>

#include "input/sw-array.h"
#include "sw-test-numpy.h"

#define REPEATS 3

static const char peer[] =
    "import sys, time, numpy\n"
    "times = []\n"
    "for _ in range(int(sys.argv[2])):\n"
    "    start = time.perf_counter()\n"
    "    table = numpy.loadtxt('table.csv', sys.argv[1], delimiter=',', skiprows=1)\n"
    "    times.append(time.perf_counter() - start)\n"
    "table.tofile('table.bin')\n"
    "print(min(times), numpy.__version__, end='')\n";

static const char *write_table(guint64 rows, const char *format)
{
  g_autoptr(GString) text = g_string_new("x,y,z,vx,vy,vz\n");
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (guint64 i = 1; i <= 6 * rows; i++) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, g_ascii_formatd(number, sizeof number, format,
                                          g_rand_double_range(random, -9000, 9000)));
    g_string_append_c(text, i % 6 ? ',' : '\n');
  }
  return sw_test_write("table.csv", text->str);
}

static double load_s(SwArray *array, const char *path, SwScalar scalar)
{
  gint64 start_us = g_get_monotonic_time();

  sw_array_clear(array);
  g_assert_true(sw_array_load(array, path, sw_type_make(scalar, 1), G_MAXUINT64, NULL));
  return (double)(g_get_monotonic_time() - start_us) / 1e6;
}

static void compare(guint64 rows, const char *format, SwScalar scalar, const char *dtype)
{
  const char *path = write_table(rows, format), *python = sw_test_find_numpy();
  g_auto(SwTestOutput) output = {0};
  g_auto(SwArray) ours = {0};
  g_auto(SwArray) theirs = {0};
  double ours_s = G_MAXDOUBLE, theirs_s;
  char *version;

  for (int i = 0; i < REPEATS; i++) {
    double time_s = load_s(&ours, path, scalar);
    ours_s = MIN(ours_s, time_s);
  }
  printf("%-6s %-8s %10.3f", format, dtype, ours_s);
  if (!python) {
    puts("  numpy is missing");
    return;
  }
  output = sw_test_command(python, "-c", peer, dtype, G_STRINGIFY(REPEATS));
  sw_assert_status(output, 0);
  theirs_s = g_ascii_strtod(output.out, &version);
  load_s(&theirs, sw_test_path("table.bin"), scalar);
  printf(" %10.3f %6.2f  %-5s %s\n", theirs_s, ours_s / theirs_s,
         g_bytes_equal(ours.bytes, theirs.bytes) ? "yes" : "NO", version);
}

int main(int argc, char **argv)
{
  guint64 rows = argc > 1 ? g_ascii_strtoull(argv[1], NULL, 10) : 1000000;

  sw_test_init(&argc, &argv);
  puts("format type       ours (s)  numpy (s)  ratio  equal  numpy");
  compare(rows, "%.3f", SW_SCALAR_FLOAT, "float32");
  compare(rows, "%.9g", SW_SCALAR_FLOAT, "float32");
  compare(rows, "%.18e", SW_SCALAR_DOUBLE, "float64");
  return 0;
}
