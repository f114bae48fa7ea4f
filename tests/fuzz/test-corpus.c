/* Replays the fuzzer's corpus: seeds, which have to be taken, and each input that found a fault. */

#include "sw-fuzz.h"
#include "sw-test.h"

static void test_target(gconstpointer data)
{
  const SwFuzzTarget *target = data;
  const char *corpus = g_test_get_filename(G_TEST_DIST, "fuzz", "corpus", target->name, NULL);
  g_autoptr(GDir) dir = g_dir_open(corpus, 0, NULL);
  guint n_seeds = 0;
  const char *name;

  g_assert_nonnull(dir);
  while ((name = g_dir_read_name(dir))) {
    g_autofree char *path = g_build_filename(corpus, name, NULL);
    g_autofree char *bytes = NULL;
    gsize size_bytes;

    g_test_message("%s", name);
    g_assert_true(g_file_get_contents(path, &bytes, &size_bytes, NULL));

    gboolean is_taken = target->feed(sw_test_path(""), (const guint8 *)bytes, size_bytes);
    if (g_str_has_prefix(name, "seed-")) {
      g_assert_true(is_taken);
      n_seeds++;
    }
  }
  g_assert_cmpuint(n_seeds, >, 0);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  for (const SwFuzzTarget *target = sw_fuzz_targets; target->name; target++) {
    g_autofree char *path = g_strconcat("/corpus/", target->name, NULL);
    g_test_add_data_func(path, target, test_target);
  }
  return g_test_run();
}
