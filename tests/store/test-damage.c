#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "store/sw-checksum.h"
#include "store/sw-file.h"
#include "sw-test-store.h"
#include "sw-test.h"

static const char *const tables[] = {"paths", "out", "slices"};
static const char *const files[] = {"run/manifest", "run/checkpoint",  "run/checkpoint.previous",
                                    "run/slices",   "run/data/000001", "run/data/000002"};

/* The first checkpoint lists only the first data file. */
static SwTestFolder *make_run(void)
{
  SwTestFolder *folder = sw_test_folder_new(sw_test_path("run"));
  const SwSchema *paths =
      sw_test_folder_add_table(folder, "paths", SW_TABLE_RECORDS, "uchar path[]");
  const SwSchema *out = sw_test_folder_add_table(folder, "out", SW_TABLE_INDEXED, "short out");
  const SwPiece pieces[] = {{(const guint8 *)"a", 1, 2, "\2\7\6\0", 4},
                            {(const guint8 *)"bc", 2, 1, "\1\5", 2},
                            {(const guint8 *)"\0\0\0\0\0\0\0\2", 8, 2, "wxyz", 4}};
  g_autoptr(SwDataWriter) writer = sw_data_writer_new(folder->path, NULL);

  g_assert_true(sw_data_writer_append(writer, 0, paths, pieces, 2, NULL));
  g_assert_true(sw_data_writer_append(writer, 1, out, pieces + 2, 1, NULL));
  sw_test_folder_commit(folder, writer, SW_FILE_RESULTS);
  sw_test_folder_log(folder, &(SwSlice){.items = 1}, 1);
  folder->checkpoint->outcome = SW_OUTCOME_STOPPED;
  sw_test_folder_save(folder);

  sw_test_folder_write(folder, 1, 0, "abcd", 2);
  sw_test_folder_log(folder, &(SwSlice){.items = 2}, 1);
  folder->checkpoint->outcome = SW_OUTCOME_COMPLETE;
  sw_test_folder_save(folder);
  return folder;
}

/* Each table comes out right or is refused, and damage that matters is refused by at least one. */
static void check_exports(const SwTestFolder *folder, char *const *expected, const char *file)
{
  guint n_refused = 0;

  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = sw_test_export_whole(folder->path, tables[i], &error);

    n_refused += text == NULL;
    if (text)
      g_assert_cmpstr(text, ==, expected[i]);
    else
      sw_assert_failure(error, SW_ERROR_CORRUPT, file);
  }
  g_assert_cmpint(n_refused == 0, ==, g_str_has_suffix(file, "previous"));
}

static void test_every_byte(gconstpointer name)
{
  g_autoptr(SwTestFolder) folder = make_run();
  g_autoptr(SwFile) file = sw_file_open(sw_test_path(name), O_RDWR, NULL);
  g_auto(GStrv) expected = g_new0(char *, G_N_ELEMENTS(tables) + 1);
  g_autofree char *bytes = NULL;
  gsize size_bytes;

  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
    expected[i] = sw_test_export_whole(folder->path, tables[i], NULL);
  g_assert_cmpstr(expected[0], ==, "path\r\n7 6\r\n\"\"\r\n5\r\n");
  g_assert_true(g_file_get_contents(file->path, &bytes, &size_bytes, NULL));
  for (gsize at = 0; at < size_bytes; at++) {
    char flipped = (char)(bytes[at] ^ 1 << g_test_rand_int_range(0, 8));

    g_assert_true(sw_file_write(file, at, &flipped, 1, NULL));
    check_exports(folder, expected, name);
    g_assert_no_errno(ftruncate(file->fd, (off_t)at));
    check_exports(folder, expected, name);
    g_assert_true(sw_file_write(file, 0, bytes, size_bytes, NULL));
  }
}

static void flip(const char *name, guint64 offset)
{
  g_autoptr(SwFile) file = sw_file_open(sw_test_path(name), O_RDWR, NULL);
  guint8 byte;

  g_assert_true(sw_file_read(file, offset, &byte, 1, NULL));
  byte ^= 1;
  g_assert_true(sw_file_write(file, offset, &byte, 1, NULL));
}

static void assert_resumes_with(guint n_files, guint64 slices, const char *damaged)
{
  g_autoptr(SwCheckpoint) loaded = sw_checkpoint_load_verified(sw_test_path("run"), NULL);

  g_assert_cmpuint(loaded->files->len, ==, n_files);
  g_assert_cmpuint(loaded->slices, ==, slices);
  if (damaged)
    sw_assert_contains(loaded->damage, damaged);
  else
    g_assert_null(loaded->damage);
}

static void test_resume_falls_back(void)
{
  sw_test_folder_free(make_run());
  assert_resumes_with(2, 2, NULL);
  flip("run/slices", 60);
  assert_resumes_with(2, 1, NULL);
  flip("run/data/000002", 33);
  assert_resumes_with(1, 1, "000002");
  flip("run/data/000001", 33);
  assert_resumes_with(0, 0, "000001");
}

static void test_missing_file(void)
{
  g_autoptr(SwTestFolder) folder = make_run();
  g_autoptr(GError) error = NULL;

  g_assert_no_errno(g_unlink(sw_test_path("run/data/000002")));
  g_assert_null(sw_test_export_whole(folder->path, "out", &error));
  sw_assert_failure(error, SW_ERROR_CORRUPT, "000002” is missing. Resuming");
  assert_resumes_with(1, 1, "missing");
}

/* As a kill between the two renames of a save leaves it. */
static void test_only_the_previous_checkpoint(void)
{
  sw_test_folder_free(make_run());
  g_assert_no_errno(
      g_rename(sw_test_path("run/checkpoint"), sw_test_path("run/checkpoint.previous")));
  assert_resumes_with(2, 2, NULL);
}

static void test_newer_version(void)
{
  g_autoptr(SwTestFolder) folder = make_run();
  g_autoptr(SwFile) file = sw_file_open(sw_test_path("run/manifest"), O_RDWR, NULL);
  g_autoptr(GError) error = NULL;
  guint32 version = SW_FORMAT_VERSION + 1;
  guint64 checksum = sw_checksum("", 0, version);

  g_assert_no_errno(ftruncate(file->fd, 24));
  g_assert_true(sw_file_write(file, 12, &version, sizeof version, NULL));
  g_assert_true(sw_file_write(file, 16, &checksum, sizeof checksum, NULL));
  g_assert_null(sw_manifest_load(folder->path, &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "format version 2");
}

static void test_sealed_bytes(void)
{
  g_autoptr(GBytes) saved = g_bytes_new_static("kernel", 6);
  g_autoptr(GError) error = NULL;
  guint64 checksum;

  g_assert_true(sw_sealed_save_bytes(sw_test_path(""), "inputs/0", saved, &checksum, NULL));

  g_autoptr(GBytes) loaded = sw_sealed_load_bytes(sw_test_path(""), "inputs/0", checksum, NULL);
  g_assert_true(g_bytes_equal(loaded, saved));
  flip("inputs/0", 5);
  g_assert_null(sw_sealed_load_bytes(sw_test_path(""), "inputs/0", checksum, &error));
  sw_assert_failure(error, SW_ERROR_CORRUPT, "inputs/0");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *path = g_strconcat("/damage/every-byte/", files[i], NULL);
    g_test_add_data_func(path, files[i], test_every_byte);
  }
  g_test_add_func("/damage/resume-falls-back", test_resume_falls_back);
  g_test_add_func("/damage/missing-file", test_missing_file);
  g_test_add_func("/damage/only-the-previous-checkpoint", test_only_the_previous_checkpoint);
  g_test_add_func("/damage/newer-version", test_newer_version);
  g_test_add_func("/damage/sealed-bytes", test_sealed_bytes);
  return g_test_run();
}
