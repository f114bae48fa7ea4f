/* Files that NumPy wrote, against what NumPy converts them to. */

#include "input/sw-array.h"
#include "sw-test-numpy.h"

static char *write_files(void)
{
  g_autofree char *script = g_test_build_filename(G_TEST_DIST, "input", "write-npy.py", NULL);
  const char *python = sw_test_find_numpy();
  g_auto(SwTestOutput) output = {0};

  if (!python)
    return NULL;
  output = sw_test_command(python, script);
  sw_assert_status(output, 0);
  return g_steal_pointer(&output.out);
}

static void compare(const char *name, const char *type_name, const char *rows)
{
  g_autofree char *expected_name = g_strjoin(".", name, type_name, NULL);
  g_autofree char *expected = NULL;
  g_autoptr(GError) error = NULL;
  g_auto(SwArray) array = {0};
  gsize length;
  SwType type;

  g_assert_true(sw_type_parse(type_name, &type));
  g_assert_true(g_file_get_contents(sw_test_path(expected_name), &expected, &length, NULL));
  sw_array_load(&array, sw_test_path(name), type, G_MAXUINT64, &error);
  g_assert_no_error(error);
  if (g_bytes_get_size(array.bytes) != length ||
      memcmp(g_bytes_get_data(array.bytes, NULL), expected, length) != 0)
    g_error("%s differs", expected_name);
  g_assert_cmpuint(array.rows, ==, g_ascii_strtoull(rows, NULL, 10));
}

static void test_conversions(void)
{
  g_autofree char *listing = write_files();
  g_auto(GStrv) words = listing ? g_strsplit_set(g_strchomp(listing), " \n", -1) : NULL;

  if (!words)
    return;
  g_assert_cmpuint(g_strv_length(words), >, 1500);
  for (GStrv word = words; *word; word += 3)
    compare(word[0], word[1], word[2]);
}

static void test_layouts_and_refusals(void)
{
  static const float padded[] = {0, 1, 2, 0, 3, 4, 5, 0};
  const SwType pair = {SW_SCALAR_UCHAR, 2, 2, TRUE}, quad = {SW_SCALAR_UCHAR, 4, 4, TRUE};
  const SwType integer = sw_type_make(SW_SCALAR_INT, 1);
  const struct {
    const char *name;
    SwType type;
    const char *part;
  } refusals[] = {
      {"complex.npy", integer, "has the dtype <c16"},
      {"objects.npy", integer, "has the dtype |O"},
      {"structs.npy", integer, "has the dtype [('a'"},
      {"structs.npy", quad, "not the size of the struct"},
      {"objects.npy", pair, "free of objects"},
      {"empty.npy", integer, "holds no numbers"},
      {"fraction.npy", integer, "index 1: “2.5” is not a whole number"},
      {"negative.npy", sw_type_make(SW_SCALAR_UINT, 1), "out of range for the type uint"},
      {"rows.npy", sw_type_make(SW_SCALAR_FLOAT, 2), "has rows of 3 numbers"},
      {"long.npy", sw_type_make(SW_SCALAR_LONG, 1), "needs at least 7,992 bytes"},
      {"cut.npy", integer, "not as long as its header says"},
      {"text.npy", integer, "not a NumPy .npy file"},
  };
  g_autofree char *listing = write_files();
  g_auto(SwArray) vectors = {0};
  g_auto(SwArray) structs = {0};

  if (!listing)
    return;
  g_assert_true(sw_array_load(&vectors, sw_test_path("rows.npy"), sw_type_make(SW_SCALAR_FLOAT, 3),
                              32, NULL));
  g_assert_cmpmem(g_bytes_get_data(vectors.bytes, NULL), g_bytes_get_size(vectors.bytes), padded,
                  sizeof padded);
  g_assert_true(sw_array_load(&structs, sw_test_path("structs.npy"), pair, 4, NULL));
  g_assert_cmpmem(g_bytes_get_data(structs.bytes, NULL), 2 * structs.count, "\1\2\3\4", 4);

  sw_test_write("text.npy", "1,2,3,4,5,6,7,8,9\n");
  for (gsize i = 0; i < G_N_ELEMENTS(refusals); i++) {
    g_autoptr(GError) error = NULL;
    g_auto(SwArray) array = {0};
    g_assert_false(
        sw_array_load(&array, sw_test_path(refusals[i].name), refusals[i].type, 1000, &error));
    sw_assert_contains(error->message, refusals[i].part);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/npy/conversions", test_conversions);
  g_test_add_func("/npy/layouts-and-refusals", test_layouts_and_refusals);
  return g_test_run();
}
