#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "base/sw-stripes.h"
#include "store/sw-folder.h"
#include "store/sw-slice-log.h"
#include "sw-test-store.h"
#include "sw-test.h"

static void test_manifest_round_trip(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  SwManifest *saved = folder->manifest;

  sw_test_folder_add_table(folder, "a", SW_TABLE_INDEXED, "float3 a")->shape[1] = 7;
  saved->title = g_strdup("Primes ✓");
  saved->description = g_strdup("caf\xe9.csv");
  saved->fingerprint = g_strdup("abc");
  saved->items = 11;
  saved->positions = 256;
  saved->is_striped = TRUE;
  saved->max_results = 5;
  saved->shard = 2;
  saved->n_shards = 3;
  g_hash_table_insert(saved->notes, g_strdup("view"), g_strdup("picture"));
  sw_test_folder_save(folder);

  g_autoptr(SwManifest) loaded = sw_manifest_load(folder->path, NULL);
  g_assert_cmpstr(loaded->title, ==, saved->title);
  g_assert_cmpstr(loaded->description, ==, "caf\uFFFD.csv");
  g_assert_cmpstr(loaded->fingerprint, ==, "abc");
  g_assert_cmpstr(g_hash_table_lookup(loaded->notes, "view"), ==, "picture");
  g_assert_null(loaded->indivisible);
  g_assert_cmpint(loaded->created_s, ==, saved->created_s);
  g_assert_true(loaded->items == 11 && loaded->positions == 256 && loaded->is_striped);
  g_assert_true(loaded->max_results == 5 && loaded->shard == 2 && loaded->n_shards == 3);
  g_assert_cmpuint(((SwSchema *)loaded->tables->pdata[loaded->default_table])->shape[1], ==, 7);
}

static void test_shares(void)
{
  g_autoptr(SwManifest) manifest = sw_manifest_new();

  for (int trial = 0; trial < 2000; trial++) {
    guint64 next = 0;

    manifest->positions = (guint64)ldexp(g_test_rand_double(), trial % 61);
    manifest->n_shards = (guint)g_test_rand_int_range(1, 100);

    double equal = (double)manifest->positions / manifest->n_shards;
    for (manifest->shard = 0; manifest->shard < manifest->n_shards; manifest->shard++) {
      SwInterval share = sw_manifest_get_share(manifest);

      g_assert_cmpuint(share.first, ==, next);
      g_assert_cmpfloat(fabs((double)(share.end - share.first) - equal), <=, 1 + 0.02 * equal);
      g_assert_true(equal < 100000 || share.first % SW_STRIPES == 0);
      next = share.end;
    }
    g_assert_cmpuint(next, ==, manifest->positions);
  }
}

static void test_checkpoint_round_trip(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autoptr(SwCheckpoint) empty = sw_checkpoint_load(folder->path, NULL);
  SwCheckpoint *saved = folder->checkpoint;

  g_assert_true(empty->outcome == SW_OUTCOME_STOPPED && isnan(empty->score) && !empty->damage);
  sw_test_folder_add_table(folder, "a", SW_TABLE_RECORDS, "uchar a");
  sw_test_folder_write(folder, 0, 0, "abc", 3);
  sw_intervals_add(saved->done, (SwInterval){3, 9});
  g_ptr_array_add(saved->devices, g_strdup("A card"));
  *saved = (SwCheckpoint){SW_OUTCOME_FAILED,
                          g_strdup("It broke."),
                          saved->files,
                          saved->done,
                          saved->devices,
                          0.5,
                          1,
                          2,
                          3,
                          4,
                          5,
                          6,
                          7};
  g_assert_true(sw_checkpoint_save(saved, folder->path, TRUE, NULL));

  g_autoptr(SwCheckpoint) read = sw_checkpoint_load(folder->path, NULL);
  g_autoptr(SwCheckpoint) loaded = sw_checkpoint_copy(read);
  g_clear_pointer(&read, sw_checkpoint_free);
  g_assert_cmpint(loaded->outcome, ==, SW_OUTCOME_FAILED);
  g_assert_cmpstr(loaded->message, ==, "It broke.");
  g_assert_cmpstr(loaded->devices->pdata[0], ==, "A card");
  g_assert_cmpmem(loaded->files->data, loaded->files->len * sizeof(SwDataFile), saved->files->data,
                  sizeof(SwDataFile));
  g_assert_cmpuint(sw_intervals_count(loaded->done, SW_EVERYTHING), ==, 6);
  g_assert_true(loaded->fraction == 0.5 && loaded->items == 1 && loaded->results == 2);
  g_assert_true(loaded->slices == 3 && loaded->score == 4 && loaded->longest_slice_ms == 5);
  g_assert_true(loaded->wall_s == 6 && loaded->restarts == 7);
}

static gpointer save_often(gpointer data)
{
  SwTestFolder *folder = data;

  for (int i = 0; i < 500; i++) {
    folder->checkpoint->items++;
    g_assert_true(sw_checkpoint_save(folder->checkpoint, folder->path, FALSE, NULL));
  }
  return NULL;
}

static void test_load_during_saves(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  GThread *saver = g_thread_new("saver", save_often, folder);

  for (guint64 seen = 0; seen < 500;) {
    g_autoptr(SwCheckpoint) loaded = sw_checkpoint_load(folder->path, NULL);

    g_assert_null(loaded->damage);
    g_assert_cmpuint(loaded->items, >=, seen);
    seen = loaded->items;
  }
  g_thread_join(saver);
}

static void test_slice_log(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autofree SwSlice *slices = g_new0(SwSlice, 3000);
  g_autofree SwSlice *read = g_new(SwSlice, 3000);
  g_autoptr(GError) error = NULL;

  for (guint i = 0; i < 3000; i++)
    slices[i] = (SwSlice){.start_s = i, .items = i * i};
  sw_test_folder_log(folder, slices, 3000);
  g_assert_true(sw_slice_log_read(folder->path, 7, read, 2993, NULL));
  g_assert_cmpmem(read, 2993 * sizeof *read, slices + 7, 2993 * sizeof *read);

  /* A resumed run drops what came after its checkpoint. */
  folder->checkpoint->slices = 10;
  sw_test_folder_log(folder, slices + 100, 1);
  g_assert_true(sw_slice_log_read(folder->path, 9, read, 2, NULL));
  g_assert_true(read[0].start_s == 9 && read[1].start_s == 100);
  g_assert_cmpuint(sw_slice_log_count_intact(folder->path, 3000), ==, 11);
  g_assert_false(sw_slice_log_read(folder->path, 11, read, 1, &error));
  sw_assert_failure(error, SW_ERROR_CORRUPT, "slices");
}

static gpointer create_files(gpointer path)
{
  for (int i = 0; i < 50; i++)
    sw_data_writer_free(sw_data_writer_new(path, NULL));
  return NULL;
}

static void test_writers_never_share_a_file(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  GThread *threads[4];

  for (int i = 0; i < 4; i++)
    threads[i] = g_thread_new("writer", create_files, folder->path);
  for (int i = 0; i < 4; i++)
    g_thread_join(threads[i]);

  g_autoptr(GArray) numbers = sw_data_list(folder->path);
  g_assert_cmpuint(numbers->len, ==, 200);
}

static gboolean is_running(const char *path)
{
  g_autoptr(SwRunInfo) info = sw_run_info_load(path, NULL);

  return info->is_running;
}

static void test_lock(void)
{
  const char *path = sw_test_path("new/run");
  g_autoptr(SwFolderLock) lock = sw_folder_create(path, "job", NULL);
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(path);
  g_autoptr(GError) error = NULL;

  g_assert_null(sw_folder_create(path, "job", &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "in use");
  sw_test_folder_save(folder);
  g_assert_true(is_running(path));
  g_assert_null(sw_folder_lock(path, &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "in use");

  g_clear_pointer(&lock, sw_folder_lock_free);
  g_assert_false(is_running(path));
  g_assert_null(sw_folder_create(path, "job", &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "already holds a run");
  lock = sw_folder_lock(path, NULL);
  g_assert_cmpstr(sw_folder_lock_get_path(lock), ==, path);
}

static void test_other_folders_are_left_alone(void)
{
  const char *file = sw_test_write("mine/thesis.tex", "text");
  g_autoptr(GError) error = NULL;

  g_assert_null(sw_folder_create(sw_test_path("mine"), "job", &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "not empty");
  g_assert_null(sw_folder_lock(sw_test_path("mine"), &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "not a run folder");
  g_assert_null(sw_folder_lock(sw_test_path("absent"), &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "There is no run folder");
  g_assert_null(sw_folder_create(file, "job", &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "Not a directory");
  g_assert_false(g_file_test(sw_test_path("mine/lock"), G_FILE_TEST_EXISTS));
}

static void make_and_delete(const char *path)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(path);
  g_autoptr(GBytes) bytes = g_bytes_new_static("x", 1);
  guint64 checksum;

  sw_test_folder_add_table(folder, "a", SW_TABLE_RECORDS, "uchar a");
  sw_test_folder_write(folder, 0, 0, "abc", 3);
  sw_test_folder_log(folder, &(SwSlice){0}, 1);
  sw_test_folder_save(folder);
  sw_test_folder_save(folder);
  g_assert_true(sw_sealed_save_bytes(path, "inputs/0", bytes, &checksum, NULL));
  g_assert_true(sw_sealed_save_bytes(path, "inputs/1.new", bytes, &checksum, NULL));
  g_assert_true(sw_sealed_save_bytes(path, "source.cl", bytes, &checksum, NULL));
  g_assert_true(sw_sealed_save(path, "plan", g_variant_new_byte(1), NULL));

  g_autoptr(SwFolderLock) lock = sw_folder_lock(path, NULL);
  g_assert_true(sw_folder_delete(lock, NULL));
}

static void test_delete(void)
{
  const char *const kept[] = {sw_test_write("b/primes.csv", ""), sw_test_write("b/data/notes", ""),
                              sw_test_write("b/inputs/1.csv", ""),
                              sw_test_write("elsewhere/7", "")};

  make_and_delete(sw_test_path("a"));
  g_assert_false(g_file_test(sw_test_path("a"), G_FILE_TEST_EXISTS));
  make_and_delete(sw_test_path("b"));
  g_assert_no_errno(g_mkdir(sw_test_path("c"), 0700));
  g_assert_no_errno(symlink("../elsewhere", sw_test_path("c/inputs")));
  make_and_delete(sw_test_path("c"));
  for (gsize i = 0; i < G_N_ELEMENTS(kept); i++)
    g_assert_true(g_file_test(kept[i], G_FILE_TEST_EXISTS));
  g_assert_false(g_file_test(sw_test_path("b/manifest"), G_FILE_TEST_EXISTS));
}

static char *add_run(gint64 created_s)
{
  g_autoptr(SwFolderLock) lock = sw_folder_create(NULL, "../Mÿ job", NULL);
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_folder_lock_get_path(lock));

  folder->manifest->created_s = created_s;
  sw_test_folder_save(folder);
  return g_strdup(folder->path);
}

static void test_list(void)
{
  g_autofree char *old = add_run(1);
  g_autofree char *new = add_run(3);
  g_autofree char *broken = add_run(2);
  g_autofree char *checkpoint = g_build_filename(broken, "checkpoint", NULL);

  g_assert_no_errno(truncate(checkpoint, 5));

  g_autoptr(GPtrArray) list = sw_folder_list_runs();
  SwRunInfo **runs = (SwRunInfo **)list->pdata;
  g_assert_cmpuint(list->len, ==, 3);
  g_assert_cmpstr(runs[0]->path, ==, new);
  g_assert_cmpstr(runs[2]->path, ==, old);
  g_assert_cmpuint(runs[0]->disk_bytes, >, runs[1]->disk_bytes);
  g_assert_cmpint(runs[1]->checkpoint->outcome, ==, SW_OUTCOME_FAILED);
  sw_assert_contains(runs[1]->checkpoint->message, "damaged");
  sw_assert_contains(old, "/slicewatch/runs/___my_job-");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/manifest/round-trip", test_manifest_round_trip);
  g_test_add_func("/manifest/shares", test_shares);
  g_test_add_func("/checkpoint/round-trip", test_checkpoint_round_trip);
  g_test_add_func("/checkpoint/load-during-saves", test_load_during_saves);
  g_test_add_func("/folder/slice-log", test_slice_log);
  g_test_add_func("/folder/writers-never-share-a-file", test_writers_never_share_a_file);
  g_test_add_func("/folder/lock", test_lock);
  g_test_add_func("/folder/others-are-left-alone", test_other_folders_are_left_alone);
  g_test_add_func("/folder/delete", test_delete);
  g_test_add_func("/folder/list", test_list);
  return g_test_run();
}
