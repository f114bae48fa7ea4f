#include "run/sw-ledger.h"

#include "base/sw-stripes.h"
#include "sw-test.h"

typedef struct {
  SwManifest *manifest;
  SwCheckpoint *checkpoint;
  SwLedger *ledger;
  GArray *replaced;
} Books;

static Books open_books(guint64 positions, guint n_devices)
{
  Books books = {sw_manifest_new(), sw_checkpoint_new(), NULL,
                 g_array_new(FALSE, FALSE, sizeof(guint32))};

  books.manifest->positions = positions;
  books.manifest->n_shards = 1;
  books.ledger = sw_ledger_new(books.manifest, books.checkpoint);
  books.ledger->n_devices = n_devices;
  return books;
}

static void close_books(Books *books)
{
  sw_ledger_free(books->ledger);
  sw_checkpoint_free(books->checkpoint);
  sw_manifest_free(books->manifest);
  g_array_unref(books->replaced);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Books, close_books)

static gboolean commit(Books *books, SwAccount *account, SwInterval done, guint64 results)
{
  SwCommitted message = {account->committed, .n_done = 1};
  g_autoptr(GBytes) tail = g_bytes_new(&done, sizeof done);

  message.tally.items += done.end - done.first;
  message.tally.results += results;
  return sw_ledger_commit(books->ledger, account, &message, tail, books->replaced);
}

static void test_each_position_once_despite_deaths(void)
{
  for (guint round = 0; round < 50; round++) {
    guint64 positions = g_test_rand_int_range(1, 5000);
    g_auto(Books) books = open_books(positions, 3);
    g_autofree guint8 *commits = g_malloc0(positions);
    SwAccount *accounts[3];

    for (guint i = 0; i < 3; i++)
      accounts[i] = sw_ledger_open(books.ledger);
    while (!sw_ledger_is_complete(books.ledger)) {
      SwAccount **account = &accounts[g_test_rand_int_range(0, 3)];
      gint32 event = g_test_rand_int_range(0, 10);

      if (event == 0) {
        sw_ledger_close(books.ledger, *account);
        *account = sw_ledger_open(books.ledger);
      } else if (event < 5) {
        sw_ledger_lend(books.ledger, *account, g_test_rand_int_range(1, 400));
      } else if ((*account)->held->len > 0) {
        SwInterval done = g_array_index((*account)->held, SwInterval, 0);
        g_assert_true(commit(&books, *account, done, 0));
        g_assert_false(commit(&books, *account, done, 0));
        for (guint64 position = done.first; position < done.end; position++)
          commits[position]++;
      }
    }
    for (guint64 position = 0; position < positions; position++)
      g_assert_cmpuint(commits[position], ==, 1);
    g_assert_cmpuint(books.checkpoint->items, ==, positions);
  }
}

static void test_first_runner_leaves_work_for_the_others(void)
{
  g_auto(Books) books = open_books(1000, 4);
  SwWork work = sw_ledger_lend(books.ledger, sw_ledger_open(books.ledger), 1000);

  g_assert_cmpuint(work.positions.end, <=, 250);
}

static void test_only_a_far_slower_runner_is_relieved(void)
{
  g_auto(Books) books = open_books(1000, 2);
  SwAccount *fast = sw_ledger_open(books.ledger), *slow = sw_ledger_open(books.ledger);

  sw_ledger_lend(books.ledger, slow, 10);
  while (books.ledger->todo->len > 0) {
    g_assert_null(sw_ledger_find_straggler(books.ledger, fast));
    commit(&books, fast, sw_ledger_lend(books.ledger, fast, 1000).positions, 0);
  }
  for (gboolean is_striped = FALSE; is_striped <= TRUE; is_striped++) {
    books.manifest->is_striped = is_striped;
    slow->want = slow->reported.items = 5;
    g_assert_true(sw_ledger_find_straggler(books.ledger, fast) == slow);
    slow->want = slow->reported.items = 500;
    g_assert_null(sw_ledger_find_straggler(books.ledger, fast));
  }
}

static void commit_snapshot(Books *books, SwAccount *account, SwDataFile snapshot, guint32 replaces)
{
  SwCommitted message = {account->committed, .snapshot = snapshot};
  g_autoptr(GBytes) tail = g_bytes_new(&replaces, replaces ? sizeof replaces : 0);

  g_assert_true(sw_ledger_commit(books->ledger, account, &message, tail, books->replaced));
}

static void test_snapshot_passes_to_another_runner(void)
{
  g_auto(Books) books = open_books(1, 2);
  SwAccount *first = sw_ledger_open(books.ledger), *second = sw_ledger_open(books.ledger);

  commit(&books, first, sw_ledger_lend(books.ledger, first, 1).positions, 0);
  commit_snapshot(&books, first, (SwDataFile){7, SW_FILE_PENDING, 100}, 0);
  g_assert_false(sw_ledger_is_complete(books.ledger));

  SwWork work = sw_ledger_lend(books.ledger, second, 1);
  g_assert_true(sw_work_is_empty(&work));
  sw_ledger_close(books.ledger, first);
  g_assert_cmpuint(sw_ledger_lend(books.ledger, second, 1).snapshot.number, ==, 7);

  commit_snapshot(&books, second, (SwDataFile){8, SW_FILE_SNAPSHOT, 100}, 7);
  g_assert_true(sw_ledger_is_complete(books.ledger));
  g_assert_cmpuint(books.checkpoint->files->len, ==, 1);
  g_assert_cmpuint(g_array_index(books.replaced, guint32, 0), ==, 7);
}

static void test_results_are_first_once_their_window_is_done(void)
{
  g_auto(Books) books = open_books(sw_window_find(1000000, TRUE, G_MAXUINT64).positions.end, 1);
  SwAccount *account = sw_ledger_open(books.ledger);

  books.manifest->items = 1000000;
  books.manifest->is_striped = TRUE;
  books.manifest->max_results = 10;
  books.manifest->default_table = 0;
  g_ptr_array_add(books.manifest->tables, sw_schema_new("records", SW_TABLE_RECORDS, 8));

  SwInterval window = sw_ledger_lend(books.ledger, account, 1).positions;
  g_assert_cmpuint(window.end, ==, sw_window_find(1000000, TRUE, 0).positions.end);
  commit(&books, account, (SwInterval){0, 100}, 50);
  g_assert_false(sw_ledger_has_enough(books.ledger));
  commit(&books, account, (SwInterval){100, window.end}, 0);
  g_assert_true(sw_ledger_has_enough(books.ledger));
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/ledger/each-position-once", test_each_position_once_despite_deaths);
  g_test_add_func("/ledger/work-left-for-others", test_first_runner_leaves_work_for_the_others);
  g_test_add_func("/ledger/straggler", test_only_a_far_slower_runner_is_relieved);
  g_test_add_func("/ledger/snapshot-passes-on", test_snapshot_passes_to_another_runner);
  g_test_add_func("/ledger/first-results", test_results_are_first_once_their_window_is_done);
  return g_test_run();
}
