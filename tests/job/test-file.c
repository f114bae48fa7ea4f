#include <glib/gstdio.h>

#include "job/sw-job.h"
#include "sw-test.h"

#define HEAD "[job]\nversion=1\nsource=k.cl\n"

static const char clean[] = "# About the job\n"
                            "[job]\nversion=1\nsource=src/k.cl\nsize-from=In\ninclude=inc;../up\n\n"
                            "[values]\n# In metres\nIn=@data/new.csv\nn=7\n\n"
                            "[buffer In]\noptional=true\n\n"
                            "[stage First]\nwhen=before\nset.N=2\n";

static SwJob *open_job(const char *path)
{
  g_autoptr(GError) error = NULL;
  SwJob *job = sw_job_open(path, &error);

  g_assert_no_error(error);
  return job;
}

static char *save(const SwJob *job, const char *name)
{
  g_autoptr(GError) error = NULL;

  sw_job_save(job, sw_test_write(name, ""), &error);
  g_assert_no_error(error);
  return sw_test_read(sw_test_path(name));
}

static void test_paths(void)
{
  g_autoptr(SwJob) job = open_job(sw_test_write("a/one.job", clean));
  g_auto(GStrv) folders = sw_job_list_include_dirs(job);

  g_assert_cmpstr(sw_job_get(job, "source"), ==, sw_test_path("a/src/k.cl"));
  g_assert_cmpstr(sw_job_get_value(job, "In") + 1, ==, sw_test_path("a/data/new.csv"));
  g_assert_cmpstrv(folders, ((const char *[]){sw_test_path("a/inc"), sw_test_path("up"), NULL}));

  g_autofree char *saved = save(job, "b/c/two.job");
  g_assert_cmpstr(saved, ==,
                  "# About the job\n[job]\nversion=1\nsource=../../a/src/k.cl\nsize-from=In\n"
                  "include=../../a/inc;../../up\n\n"
                  "[values]\n# In metres\nIn=@../../a/data/new.csv\nn=7\n\n"
                  "[buffer In]\noptional=true\n\n[stage First]\nwhen=before\nset.N=2\n");
}

static void test_linked_folder(void)
{
  sw_test_write("disk/deep/one.job", "[job]\nversion=1\nsource=../k.cl\n");
  sw_test_write("disk/k.cl", "beside the folder");
  sw_test_write("k.cl", "beside the link");
  g_assert_cmpint(symlink("disk/deep", sw_test_path("link")), ==, 0);

  g_autoptr(SwJob) job = open_job(sw_test_path("link/one.job"));
  g_autofree char *text = sw_job_read_text(job, NULL);
  g_assert_cmpstr(text, ==, "beside the folder");

  sw_job_set(job, "source", sw_test_path("k.cl"));
  g_autofree char *saved = save(job, "link/two.job");
  sw_assert_contains(saved, "source=../../k.cl\n");
}

static void test_as_people_save_it(void)
{
  static const char messy[] =
      "\xef\xbb\xbf; About the job\r\n  [ JOB ]  \r\nVersion = 1 \r\n\tSOURCE=\"src\\k.cl\"\r\n"
      "Size_From =In\r\nlocal=\r\ninclude= inc ; ..\\up;\r\n[Values]\r# In metres\rIn = @data\\new.csv\r\n"
      "n='7'  # days\r\n\r\n\r\n[Buffer   In]\r\nOptional=TRUE\r\n[STAGE First]\r\nWhen=Before\r\nSet.N=2";
  g_autoptr(SwJob) a = open_job(sw_test_write("clean.job", clean));
  g_autoptr(SwJob) b = open_job(sw_test_write("MESSY.JOB", messy));
  g_autofree char *from_clean = save(a, "out.job"), *from_messy = save(b, "out.job");

  g_assert_cmpstr(from_messy, ==, from_clean);
}

static void test_refusals(void)
{
  static const char *const cases[][2] = {
      {"", "needs the line “version=1”"},
      {"[job]\nversion=1\n", "“source=kernel.cl”"},
      {"[job]\nnovel=1\nversion=2\n", "version “2”"},
      {"version=1\n", "Line 1 needs [job]"},
      {HEAD "sise=3\n", "[job] has no key “sise”; the nearest is “size”."},
      {HEAD "size[de]=3\n", "no key “size[de]”"},
      {HEAD "[value]\n", "no group “value”; the nearest is “values”."},
      {HEAD "[stage]\n", "must be written [stage NAME]"},
      {HEAD "[stage a]\nn=3\n", "the choices are kernel, when, size, local, set.NAME."},
      {HEAD "[stage a]\n[stage b]\n[stage a]\n", "Line 6 gives “[stage a]” for the second time"},
      {HEAD "[stage a]\n[Stage a]\n", "two [stage a] groups"},
      {HEAD "[values]\nn=1\nn = 2\n", "Line 6 gives “n” for the second time"},
      {HEAD "size=1\nSize=2\n", "gives “size” twice"},
      {HEAD "size 3\n", "Line 4 is not"},
      {HEAD "title=caf\xe9\n", "Line 4 is not UTF-8"},
      {HEAD "[buffer a]\noptional=maybe\n", "true or false"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;

    g_assert_null(sw_job_open(sw_test_write("bad.job", cases[i][0]), &error));
    g_assert_error(error, SW_ERROR, SW_ERROR_INPUT);
    g_assert_true(g_str_has_prefix(error->message, "bad.job: "));
    sw_assert_contains(error->message, cases[i][1]);
  }
}

static void test_builtins(void)
{
  g_auto(GStrv) names = sw_job_list_builtins();
  g_autoptr(GError) error = NULL;

  g_assert_cmpstr(names[0], ==, "primes");
  for (char **name = names; *name; name++) {
    g_autoptr(SwJob) job = open_job(*name);
    g_free(save(job, "mine.job"));

    g_autoptr(SwJob) saved = open_job(sw_test_path("mine.job"));
    g_autofree char *text = sw_job_read_text(saved, NULL);
    g_assert_true(sw_job_has_builtin_source(saved));
    sw_assert_contains(text, "void");
  }
  g_assert_null(sw_job_open("pirmes", &error));
  sw_assert_contains(error->message, "the nearest is “primes”");
}

static void test_copy(void)
{
  g_autoptr(SwJob) job = open_job(sw_test_write("caf\xe9/k.cl", "on disk"));

  sw_job_set_text(job, "unsaved \xff");
  sw_job_add_define(job, "A=1");
  sw_job_add_define(job, "B");
  sw_job_add_define(job, "A=x=2");
  sw_job_set_value(job, "gone", "1");
  sw_job_set_value(job, "in", "@relative.csv");
  sw_job_set_value(job, "gone", NULL);

  g_autoptr(SwJob) copy = sw_job_copy(job);
  g_auto(GStrv) defines = sw_job_list_defines(copy);
  g_auto(GStrv) values = sw_job_list_values(copy);
  g_autofree char *unsaved = sw_job_read_text(copy, NULL);
  g_assert_cmpstrv(defines, ((const char *[]){"A=x=2", "B=1", NULL}));
  g_assert_cmpstrv(values, ((const char *[]){"in", NULL}));
  g_assert_true(g_path_is_absolute(sw_job_get_value(copy, "in") + 1));
  g_assert_cmpstr(unsaved, ==, "unsaved \xff");

  sw_job_set_text(copy, NULL);
  g_autofree char *on_disk = sw_job_read_text(copy, NULL);
  g_assert_cmpstr(on_disk, ==, "on disk");
}

static void test_text_stays_text(void)
{
  g_autoptr(SwJob) job = open_job("primes");
  g_autoptr(GError) error = NULL;

  sw_job_set(job, "title", "Mine\noptions=-cl-fast-relaxed-math");
  g_assert_false(sw_job_save(job, sw_test_path("out.job"), &error));
  sw_assert_contains(error->message, "“title”");
  g_assert_false(g_file_test(sw_test_path("out.job"), G_FILE_TEST_EXISTS));
}

/* Whatever is read must survive being saved and read again. */
static void test_mutations(void)
{
  static const char marks[] = "[]=;#\\@\" \t\r\n._aZ1\xc3";
  guint n_read = 0;

  for (int round = 0; round < 2000; round++) {
    g_autofree char *text = g_strdup(clean);

    for (int i = g_test_rand_int_range(1, 4); i > 0; i--)
      text[g_test_rand_int_range(0, sizeof clean - 1)] =
          marks[g_test_rand_int_range(0, sizeof marks - 1)];
    g_remove(sw_test_path("out.job"));

    g_autoptr(GError) error = NULL;
    g_autoptr(SwJob) job = sw_job_open(sw_test_write("in.job", text), &error);
    if (!job || !sw_job_save(job, sw_test_path("out.job"), &error)) {
      g_assert_error(error, SW_ERROR, SW_ERROR_INPUT);
      g_assert_true(g_utf8_validate(error->message, -1, NULL));
      continue;
    }

    g_autoptr(SwJob) again = open_job(sw_test_path("out.job"));
    g_assert_cmpstr(sw_job_get(again, "source"), ==, sw_job_get(job, "source"));
    g_assert_cmpstr(sw_job_get_value(again, "In"), ==, sw_job_get_value(job, "In"));
    n_read++;
  }
  g_assert_cmpuint(n_read, >, 100);
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/file/paths", test_paths);
  g_test_add_func("/file/linked-folder", test_linked_folder);
  g_test_add_func("/file/as-people-save-it", test_as_people_save_it);
  g_test_add_func("/file/refusals", test_refusals);
  g_test_add_func("/file/builtins", test_builtins);
  g_test_add_func("/file/copy", test_copy);
  g_test_add_func("/file/text-stays-text", test_text_stays_text);
  g_test_add_func("/file/mutations", test_mutations);
  return g_test_run();
}
