/* Starting, steering, ending and resuming runs in the real window. */

#include <locale.h>

#include "model/sw-settings.h"
#include "store/sw-slice-log.h"
#include "sw-test-primes.h"
#include "sw-test-ui.h"

static void test_run_and_export(void)
{
  SwWindow *window = sw_ui_open(NULL);

  sw_ui_fill("size", "1e6");
  sw_ui_see("of disk");
  sw_ui_press("Start");
  sw_ui_wait_for_end(window, SW_RUN_COMPLETE);
  sw_ui_see_exactly("Complete");
  sw_ui_see_exactly("78,498 rows");
  sw_ui_press("Export CSV");
  sw_ui_choose_file(sw_test_path("primes.csv"));
  sw_ui_see("Exported 78,498 rows to “primes.csv”.");
  sw_test_check_primes("primes.csv", 1000000);
  sw_ui_close(window);
}

static void test_keyboard_alone_in_german(void)
{
  g_auto(SwTestOutput) made =
      sw_test_command("localedef", "-i", "de_DE", "-f", "UTF-8", sw_test_path("de_DE.UTF-8"));

  if (made.status != 0) {
    g_test_skip("The German locale's source is not installed");
    return;
  }
  g_setenv("LOCPATH", sw_test_path(""), TRUE);
  g_assert_nonnull(setlocale(LC_ALL, "de_DE.UTF-8"));
  g_unsetenv("LOCPATH");

  SwWindow *window = sw_ui_open(NULL);
  sw_ui_key("alt+m");
  sw_ui_type("2,5\t\t\t1500");
  sw_ui_key("ctrl+shift+c");

  g_autofree char *command = sw_ui_read_clipboard(window);
  sw_assert_contains(command, " --slice-ms 2.5 --max-results 1500");
  sw_ui_see("Slices of 2,5 ms");
  sw_ui_key("ctrl+Return");
  sw_ui_wait_for_end(window, SW_RUN_STOPPED);
  sw_ui_see_exactly("1.500 rows");
  sw_ui_key("ctrl+e");
  sw_ui_choose_file(sw_test_path("primes.csv"));
  sw_ui_see("Exported 1.500 rows");
  sw_test_check_primes("primes.csv", 12554); /* the 1500th is 12553 */
  sw_ui_close(window);
  g_assert_nonnull(setlocale(LC_ALL, "C.UTF-8"));
}

static SwWindow *start_long_run(void)
{
  SwWindow *window = sw_ui_open(NULL);

  sw_ui_fill("size", "1e13");
  sw_ui_press("Smooth Desktop");
  sw_ui_press("Start");
  sw_ui_wait(sw_ui_progress(window)->results > 0);
  return window;
}

/* Launches that were in flight still come in. */
static guint64 wait_until_still(SwWindow *window)
{
  guint64 items;

  do {
    items = sw_ui_progress(window)->items;
    sw_ui_rest(1);
  } while (items != sw_ui_progress(window)->items);
  return items;
}

static void test_pause_and_continue(void)
{
  SwWindow *window = start_long_run();
  double smooth_ms = g_array_index(sw_ui_progress(window)->lanes, SwLane, 0).pace.target_ms;

  g_assert_true(window->keeps_awake);
  sw_ui_click(sw_ui_get("pause_button"));
  sw_ui_see("Paused at");

  guint64 items = wait_until_still(window);
  g_assert_false(window->keeps_awake);
  sw_ui_press("Export CSV");
  sw_ui_choose_file(sw_test_path("part.csv"));
  sw_assert_contains(gtk_label_get_text(sw_ui_see("Exported ")), "items are done");

  sw_ui_click(sw_ui_get("pause_button"));
  sw_ui_wait(sw_ui_progress(window)->items > items);
  sw_ui_click(sw_ui_get("pace_button"));
  sw_ui_press("Balanced");
  sw_ui_wait(g_array_index(sw_ui_progress(window)->lanes, SwLane, 0).pace.target_ms > smooth_ms);
  sw_ui_click(sw_ui_get("stop_button"));
  sw_ui_wait_for_end(window, SW_RUN_STOPPED);
  sw_ui_see_exactly("Resume");
  sw_ui_close(window);
}

static void test_closing_asks_and_the_run_resumes(void)
{
  SwWindow *window = start_long_run();

  sw_ui_key("ctrl+q");
  sw_ui_press("Cancel");
  g_assert_cmpint(sw_ui_progress(window)->state, ==, SW_RUN_RUNNING);
  sw_ui_key("ctrl+q");
  g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
  sw_ui_press("Stop and Close");
  sw_ui_wait_until_closed(&window);

  window = sw_ui_reopen();
  sw_ui_see_exactly("10,000,000,000,000");
  g_assert_cmpint(g_settings_get_enum(sw_settings_get(), "profile"), ==, SW_PROFILE_SMOOTH);
  sw_ui_click(sw_ui_see("Stopped at"));

  guint64 items = sw_ui_progress(window)->items;
  g_assert_cmpuint(items, >, 0);
  sw_ui_press("Resume");
  sw_ui_wait(window->live && sw_ui_progress(window)->items > items);
  sw_ui_close(window);
}

static guint64 count_saved_items(void)
{
  g_autoptr(GPtrArray) runs = sw_folder_list_runs();

  return runs->len == 1 ? ((SwRunInfo *)runs->pdata[0])->checkpoint->items : 0;
}

static gboolean has_a_run(void)
{
  g_autoptr(GPtrArray) runs = sw_folder_list_runs();

  return runs->len > 0;
}

/* The program itself is ended part-way, as at a logout, and a new window finishes its run. */
static void test_resume_after_a_restart(void)
{
  g_autofree char *folder = g_path_get_dirname(g_getenv("SLICEWATCH_CLI"));
  g_autofree char *program = g_build_filename(folder, "slicewatch", NULL);
  g_autofree char *runs = sw_folder_get_runs_path();
  g_autofree char *settings =
      g_build_filename(g_get_user_config_dir(), "slicewatch", "settings.ini", NULL);

  g_assert_true(g_file_set_contents(
      settings, "[window]\nprofile='smooth'\njob-changes={'the size': '1e8'}\n", -1, NULL));
  sw_test_remove_tree(runs);

  g_autoptr(GSubprocess) first = g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, program, NULL);
  sw_ui_do("search", "--sync", "--onlyvisible", "--name", "^Slicewatch$", "windowfocus");
  while (!has_a_run())
    sw_ui_do("sleep", "1", "key", "ctrl+Return");
  sw_ui_wait(count_saved_items() > 0);

  sw_ui_rest(0.5);
  g_subprocess_send_signal(first, SIGTERM);
  g_assert_true(g_subprocess_wait_check(first, NULL, NULL));
  if (count_saved_items() == 100000000) {
    g_test_skip("This device finishes the run before it can be interrupted");
    return;
  }

  /* It has stayed to save its last slices: the log holds none past the checkpoint. */
  g_autoptr(GPtrArray) list = sw_folder_list_runs();
  const SwRunInfo *run = list->pdata[0];
  g_assert_false(sw_slice_log_read(run->path, run->checkpoint->slices, &(SwSlice){0}, 1, NULL));

  SwWindow *window = sw_ui_reopen();
  sw_ui_click(sw_ui_see("Stopped at"));
  sw_ui_press("Resume");
  sw_ui_see_exactly("Complete");
  sw_ui_press("Export CSV");
  sw_ui_choose_file(sw_test_path("primes.csv"));
  sw_ui_see(
      "Exported 5,761,455 rows to “primes.csv”. A spreadsheet opens only the first 1,048,576");
  sw_test_check_primes("primes.csv", 100000000);
  sw_ui_close(window);
}

static void test_a_crashing_kernel(void)
{
  sw_test_write("stray.cl", "__kernel void stray(__global int *out, ulong far) {\n"
                            "  out[get_global_id(0) + far] = 1;\n"
                            "}\n");

  SwWindow *window = sw_ui_open(sw_test_write(
      "stray.job",
      "[job]\nversion=1\nsource=stray.cl\nsize=4096\n[values]\nout=zeros:size\nfar=2^44\n"));
  sw_ui_see("Your kernel is not run");
  sw_ui_press("Start");
  sw_ui_wait_for_end(window, SW_RUN_FAILED);
  sw_ui_see_exactly("Failed");
  sw_ui_see_exactly(sw_ui_progress(window)->error->message);

  sw_ui_press("New Run");
  sw_ui_fill("far", "0");
  sw_ui_press("Start");
  sw_ui_wait_for_end(window, SW_RUN_COMPLETE);
  sw_ui_see_exactly("4,096 rows");

  sw_ui_click(sw_ui_get("delete_button"));
  sw_ui_see_exactly("Delete 2 Finished Runs?");
  sw_ui_press("Delete");
  sw_ui_wait(!sw_ui_find_text("Recent Runs"));

  g_autoptr(GPtrArray) runs = sw_folder_list_runs();
  g_assert_cmpuint(runs->len, ==, 0);
  sw_ui_close(window);
}

int main(int argc, char **argv)
{
  sw_ui_init(&argc, &argv);
  g_test_add_func("/running/run-and-export", test_run_and_export);
  g_test_add_func("/running/keyboard-alone-in-german", test_keyboard_alone_in_german);
  g_test_add_func("/running/pause-and-continue", test_pause_and_continue);
  g_test_add_func("/running/closing-asks-and-the-run-resumes",
                  test_closing_asks_and_the_run_resumes);
  g_test_add_func("/running/resume-after-a-restart", test_resume_after_a_restart);
  g_test_add_func("/running/a-crashing-kernel", test_a_crashing_kernel);
  return sw_ui_run_tests();
}
