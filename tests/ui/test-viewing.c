/* Charts, tables and drawings in the real window. */

#include <fcntl.h>
#include <glib/gstdio.h>

#include "monitor/sw-chart.h"
#include "monitor/sw-monitor.h"
#include "results/sw-sheet.h"
#include "sw-test-history.h"
#include "sw-test-ui.h"

static void see_hover(SwChart *chart, const char *text)
{
  sw_ui_wait(sw_chart_get_hover_text(chart) && strstr(sw_chart_get_hover_text(chart), text));
}

static void test_zoom_from_a_spike_to_its_neighbours(void)
{
  sw_test_make_history(sw_test_path("run"), 100000, 99999);

  SwWindow *window = sw_ui_open(sw_test_path("run"));
  SwChart *chart = sw_ui_get("slices_chart");
  SwTimeline *timeline = sw_monitor_get_timeline(sw_ui_get("monitor"));
  GtkAdjustment *range = sw_timeline_get_range(timeline);

  sw_ui_point(chart, 0.999, 0.5);
  see_hover(chart, "Slice 100,000 took 400 ms");
  see_hover(chart, "Overflow");

  sw_ui_do("mousedown", "1");
  sw_ui_point(chart, 0.8, 0.5);
  sw_ui_do("mouseup", "1");
  g_assert_cmpfloat(gtk_adjustment_get_value(range), >, 140);
  g_assert_cmpfloat(gtk_adjustment_get_page_size(range), <, 60);

  sw_ui_do("keydown", "ctrl", "click", "--repeat", "20", "--delay", "5", "4", "keyup", "ctrl");
  g_assert_cmpfloat(gtk_adjustment_get_page_size(range), <, 0.1);
  sw_ui_key("Home");
  sw_ui_point(chart, 0.11, 0.5);
  see_hover(chart, "Slice 1 took 2 ms\nTarget 2.5 ms, started at 0.000 s\n1,000 items, 3 results");
  sw_ui_key("ctrl+0");
  g_assert_false(sw_timeline_is_zoomed(timeline));
  sw_ui_close(window);
}

static void check_clipboard(SwWindow *window, const char *expected)
{
  g_autofree char *text = sw_ui_read_clipboard(window);

  g_assert_cmpstr(text, ==, expected);
}

static void test_rows_of_a_merged_run(void)
{
  g_auto(SwTestOutput) one = sw_test_cli("run", "primes", "--size=1e6", "--shard=0/2", "--dir=a");
  g_auto(SwTestOutput) two = sw_test_cli("run", "primes", "--size=1e6", "--shard=1/2", "--dir=b");
  g_auto(SwTestOutput) merged = sw_test_cli("merge", "whole", "a", "b");

  sw_assert_status(merged, 0);

  SwWindow *window = sw_ui_open(sw_test_path("whole"));
  sw_ui_see_exactly("78,498 rows");
  sw_ui_key("ctrl+g");
  sw_ui_type("1e6\r");
  sw_ui_see_exactly("The table has 78,498 rows.");
  sw_ui_key("ctrl+a");
  sw_ui_type("10k\r");
  sw_ui_key("shift+Down shift+Down ctrl+c");
  sw_ui_see_exactly("Copied 3 rows");
  check_clipboard(window, "104729\n104743\n104759\n");

  sw_ui_key("ctrl+shift+e");
  sw_ui_fill("first", "10001");
  sw_ui_see_exactly("2 rows");
  sw_ui_press("Export…");
  sw_ui_choose_file(sw_test_path("two.csv"));
  sw_ui_see("Exported 2 rows");

  g_autofree char *csv = sw_test_read(sw_test_path("two.csv"));
  g_assert_cmpstr(csv, ==, "prime\r\n104743\r\n104759\r\n");

  sw_ui_click(gtk_widget_get_last_child(sw_ui_get("export_button")));
  sw_ui_press("Slice Log as Trace for Perfetto…");
  sw_ui_choose_file(sw_test_path("trace.json"));
  sw_ui_see("to “trace.json”.");

  g_autofree char *trace = sw_test_read(sw_test_path("trace.json"));
  sw_assert_contains(trace, "\"traceEvents\"");
  sw_ui_close(window);
}

/* The export goes to a pipe that is not read until after the click, so it cannot finish first. */
static void test_cancelling_an_export(void)
{
  const char *pipe = sw_test_path("slices.csv");

  sw_test_make_history(sw_test_path("run"), 1000000, 0);
  g_assert_cmpint(mkfifo(pipe, 0600), ==, 0);

  int reader = g_open(pipe, O_RDONLY | O_NONBLOCK, 0);
  SwWindow *window = sw_ui_open(sw_test_path("run"));
  sw_ui_see_exactly("1,000,000 rows");
  sw_ui_press("Export CSV");
  sw_ui_choose_file(pipe);
  sw_ui_see("Exporting 1,000,000 rows to “slices.csv”");
  sw_ui_press("Cancel");
  for (char bytes[65536]; !sw_ui_find_text("The export was cancelled"); sw_ui_rest(0.001)) {
    g_assert_null(sw_ui_find_text("Exported"));
    while (read(reader, bytes, sizeof bytes) > 0)
      ;
  }
  g_close(reader, NULL);
  sw_ui_close(window);
}

/* Only the count is there: it is the scrolling that is tested, past 32 bits. */
static void test_five_billion_rows(void)
{
  const guint64 n_rows = 5000000000;
  const char *folder = sw_test_path("run");

  sw_test_make_history(folder, 10, 0);

  SwWindow *window = sw_ui_open(folder);
  SwSheet *sheet = sw_ui_get("sheet");
  SwRowCache *rows = sw_sheet_get_rows(sheet);
  g_autoptr(SwCheckpoint) checkpoint = sw_checkpoint_load(folder, NULL);

  sw_ui_see_exactly("10 rows");
  checkpoint->slices = n_rows;

  g_autoptr(SwTable) table = sw_table_open(folder, checkpoint, SW_SLICES_TABLE, NULL);
  sw_row_cache_set_table(rows, table, FALSE);
  sw_ui_see_exactly("5,000,000,000 rows");
  sw_ui_click(sheet);
  sw_ui_key("End Up");
  g_assert_cmpuint(sw_row_cache_get_cursor(rows), ==, n_rows - 2);
  sw_ui_point(sheet, 0.5, 0.981);
  sw_ui_do("click", "1");
  g_assert_cmpuint(sw_row_cache_get_cursor(rows), ==, n_rows - 1);

  sw_ui_key("ctrl+g");
  sw_ui_type("4294967298\r");
  sw_ui_point(sheet, 0.5, 0.5);
  sw_ui_do("click", "1");
  g_assert_cmpuint(sw_row_cache_get_cursor(rows) - (G_GUINT64_CONSTANT(1) << 32), <, 50);
  sw_ui_close(window);
}

static void test_each_view(void)
{
  static const char *const views[][3] = {{"Mandelbrot Set", "64,64", "SwPicture"},
                                         {"Paths", "4", "SwGridPath"},
                                         {"Tournament", "4", "SwSchedule"}};
  SwWindow *window = sw_ui_open(NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
    sw_ui_key("ctrl+n");
    sw_ui_press(views[i][0]);
    sw_ui_wait(strstr(
        sw_job_get(sw_draft_get_choices(sw_setup_page_get_draft(window->setup_page))->job, "title"),
        views[i][0]));
    sw_ui_fill("size", views[i][1]);
    sw_ui_press("Start");
    sw_ui_get(views[i][2]);
    if (i + 1 < G_N_ELEMENTS(views))
      sw_ui_wait_for_end(window, SW_RUN_COMPLETE);
  }
  sw_ui_see_exactly("12 rows");
  sw_ui_point(sw_ui_get("score_chart"), 0.99, 0.5);
  see_hover(sw_ui_get("score_chart"), "20\n"); /* the optimum of CIRC4 */
  sw_ui_close(window);
}

static void test_about_and_shortcuts(void)
{
  SwWindow *window = sw_ui_open(NULL);

  sw_ui_key("ctrl+question");
  sw_ui_see_exactly("Pause or Continue");
  sw_ui_key("Escape");
  sw_ui_click(sw_ui_get("main_button"));
  sw_ui_press("Dark");
  g_assert_true(adw_style_manager_get_dark(adw_style_manager_get_default()));
  sw_ui_click(sw_ui_get("main_button"));
  sw_ui_press("About Slicewatch");
  sw_ui_get("AdwAboutWindow");
  sw_ui_key("Escape");
  sw_ui_close(window);
}

/* Each page has to fit, with the sidebar folded away. */
static void test_fits_a_small_screen(void)
{
  sw_test_make_history(sw_test_path("run"), 1000, 0);

  SwWindow *window = sw_ui_open(sw_test_path("run"));
  int width, height;

  sw_ui_see_exactly("1,000 rows");
  gtk_widget_measure(GTK_WIDGET(window), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  gtk_widget_measure(GTK_WIDGET(window), GTK_ORIENTATION_VERTICAL, 800, &height, NULL, NULL, NULL);
  g_assert_cmpint(width, <=, 800);
  g_assert_cmpint(height, <=, 600);
  sw_ui_close(window);
}

int main(int argc, char **argv)
{
  sw_ui_init(&argc, &argv);
  g_test_add_func("/viewing/zoom-from-a-spike-to-its-neighbours",
                  test_zoom_from_a_spike_to_its_neighbours);
  g_test_add_func("/viewing/rows-of-a-merged-run", test_rows_of_a_merged_run);
  g_test_add_func("/viewing/cancelling-an-export", test_cancelling_an_export);
  g_test_add_func("/viewing/five-billion-rows", test_five_billion_rows);
  g_test_add_func("/viewing/each-view", test_each_view);
  g_test_add_func("/viewing/about-and-shortcuts", test_about_and_shortcuts);
  g_test_add_func("/viewing/fits-a-small-screen", test_fits_a_small_screen);
  return sw_ui_run_tests();
}
