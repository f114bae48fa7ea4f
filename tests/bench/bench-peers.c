/* Whole jobs beside the tools that people use for them today, with results checked equal.
 * `bench-peers [sparse] [lists] [flood] [tiny]` runs only those. */

#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>

#include "base/sw-size.h"
#include "base/sw-slice.h"
#include "run/sw-query.h"
#include "run/sw-run.h"
#include "store/sw-table.h"

#include "sw-bench-lists.h"
#include "sw-test.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define TRIES 3
#define EXIT_SKIP 77

/* One run of peers/items.cl. */
typedef struct {
  double slicing_s; /* from the first slice's start to the last one's end */
  double stored_s;  /* from there too, until the run has ended and its runner is gone */
  double read_s;    /* to go through the stored rows in order */
  SwTable *table;
} Outcome;

static const SwDevice *device;
static const char *python; /* one that has PyOpenCL, or NULL */

static double get_time_s(void)
{
  return (double)g_get_monotonic_time() / 1e6;
}

static const char *get_peer_path(const char *name)
{
  g_autofree char *path = g_test_build_filename(G_TEST_DIST, "bench", "peers", name, NULL);

  return g_intern_string(path);
}

static guint64 choose_count(guint gpu_bits, guint cpu_bits)
{
  return G_GUINT64_CONSTANT(1) << (device->kind == SW_DEVICE_GPU ? gpu_bits : cpu_bits);
}

/* Goes through the table's rows in order, comparing their start with `expected` if given. */
static void read_rows(SwTable *table, GBytes *expected)
{
  gsize left_bytes = 0;
  const char *at = expected ? g_bytes_get_data(expected, &left_bytes) : NULL;

  for (guint64 row = 0; row < sw_table_get_n_rows(table) && (!expected || left_bytes > 0);) {
    g_autoptr(GError) error = NULL;
    SwRows rows;

    sw_table_read(table, row, G_MAXUINT32, &rows, &error);
    g_assert_no_error(error);

    gsize length = MIN(g_bytes_get_size(rows.bytes), left_bytes);
    if (length > 0) {
      g_assert_cmpmem(g_bytes_get_data(rows.bytes, NULL), length, at, length);
      at += length;
      left_bytes -= length;
    }
    row += rows.rows;
    g_bytes_unref(rows.bytes);
  }
  g_assert_cmpuint(left_bytes, ==, 0);
}

static double find_first_slice_s(const char *folder)
{
  g_autoptr(SwTable) slices = sw_table_open(folder, NULL, SW_SLICES_TABLE, NULL);
  SwRows rows;

  g_assert_true(sw_table_read(slices, 0, 1, &rows, NULL));

  g_autoptr(GBytes) bytes = rows.bytes;
  return ((const SwSlice *)g_bytes_get_data(bytes, NULL))->start_s;
}

static Outcome run_once(const SwJob *job, const char *folder, gboolean is_kept)
{
  g_autoptr(SwRun) run = sw_run_start(&(SwRunParams){
      .job = job, .folder = folder, .devices = LIST(device->id), .is_temporary = !is_kept});
  g_autoptr(GError) error = NULL;

  sw_run_wait(run, -1);
  g_autoptr(SwProgress) end = sw_run_get_progress(run);
  g_assert_no_error(end->error);

  double start_s = get_time_s();
  SwTable *table = sw_table_open(folder, NULL, NULL, &error);
  g_assert_no_error(error);
  read_rows(table, NULL);

  double read_s = get_time_s() - start_s;
  return (Outcome){end->slicing_s, end->wall_s - find_first_slice_s(folder), read_s, table};
}

/* The least of each time, with the last try's table. */
static Outcome run_items(const char *const *defines, guint64 count, guint tries, gboolean is_kept)
{
  g_autoptr(SwJob) job = sw_job_open(get_peer_path("items.cl"), NULL);
  g_autofree char *size = g_strdup_printf("%" G_GUINT64_FORMAT, count);
  Outcome best = {INFINITY, INFINITY, INFINITY, NULL};

  sw_job_set(job, "size", size);
  for (; *defines; defines++)
    sw_job_add_define(job, *defines);
  for (guint i = 0; i < tries; i++) {
    g_clear_pointer(&best.table, sw_table_unref);
    sw_test_remove_tree(sw_test_path("run"));

    Outcome next = run_once(job, sw_test_path("run"), is_kept);
    best = (Outcome){MIN(best.slicing_s, next.slicing_s), MIN(best.stored_s, next.stored_s),
                     MIN(best.read_s, next.read_s), next.table};
  }
  return best;
}

static void print_row(const char *name, guint64 count, const char *unit, double time_s,
                      double our_rate)
{
  g_autofree char *rate = sw_format_rate((double)count / time_s);
  g_autofree char *shown = sw_format_rate((double)count);

  printf("  %-38s %7s %s in %8.1f ms %9s/s", name, shown, unit, time_s * 1e3, rate);
  if (our_rate > 0)
    printf("   Slicewatch is %.2fx", our_rate * time_s / (double)count);
  printf("\n");
}

/* Runs a peer over the first `count` items, and returns its rows. NULL if it is missing. */
static GBytes *run_peer(const char *name, const char *const *start, guint64 count, double our_rate)
{
  g_autofree char *program = start[0] ? g_find_program_in_path(start[0]) : NULL;
  g_autofree char *size = g_strdup_printf("%" G_GUINT64_FORMAT, count);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

  if (!program) {
    printf("  %-38s skipped: not installed\n", name);
    return NULL;
  }
  g_strv_builder_addv(builder, (const char **)start);
  g_strv_builder_add_many(builder, device->name, size, sw_test_path("peer.bin"), NULL);

  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_auto(SwTestOutput) output = sw_test_spawn(NULL, (const char *const *)command);
  if (output.status == EXIT_SKIP) {
    printf("  %-38s skipped: %s\n", name, output.err);
    return NULL;
  }
  sw_assert_status(output, 0);
  print_row(name, count, "items", g_ascii_strtod(output.out, NULL), our_rate);

  g_autoptr(GMappedFile) file = g_mapped_file_new(sw_test_path("peer.bin"), FALSE, NULL);
  g_remove(sw_test_path("peer.bin"));
  return g_mapped_file_get_bytes(file);
}

/* The peer's hits must be exactly those of ours that lie below its count. */
static void compare_sparse(const char *name, const char *const *start, guint64 count,
                           const Outcome *ours, double our_rate)
{
  g_autoptr(GBytes) hits = run_peer(name, start, count, our_rate);
  guint64 n_hits = hits ? g_bytes_get_size(hits) / sizeof(guint64) : 0;
  SwRows next;

  if (!hits)
    return;
  read_rows(ours->table, hits);
  if (n_hits < sw_table_get_n_rows(ours->table)) {
    g_assert_true(sw_table_read(ours->table, n_hits, 1, &next, NULL));
    g_assert_cmpuint(*(const guint64 *)g_bytes_get_data(next.bytes, NULL), >=, count);
    g_bytes_unref(next.bytes);
  }
}

static void bench_sparse(void)
{
  guint64 count = choose_count(38, 30), slow_count = choose_count(34, 27);
  Outcome ours = run_items(LIST("SPARSE", "VALUE=ulong"), count, TRIES, FALSE);
  double time_s = ours.slicing_s + ours.read_s, rate = (double)count / time_s;
  g_autofree char *work = sw_test_read(get_peer_path("work.h"));

  printf("Sparse search, 1 in 100,000 kept, through to ordered results on the host\n");
  print_row("Slicewatch", count, "items", time_s, 0);
  print_row("  of which slicing", count, "items", ours.slicing_s, 0);
  sw_test_write("work.h", work);
  compare_sparse("cub::DeviceSelect::If", LIST("peer-cub"), count, &ours, rate);
  compare_sparse("PyOpenCL GenericScanKernel", LIST(python, get_peer_path("search.py"), "SPARSE"),
                 slow_count, &ours, rate);
  compare_sparse("Boost.Compute copy_if", LIST("peer-boost"), slow_count, &ours, rate);
  sw_table_unref(ours.table);
}

static void compare_lists(const char *title, const char *macro, guint64 count)
{
  g_autofree char *define = g_strconcat("LIST=", macro, NULL);
  Outcome ours = run_items(LIST(define, "VALUE=uint"), count, 1, FALSE);
  double time_s = 0;
  g_autoptr(GBytes) records = sw_bench_lists_run(get_peer_path("items.cl"), macro, count, &time_s);

  g_assert_cmpuint(g_bytes_get_size(records), ==,
                   sw_table_get_n_rows(ours.table) * sizeof(guint32));
  read_rows(ours.table, records);
  printf("Several records an item, through to the host: %s\n", title);
  print_row("libslicewatch, in parts to a callback", count, "items", time_s, 0);

  g_autoptr(GBytes) theirs =
      run_peer("PyOpenCL ListOfListsBuilder", LIST(python, get_peer_path("search.py"), macro),
               count, (double)count / time_s);
  g_assert_true(!theirs || g_bytes_equal(theirs, records));
  print_row("a run, stored and read back in order", count, "items", ours.slicing_s + ours.read_s,
            0);
  sw_table_unref(ours.table);
}

static void bench_lists(void)
{
  compare_lists("prime factors", "LIST_FACTORS", choose_count(23, 16));
  compare_lists("0 to 7, for next to no work", "LIST_CHEAP", choose_count(26, 23));
}

static double write_plainly(guint64 size_bytes, gboolean is_synced)
{
  const gsize block_bytes = 4 << 20;
  g_autofree char *block = memset(g_malloc(block_bytes), 1, block_bytes);
  double start_s = get_time_s();
  int fd = g_open(sw_test_path("plain"), O_WRONLY | O_CREAT | O_EXCL, 0600);

  for (guint64 done = 0; done < size_bytes; done += block_bytes)
    g_assert_cmpint(write(fd, block, block_bytes), ==, block_bytes);
  g_assert_cmpint(is_synced ? g_fsync(fd) : 0, ==, 0);
  g_close(fd, NULL);

  double time_s = get_time_s() - start_s;
  g_remove(sw_test_path("plain"));
  return time_s;
}

static void check_indices(SwTable *table, guint64 count)
{
  g_assert_cmpuint(sw_table_get_n_rows(table), ==, count);
  for (guint64 row = 0; row < count;) {
    SwRows rows;

    g_assert_true(sw_table_read(table, row, G_MAXUINT32, &rows, NULL));
    const guint64 *values = g_bytes_get_data(rows.bytes, NULL);
    for (guint64 i = 0; i < rows.rows; i++, row++)
      g_assert_cmpuint(values[i], ==, row);
    g_bytes_unref(rows.bytes);
  }
}

static void compare_flood(const char *title, gboolean is_synced, guint tries)
{
  guint64 count = choose_count(28, 26), size_bytes = count * sizeof(guint64);
  Outcome ours = run_items(LIST("VALUE=ulong"), count, tries, is_synced);
  double plain_s = INFINITY;

  check_indices(ours.table, count);
  sw_table_unref(ours.table);
  sw_test_remove_tree(sw_test_path("run"));
  for (guint i = 0; i < tries; i++) {
    double time_s = write_plainly(size_bytes, is_synced);
    plain_s = MIN(plain_s, time_s);
  }

  printf("Every item emits, through to the run folder: %s\n", title);
  print_row("Slicewatch", size_bytes, "bytes", ours.stored_s, 0);
  print_row("  of which slicing", size_bytes, "bytes", ours.slicing_s, 0);
  print_row("sequential write()", size_bytes, "bytes", plain_s, (double)size_bytes / ours.stored_s);
}

static void bench_flood(void)
{
  compare_flood("left to the page cache", FALSE, 2);
  compare_flood("synced to the disk", TRUE, 1);
}

/* The least time of the runs after the first. */
static double time_command(const char *const *command, char **out)
{
  double best_s = INFINITY;

  for (guint i = 0; i <= TRIES; i++) {
    double start_s = get_time_s();
    g_auto(SwTestOutput) output = sw_test_spawn(NULL, command);
    double time_s = get_time_s() - start_s;

    sw_assert_status(output, 0);
    if (i == 0)
      *out = g_steal_pointer(&output.out);
    else
      best_s = MIN(best_s, time_s);
  }
  return best_s;
}

static void bench_tiny(void)
{
  g_autofree char *ours = NULL;
  g_autofree char *theirs = NULL;
  double our_s =
      time_command(LIST(g_getenv("SLICEWATCH_CLI"), "run", get_peer_path("tiny.cl"), "--device",
                        device->id, "--size", "1000", "--set", "square=zeros:size", "--csv", "-"),
                   &ours);

  printf("A tiny job, from process start to exit, after the first time\n");
  printf("  %-38s %8.1f ms\n", "slicewatch-cli", our_s * 1e3);
  if (!python) {
    printf("  %-38s skipped: not installed\n", "PyOpenCL script");
    return;
  }

  double their_s = time_command(LIST(python, get_peer_path("tiny.py"), device->name), &theirs);
  g_assert_cmpstr(ours, ==, theirs);
  printf("  %-38s %8.1f ms   Slicewatch is %.2fx\n", "PyOpenCL script", their_s * 1e3,
         their_s / our_s);
}

static const char *find_python(void)
{
  static const char *const candidates[] = {"python3", "/usr/bin/python3"};

  for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
    g_auto(SwTestOutput) output = sw_test_command("env", candidates[i], "-c", "import pyopencl");

    if (output.status == 0)
      return candidates[i];
  }
  return NULL;
}

int main(int argc, char **argv)
{
  static const struct {
    const char *name;
    void (*run)(void);
  } parts[] = {{"tiny", bench_tiny},
               {"sparse", bench_sparse},
               {"flood", bench_flood},
               {"lists", bench_lists}};

  sw_test_init(&argc, &argv);
  setvbuf(stdout, NULL, _IOLBF, 0);

  /* Asked of a runner, since a driver loaded here would keep the device awake for the others. */
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) devices = sw_query_devices(NULL, &error);
  if (devices)
    device = sw_device_choose(devices, g_getenv("SW_TEST_DEVICE"), &error);
  g_assert_no_error(error);
  python = find_python();

  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
    if (argc < 2 || g_strv_contains((const char *const *)argv + 1, parts[i].name))
      parts[i].run();
  return 0;
}
