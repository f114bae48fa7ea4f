/* The format as docs/formats.md states it, and as earlier releases wrote it. */

#include <xxhash.h>

#include "job/sw-plan.h"
#include "sw-test-docs.h"
#include "sw-test-numpy.h"
#include "sw-test-store.h"

#define PAGE "docs/formats.md"

/* Its source.cl over 8 items, with an offset of 100. Whatever changes, this folder has to open. */
static const char *get_fixture(const char *name)
{
  return g_test_get_filename(G_TEST_DIST, "store", "fixtures", "version-1", name, NULL);
}

static void test_version_1(void)
{
  g_autoptr(GError) error = NULL;
  static const char *const tables[][2] = {
      {"records", "item,half_of_it\r\n0,0.0\r\n7,3.5\r\n"},
      {"results",
       "index,square\r\n0,100\r\n1,101\r\n2,104\r\n3,109\r\n4,116\r\n5,125\r\n6,136\r\n7,149\r\n"},
      {"done", "first_item,last_item\r\n0,7\r\n"},
      {"slices", "(cpu0)"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
    g_autofree char *text = sw_test_export_whole(get_fixture(""), tables[i][0], &error);
    g_assert_no_error(error);
    sw_assert_contains(text, tables[i][1]);
  }

  g_autoptr(SwCheckpoint) checkpoint = sw_checkpoint_load_verified(get_fixture(""), &error);
  g_assert_no_error(error);
  g_assert_cmpuint(checkpoint->results, ==, 2);

  g_autoptr(SwPlan) plan = sw_plan_load(get_fixture(""), &error);
  g_assert_no_error(error);
  g_assert_cmpstr(((SwStage *)plan->stages->pdata[0])->kernel, ==, "sevens");
}

static guint64 get(const char *bytes, gsize offset, gsize size_bytes)
{
  guint64 number = 0;

  memcpy(&number, bytes + offset, size_bytes);
  return number;
}

/* Reads a new folder by the page's table alone. */
static void test_layout(void)
{
  g_autoptr(SwTestFolder) folder = sw_test_folder_new(sw_test_path("run"));
  g_autofree char *manifest = NULL;
  gsize size_bytes;

  sw_test_folder_add_table(folder, "a", SW_TABLE_INDEXED, "short a");
  sw_test_folder_write(folder, 0, 5, "abcd", 2);
  sw_test_folder_log(folder, (const SwSlice[]){{0}, {.results = 7, .stage = 3}}, 2);
  sw_test_folder_save(folder);

  g_assert_true(g_file_get_contents(sw_test_path("run/manifest"), &manifest, &size_bytes, NULL));
  g_assert_cmpmem(manifest, 16, "Slicewatch\r\n\1\0\0\0", 16);
  g_assert_cmphex(get(manifest, 16, 8), ==,
                  XXH3_64bits_withSeed(manifest + 24, size_bytes - 24, 1));

  g_autofree char *data = sw_test_read(sw_test_path("run/data/000001"));
  const char *entry = data + 36;
  g_assert_cmphex(get(data, 0, 8), ==, XXH3_64bits(data + 8, 24));
  g_assert_cmpmem(data + 8, 8, "WSEG\0\0\0\0", 8);
  g_assert_true(get(data, 16, 8) == 4 && get(data, 24, 8) == 48);
  g_assert_cmphex(get(entry, 0, 8), ==, XXH3_64bits(entry + 8, 40));
  g_assert_cmphex(get(entry, 8, 8), ==, XXH3_64bits("abcd", 4));
  g_assert_true(get(entry, 16, 8) == 32 && get(entry, 24, 4) == 4 && get(entry, 28, 4) == 2);
  g_assert_true(get(entry, 32, 8) == 8 && entry[47] == 5);

  g_autofree char *log = sw_test_read(sw_test_path("run/slices"));
  g_assert_true(get(log, 56 + 16, 8) == 7 && log[56 + 46] == 3);
  g_assert_cmphex(get(log, 56 + 48, 8), ==, XXH3_64bits_withSeed(log + 56, 48, 1));
}

static void test_partial_example(void)
{
  g_autofree char *printed = sw_test_example_run(PAGE, "partial");
  g_autofree char *expected = sw_test_example(PAGE, "partial-output");

  g_assert_cmpstr(printed, ==, expected);
}

static void test_npy_example(void)
{
  const char *python = sw_test_find_numpy();

  if (!python)
    return;
  g_free(sw_test_example_run(PAGE, "npy"));

  g_auto(SwTestOutput) output = sw_test_command(python, sw_test_example_write(PAGE, "read.py"));
  g_assert_cmpstr(output.out, ==, "[2 3 5 7]\n");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/format/version-1", test_version_1);
  g_test_add_func("/format/layout", test_layout);
  g_test_add_func("/format/examples/partial", test_partial_example);
  g_test_add_func("/format/examples/npy", test_npy_example);
  return g_test_run();
}
