/* The parts of setting up a job that need no window. */

#include "base/sw-size.h"
#include "model/sw-build-log.h"
#include "model/sw-document.h"
#include "model/sw-image.h"
#include "model/sw-resources.h"
#include "model/sw-size-scale.h"
#include "model/sw-trial.h"
#include "sw-test.h"

static char *run_template(const char *form)
{
  g_autofree char *name = g_strconcat("my ", form, ".job", NULL);
  g_auto(SwDocument) document = {0};
  g_autoptr(GError) error = NULL;

  sw_document_create_from_template(&document, form, sw_test_path(name), &error);
  g_assert_no_error(error);

  g_auto(SwTestOutput) output = sw_test_cli("run", name, "--csv", "-");
  sw_assert_status(output, 0);
  return g_steal_pointer(&output.out);
}

static void test_templates_run(void)
{
  g_autofree char *plain = run_template("plain");
  g_autofree char *item = run_template("item");
  g_autofree char *step = run_template("step");

  sw_assert_contains(plain, "index,height\r\n0,");
  sw_assert_contains(plain, "\r\n1048575,");
  sw_assert_contains(item, "\r\n837799,524\r\n");                     /* OEIS A006877, A006878 */
  g_assert_cmpstr(step, ==, "perfect\r\n6\r\n28\r\n496\r\n8128\r\n"); /* OEIS A000396 */
}

static void test_a_template_replaces_no_source(void)
{
  const char *source = sw_test_write("mine.cl", "precious");
  g_auto(SwDocument) document = {0};
  g_autoptr(GError) error = NULL;

  g_assert_false(
      sw_document_create_from_template(&document, "item", sw_test_path("mine.job"), &error));
  sw_assert_contains(error->message, "“mine.cl” already exists");

  g_autofree char *text = sw_test_read(source);
  g_assert_cmpstr(text, ==, "precious");
}

static void test_saving_notices_another_editor(void)
{
  const char *path = sw_test_write("k.cl", "first");
  g_autofree char *seen = g_strdup("first");
  g_auto(SwDocument) document = {0};

  g_assert_true(sw_document_open(&document, path, NULL));
  document.text[0] = 'F';
  sw_test_write("k.cl", "theirs");
  g_assert_false(sw_document_save_source(&document, &seen, NULL));

  g_autofree char *kept = sw_test_read(path);
  g_assert_cmpstr(kept, ==, "theirs");
  g_assert_true(sw_document_save_source(&document, &seen, NULL));

  g_autofree char *replaced = sw_test_read(path);
  g_assert_cmpstr(replaced, ==, "First");
}

static SwChoices choose(const char *name)
{
  SwJob *job = sw_job_open(name, NULL);

  return (SwChoices){.original = job, .job = sw_job_copy(job)};
}

/* A real shell reads the command, and gives back its words. */
static void test_command_line_survives_the_shell(void)
{
  const char *path = sw_test_write("it's $(here) *.cl", "");
  g_auto(SwChoices) choices = choose(path);

  choices.devices = g_strsplit("gpu0 cpu0", " ", -1);
  choices.profile = SW_PROFILE_SMOOTH;
  choices.slice_ms = 0.25;
  choices.max_results = G_GUINT64_CONSTANT(1) << 59;
  sw_job_set(choices.job, "size", "2^20,4");
  sw_job_add_define(choices.job, "F(x)=`x` > \"y\"");
  sw_job_set_value(choices.job, "out", "zeros:size*2");

  g_autofree char *command = sw_choices_get_command(&choices);
  g_autofree char *script = g_strconcat("printf '%s|' ", command, NULL);
  g_autofree char *expected = g_strdup_printf(
      "slicewatch-cli|run|%s|--device|gpu0|--device|cpu0|--size|2^20,4|-D|F(x)=`x` > \"y\"|--set|"
      "out=zeros:size*2|--profile|smooth|--slice-ms|0.25|--max-results|576460752303423488|",
      path);
  g_auto(SwTestOutput) output = sw_test_command("sh", "-c", script);
  g_assert_cmpstr(output.out, ==, expected);
}

static void test_command_line_says_only_what_differs(void)
{
  g_auto(SwChoices) choices = choose("mandelbrot");

  sw_job_set_value(choices.job, "span", "0.5");

  g_autofree char *command = sw_choices_get_command(&choices);
  g_assert_cmpstr(command, ==, "slicewatch-cli run mandelbrot --set span=0.5");
  sw_job_set_value(choices.job, "span", NULL);
  g_assert_null(sw_choices_get_command(&choices));
}

static void test_a_trial_leaves_nothing(void)
{
  g_auto(SwChoices) choices = choose("primes");
  g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "slicewatch", "trials", NULL);
  g_autoptr(GError) error = NULL;
  SwEstimate estimate;

  sw_job_set(choices.job, "size", "1e13");
  sw_trial_run(&choices, &estimate, NULL, &error);
  g_assert_no_error(error);

  /* 346,065,536,839 primes of 8 bytes; generous, since a loaded machine makes the sample small. */
  g_assert_cmpfloat((double)estimate.disk_bytes, >, 2.77e12 / 4);
  g_assert_cmpfloat((double)estimate.disk_bytes, <, 2.77e12 * 8);
  g_assert_cmpfloat(estimate.total_s, >, 1);

  g_autoptr(GDir) folder = g_dir_open(cache, 0, NULL);
  g_assert_null(g_dir_read_name(folder));
}

static void check_note(const GArray *notes, guint number, guint line, guint column,
                       const char *text)
{
  const SwBuildNote *note = &g_array_index(notes, SwBuildNote, number);

  g_assert_cmpuint(note->line, ==, line);
  g_assert_cmpuint(note->column, ==, column);
  g_assert_cmpstr(note->text, ==, text);
}

static void test_build_logs(void)
{
  g_autoptr(GArray) notes =
      sw_build_log_parse("The kernel does not compile.\n"
                         "error: /a b/k.cl:3:14: use of undeclared identifier 'y'\n"
                         "error: /a b/k.cl:5:2 <Spelling=/a b/k.cl:1:9>: expected ';'\n"
                         "/a b/k.cl:7:1: warning: unused variable\n"
                         "  x = a ? b:1:2;\n"
                         "/a b/k.cl:8:1: note: declared here\n"
                         "/a b/util.h:2:5: fatal error: 'z.h' file not found\n",
                         "/a b/k.cl");

  g_assert_cmpuint(notes->len, ==, 4);
  check_note(notes, 0, 3, 14, "use of undeclared identifier 'y'");
  check_note(notes, 1, 5, 2, "expected ';'");
  check_note(notes, 2, 7, 1, "unused variable");
  check_note(notes, 3, 0, 5, "util.h:2: 'z.h' file not found");
  g_assert_true(g_array_index(notes, SwBuildNote, 2).is_warning);
}

static void check_stops(const char *size, const char *range, const char *step, const char *expected)
{
  g_autoptr(SwJob) job = sw_job_open("primes", NULL);
  g_autoptr(GString) all = g_string_new(NULL);

  sw_job_set(job, "size", size);
  sw_job_set(job, "size-range", range);
  sw_job_set(job, "size-step", step);

  g_auto(SwSizeScale) scale = sw_size_scale_make(job);
  for (guint i = 0, found; i < scale.stops->len; i++) {
    g_autofree char *text = sw_size_scale_get_text(&scale, i);

    g_assert_true(sw_size_scale_find(&scale, text, &found));
    g_assert_cmpuint(found, ==, i);
    g_string_append_printf(all, "%s ", text);
  }
  g_assert_cmpstr(all->str, ==, expected);
}

static void test_size_stops(void)
{
  check_stops("1e6", "500,1e5", NULL, "500 1k 2k 5k 10k 20k 50k 100k ");
  check_stops("8", "4,12", "2", "4 6 8 10 12 ");
  check_stops("2^20", "2^15,2^18", NULL, "32768 65536 2^17 2^18 ");
  check_stops("640,480", "128,512", NULL, "128,96 256,192 512,384 ");
}

static void test_picture_of_a_buffer(void)
{
  sw_test_write("p.cl", "__kernel void p(__global short *v) { v[get_global_id(0)] = "
                        "get_global_id(0) % 64 < 32 ? -5 : 7; }");
  sw_test_write("p.job", "[job]\nversion=1\nsource=p.cl\nsize=2048\n[values]\nv=zeros:size\n"
                         "[buffer v]\nshape=64,32\n");

  g_auto(SwTestOutput) output = sw_test_cli("run", "p.job", "--dir", "run");
  sw_assert_status(output, 0);

  g_autoptr(SwTable) table = sw_table_open(sw_test_path("run"), NULL, NULL, NULL);
  for (guint width = 8; width <= 512; width *= 8) {
    g_auto(SwImage) image = {0};
    guint8 ends[2][4] = {{0, 0, 0, 255}, {0, 0, 0, 255}};

    g_assert_true(sw_image_make(&image, table, width, 1000, NULL));
    g_assert_cmpuint(image.height, ==, width / 2);
    g_assert_true(image.low == -5 && image.high == 7);
    sw_image_get_color(0, ends[0]);
    sw_image_get_color(1, ends[1]);

    const guint8 *pixels = g_bytes_get_data(image.pixels, NULL);
    for (gsize i = 0; i < (gsize)width * image.height; i++)
      g_assert_cmpmem(pixels + 4 * i, 4, ends[i % width >= width / 2], 4);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  sw_ui_register_resource();
  g_test_add_func("/jobs/templates-run", test_templates_run);
  g_test_add_func("/jobs/a-template-replaces-no-source", test_a_template_replaces_no_source);
  g_test_add_func("/jobs/saving-notices-another-editor", test_saving_notices_another_editor);
  g_test_add_func("/jobs/command-line-survives-the-shell", test_command_line_survives_the_shell);
  g_test_add_func("/jobs/command-line-says-only-what-differs",
                  test_command_line_says_only_what_differs);
  g_test_add_func("/jobs/a-trial-leaves-nothing", test_a_trial_leaves_nothing);
  g_test_add_func("/jobs/build-logs", test_build_logs);
  g_test_add_func("/jobs/size-stops", test_size_stops);
  g_test_add_func("/jobs/picture-of-a-buffer", test_picture_of_a_buffer);
  return g_test_run();
}
