/* Choosing devices and preparing jobs in the real window. */

#include <gtksourceview/gtksource.h>

#include "monitor/sw-chart.h"
#include "sw-test-docs.h"
#include "sw-test-ui.h"
#include "sw-test-watchdog.h"

/* For the runners that the window starts. Returns what restore_environment() takes. */
static GStrv change_environment(const char *const *settings)
{
  GStrv before = g_strdupv((GStrv)settings);

  for (char **setting = before; *setting; setting++) {
    g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);

    g_free(*setting);
    *setting = g_strjoin("=", parts[0], g_getenv(parts[0]), NULL);
    g_setenv(parts[0], parts[1], TRUE);
  }
  return before;
}

static void restore_environment(GStrv before)
{
  for (char **setting = before; *setting; setting++)
    if (!strchr(*setting, '='))
      g_unsetenv(*setting);
    else
      g_strfreev(change_environment((const char *const[]){*setting, NULL}));
  g_strfreev(before);
}

static void test_a_limited_device(void)
{
  SwTestWatchdog watchdog = {.limit_ms = 10000};
  g_auto(GStrv) settings = sw_test_watchdog_env(&watchdog);
  GStrv before = change_environment((const char *const *)settings);
  SwWindow *window = sw_ui_open(NULL);

  sw_assert_contains(gtk_label_get_text(sw_ui_see("Slicewatch cuts the job")), "10 s");
  sw_ui_see_exactly("Limit 10 s");
  sw_ui_see_exactly("Drives a display");
  sw_assert_contains(gtk_label_get_text(sw_ui_see("As one launch this would take about")),
                     "; the limit is 10 s.");

  sw_ui_press("More Options");
  sw_ui_fill("limit", "8000");
  sw_ui_see_exactly("Limit 8 s");
  sw_ui_fill("size", "1e5");
  sw_ui_press("Start");
  sw_ui_wait_for_end(window, SW_RUN_COMPLETE);
  sw_ui_see("% of the limit");
  g_assert_cmpfloat(sw_watch_get_limit_ms(sw_window_get_shown(window)), ==, 8000);
  sw_ui_close(window);
  restore_environment(before);
}

static void test_no_device(void)
{
  g_autofree char *setting = g_strconcat("OCL_ICD_VENDORS=", sw_test_path(""), NULL);
  GStrv before = change_environment((const char *const[]){setting, NULL});
  SwWindow *window = sw_ui_open(NULL);

  sw_ui_see_exactly("No OpenCL Device");
  sw_ui_see_exactly("pocl-opencl-icd");
  restore_environment(before);
  sw_ui_press("Look Again");
  sw_ui_see_exactly("Start");
  sw_ui_close(window);
}

static void test_several_devices(void)
{
  GStrv before = change_environment((const char *const[]){"POCL_DEVICES=pthread pthread", NULL});
  SwWindow *window = sw_ui_open(NULL);

  sw_ui_click(sw_ui_get("cpu1"));
  sw_ui_click(gtk_widget_get_next_sibling(sw_ui_get("cpu0")));
  sw_ui_fill("size", "1e12");
  sw_ui_press("Start");
  sw_ui_see("2 devices");

  GtkWidget *lanes = sw_ui_get("lanes");
  g_assert_true(SW_IS_CHART(gtk_widget_get_last_child(lanes)));
  g_assert_true(gtk_widget_get_next_sibling(gtk_widget_get_first_child(lanes)) ==
                gtk_widget_get_last_child(lanes));
  for (guint i = 0; i < 2; i++)
    sw_ui_wait(g_array_index(sw_ui_progress(window)->lanes, SwLane, i).items > 0);
  sw_ui_close(window);
  restore_environment(before);
}

static gboolean is_marked(GtkTextView *view, int line)
{
  g_autoptr(GSList) marks = gtk_source_buffer_get_source_marks_at_line(
      GTK_SOURCE_BUFFER(gtk_text_view_get_buffer(view)), line - 1, "error");

  return marks != NULL;
}

static void test_a_build_error(void)
{
  const char *path =
      sw_test_write("a<b>&.cl", "__kernel void triple(__global int *out)\n"
                                "{\n"
                                "  out[get_global_id(0)] = get_global_id(0) * oops;\n"
                                "}\n");
  SwWindow *window = sw_ui_open(path);

  sw_ui_see_exactly("The job cannot run yet");
  sw_ui_press("Start");
  sw_assert_contains(gtk_label_get_text(sw_ui_see("Line 3: ")), "oops");

  GtkTextView *view = sw_ui_get("view");
  g_assert_true(is_marked(view, 3) && !is_marked(view, 2));
  sw_ui_click(sw_ui_see("Line 3: "));
  sw_ui_key("Delete Delete Delete Delete 3");
  sw_ui_wait(!is_marked(view, 3));

  /* What is in the editor runs, saved or not. */
  sw_ui_press("Setup");
  sw_ui_fill("out", "zeros:size");
  sw_ui_fill("size", "3");
  sw_ui_press("Start");
  sw_ui_wait_for_end(window, SW_RUN_COMPLETE);
  sw_ui_see_exactly("3 rows");

  sw_ui_key("ctrl+q");
  sw_ui_see_exactly("“a<b>&.cl” has changes that are not saved.");
  g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
  sw_ui_press("Save");
  sw_ui_wait_until_closed(&window);

  g_autofree char *saved = sw_test_read(path);
  sw_assert_contains(saved, "get_global_id(0) * 3;\n");
}

static void see_beside(const char *field, const char *text)
{
  sw_ui_wait(sw_ui_find_text(text) &&
             gtk_widget_is_ancestor(GTK_WIDGET(sw_ui_find_text(text)), sw_ui_get(field)));
}

static void test_mistakes_show_beside_their_field(void)
{
  SwWindow *window = sw_ui_open(NULL);

  sw_ui_fill("size", "-4");
  see_beside("size", "The size");
  sw_ui_press("Mandelbrot Set");
  sw_ui_fill("iterations", "many");
  see_beside("iterations", "“iterations”");
  sw_ui_press("More Options");
  sw_ui_fill("slice", "0");
  see_beside("slice", "above 0");
  sw_ui_press("Start");
  g_assert_null(sw_run_page_get_watch(window->run_page));
  sw_ui_close(window);
}

static void test_choosing_among_kernels(void)
{
  SwWindow *window = sw_ui_open(sw_test_write(
      "two.cl",
      "__kernel void first(__global int *out, int unused) {}\n"
      "__kernel void second(__global int *out, int2 pair) { out[get_global_id(0)] = pair.y; }\n"));

  sw_ui_fill("unused", "1");
  sw_ui_click(sw_ui_get("kernels"));
  sw_ui_press("second");
  /* Typing goes on while the form is made again around it. */
  sw_ui_fill("out", "zeros:");
  sw_ui_get("pair");
  sw_ui_type("size");
  g_assert_null(sw_ui_find("unused"));
  sw_ui_fill("pair", "1,2");
  sw_ui_fill("size", "6");
  sw_ui_fill("local", "2,2");
  see_beside("local", "dimensions");
  sw_ui_fill("local", "3");
  sw_ui_press("Start");
  sw_ui_wait_for_end(window, SW_RUN_COMPLETE);
  sw_ui_see_exactly("6 rows");
  sw_ui_close(window);
}

/* On a CPU a kernel is native code, so merely opening one must not run it. */
static void test_a_kernel_runs_only_when_asked(void)
{
  sw_test_write("trap.cl", "__kernel void trap(__global int *out) { out[1UL << 44] = 1; }");

  SwWindow *window = sw_ui_open(sw_test_write(
      "trap.job", "[job]\nversion=1\nsource=trap.cl\nsize=64\n[values]\nout=zeros:size\n"));
  sw_ui_see_exactly("Ready");
  sw_ui_fill("out", "zeros:nothing");
  see_beside("out", "“nothing”");
  sw_ui_fill("out", "zeros:8");
  sw_ui_see_exactly("Ready");
  sw_ui_press("Estimate");
  sw_ui_see_exactly("The job cannot run yet");
  sw_ui_close(window);
}

/* As docs/getting-started.md tells it. */
static void test_from_template_to_command_line(void)
{
  SwWindow *window = sw_ui_open(NULL);

  sw_ui_click(gtk_widget_get_last_child(sw_ui_get("open_button")));
  sw_ui_press("Item Search…");
  sw_ui_choose_file(sw_test_path("item"));
  sw_ui_fill("least_steps", "500");
  sw_ui_key("ctrl+shift+c");

  g_autofree char *command = sw_ui_read_clipboard(window);
  sw_ui_press("Start");
  sw_ui_wait_for_end(window, SW_RUN_COMPLETE);
  sw_ui_press("Export CSV");
  sw_ui_choose_file(sw_test_path("window.csv"));
  sw_ui_see("Exported");

  g_autofree char *script = g_strdup_printf("\"$SLICEWATCH_CLI\" %s --csv -", strchr(command, ' '));
  g_auto(SwTestOutput) output = sw_test_command("sh", "-c", script);
  g_autofree char *exported = sw_test_read(sw_test_path("window.csv"));
  g_assert_cmpstr(output.out, ==, exported);

  g_autofree char *printed = sw_test_example_run("docs/getting-started.md", "same-run");
  g_autofree char *promised = sw_test_example("docs/getting-started.md", "same-run-output");
  g_assert_cmpstr(printed, ==, promised);

  sw_ui_key("ctrl+s");
  sw_ui_see_exactly("Saved");

  g_autofree char *job = sw_test_read(sw_test_path("item.job"));
  sw_assert_contains(job, "least_steps=500\n");
  sw_ui_close(window);
}

int main(int argc, char **argv)
{
  sw_ui_init(&argc, &argv);
  g_test_add_func("/setup/a-limited-device", test_a_limited_device);
  g_test_add_func("/setup/no-device", test_no_device);
  g_test_add_func("/setup/several-devices", test_several_devices);
  g_test_add_func("/setup/a-build-error", test_a_build_error);
  g_test_add_func("/setup/mistakes-show-beside-their-field", test_mistakes_show_beside_their_field);
  g_test_add_func("/setup/choosing-among-kernels", test_choosing_among_kernels);
  g_test_add_func("/setup/a-kernel-runs-only-when-asked", test_a_kernel_runs_only_when_asked);
  g_test_add_func("/setup/from-template-to-command-line", test_from_template_to_command_line);
  return sw_ui_run_tests();
}
