/* The run folder's speed, with no device.
 *
 *   bench-store write [MB]        the data writer beside a plain sequential write
 *   bench-store open [SEGMENTS]   opening the table of a long run with sparse results
 *   bench-store paths [ROWS]      opening a table of many small pieces, and streaming it as CSV
 *   bench-store export COLUMNS RAW CSV    for bench-export.py: prints the seconds that it took */

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/sw-size.h"
#include "base/sw-stripes.h"
#include "store/sw-file.h"
#include "sw-test-store.h"
#include "sw-test.h"

#define SEGMENT_BYTES (32 << 20)
#define REPEATS 3
#define PATH_VERTICES 37
#define PIECE_PATHS 128
#define SEGMENT_PIECES 8192
#define KEY_BYTES 24

static double get_time_s(void)
{
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void write_plainly(SwTestFolder *folder, const guint8 *data, guint64 segments)
{
  g_autofree char *path = g_build_filename(folder->path, "plain", NULL);
  g_autoptr(SwFile) file = sw_file_open(path, O_WRONLY | O_CREAT, NULL);

  for (guint64 i = 0; i < segments; i++)
    g_assert_true(sw_file_write(file, i * SEGMENT_BYTES, data, SEGMENT_BYTES, NULL));
}

/* As an item job does: each segment has a piece of every stripe. */
static void write_striped(SwTestFolder *folder, const guint8 *data, guint64 segments,
                          gsize segment_bytes)
{
  const SwSchema *schema = folder->manifest->tables->pdata[0];
  g_autoptr(SwDataWriter) writer = sw_data_writer_new(folder->path, NULL);
  gsize piece_bytes = segment_bytes / SW_STRIPES;
  SwPiece pieces[SW_STRIPES];
  guint64 keys[SW_STRIPES];

  for (guint64 segment = 0; segment < segments; segment++) {
    for (guint i = 0; i < SW_STRIPES; i++) {
      keys[i] = GUINT64_TO_BE(i * segments + segment);
      pieces[i] = (SwPiece){(const guint8 *)&keys[i], sizeof keys[i],
                            piece_bytes / schema->row_bytes, data + i * piece_bytes, piece_bytes};
    }
    g_assert_true(sw_data_writer_append(writer, 0, schema, pieces, SW_STRIPES, NULL));
  }
  sw_test_folder_commit(folder, writer, SW_FILE_RESULTS);
}

static void time_writing(const char *scratch, gboolean is_plain, const guint8 *data,
                         guint64 segments, double best_s[2])
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(scratch);
  g_autofree char *path =
      is_plain ? g_build_filename(scratch, "plain", NULL) : sw_data_path(scratch, 1);
  double start_s = get_time_s();

  sw_test_folder_add_table(folder, "records", SW_TABLE_RECORDS, "ulong value");
  if (is_plain)
    write_plainly(folder, data, segments);
  else
    write_striped(folder, data, segments, SEGMENT_BYTES);
  best_s[0] = MIN(best_s[0], get_time_s() - start_s);
  g_assert_true(sw_file_sync(path, NULL));
  best_s[1] = MIN(best_s[1], get_time_s() - start_s);
  sw_test_remove_tree(scratch);
}

static void bench_write(const char *scratch, guint64 size_mb)
{
  guint64 segments = sw_divide_up(size_mb << 20, SEGMENT_BYTES);
  double size_gb = (double)segments * SEGMENT_BYTES / 1e9, best_s[2][2] = {{1e9, 1e9}, {1e9, 1e9}};
  g_autofree guint32 *data = g_malloc(SEGMENT_BYTES);

  for (guint32 i = 0; i < SEGMENT_BYTES / sizeof *data; i++)
    data[i] = i * 2654435761u;
  for (int i = 0; i < 2 * REPEATS; i++)
    time_writing(scratch, i % 2, (const guint8 *)data, segments, best_s[i % 2]);
  g_print("%.1f GB, best of %d    written, GB/s   and on the disk, GB/s\n", size_gb, REPEATS);
  g_print("data writer         %13.2f %23.2f\n", size_gb / best_s[0][0], size_gb / best_s[0][1]);
  g_print("plain write         %13.2f %23.2f\n", size_gb / best_s[1][0], size_gb / best_s[1][1]);
}

static void print_peak_memory(void)
{
  struct rusage usage;

  getrusage(RUSAGE_SELF, &usage);
  g_print("peak memory          %8ld MB\n", usage.ru_maxrss >> 10);
}

static void bench_open(const char *scratch, guint64 segments)
{
  static const guint64 rows[SW_STRIPES];
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(scratch);

  sw_test_folder_add_table(folder, "records", SW_TABLE_RECORDS, "ulong value");
  write_striped(folder, (const guint8 *)rows, segments, sizeof rows);

  double start_s = get_time_s();
  g_autoptr(SwTable) table = sw_test_folder_open(folder, NULL);
  g_print("%.2f M pieces in %" G_GUINT64_FORMAT " segments\n",
          (double)sw_table_get_n_rows(table) / 1e6, segments);
  g_print("open                 %8.3f s\n", get_time_s() - start_s);
  print_peak_memory();
}

/* As a step job does: small pieces, with long keys that are scattered over all segments. */
static void write_paths(SwTestFolder *folder, guint64 segments)
{
  const SwSchema *schema =
      sw_test_folder_add_table(folder, "paths", SW_TABLE_RECORDS, "uchar path[]");
  const gsize piece_bytes = PIECE_PATHS * (1 + PATH_VERTICES);
  g_autoptr(SwDataWriter) writer = sw_data_writer_new(folder->path, NULL);
  g_autofree guint8 *data = g_malloc(SEGMENT_PIECES * piece_bytes);
  g_autofree guint8 *keys = g_malloc0(SEGMENT_PIECES * KEY_BYTES);
  g_autofree SwPiece *pieces = g_new(SwPiece, SEGMENT_PIECES);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (gsize i = 0; i < SEGMENT_PIECES * piece_bytes; i++)
    data[i] = i % (1 + PATH_VERTICES) ? (guint8)(g_rand_int(random) % 49) : PATH_VERTICES;
  for (guint64 segment = 0; segment < segments; segment++) {
    for (guint i = 0; i < SEGMENT_PIECES; i++) {
      guint64 order = GUINT64_TO_BE((guint64)i << 32 | g_rand_int(random));

      memcpy(keys + (i + 1) * KEY_BYTES - sizeof order, &order, sizeof order);
      pieces[i] = (SwPiece){keys + i * KEY_BYTES, KEY_BYTES, PIECE_PATHS, data + i * piece_bytes,
                            piece_bytes};
    }
    g_assert_true(sw_data_writer_append(writer, 0, schema, pieces, SEGMENT_PIECES, NULL));
  }
  sw_test_folder_commit(folder, writer, SW_FILE_RESULTS);
}

static double time_export(SwTable *table, const char *path)
{
  g_autoptr(GError) error = NULL;
  double start_s = get_time_s();

  sw_export(table, &(SwExportParams){.path = path}, &error);
  g_assert_no_error(error);
  return get_time_s() - start_s;
}

static gpointer drain(gpointer fd)
{
  g_autofree char *buffer = g_malloc(1 << 20);

  while (read(GPOINTER_TO_INT(fd), buffer, 1 << 20) > 0)
    continue;
  return NULL;
}

static double time_export_to_pipe(SwTable *table)
{
  int ends[2];

  g_assert_cmpint(pipe(ends), ==, 0);

  g_autofree char *path = g_strdup_printf("/dev/fd/%d", ends[1]);
  GThread *reader = g_thread_new("drain", drain, GINT_TO_POINTER(ends[0]));
  double time_s = time_export(table, path);

  close(ends[1]);
  g_thread_join(reader);
  close(ends[0]);
  return time_s;
}

static void bench_paths(const char *scratch, guint64 least_rows)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(scratch);
  guint64 segments = sw_divide_up(least_rows, SEGMENT_PIECES * PIECE_PATHS);

  write_paths(folder, segments);

  double start_s = get_time_s();
  g_autoptr(SwTable) table = sw_test_folder_open(folder, NULL);
  double open_s = get_time_s() - start_s;
  guint64 n_rows = sw_table_get_n_rows(table);

  start_s = get_time_s();
  for (guint64 i = 0; i < 1000; i++)
    g_ptr_array_unref(sw_export_get_cells(table, i * 2654435761u % n_rows, 1, NULL));
  g_print("%.0f M rows of %d vertices in %.2f M pieces\n", (double)n_rows / 1e6, PATH_VERTICES,
          (double)segments * SEGMENT_PIECES / 1e6);
  g_print("open                 %8.3f s\n", open_s);
  g_print("one row, anywhere    %8.3f ms\n", get_time_s() - start_s);
  g_print("CSV to /dev/null     %8.1f M rows/s\n",
          (double)n_rows / 1e6 / time_export(table, "/dev/null"));
  g_print("CSV to a pipe        %8.1f M rows/s\n",
          (double)n_rows / 1e6 / time_export_to_pipe(table));
  print_peak_memory();
}

static void bench_export(const char *scratch, const char *columns, const char *raw, const char *csv)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(scratch);
  g_autoptr(GMappedFile) mapped = g_mapped_file_new(raw, FALSE, NULL);
  const SwSchema *schema = sw_test_folder_add_table(folder, "records", SW_TABLE_RECORDS, columns);

  g_assert_nonnull(mapped);
  sw_test_folder_write(folder, 0, 0, g_mapped_file_get_contents(mapped),
                       g_mapped_file_get_length(mapped) / schema->row_bytes);
  sw_test_folder_save(folder);
  for (int i = 0; i < REPEATS; i++) {
    g_unlink(csv);

    double start_s = get_time_s();
    g_autoptr(SwTable) table = sw_table_open(scratch, NULL, NULL, NULL);

    time_export(table, csv);
    g_print("%f\n", get_time_s() - start_s);
  }
}

int main(int argc, char **argv)
{
  const char *what = argc > 1 ? argv[1] : NULL;
  guint64 size = 0;

  if ((what &&
       !g_strv_contains((const char *[]){"write", "open", "paths", "export", NULL}, what)) ||
      (g_strcmp0(what, "export") == 0 ? argc != 5
                                      : argc > 2 && !sw_size_parse(argv[2], "", 1, &size, NULL))) {
    g_printerr(
        "Usage: bench-store [write [MB] | open [SEGMENTS] | paths [ROWS] | export COLUMNS RAW CSV]\n");
    return 2;
  }

  g_autofree char *scratch = g_dir_make_tmp("slicewatch-bench-XXXXXX", NULL);
  if (!what || g_str_equal(what, "write"))
    bench_write(scratch, size ? size : 1024);
  if (!what || g_str_equal(what, "open"))
    bench_open(scratch, size ? size : 10000);
  if (!what || g_str_equal(what, "paths"))
    bench_paths(scratch, size ? size : 30000000);
  if (what && g_str_equal(what, "export"))
    bench_export(scratch, argv[2], argv[3], argv[4]);
  sw_test_remove_tree(scratch);
  return 0;
}
