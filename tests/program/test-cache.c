#include <glib/gstdio.h>
#include <utime.h>

#include "program/sw-cache.h"
#include "program/sw-program.h"
#include "sw-test-plain.h"
#include "sw-test.h"

static char *get_path(const char *key)
{
  return g_build_filename(g_get_user_cache_dir(), "slicewatch", "programs", key, NULL);
}

static GStrv list_keys(void)
{
  g_autofree char *folder = get_path(NULL);
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  g_autoptr(GStrvBuilder) keys = g_strv_builder_new();

  for (const char *name; dir && (name = g_dir_read_name(dir));)
    g_strv_builder_add(keys, name);
  return g_strv_builder_end(keys);
}

static guint count_keys(void)
{
  g_auto(GStrv) keys = list_keys();

  return g_strv_length(keys);
}

static void empty_cache(void)
{
  g_autofree char *folder = get_path(NULL);

  sw_test_remove_tree(folder);
}

/* Checks the program's answer, and tells whether it had to be compiled. */
static gboolean compiles(const char *options, gboolean no_cache, int expected)
{
  g_autoptr(GError) error = NULL;
  SwSourceParams params = {
      .path = sw_test_path("main.cl"),
      .text = "#include \"answer.h\"\nkernel void step(global int *out) { *out = ANSWER; }",
      .options = options};
  g_autoptr(SwSource) source = sw_source_new(&params, NULL);
  g_auto(cl_program) program = sw_program_build(sw_test_plain_get_compute(), source,
                                                &(SwBuildParams){.no_cache = no_cache}, &error);
  g_assert_no_error(error);

  g_auto(cl_kernel) kernel = sw_program_create_kernel(program, "step", &error);
  g_auto(cl_mem) out = sw_test_plain_buffer(NULL, sizeof(int));
  sw_test_plain_set(kernel, 0, out);
  sw_test_plain_launch_ms(kernel, &(SwRange){.dims = 1, .size = {1, 1, 1}}, 1);

  g_autoptr(GBytes) bytes = sw_test_plain_read(out, sizeof(int));
  gsize source_bytes = 0;
  g_assert_cmpint(*(const int *)g_bytes_get_data(bytes, NULL), ==, expected);
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &source_bytes);
  return source_bytes > 1;
}

static void test_programs(void)
{
  empty_cache();
  sw_test_write("answer.h", "#define ANSWER 1");
  g_assert_true(compiles(NULL, TRUE, 1));
  g_assert_cmpuint(count_keys(), ==, 0);
  g_assert_true(compiles(NULL, FALSE, 1));
  g_assert_false(compiles(NULL, FALSE, 1));

  /* Intact, but of no use to the driver. */
  g_auto(GStrv) keys = list_keys();
  g_autoptr(GBytes) foreign = g_bytes_new_static("not a binary of any driver", 26);
  sw_cache_store(keys[0], foreign);
  g_assert_true(compiles(NULL, FALSE, 1));
  g_assert_false(compiles(NULL, FALSE, 1));

  g_assert_true(compiles("-cl-mad-enable", FALSE, 1));
  sw_test_write("answer.h", "#define ANSWER 2");
  g_assert_true(compiles(NULL, FALSE, 2));
}

static void test_key_follows_the_driver(void)
{
  SwCompute compute = *sw_test_plain_get_compute();
  SwDevice updated = *compute.device;
  char empty[] = "", version[] = "another";
  SwSource source = {empty, empty};
  g_autofree char *before = sw_program_make_key(&compute, &source, "");

  updated.driver_version = version;
  compute.device = &updated;
  g_autofree char *after = sw_program_make_key(&compute, &source, "");
  g_assert_cmpstr(before, !=, after);
}

static void test_damage(void)
{
  g_autoptr(GBytes) contents = g_bytes_new_static("contents", 8);
  g_autofree char *path = get_path("key");
  g_autofree char *entry = NULL;
  gsize length = 0;

  sw_cache_store("key", contents);
  g_assert_true(g_file_get_contents(path, &entry, &length, NULL));
  for (gsize i = 0; i < 2 * length; i++) {
    entry[i / 2] ^= 4;
    g_remove(path);
    g_assert_true(g_file_set_contents(path, entry, (gssize)(i % 2 ? i / 2 : length), NULL));
    g_assert_null(sw_cache_load("key"));
  }
}

static void test_limit(void)
{
  g_autoptr(GBytes) contents = g_bytes_new_static("x", 1);

  empty_cache();
  for (int i = 0; i < SW_CACHE_MAX_ENTRIES + 10; i++) {
    g_autofree char *key = g_strdup_printf("%d", i), *path = get_path(key);

    sw_cache_store(key, contents);
    g_assert_cmpint(g_utime(path, &(struct utimbuf){i + 1, i + 1}), ==, 0);
    g_bytes_unref(sw_cache_load("0"));
  }

  g_auto(GStrv) keys = list_keys();
  g_assert_cmpuint(g_strv_length(keys), ==, SW_CACHE_MAX_ENTRIES);
  g_assert_true(g_strv_contains((const char *const *)keys, "0"));
  g_assert_false(g_strv_contains((const char *const *)keys, "10"));
  g_assert_true(g_strv_contains((const char *const *)keys, "11"));
}

static gpointer store_and_load(gpointer data)
{
  gsize length = 1000 * GPOINTER_TO_SIZE(data);
  g_autoptr(GBytes) own =
      g_bytes_new_take(memset(g_malloc(length), (int)(length / 1000), length), length);

  for (int i = 0; i < 50; i++) {
    sw_cache_store("shared", own);

    g_autoptr(GBytes) found = sw_cache_load("shared");
    const guchar *bytes = g_bytes_get_data(found, &length);
    g_assert_cmpuint(length, ==, 1000 * bytes[length - 1]);
  }
  return NULL;
}

static void test_writers_at_once(void)
{
  GThread *threads[4];

  empty_cache();
  for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
    threads[i] = g_thread_new("writer", store_and_load, GSIZE_TO_POINTER(i + 1));
  for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
    g_thread_join(threads[i]);
  g_assert_cmpuint(count_keys(), ==, 1);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/cache/programs", test_programs);
  g_test_add_func("/cache/key-follows-the-driver", test_key_follows_the_driver);
  g_test_add_func("/cache/damage", test_damage);
  g_test_add_func("/cache/limit", test_limit);
  g_test_add_func("/cache/writers-at-once", test_writers_at_once);
  return g_test_run();
}
