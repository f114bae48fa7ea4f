/* Stores every path across a grid, and checks the export as it streams by. Rows that are all simple
 * paths, each greater than the one before, and as many as OEIS A007764 says, are the right ones.
 *
 *   bench-paths-store [SIDE] */

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "store/sw-folder.h"
#include "sw-test.h"

#define MOST_SIDE 7
#define MOST_VERTICES (MOST_SIDE * MOST_SIDE)
#define ROW_BYTES (3 * MOST_VERTICES + 16)
#define BUFFER_BYTES (1 << 20)

static const guint64 a007764[MOST_SIDE + 1] = {0, 1, 2, 12, 184, 8512, 1262816, 575780564};

/* What a row shares with the one before it has been checked already. */
typedef struct {
  guint side;
  guint64 steps[MOST_VERTICES + 1]; /* the vertices that may follow each; last, the first one */
  char text[ROW_BYTES];
  guint8 depth_at[ROW_BYTES];
  guint8 starts[MOST_VERTICES + 2];
  guint8 path[MOST_VERTICES + 2]; /* from 1 */
  guint64 visited[MOST_VERTICES + 2];
  guint64 rows, vertices;
} Checker;

static void init_checker(Checker *self, guint side)
{
  *self = (Checker){side, .depth_at = {1}, .path = {MOST_VERTICES}};
  self->steps[MOST_VERTICES] = 1;
  for (guint a = 0; a < side * side; a++)
    for (guint b = 0; b < side * side; b++)
      if (abs((int)(a / side - b / side)) + abs((int)(a % side - b % side)) == 1)
        self->steps[a] |= G_GUINT64_CONSTANT(1) << b;
}

static gsize count_shared_bytes(const char *a, const char *b)
{
  for (gsize at = 0; at + 8 <= ROW_BYTES; at += 8) {
    guint64 first, second;

    memcpy(&first, a + at, 8);
    memcpy(&second, b + at, 8);
    if (first != second)
      return at + (gsize)__builtin_ctzll(GUINT64_FROM_LE(first ^ second)) / 8;
  }
  g_error("A row is repeated");
}

/* Returns the row's length. ROW_BYTES can be read at `row`. */
static gsize check_row(Checker *self, const char *row)
{
  guint depth = self->depth_at[count_shared_bytes(self->text, row)], at = self->starts[depth];
  gint before = self->rows > 0 ? self->path[depth] : -1;

  for (char after = ' '; after == ' '; depth++, before = -1) {
    guint first = (guint)(row[at] - '0'), second = (guint)(row[at + 1] - '0');
    guint digits = second < 10 ? 2 : 1, vertex = digits == 2 ? 10 * first + second : first;
    guint64 bit = first < 10 && vertex < MOST_VERTICES ? G_GUINT64_CONSTANT(1) << vertex : 0;

    if (!(bit & self->steps[self->path[depth - 1]] & ~self->visited[depth - 1]) ||
        (gint)vertex <= before)
      g_error("Row %" G_GUINT64_FORMAT " is no simple path, or is out of order", self->rows);
    self->path[depth] = (guint8)vertex;
    self->visited[depth] = self->visited[depth - 1] | bit;
    self->starts[depth] = (guint8)at;
    memset(self->depth_at + at, (int)depth, 4);
    at += digits + 1;
    after = row[at - 1];
  }
  if (self->path[depth - 1] != self->side * self->side - 1 || memcmp(row + at - 1, "\r\n", 2) != 0)
    g_error("Row %" G_GUINT64_FORMAT " ends badly", self->rows);
  memcpy(self->text, row, ROW_BYTES);
  self->text[at] = '\0';
  self->rows++;
  self->vertices += depth - 1;
  return at + 1;
}

static guint64 check_stream(Checker *self, int input)
{
  static char buffer[BUFFER_BYTES + 2 * ROW_BYTES];
  gsize held = 0, at = strlen("path\r\n");
  guint64 total_bytes = 0;

  for (gssize got = 1; got > 0;) {
    got = read(input, buffer + held, BUFFER_BYTES);
    g_assert_cmpint(got, >=, 0);
    held += (gsize)got;
    total_bytes += (guint64)got;
    memset(buffer + held, 0, ROW_BYTES);
    while (at + (got > 0 ? ROW_BYTES : 0) < held)
      at += check_row(self, buffer + at);
    if (at <= held) {
      memmove(buffer, buffer + at, held - at);
      held -= at;
      at = 0;
    }
  }
  return total_bytes;
}

static double get_seconds_since(gint64 start_us)
{
  return (double)(g_get_monotonic_time() - start_us) / 1e6;
}

static double get_peak_mb(void)
{
  struct rusage usage;

  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)usage.ru_maxrss * 1024 / 1e6;
}

static void store(const char *side, const char *folder)
{
  const char *device = g_getenv("SW_TEST_DEVICE");
  g_auto(SwTestOutput) output = sw_test_cli("run", "paths", "--size", side, "--dir", folder,
                                            device ? "--device" : NULL, device);

  sw_assert_status(output, 0);
}

static void export(Checker *checker, const char *folder)
{
  const char *command[] = {g_getenv("SLICEWATCH_CLI"), "export", folder, "--csv", "-", NULL};
  gint64 start_us = g_get_monotonic_time();
  struct rusage usage;
  int input, status;
  GPid pid;

  g_assert_true(g_spawn_async_with_pipes(NULL, (GStrv)command, NULL,
                                         G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, NULL,
                                         NULL, &pid, NULL, &input, NULL, NULL));
  fcntl(input, F_SETPIPE_SZ, BUFFER_BYTES);

  guint64 size_bytes = check_stream(checker, input);
  g_assert_cmpint(wait4(pid, &status, 0, &usage), ==, pid);
  g_assert_cmpint(status, ==, 0);
  g_print("export and check  %6.1f s  %7.2f GB of CSV  peak memory %.0f MB\n",
          get_seconds_since(start_us), (double)size_bytes / 1e9,
          (double)usage.ru_maxrss * 1024 / 1e6);
}

int main(int argc, char **argv)
{
  const char *side = argc > 1 ? argv[1] : "6";
  guint64 n_side = 0;
  Checker checker;

  if (!g_ascii_string_to_unsigned(side, 10, 2, MOST_SIDE, &n_side, NULL)) {
    g_printerr("Usage: bench-paths-store [SIDE], with a side from 2 to %d\n", MOST_SIDE);
    return 2;
  }
  sw_test_init(&(int){1}, &argv);

  /* A run with next to no results shows what the driver and its compiler take. */
  store("3", sw_test_path("small"));

  const char *folder = sw_test_path("run");
  double driver_mb = get_peak_mb();
  gint64 start_us = g_get_monotonic_time();

  store(side, folder);

  double store_s = get_seconds_since(start_us);
  g_autoptr(SwRunInfo) info = sw_run_info_load(folder, NULL);
  g_print("store             %6.1f s  %7.2f GB on disk peak memory %.0f MB (%.0f MB at side 3)\n",
          store_s, (double)info->disk_bytes / 1e9, get_peak_mb(), driver_mb);

  init_checker(&checker, (guint)n_side);
  export(&checker, folder);
  g_assert_cmpuint(checker.rows, ==, a007764[n_side]);
  g_print("%" G_GUINT64_FORMAT
          " paths, all valid and in order; %.1f vertices and %.1f bytes each\n",
          checker.rows, (double)checker.vertices / (double)checker.rows,
          (double)info->disk_bytes / (double)checker.rows);
  return 0;
}
