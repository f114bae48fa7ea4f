#include "input/sw-array.h"
#include "sw-test.h"

static gboolean load(SwArray *array, const char *text, const char *type_name, GError **error)
{
  SwType type;

  g_assert_true(sw_type_parse(type_name, &type));
  return sw_array_load(array, sw_test_write("table.csv", text), type, 1000, error);
}

static void expect(const char *text, const double *numbers, guint rows, guint columns)
{
  g_autoptr(GError) error = NULL;
  g_auto(SwArray) array = {0};
  g_autoptr(GBytes) expected = g_bytes_new(numbers, sizeof(double) * rows * columns);

  if (!load(&array, text, "double", &error) || !g_bytes_equal(array.bytes, expected))
    g_error("%s\nis misread: %s", text, error ? error->message : "other numbers");
  g_assert_cmpuint(array.rows, ==, rows);
  g_assert_cmpuint(array.columns, ==, columns);
  g_assert_cmpuint(array.count, ==, rows * columns);
}

static void test_as_people_save_them(void)
{
  static const double numbers[] = {1.5, -2, 1234.25, 4, 0.5, 6};
  static const char *const texts[] = {
      "1.5,-2,1234.25\n4,0.5,6\n",
      "1.5,-2,1234.25\r\n4,0.5,6",
      "1.5,-2,1234.25\r4,0.5,6\r",
      "\ufeff1.5,-2,1234.25\n4,0.5,6\n",
      "x,y,z\n1.5, -2, 1234.25\n\n,,\n4, .5, 6e0\n\n",
      "x\ty\tz\n1.5\t-2\t1234.25\t\n4\t0.5\t6\t\n",
      "# x, y, z\n   1.5   -2 1234.25\n     4  0.5\t6\n% end\n",
      "1.5|-2|1234.25\n4|0.5|6\n",
      "\"x, in m\",\"y\nin \"\"m\"\"\",z\n\"1.5\",\"-2\",\"1,234.25\"\n\"4\",\"0.5\",\"6\"\n",
      "sep=;\nx;y;z\n1,5;-2;1.234,25\n4;0,5;6\n",
      "1,5\t−2\t1\u202f234,25\n4\t0,5\t6\n",
      "\"1,5\",-2,\"1234,25\"\n4,\"0,5\",6\n",
      "1.5D+00;-2;1'234.25\n4;0.5;6\n",
      "2024 results,,\nExported,2024-01-02,\n,,\nx,y,z\n1.5,-2,1234.25\n4,0.5,6\n",
      "Run 7\n1.5 -2 1234.25\n4 0.5 6\n",
      ",,Title\n1.5,-2,1234.25\n4,0.5,6\n",
      "H\xf6he,y,z\n1.5,-2,1234.25\n4,0.5,6\n",
      ",,,\n,x,y,z\n,1.5,-2,1234.25\n,4,0.5,6\n",
      ",x,y,z\n0,1.5,-2,1234.25\n1,4,0.5,6\n",                         /* pandas */
      ",0,1,2\n0,1.5,-2,1234.25\n1,4,0.5,6\n",                         /* pandas, unnamed */
      "\"\",\"x\",\"y\",\"z\"\n\"a\",1.5,-2,1234.25\n\"b\",4,0.5,6\n", /* R */
      "\"x\" \"y\" \"z\"\n\"1\" 1.5 -2 1234.25\n\"2\" 4 0.5 6\n",      /* R's write.table */
      "index,v_x,v_y,v_z\r\n0,1.5,-2.0,1234.25\r\n1,4.0,0.5,6.0\r\n",  /* our own export */
  };

  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    expect(texts[i], numbers, 2, 3);
  expect("5", (double[]){5}, 1, 1);
  expect("x\nTRUE\nfalse\n", (double[]){1, 0}, 2, 1);
  expect("0,1,2\n3,4,5\n", (double[]){0, 1, 2, 3, 4, 5}, 2, 3);
  expect("1.250;1,250\n0,5;2\n", (double[]){1250, 1.25, 0.5, 2}, 2, 2);
  expect("1.250;1,250\n0.5;2\n", (double[]){1.25, 1250, 0.5, 2}, 2, 2);
}

static void test_refusals(void)
{
  static const char *const cases[][3] = {
      {"x,y\n1,2\n\n3,4x\n", "float", "table.csv, line 4, column 2: “4x” is not a number."},
      {"1,oops\n3,4\n", "float", "line 1, column 2: “oops”"},
      {"oops,2\n3,4\n", "float", "line 1, column 1: “oops”"},
      {"x,y\noops,2\n3,4\n", "float", "line 2, column 1: “oops”"},
      {"x,y\n,2\n3,4\n", "float", "line 2, column 1: the cell is empty."},
      {",2\n3,4\n", "float", "line 2, column 1: this column is empty"},
      {"x\nabout 5\n6\n", "float", "line 2, column"},
      {"x\n1\n\"\"\n3\n", "float", "line 3, column 1: the cell is empty."},
      {"NA\n1\n", "float", "line 1, column 1: “NA”"},
      {"1,2\n#DIV/0!,4\n", "float", "line 2, column 1: “#DIV/0!”"},
      {"1,2,3\n4,,6\n", "float", "line 2, column 2: the cell is empty."},
      {"1\t2\t3\n\t5\t6\n", "float", "line 2, column 1: the cell is empty."},
      {"1,2,3\n4,5\n", "float", "line 2, column 3: the rows are ragged"},
      {"1,2\n3,4\nTotal,6\n", "float", "line 3, column 1: “Total”"},
      {"1,2\n3,\"4\n5,6\n", "float", "line 2: a quote is never closed."},
      {"1;1,234\n2;5\n", "float", "line 1, column 2: the comma in “1,234” could mark"},
      {"0,5;1\n0.25;2\n", "float", "line 2, column 1: “0.25” has another decimal mark"},
      {"x\n1,5\n2,25\n", "float", "line 1: one name heads two columns"},
      {"0,1,2\n0.5,0.25,1.0\n", "float", "line 1: this may be a header"},
      {"index,v\n0,1\n5,2\n", "float", "line 3, column 1: the column “index” stops counting"},
      {"1\n2.5\n", "int", "line 2, column 1: “2.5” is not a whole number"},
      {"1\n256\n", "uchar", "“256” is out of range for the type uchar."},
      {"1,2,3\n4,5,6\n", "float2", "has rows of 3 numbers, but each float2 takes 2."},
      {"1\n2\n3\n", "float2", "has 3 numbers, but each float2 takes 2."},
      {"x,y\n", "float", "holds no numbers"},
      {"", "float", "is empty."},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_auto(SwArray) array = {0};
    if (load(&array, cases[i][0], cases[i][1], &error))
      g_error("%s\nwas read", cases[i][0]);
    g_assert_error(error, SW_ERROR, SW_ERROR_INPUT);
    sw_assert_contains(error->message, cases[i][2]);
  }
}

static void test_vectors_are_padded(void)
{
  static const gint16 expected[] = {1, 2, 3, 0, 4, 5, 6, 0};
  g_auto(SwArray) array = {0};

  g_assert_true(load(&array, "1,2,3,4,5,6\n", "short3", NULL));
  g_assert_cmpmem(g_bytes_get_data(array.bytes, NULL), g_bytes_get_size(array.bytes), expected,
                  sizeof expected);
  g_assert_cmpuint(array.count, ==, 2);
  g_assert_cmpuint(array.rows, ==, 1);
}

static void test_columns_by_name(void)
{
  static const char *const wanted[] = {"x", "vx", NULL};
  static const gint32 expected[] = {1, 2, 3, 4};
  static const char *const texts[] = {
      "Probes\nname,VX (km/s),x [km],note\nfirst,2,1\nsecond,4,3,checked\n",
      "x,velocity\n1,2\n3,4\n",
      "1,2\n3,4\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_auto(SwArray) array = {0};
    g_assert_true(sw_array_load_named(&array, sw_test_write("table.csv", texts[i]),
                                      sw_type_make(SW_SCALAR_INT, 1), 99,
                                      &(SwArrayNames){.wanted = wanted}, NULL));
    g_assert_cmpmem(g_bytes_get_data(array.bytes, NULL), g_bytes_get_size(array.bytes), expected,
                    sizeof expected);
    g_assert_cmpuint(array.columns, ==, 2);
  }
}

static void expect_refusal(const char *path, SwType type, guint64 max_bytes, const char *part)
{
  g_autoptr(GError) error = NULL;
  g_auto(SwArray) array = {0};

  g_assert_false(sw_array_load(&array, path, type, max_bytes, &error));
  sw_assert_contains(error->message, part);
}

static void test_files(void)
{
  SwType pair = sw_type_make(SW_SCALAR_USHORT, 2), record = {SW_SCALAR_UCHAR, 3, 3, TRUE};
  g_auto(SwArray) array = {0};

  g_assert_true(sw_array_load(&array, sw_test_write("a.BIN", "abcdefgh"), pair, 8, NULL));
  g_assert_cmpmem(g_bytes_get_data(array.bytes, NULL), g_bytes_get_size(array.bytes), "abcdefgh",
                  8);
  g_assert_cmpuint(array.count, ==, 2);
  expect_refusal(sw_test_path("a.BIN"), pair, 7,
                 "at least 8 bytes, but the limit for this buffer is 7");
  expect_refusal(sw_test_path("a.BIN"), record, 99, "not a whole number of 3-byte elements");
  expect_refusal(sw_test_write("a.csv", "1,2\n3,4\n"), pair, 7, "at least 8 bytes");
  expect_refusal(sw_test_path("a.csv"), record, 99, "takes raw bytes");
  expect_refusal(sw_test_path("absent.csv"), pair, 99, "Cannot read");
  expect_refusal(g_get_tmp_dir(), pair, 99, "not an ordinary file");
  g_file_set_contents(sw_test_path("wide.txt"), "\xff\xfe\x31\0\n\0", 6, NULL);
  expect_refusal(sw_test_path("wide.txt"), pair, 99, "UTF-16; save it as UTF-8");
}

static const char *pick(const char *const *choices, int count)
{
  return choices[g_test_rand_int_range(0, count)];
}

static void test_random_tables(void)
{
  for (int trial = 0; trial < 300; trial++) {
    const char *separator = pick((const char *[]){",", ";", "\t", "  ", ", ", "|"}, 6);
    const char *ending = pick((const char *[]){"\n", "\r\n", "\r", "\n\n"}, 4);
    const char *quote = g_test_rand_bit() ? "\"" : "";
    guint rows = g_test_rand_int_range(1, 10), columns = g_test_rand_int_range(1, 10);
    g_autoptr(GString) text = g_string_new(NULL);
    double numbers[100];

    for (guint i = 0, named = g_test_rand_bit(); named && i < columns; i++)
      g_string_append_printf(text, "c%u%s", i, i + 1 < columns ? separator : ending);
    for (guint i = 0; i < rows * columns; i++) {
      numbers[i] = g_test_rand_double_range(-1e6, 1e6);
      g_string_append_printf(text, "%s%.17g%s%s", quote, numbers[i], quote,
                             (i + 1) % columns ? separator : ending);
    }
    expect(text->str, numbers, rows, columns);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/tables/as-people-save-them", test_as_people_save_them);
  g_test_add_func("/tables/refusals", test_refusals);
  g_test_add_func("/tables/vectors-are-padded", test_vectors_are_padded);
  g_test_add_func("/tables/columns-by-name", test_columns_by_name);
  g_test_add_func("/tables/files", test_files);
  g_test_add_func("/tables/random", test_random_tables);
  return g_test_run();
}
