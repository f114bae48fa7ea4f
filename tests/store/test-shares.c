/* Runs that hold part of a job: stopped ones, limited ones and shards. */

#include <glib/gstdio.h>

#include "base/sw-stripes.h"
#include "store/sw-folder.h"
#include "store/sw-slice-log.h"
#include "sw-test-store.h"
#include "sw-test.h"

#define ITEMS 20000

/* The job emits every item that 7 divides. */
static SwTestFolder *start_run(const char *name, guint64 max_results, guint shard, guint n_shards)
{
  SwTestFolder *folder = sw_test_folder_new(sw_test_path(name));
  SwManifest *manifest = folder->manifest;

  sw_test_folder_add_table(folder, "records", SW_TABLE_RECORDS, "ulong item");
  manifest->fingerprint = g_strdup("sevens");
  manifest->items = ITEMS;
  manifest->positions = sw_window_find(ITEMS, max_results > 0, G_MAXUINT64).positions.end;
  manifest->is_striped = TRUE;
  manifest->max_results = max_results;
  manifest->shard = shard;
  manifest->n_shards = n_shards;
  folder->checkpoint->outcome = SW_OUTCOME_STOPPED;
  return folder;
}

/* Marks the items that it does in `is_done`, if that is given. */
static void run_positions(SwTestFolder *folder, SwInterval positions, gboolean *is_done)
{
  g_autoptr(GArray) items = sw_intervals_new();
  g_autofree guint64 *values = g_new(guint64, ITEMS);
  g_autofree guint64 *keys = g_new(guint64, ITEMS);
  g_autofree SwPiece *pieces = g_new(SwPiece, ITEMS);
  gsize n = 0, n_pieces = 0;

  sw_window_list_items(ITEMS, folder->manifest->max_results > 0, positions, items);
  for (guint i = 0; i < items->len; i++) {
    SwInterval stretch = g_array_index(items, SwInterval, i);
    gsize first = n;

    for (guint64 item = stretch.first; item < stretch.end; item++) {
      if (is_done)
        is_done[item] = TRUE;
      if (item % 7 == 0)
        values[n++] = item;
    }
    keys[i] = GUINT64_TO_BE(stretch.first);
    if (n > first)
      pieces[n_pieces++] =
          (SwPiece){(guint8 *)&keys[i], 8, n - first, values + first, 8 * (n - first)};
  }
  sw_test_folder_write_pieces(folder, 0, pieces, n_pieces);
  sw_intervals_add(folder->checkpoint->done, positions);
  folder->checkpoint->results += n;
}

static void assert_first_results(const char *path, guint n)
{
  g_autoptr(GString) expected = g_string_new("item\r\n");
  g_autoptr(GError) error = NULL;
  g_autofree char *text = sw_test_export_whole(path, NULL, &error);

  g_assert_no_error(error);
  for (guint i = 0; i < n; i++)
    g_string_append_printf(expected, "%u\r\n", 7 * i);
  g_assert_cmpstr(text, ==, expected->str);
}

static char *list_done(const gboolean *is_done)
{
  GString *text = g_string_new("first_item,last_item\r\n");

  for (guint i = 0; i < ITEMS; i++) {
    if (is_done[i] && (i == 0 || !is_done[i - 1]))
      g_string_append_printf(text, "%u,", i);
    if (is_done[i] && !is_done[i + 1])
      g_string_append_printf(text, "%u\r\n", i);
  }
  return g_string_free(text, FALSE);
}

/* A limited table is whole just when its rows are certainly the first, whatever order the work was
 * done in. */
static void check_limit(guint limit)
{
  g_autofree char *name = g_strdup_printf("run-%u", limit);
  g_autoptr(SwTestFolder) folder = start_run(name, limit, 0, 1);
  g_autofree gboolean *is_done = g_new0(gboolean, ITEMS + 1);
  guint64 end = folder->manifest->positions, step = (guint64)g_test_rand_int_range(300, 1500);

  for (guint64 turn = 0; turn * step < end + step; turn++) {
    guint64 first = (turn ^ 1) * step, front = 0;

    run_positions(folder, (SwInterval){MIN(first, end), MIN(first + step, end)}, is_done);
    while (is_done[front])
      front++;

    g_autoptr(SwTable) table = sw_test_folder_open(folder, NULL);
    g_autofree char *done = sw_test_folder_get_csv(folder, "done");
    g_autofree char *expected = list_done(is_done);

    g_assert_cmpstr(done, ==, expected);
    g_assert_cmpuint(sw_table_get_n_rows(table), ==, MIN(folder->checkpoint->results, limit));
    if (front == ITEMS || (front + 6) / 7 >= limit)
      assert_first_results(folder->path, MIN(limit, (ITEMS + 6) / 7));
    else
      sw_assert_contains(sw_table_get_partial_note(table), "of 20,000 items are done");
  }
}

static void test_limit(void)
{
  static const guint limits[] = {1, 100, 586, 587, 2000, 2858, 5000};

  for (gsize i = 0; i < G_N_ELEMENTS(limits); i++)
    check_limit(limits[i]);
}

static void assert_note(SwTestFolder *folder, const char *table, const char *part)
{
  g_autoptr(SwTable) opened = sw_test_folder_open(folder, table);

  g_assert_nonnull(sw_table_get_partial_note(opened));
  sw_assert_contains(sw_table_get_partial_note(opened), part);
}

static void test_notes(void)
{
  g_autoptr(SwTestFolder) limited = start_run("limited", 3, 0, 1);
  g_autoptr(SwTestFolder) other = start_run("other", 0, 0, 1);

  sw_test_folder_add_table(limited, "out", SW_TABLE_INDEXED, "int out");
  run_positions(limited, sw_window_find(ITEMS, TRUE, 0).positions, NULL);
  assert_note(limited, "out", "Only 4,096 of 20,000 items are done; the table “done” lists them.");
  assert_first_results(limited->path, 3);
  g_array_index(limited->checkpoint->files, SwDataFile, 0).kind = SW_FILE_PENDING;
  assert_note(limited, NULL, "Only");

  other->manifest->is_striped = FALSE;
  other->checkpoint->fraction = 0.99999;
  assert_note(other, NULL, "about 99.9%");
  other->checkpoint->fraction = -1;
  other->checkpoint->items = 1234;
  assert_note(other, NULL, "after 1,234");
  sw_test_folder_add_table(other, "best", SW_TABLE_BEST, "int team");
  assert_note(other, "best", "best found so far");
  other->manifest->n_shards = 2;
  other->checkpoint->outcome = SW_OUTCOME_COMPLETE;
  assert_note(other, NULL, "shard 0/2 alone.");
}

static SwTestFolder *run_shard(const char *name, guint64 max_results, guint shard, guint n_shards)
{
  SwTestFolder *folder = start_run(name, max_results, shard, n_shards);

  run_positions(folder, sw_manifest_get_share(folder->manifest), NULL);
  for (guint i = 0; i < 300; i++)
    sw_test_folder_log(folder, &(SwSlice){.start_s = i * n_shards + shard}, 1);
  g_ptr_array_add(folder->checkpoint->devices, g_strdup(name));
  folder->checkpoint->outcome = SW_OUTCOME_COMPLETE;
  folder->checkpoint->score = 10.0 - shard;
  sw_test_folder_save(folder);
  return folder;
}

#define merge(error, ...)                                                                          \
  sw_folder_merge(sw_test_path("merged"), (const char *const[]){__VA_ARGS__, NULL}, error)

static void test_merge(void)
{
  g_autoptr(SwTestFolder) a = run_shard("a", 0, 0, 3);
  g_autoptr(SwTestFolder) b = run_shard("b", 0, 1, 3);
  g_autoptr(SwTestFolder) c = run_shard("c", 0, 2, 3);
  SwSlice slices[900];

  sw_test_write("a/inputs/0", "numbers");
  assert_note(b, NULL, "shard 1/3 alone");
  g_assert_true(merge(NULL, c->path, a->path, b->path));
  sw_test_remove_tree(a->path);
  assert_first_results(sw_test_path("merged"), (ITEMS + 6) / 7);

  g_autoptr(SwRunInfo) info = sw_run_info_load(sw_test_path("merged"), NULL);
  g_autofree char *input = sw_test_read(sw_test_path("merged/inputs/0"));
  g_assert_cmpstr(input, ==, "numbers");
  g_assert_cmpuint(info->checkpoint->results, ==, (ITEMS + 6) / 7);
  g_assert_cmpfloat(info->checkpoint->score, ==, 8);
  g_assert_cmpstr(info->checkpoint->devices->pdata[2], ==, "c");
  g_assert_true(sw_slice_log_read(info->path, 0, slices, 900, NULL));
  for (guint i = 0; i < 900; i++)
    g_assert_true(slices[i].start_s == i && slices[i].device == i % 3);
}

/* No link reaches from one file system to another. */
static void test_merge_copies(void)
{
  g_autoptr(SwTestFolder) a = run_shard("a", 0, 0, 1);
  char path[] = "/dev/shm/slicewatch-test-XXXXXX";

  if (!g_mkdtemp(path)) {
    g_test_skip("needs /dev/shm");
    return;
  }
  g_assert_true(sw_folder_merge(path, (const char *const[]){a->path, NULL}, NULL));
  assert_first_results(path, (ITEMS + 6) / 7);
  sw_test_remove_tree(path);
}

static void test_merge_limited(void)
{
  g_autoptr(SwTestFolder) a = start_run("a", 100, 0, 2);
  g_autoptr(SwTestFolder) b = run_shard("b", 100, 1, 2);
  g_autoptr(GError) error = NULL;
  guint64 first_window = sw_window_find(ITEMS, TRUE, 0).positions.end;

  run_positions(a, (SwInterval){0, first_window / 2}, NULL);
  sw_test_folder_save(a);
  g_assert_false(merge(&error, a->path, b->path));
  sw_assert_failure(error, SW_ERROR_INPUT, "unfinished");
  run_positions(a, (SwInterval){first_window / 2, first_window}, NULL);
  sw_test_folder_save(a);
  g_assert_true(merge(NULL, a->path, b->path));
  assert_first_results(sw_test_path("merged"), 100);
}

static void test_merge_refusals(void)
{
  g_autoptr(SwTestFolder) a = run_shard("a", 0, 0, 3);
  g_autoptr(SwTestFolder) b = run_shard("b", 0, 1, 3);
  g_autoptr(SwTestFolder) c = run_shard("c", 0, 2, 3);
  g_autoptr(SwTestFolder) again = run_shard("again", 0, 1, 3);
  g_autoptr(SwTestFolder) half = run_shard("half", 0, 1, 2);
  g_autoptr(GError) error = NULL;

  g_assert_false(merge(&error, a->path, c->path));
  sw_assert_failure(error, SW_ERROR_INPUT, "Shard 1/3 is missing.");
  g_assert_false(merge(&error, c->path));
  sw_assert_failure(error, SW_ERROR_INPUT, "Shard 0/3 is missing, along with 1 more.");
  g_assert_false(merge(&error, a->path, b->path, c->path, again->path));
  sw_assert_failure(error, SW_ERROR_INPUT, "Shard 1/3 is given twice");
  g_assert_false(merge(&error, a->path, half->path));
  sw_assert_failure(error, SW_ERROR_INPUT, "half” is shard 1/2");

  again->checkpoint->outcome = SW_OUTCOME_STOPPED;
  g_array_index(again->checkpoint->done, SwInterval, 0).end--;
  sw_test_folder_save(again);
  g_assert_false(merge(&error, a->path, again->path, c->path));
  sw_assert_failure(error, SW_ERROR_INPUT, "again” is unfinished");
  again->manifest->fingerprint[0] = 'S';
  sw_test_folder_save(again);
  g_assert_false(merge(&error, a->path, again->path, c->path));
  sw_assert_failure(error, SW_ERROR_INPUT, "again” is from a different job");

  sw_test_write("b/slices", "");
  g_assert_false(merge(&error, a->path, b->path, c->path));
  sw_assert_failure(error, SW_ERROR_CORRUPT, "b/slices");
  g_assert_false(g_file_test(sw_test_path("merged"), G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/partial/limit", test_limit);
  g_test_add_func("/partial/notes", test_notes);
  g_test_add_func("/merge/whole", test_merge);
  g_test_add_func("/merge/copies", test_merge_copies);
  g_test_add_func("/merge/limited", test_merge_limited);
  g_test_add_func("/merge/refusals", test_merge_refusals);
  return g_test_run();
}
