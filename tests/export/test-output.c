#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "store/sw-folder.h"
#include "sw-test-store.h"
#include "sw-test.h"

#define ROWS 2000000
#define CSV_BYTES (ROWS * 3 + 3)
#define FIRST_ROW "a\r\n0\r\n"

static guint64 free_bytes = 1000000000, total_bytes = 2000000000;

/* Stands in for the C library's, so that a disk can be as full as a test likes. */
int statvfs(const char *restrict file, struct statvfs *restrict buf)
{
  *buf = (struct statvfs){.f_frsize = 1, .f_bavail = free_bytes, .f_blocks = total_bytes};
  return access(file, F_OK);
}

static SwTable *open_zeros(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autofree guint32 *zeros = g_new0(guint32, ROWS);

  sw_test_folder_add_table(folder, "t", SW_TABLE_RECORDS, "uint a");
  sw_test_folder_write(folder, 0, 0, zeros, ROWS);
  return sw_test_folder_open(folder, NULL);
}

static void assert_holds(const char *path, const char *expected)
{
  g_autofree char *text = sw_test_read(path);

  g_assert_cmpstr(text, ==, expected);
}

/* Tests that are to fail export over "out/old.csv". */
static void assert_untouched(void)
{
  g_autoptr(GDir) dir = g_dir_open(sw_test_path("out"), 0, NULL);

  g_assert_cmpstr(g_dir_read_name(dir), ==, "old.csv");
  g_assert_null(g_dir_read_name(dir));
  assert_holds(sw_test_path("out/old.csv"), "old");
}

static void export_first_row(SwTable *table, const char *path)
{
  g_autoptr(GError) error = NULL;

  g_assert_true(sw_export_check_path(path, NULL));
  sw_export(table, &(SwExportParams){path, .n_rows = 1}, &error);
  g_assert_no_error(error);
}

static void test_links_and_modes(void)
{
  g_autoptr(SwTable) table = open_zeros();
  const char *private = sw_test_write("out/private.csv", "old");
  GStatBuf info;

  g_assert_no_errno(symlink("out/private.csv", sw_test_path("link.csv")));
  g_assert_no_errno(symlink("out/new.csv", sw_test_path("dangling.csv")));
  export_first_row(table, sw_test_path("link.csv"));
  export_first_row(table, sw_test_path("dangling.csv"));
  assert_holds(private, FIRST_ROW);
  assert_holds(sw_test_path("out/new.csv"), FIRST_ROW);
  g_assert_no_errno(g_stat(private, &info));
  g_assert_cmpint(info.st_mode & 0777, ==, 0600);
}

static void test_streams(void)
{
  g_autoptr(SwTable) table = open_zeros();
  const char *log = sw_test_write("log", "before\n"), *fifo = sw_test_path("fifo");
  int appended = open(log, O_WRONLY | O_APPEND);
  g_autofree char *by_number = g_strdup_printf("/dev/fd/%d", appended);
  char text[16] = "";

  export_first_row(table, by_number);
  assert_holds(log, "before\n" FIRST_ROW);
  close(appended);

  g_assert_no_errno(mkfifo(fifo, 0600));
  int reader = open(fifo, O_RDONLY | O_NONBLOCK);
  export_first_row(table, fifo);
  g_assert_cmpint(read(reader, text, sizeof text - 1), >, 0);
  g_assert_cmpstr(text, ==, FIRST_ROW);
  close(reader);
}

static gpointer read_some(gpointer fd)
{
  char text[4096];

  for (int i = 0; i < 500; i++)
    g_assert_cmpint(read(GPOINTER_TO_INT(fd), text, sizeof text), >, 0);
  close(GPOINTER_TO_INT(fd));
  return NULL;
}

/* Standard output is a pipe that does not block, and its reader leaves early. */
static void test_reader_leaves(void)
{
  g_autoptr(SwTable) table = open_zeros();
  g_autoptr(GError) error = NULL;
  int ends[2], usual = dup(STDOUT_FILENO);

  g_assert_true(signal(SIGPIPE, SIG_DFL) != SIG_ERR);
  g_assert_no_errno(pipe(ends));
  g_assert_no_errno(fcntl(ends[1], F_SETFL, O_NONBLOCK));

  GThread *reader = g_thread_new("reader", read_some, GINT_TO_POINTER(ends[0]));
  dup2(ends[1], STDOUT_FILENO);
  sw_export(table, &(SwExportParams){"-"}, &error);
  dup2(usual, STDOUT_FILENO);
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE);
  g_thread_join(reader);
  close(ends[1]);
  close(usual);
}

static void test_bad_paths(void)
{
  const char *const paths[] = {
      sw_test_path("absent/out.csv"), sw_test_path(""),        "",
      sw_test_path("file/out.csv"),   sw_test_path("absent/"), sw_test_path("loop")};
  g_autoptr(SwTable) table = open_zeros();
  g_autoptr(GError) error = NULL;

  sw_test_write("file", "");
  g_assert_no_errno(symlink("loop", sw_test_path("loop")));
  for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
    g_assert_false(sw_export_check_path(paths[i], &error));
    sw_assert_failure(error, SW_ERROR_INPUT, paths[i]);
    g_assert_false(sw_export(table, &(SwExportParams){paths[i]}, &error));
    sw_assert_failure(error, SW_ERROR_INPUT, "Cannot write");
  }
  g_assert_false(sw_export(table, &(SwExportParams){"-", .first_row = ROWS}, &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "past the end");
}

static void cancel(guint64 rows_done, guint64 rows_total, gpointer cancellable)
{
  g_assert_cmpuint(rows_done, <, rows_total);
  g_assert_cmpuint(rows_total, ==, ROWS);
  g_cancellable_cancel(cancellable);
}

static void test_failures_leave_nothing(void)
{
  g_autoptr(SwTable) table = open_zeros();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  const char *path = sw_test_write("out/old.csv", "old");
  g_autoptr(GError) error = NULL;
  struct rlimit usual;

  g_assert_true(sw_export_check_path(path, NULL));
  sw_export(table, &(SwExportParams){path, .cancellable = cancellable, cancel, cancellable},
            &error);
  sw_assert_failure(error, SW_ERROR_CANCELLED, "cancelled");
  assert_untouched();

  g_assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
  getrlimit(RLIMIT_FSIZE, &usual);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){CSV_BYTES - 1, usual.rlim_max});
  sw_export(table, &(SwExportParams){path}, &error);
  setrlimit(RLIMIT_FSIZE, &usual);
  sw_assert_failure(error, SW_ERROR_STORE, "old.csv");
  assert_untouched();

  g_assert_no_errno(truncate(sw_test_path("run/data/000001"), ROWS));
  sw_export(table, &(SwExportParams){path}, &error);
  sw_assert_failure(error, SW_ERROR_CORRUPT, "damaged");
  assert_untouched();
}

static void test_room(void)
{
  g_autoptr(SwTable) table = open_zeros();
  const char *path = sw_test_write("out/old.csv", "old");
  g_autoptr(GError) error = NULL;

  free_bytes = 70000000;
  g_assert_cmpint(sw_folder_get_room_bytes(sw_test_path("not/made/yet")), ==, -30000000);
  total_bytes *= 100;
  g_assert_cmpint(sw_folder_get_room_bytes(path), ==, -1930000000);

  free_bytes = CSV_BYTES - 1000;
  sw_export(table, &(SwExportParams){path}, &error);
  sw_assert_failure(error, SW_ERROR_DISK_FULL, "would take about 6.0");
  assert_untouched();

  /* It goes by what the rows are, and not by the longest that they could be. */
  free_bytes = CSV_BYTES + 1000;
  g_assert_true(sw_export(table, &(SwExportParams){path}, NULL));
  free_bytes = total_bytes;
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/output/links-and-modes", test_links_and_modes);
  g_test_add_func("/output/streams", test_streams);
  g_test_add_func("/output/reader-leaves", test_reader_leaves);
  g_test_add_func("/output/bad-paths", test_bad_paths);
  g_test_add_func("/output/failures-leave-nothing", test_failures_leave_nothing);
  g_test_add_func("/output/room", test_room);
  return g_test_run();
}
