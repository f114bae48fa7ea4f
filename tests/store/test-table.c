#include <glib/gstdio.h>
#include <sys/resource.h>

#include "sw-test-store.h"
#include "sw-test.h"

/* The model is a list of pieces in memory, sorted by key with a stable sort. */

typedef struct {
  GBytes *key;
  GPtrArray *rows; /* GBytes */
  GByteArray *bytes;
} Piece;

typedef struct {
  const char *columns;
  guint files, segments, pieces, rows, list; /* all but `files` and `segments` are upper limits */
} Shape;

static guint pick(guint least, guint most)
{
  return (guint)g_test_rand_int_range((gint32)least, (gint32)most + 1);
}

static void append_random(GByteArray *bytes, guint n, guint most)
{
  for (guint i = 0; i < n; i++)
    g_byte_array_append(bytes, &(guint8){(guint8)pick(0, most)}, 1);
}

static GBytes *make_row(const SwSchema *schema, guint most_values)
{
  GByteArray *row = g_byte_array_new();

  append_random(row, schema->row_bytes, 255);
  if (schema->ends_in_list) {
    guint n = pick(0, most_values), rest = n;

    for (; rest >= 0x80; rest >>= 7)
      g_byte_array_append(row, &(guint8){(guint8)(rest | 0x80)}, 1);
    g_byte_array_append(row, &(guint8){(guint8)rest}, 1);
    append_random(row, 2 * n, 255);
  }
  return g_byte_array_free_to_bytes(row);
}

/* Keys come from a small alphabet, so that many are equal or begin one another. */
static Piece *make_piece(const SwSchema *schema, const Shape *shape)
{
  Piece *self = g_new(Piece, 1);
  GByteArray *key = g_byte_array_new();

  append_random(key, pick(0, 50) == 0 ? SW_KEY_MAX_BYTES - pick(0, 1) : pick(0, 12), 1);
  *self =
      (Piece){g_byte_array_free_to_bytes(key),
              g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref), g_byte_array_new()};
  for (guint i = pick(1, shape->rows); i > 0; i--) {
    GBytes *row = make_row(schema, shape->list);

    g_byte_array_append(self->bytes, g_bytes_get_data(row, NULL), (guint)g_bytes_get_size(row));
    g_ptr_array_add(self->rows, row);
  }
  return self;
}

static void free_piece(gpointer data)
{
  Piece *self = data;

  g_bytes_unref(self->key);
  g_ptr_array_unref(self->rows);
  g_byte_array_unref(self->bytes);
  g_free(self);
}

static int compare_keys(gconstpointer a, gconstpointer b)
{
  gsize a_bytes, b_bytes;
  const guint8 *first = g_bytes_get_data((*(Piece *const *)a)->key, &a_bytes);
  const guint8 *second = g_bytes_get_data((*(Piece *const *)b)->key, &b_bytes);

  for (gsize i = 0; i < MIN(a_bytes, b_bytes); i++)
    if (first[i] != second[i])
      return first[i] - second[i];
  return (int)a_bytes - (int)b_bytes;
}

static GPtrArray *write_segment(SwDataWriter *writer, guint table, const SwSchema *schema,
                                const Shape *shape)
{
  GPtrArray *pieces = g_ptr_array_new_with_free_func(free_piece);
  guint n = pick(1, shape->pieces);
  g_autofree SwPiece *stored = g_new(SwPiece, n);

  for (guint i = 0; i < n; i++)
    g_ptr_array_add(pieces, make_piece(schema, shape));
  g_ptr_array_sort(pieces, compare_keys);
  for (guint i = 0; i < n; i++) {
    const Piece *piece = pieces->pdata[i];
    stored[i] = (SwPiece){g_bytes_get_data(piece->key, NULL), (guint)g_bytes_get_size(piece->key),
                          piece->rows->len, piece->bytes->data, piece->bytes->len};
  }
  g_assert_true(sw_data_writer_append(writer, table, schema, stored, n, NULL));
  return pieces;
}

/* Returns how many rows came. */
static guint64 check_read(SwTable *table, const GPtrArray *expected, guint first, guint64 most)
{
  g_autoptr(GByteArray) wanted = g_byte_array_new();
  g_autoptr(GError) error = NULL;
  SwRows rows;

  sw_table_read(table, first, most, &rows, &error);
  g_assert_no_error(error);
  g_assert_cmpuint(rows.rows, >=, 1);
  g_assert_cmpuint(rows.rows, <=, MIN(most, expected->len - first));
  g_assert_cmpuint(rows.rows, ==, sw_table_measure_span(table, first, most, NULL));
  for (guint i = first; i < first + rows.rows; i++)
    g_byte_array_append(wanted, g_bytes_get_data(expected->pdata[i], NULL),
                        (guint)g_bytes_get_size(expected->pdata[i]));
  g_assert_cmpmem(g_bytes_get_data(rows.bytes, NULL), g_bytes_get_size(rows.bytes), wanted->data,
                  wanted->len);
  g_bytes_unref(rows.bytes);
  return rows.rows;
}

static void test_model(gconstpointer data)
{
  const Shape *shape = data;
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  const SwSchema *schema = sw_test_folder_add_table(folder, "a", SW_TABLE_RECORDS, shape->columns);
  const SwSchema *other = sw_test_folder_add_table(folder, "b", SW_TABLE_RECORDS, "int b");
  g_autoptr(GPtrArray) model = g_ptr_array_new_with_free_func(free_piece);
  g_autoptr(GPtrArray) expected = g_ptr_array_new();
  const Shape small = {.pieces = 2, .rows = 2};

  for (guint file = 0; file < shape->files; file++) {
    g_autoptr(SwDataWriter) writer = sw_data_writer_new(folder->path, NULL);

    for (guint segment = 0; segment < shape->segments; segment++) {
      g_ptr_array_extend_and_steal(model, write_segment(writer, 0, schema, shape));
      if (pick(0, 3) == 0)
        g_ptr_array_unref(write_segment(writer, 1, other, &small));
    }
    sw_test_folder_commit(folder, writer, SW_FILE_RESULTS);
    /* What follows the commit does not count. */
    g_ptr_array_unref(write_segment(writer, 0, schema, &small));
  }
  g_ptr_array_sort(model, compare_keys);
  for (guint i = 0; i < model->len; i++)
    g_ptr_array_extend(expected, ((Piece *)model->pdata[i])->rows, NULL, NULL);

  g_autoptr(SwTable) table = sw_test_folder_open(folder, NULL);
  g_assert_cmpuint(sw_table_get_n_rows(table), ==, expected->len);
  g_assert_null(sw_table_get_partial_note(table));
  for (guint row = 0; row < expected->len;)
    row += (guint)check_read(table, expected, row, G_MAXUINT64);
  for (int i = 0; i < 200; i++)
    check_read(table, expected, pick(0, expected->len - 1), pick(1, 300));
}

static void test_indexed(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  const guint64 far = G_GUINT64_CONSTANT(1) << 40, n = 300000;
  g_autofree guint64 *values = g_new(guint64, 2 * n);

  sw_test_folder_add_table(folder, "out", SW_TABLE_INDEXED, "ulong out");
  for (guint64 i = 0; i < 2 * n; i++)
    values[i] = i < n ? i : far + i;
  sw_test_folder_write(folder, 0, 7, values + 7, n - 7);
  sw_test_folder_write(folder, 0, 0, values, 7);

  g_autoptr(SwTable) dense = sw_test_folder_open(folder, NULL);
  g_assert_true(sw_table_is_dense(dense));

  sw_test_folder_write(folder, 0, far + n, values + n, 3);
  sw_test_folder_write(folder, 0, far + n + 4, values + n + 4, n - 4);

  g_autoptr(SwTable) table = sw_test_folder_open(folder, NULL);
  g_assert_false(sw_table_is_dense(table));
  g_assert_cmpuint(sw_table_get_n_rows(table), ==, 2 * n - 1);
  for (guint64 row = 0; row < 2 * n - 1;) {
    SwRows rows;

    g_assert_true(sw_table_read(table, row, pick(1, 50000), &rows, NULL));
    for (guint64 i = 0; i < rows.rows; i++)
      g_assert_cmpuint(((const guint64 *)g_bytes_get_data(rows.bytes, NULL))[i], ==,
                       rows.first_index + i);
    row += rows.rows;
    g_bytes_unref(rows.bytes);
  }
}

static void test_overlap_is_refused(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autoptr(GError) error = NULL;

  sw_test_folder_add_table(folder, "out", SW_TABLE_INDEXED, "uchar out");
  sw_test_folder_write(folder, 0, 0, "abc", 3);
  sw_test_folder_write(folder, 0, 2, "cd", 2);
  sw_test_folder_save(folder);
  g_assert_null(sw_table_open(folder->path, NULL, NULL, &error));
  sw_assert_failure(error, SW_ERROR_CORRUPT, "twice");
}

static void test_best_and_count(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autofree guint8 *large = g_malloc0(1000000);

  sw_test_folder_add_table(folder, "best", SW_TABLE_BEST, "uchar team");
  sw_test_folder_add_table(folder, "total", SW_TABLE_COUNT, "ulong paths");
  folder->checkpoint->results = 575780564;
  sw_test_folder_write(folder, 0, 9, "\1\2", 2);
  sw_test_folder_write(folder, 0, 5, "\3\4\5", 3);
  sw_test_folder_write(folder, 0, 7, "\6", 1);

  g_autofree char *best = sw_test_folder_get_csv(folder, NULL);
  g_autofree char *total = sw_test_folder_get_csv(folder, "total");
  g_assert_cmpstr(best, ==, "team\r\n3\r\n4\r\n5\r\n");
  g_assert_cmpstr(total, ==, "paths\r\n575780564\r\n");

  sw_test_folder_write(folder, 0, 1, large, 1000000);
  g_autoptr(SwTable) table = sw_test_folder_open(folder, NULL);
  g_assert_cmpuint(sw_table_get_n_rows(table), ==, 1000000);
}

static void test_outlives_its_snapshot(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autofree char *path = sw_data_path(folder->path, 1);
  g_autoptr(GError) error = NULL;
  SwRows rows;

  sw_test_folder_add_table(folder, "out", SW_TABLE_INDEXED, "uchar out");
  sw_test_folder_write(folder, 0, 0, "abc", 3);
  g_array_index(folder->checkpoint->files, SwDataFile, 0).kind = SW_FILE_SNAPSHOT;

  g_autoptr(SwTable) table = sw_test_folder_open(folder, NULL);
  g_assert_cmpint(g_unlink(path), ==, 0);
  g_assert_true(sw_table_read(table, 1, 9, &rows, NULL));
  g_assert_cmpmem(g_bytes_get_data(rows.bytes, NULL), rows.rows, "bc", 2);
  g_bytes_unref(rows.bytes);
  g_assert_false(sw_table_read(table, 3, 1, &rows, &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "no such row");
}

static void assert_names(const SwTestFolder *folder, const char *expected)
{
  g_auto(GStrv) names = sw_table_list(folder->manifest);
  g_autofree char *joined = g_strjoinv(" ", names);

  g_assert_cmpstr(joined, ==, expected);
}

static void test_names(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autoptr(GError) error = NULL;

  sw_test_folder_add_table(folder, "a", SW_TABLE_INDEXED, "int a");
  sw_test_folder_add_table(folder, "state", SW_TABLE_HIDDEN, "int state");
  sw_test_folder_add_table(folder, "b", SW_TABLE_INDEXED, "int b");
  folder->manifest->default_table = 2;
  assert_names(folder, "b a slices");

  sw_test_folder_add_table(folder, "slices", SW_TABLE_INDEXED, "int slices");
  folder->manifest->is_striped = TRUE;
  folder->manifest->items = 1;
  folder->manifest->default_table = -1;
  assert_names(folder, "a b slices done run-slices");

  g_autoptr(SwTable) own = sw_test_folder_open(folder, "slices");
  g_autoptr(SwTable) log = sw_test_folder_open(folder, SW_SLICES_TABLE);
  g_assert_false(sw_table_is_slice_log(own));
  g_assert_true(sw_table_is_slice_log(log));
  g_assert_null(sw_table_open(folder->path, NULL, NULL, &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "name one of: a, b, slices, done, run-slices.");
  g_assert_null(sw_table_open(folder->path, NULL, "state", &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "no table “state”");
}

static void test_writer_refuses_misuse(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  const SwSchema *schema = sw_test_folder_add_table(folder, "a", SW_TABLE_RECORDS, "short a");
  g_autoptr(SwDataWriter) writer = sw_data_writer_new(folder->path, NULL);
  const SwPiece unsorted[] = {{(const guint8 *)"b", 1, 1, "xx", 2},
                              {(const guint8 *)"a", 1, 1, "xx", 2}};
  const SwPiece ragged = {NULL, 0, 2, "xxx", 3};
  g_autoptr(GError) error = NULL;

  g_assert_false(sw_data_writer_append(writer, 0, schema, unsorted, 2, &error));
  sw_assert_failure(error, SW_ERROR_STORE, "out of order");
  g_assert_false(sw_data_writer_append(writer, 0, schema, &ragged, 1, &error));
  sw_assert_failure(error, SW_ERROR_STORE, "wrong size");
  g_assert_cmpuint(sw_data_writer_get_length(writer), ==, 0);
}

static gboolean collect(guint table, const SwPiece *piece, gpointer bytes, GError **error)
{
  g_byte_array_append(bytes, piece->key, piece->key_bytes);
  g_byte_array_append(bytes, piece->data, (guint)piece->size_bytes);
  return TRUE;
}

/* A limit on the size of files makes a write fall short and then fail, as a full disk does. */
static void test_failed_write_loses_nothing(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  const SwSchema *schema = sw_test_folder_add_table(folder, "a", SW_TABLE_HIDDEN, "uchar a");
  g_autoptr(SwDataWriter) writer = sw_data_writer_new(folder->path, NULL);
  g_autofree guint8 *large = g_malloc0(3000000);
  const SwPiece pieces[] = {{(const guint8 *)"k", 1, 1, "blob", 4},
                            {NULL, 0, 3000000, large, 3000000}};
  g_autoptr(GByteArray) seen = g_byte_array_new();
  g_autoptr(GError) error = NULL;
  struct rlimit usual;

  g_assert_true(sw_data_writer_append(writer, 0, schema, pieces, 1, NULL));
  g_assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
  getrlimit(RLIMIT_FSIZE, &usual);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000001, usual.rlim_max});
  sw_data_writer_append(writer, 0, schema, pieces + 1, 1, &error);
  setrlimit(RLIMIT_FSIZE, &usual);
  sw_assert_failure(error, SW_ERROR_STORE, "Cannot write");

  g_assert_true(sw_data_writer_append(writer, 0, schema, pieces, 1, NULL));
  g_assert_true(sw_data_foreach(folder->path, sw_data_writer_get_number(writer),
                                sw_data_writer_get_length(writer), collect, seen, NULL));
  g_assert_cmpmem(seen->data, seen->len, "kblobkblob", 10);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_data_func("/table/model/fixed", &(Shape){"int3 a", 3, 10, 200, 20, 0}, test_model);
  g_test_add_data_func("/table/model/lists", &(Shape){"char a,short b[]", 2, 5, 50, 20, 200},
                       test_model);
  g_test_add_data_func("/table/model/cut", &(Shape){"double16 a", 2, 2, 3, 9000, 0}, test_model);
  g_test_add_data_func("/table/model/cut-lists", &(Shape){"short b[]", 2, 2, 2, 4000, 200},
                       test_model);
  g_test_add_data_func("/table/model/long-rows", &(Shape){"short b[]", 1, 2, 2, 6, 300000},
                       test_model);
  g_test_add_data_func("/table/model/many-files", &(Shape){"int a", 200, 1, 5, 3, 0}, test_model);
  g_test_add_data_func("/table/model/spilled", &(Shape){"char a", 2, 2500, 50, 2, 0}, test_model);
  g_test_add_data_func("/table/model/wide-segments", &(Shape){"char a", 2, 2, 20000, 2, 0},
                       test_model);
  g_test_add_func("/table/indexed", test_indexed);
  g_test_add_func("/table/overlap-is-refused", test_overlap_is_refused);
  g_test_add_func("/table/best-and-count", test_best_and_count);
  g_test_add_func("/table/outlives-its-snapshot", test_outlives_its_snapshot);
  g_test_add_func("/table/names", test_names);
  g_test_add_func("/writer/refuses-misuse", test_writer_refuses_misuse);
  g_test_add_func("/writer/failed-write-loses-nothing", test_failed_write_loses_nothing);
  return g_test_run();
}
