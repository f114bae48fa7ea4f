#include "sw-test-numpy.h"
#include "sw-test-store.h"
#include "sw-test.h"

static void export(SwTestFolder *folder, const char *name, guint64 first_row)
{
  g_autoptr(SwTable) table = sw_test_folder_open(folder, name);
  g_autofree char *file = g_strconcat(name, first_row ? "-rest" : "", ".npy", NULL);

  g_assert_true(
      sw_export(table, &(SwExportParams){sw_test_path(file), SW_EXPORT_NPY, first_row}, NULL));
}

static void assert_numpy_prints(const char *code, const char *expected)
{
  const char *python = sw_test_find_numpy();
  g_autofree char *script =
      g_strconcat("import numpy\n"
                  "def load(name): return numpy.load(name + '.npy', max_header_size=10**6)\n"
                  "def show(name): a = load(name); print(a.dtype.descr, a.shape, a.tolist())\n",
                  code, NULL);

  if (!python)
    return;

  g_auto(SwTestOutput) output = sw_test_command(python, "-X", "utf8", "-c", script);
  sw_assert_status(output, 0);
  g_assert_cmpstr(output.out, ==, expected);
}

static void test_buffers(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  SwSchema *picture = sw_test_folder_add_table(folder, "picture", SW_TABLE_INDEXED, "uchar shade");

  picture->shape[0] = 3;
  picture->shape[1] = 2;
  sw_test_folder_add_table(folder, "vectors", SW_TABLE_INDEXED, "float3 v");
  sw_test_folder_add_table(folder, "gaps", SW_TABLE_INDEXED, "half h");
  sw_test_folder_add_table(folder, "empty", SW_TABLE_INDEXED, "long n");
  sw_test_folder_write(folder, 0, 0, "\1\2\3\4\5\6", 6);
  sw_test_folder_write(folder, 1, 0, (const float[]){1, 2, 3, 99, 4, 5, 6.5f, 99}, 2);
  sw_test_folder_write(folder, 2, 5, (const guint16[]){0x3c00}, 1);
  sw_test_folder_write(folder, 2, 9, (const guint16[]){0xc100}, 1);
  export(folder, "picture", 0);
  export(folder, "picture", 3);
  export(folder, "vectors", 0);
  export(folder, "gaps", 0);
  export(folder, "empty", 0);
  assert_numpy_prints("for name in 'picture picture-rest vectors gaps empty'.split(): show(name)",
                      "[('', '|u1')] (2, 3) [[1, 2, 3], [4, 5, 6]]\n"
                      "[('', '|u1')] (3,) [4, 5, 6]\n"
                      "[('', '<f4')] (2, 3) [[1.0, 2.0, 3.0], [4.0, 5.0, 6.5]]\n"
                      "[('index', '<u8'), ('h', '<f2')] (2,) [(5, 1.0), (9, -2.5)]\n"
                      "[('', '<i8')] (0,) []\n");
}

static void test_records(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  const struct {
    double weight;
    gint32 id;
    gint16 pair[2];
  } rows[] = {{0.1, -7, {1, -1}}, {1e300, 8, {2, -2}}};
  SwSchema *wide = sw_test_folder_add_table(folder, "wide", SW_TABLE_RECORDS, "");

  wide->row_bytes = 5000;
  sw_schema_add(wide, "byte", (SwType){SW_SCALAR_UCHAR, 5000, 5000, TRUE}, 0);
  sw_test_folder_add_table(folder, "records", SW_TABLE_RECORDS, "double größe,int it's,short2 p");
  sw_test_folder_write(folder, 1, 0, rows, 2);
  sw_test_folder_log(folder, &(SwSlice){.items = 5}, 1);
  export(folder, "records", 0);
  export(folder, "wide", 0);
  export(folder, "slices", 0);
  assert_numpy_prints(
      "show('records'); print(load('wide').dtype.names[-1], load('slices')['items'])",
      "[('größe', '<f8'), (\"it's\", '<i4'), ('p_x', '<i2'), ('p_y', '<i2')] (2,) "
      "[(0.1, -7, 1, -1), (1e+300, 8, 2, -2)]\n"
      "byte_4999 [5]\n");
}

/* NumPy reads the CSV back to the bits of the .npy, and Python would have written the same text. */
static void test_agrees_with_csv(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  const gsize n = 50000, n_words = n * 7;
  g_autofree guint16 *words = g_new(guint16, n_words);

  for (gsize i = 0; i < n_words; i++)
    words[i] = (guint16)g_test_rand_int();
  sw_test_folder_add_table(folder, "t", SW_TABLE_RECORDS, "double d,float f,half h");
  sw_test_folder_write(folder, 0, 0, words, n);
  export(folder, "t", 0);
  g_free(sw_test_folder_get_csv(folder, "t"));
  assert_numpy_prints(
      "a = load('t'); b = numpy.loadtxt('exported.csv', a.dtype, delimiter=',', skiprows=1)\n"
      "for n in 'dfh':\n"
      "  k = ~numpy.isnan(a[n])\n"
      "  print(a[n][k].tobytes() == b[n][k].tobytes(), numpy.isnan(b[n][~k]).all())\n"
      "texts = [line.split(',')[0].replace('-nan', 'nan') for line in open('exported.csv')]\n"
      "print(texts[1:] == [repr(d) for d in a['d'].tolist()])",
      "True True\nTrue True\nTrue True\nTrue\n");
}

static void test_lists_are_refused(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autoptr(GError) error = NULL;

  sw_test_folder_add_table(folder, "paths", SW_TABLE_RECORDS, "uchar path[]");

  g_autoptr(SwTable) table = sw_test_folder_open(folder, NULL);
  g_assert_false(sw_export(table, &(SwExportParams){sw_test_path("a.npy"), SW_EXPORT_NPY}, &error));
  sw_assert_failure(error, SW_ERROR_INPUT, "“paths” vary in length");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/npy/buffers", test_buffers);
  g_test_add_func("/npy/records", test_records);
  g_test_add_func("/npy/agrees-with-csv", test_agrees_with_csv);
  g_test_add_func("/npy/lists-are-refused", test_lists_are_refused);
  return g_test_run();
}
