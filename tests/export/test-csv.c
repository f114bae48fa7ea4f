#include <csv.h>
#include <locale.h>
#include <math.h>

#include "sw-test-store.h"
#include "sw-test.h"

static void assert_csv(SwTestFolder *folder, const char *table, const char *expected)
{
  g_autofree char *text = sw_test_folder_get_csv(folder, table);

  g_assert_cmpstr(text, ==, expected);
}

static void set_labels(SwSchema *schema, guint column, const char *joined)
{
  g_array_index(schema->columns, SwColumn, column).labels = g_strsplit(joined, "|", -1);
}

static void test_buffer(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  const float places[] = {1, -2.5f, 1e-9f, 99, INFINITY, NAN, -0.0f, 99};

  /* With a decimal comma, where that locale is installed. */
  setlocale(LC_NUMERIC, "de_DE.UTF-8");
  sw_test_folder_add_table(folder, "place", SW_TABLE_INDEXED, "float3 place");
  sw_test_folder_add_table(folder, "index", SW_TABLE_INDEXED, "char index");
  assert_csv(folder, NULL, "index,place_x,place_y,place_z\r\n");
  sw_test_folder_write(folder, 0, G_MAXUINT32, places, 2);
  sw_test_folder_write(folder, 1, 0, "\xff", 1);
  assert_csv(folder, NULL,
             "index,place_x,place_y,place_z\r\n"
             "4294967295,1.0,-2.5,1e-09\r\n"
             "4294967296,inf,nan,-0.0\r\n");
  assert_csv(folder, "index", "index,index_value\r\n0,-1\r\n");
  setlocale(LC_NUMERIC, "C");
}

static void test_text_stays_text(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));

  set_labels(sw_test_folder_add_table(folder, "teams", SW_TABLE_RECORDS, "uchar =team"), 0,
             "São Paulo|a,b|say \"hi\"|two\nlines|=1+1|+A1|-2+3|@SUM(1,2)|\tx| =x|-1.5||a;=b");
  sw_test_folder_write(folder, 0, 0,
                       (const guint8[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 200}, 14);
  assert_csv(folder, NULL,
             "'=team\r\nSão Paulo\r\n\"a,b\"\r\n\"say \"\"hi\"\"\"\r\n\"two\nlines\"\r\n'=1+1\r\n"
             "'+A1\r\n'-2+3\r\n\"'@SUM(1,2)\"\r\n\"'\tx\"\r\n' =x\r\n-1.5\r\n\"\"\r\n\"a;=b\"\r\n"
             "200\r\n");
}

static void test_lists(void)
{
  static const char *const cases[][2] = {
      {"a|b|a rather long name", "path\r\na b a rather long name\r\nb 9\r\n\"\"\r\n"},
      {"-1|+HYPERLINK(A1)|c", "path\r\n'-1 +HYPERLINK(A1) c\r\n'+HYPERLINK(A1) 9\r\n\"\"\r\n"},
      {"-1|-2|3", "path\r\n-1 -2 3\r\n-2 9\r\n\"\"\r\n"},
      {"=a|b\"|c", "path\r\n\"'=a b\"\" c\"\r\n\"b\"\" 9\"\r\n\"\"\r\n"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));

    set_labels(sw_test_folder_add_table(folder, "paths", SW_TABLE_RECORDS, "uchar path[]"), 0,
               cases[i][0]);
    sw_test_folder_write_pieces(folder, 0, &(SwPiece){NULL, 0, 3, "\3\0\1\2\2\1\11\0", 8}, 1);
    assert_csv(folder, NULL, cases[i][1]);
  }
}

static void test_slices(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  const SwSlice slices[] = {
      {0.5, 100, 3, NAN, 8.25f, 4, 8, 0, 0, 0},
      {0.75, 200, 0, 12, 9, 4.5f, 8, 1, 2, SW_SLICE_OVERFLOW | SW_SLICE_RESTART}};

  g_ptr_array_add(folder->checkpoint->devices, g_strdup("A card"));
  g_ptr_array_add(folder->checkpoint->devices, g_strdup("CPU, 2 cores"));
  sw_test_folder_log(folder, slices, 2);
  assert_csv(
      folder, "slices",
      "index,start_s,time_ms,work_ms,target_ms,items,results,score,stage,lane,device,events\r\n"
      "0,0.5,8.25,4.0,8.0,100,3,nan,0,0,A card,\r\n"
      "1,0.75,9.0,4.5,8.0,200,0,12.0,2,1,\"CPU, 2 cores\",overflow restart\r\n");
}

/* Random tables, with printf() as the model and libcsv as the reader. */

static const char *const types[] = {"char", "uchar", "short", "ushort",
                                    "int",  "uint",  "long",  "ulong"};
#define LABELS "zero|o,ne|\"two\"|a label longer than sixteen bytes|fo\r\nur"
#define N_LABELS 5

static void add_value(const SwColumn *column, GByteArray *stored, GString *cell)
{
  const SwScalarInfo *info = sw_scalar_info(column->scalar);
  int unused = 64 - 8 * (int)info->size_bytes;
  guint64 random = (guint64)(guint32)g_test_rand_int() << 32 | (guint32)g_test_rand_int();
  guint64 bits = random >> g_test_rand_int_range(unused, 64);

  g_byte_array_append(stored, (const guint8 *)&bits, info->size_bytes);
  if (column->labels && bits < N_LABELS)
    g_string_append(cell, column->labels[bits]);
  else if (info->is_signed)
    g_string_append_printf(cell, "%" G_GINT64_FORMAT, (gint64)(bits << unused) >> unused);
  else
    g_string_append_printf(cell, "%" G_GUINT64_FORMAT, bits);
}

static void add_row(const SwSchema *schema, GByteArray *stored, GPtrArray *cells)
{
  for (guint i = 0; i < schema->columns->len; i++) {
    GString *cell = g_string_new(NULL);
    guint8 n = 1;

    if (schema->ends_in_list && i + 1 == schema->columns->len) {
      n = (guint8)g_test_rand_int_range(0, 9);
      g_byte_array_append(stored, &n, 1);
    }
    for (guint value = 0; value < n; value++)
      add_value(&g_array_index(schema->columns, SwColumn, i), stored,
                g_string_append(cell, value ? " " : ""));
    g_ptr_array_add(cells, g_string_free(cell, FALSE));
  }
}

static void on_field(void *text, size_t length, void *cells)
{
  g_ptr_array_add(cells, g_strndup(length ? text : "", length));
}

static GPtrArray *parse(const char *path)
{
  GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *text = sw_test_read(path);
  struct csv_parser parser;

  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  g_assert_cmpuint(csv_parse(&parser, text, strlen(text), on_field, NULL, cells), ==, strlen(text));
  g_assert_cmpint(csv_fini(&parser, on_field, NULL, cells), ==, 0);
  csv_free(&parser);
  return cells;
}

static void check_range(SwTable *table, char **expected, guint width, guint first, guint n)
{
  SwExportParams params = {sw_test_path("out.csv"), .first_row = first, .n_rows = n};

  g_assert_true(sw_export(table, &params, NULL));

  g_autoptr(GPtrArray) read = parse(params.path);
  g_autoptr(GPtrArray) shown = sw_export_get_cells(table, first, n, NULL);

  n = (guint)MIN(n, sw_table_get_n_rows(table) - first);
  g_assert_cmpuint(read->len, ==, (n + 1) * width);
  g_assert_cmpuint(shown->len, ==, n);
  for (guint i = 0; i < n * width; i++) {
    g_assert_cmpstr(read->pdata[width + i], ==, expected[first * width + i]);
    g_assert_cmpstr(((GStrv)shown->pdata[i / width])[i % width], ==, expected[first * width + i]);
  }
}

static void check_random_table(guint trial)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autoptr(GString) columns = g_string_new(NULL);
  g_autoptr(GByteArray) stored = g_byte_array_new();
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  guint width = 1 + trial % 5, n = trial % 16 == 3 ? 100000 : 300;

  for (guint i = 0; i < width; i++)
    g_string_append_printf(columns, "%s%s c%u", i ? "," : "", types[g_test_rand_int_range(0, 8)],
                           i);

  SwSchema *schema = sw_test_folder_add_table(folder, "t", SW_TABLE_RECORDS,
                                              g_string_append(columns, trial % 2 ? "[]" : "")->str);
  for (guint i = 0; i < width; i++)
    if (!sw_scalar_info(g_array_index(schema->columns, SwColumn, i).scalar)->is_signed &&
        g_test_rand_bit())
      set_labels(schema, i, LABELS);
  for (guint i = 0; i < n; i++)
    add_row(schema, stored, cells);
  sw_test_folder_write_pieces(folder, 0, &(SwPiece){NULL, 0, n, stored->data, stored->len}, 1);

  g_autoptr(SwTable) table = sw_test_folder_open(folder, NULL);
  check_range(table, (char **)cells->pdata, width, 0, n);
  check_range(table, (char **)cells->pdata, width, (guint)g_test_rand_int_range(0, (int)n),
              (guint)g_test_rand_int_range(1, (int)n));
}

static void test_random(void)
{
  for (guint trial = 0; trial < 48; trial++)
    check_random_table(trial);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/csv/buffer", test_buffer);
  g_test_add_func("/csv/text-stays-text", test_text_stays_text);
  g_test_add_func("/csv/lists", test_lists);
  g_test_add_func("/csv/slices", test_slices);
  g_test_add_func("/csv/random", test_random);
  return g_test_run();
}
