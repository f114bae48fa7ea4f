/* How the window behaves under load. Arguments name parts to run: start, slices, flood, speed
 * or history; by default all. The window draws in software, on its own X server. */

#include <json-glib/json-glib.h>

#include "store/sw-slice-log.h"
#include "sw-test-history.h"
#include "sw-test-ui.h"

#define RUN_S 3.0

static GArray *stalls_ms;
static double woke_ms;

static double read_ms(clockid_t clock)
{
  struct timespec time;

  clock_gettime(clock, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* On a crowded machine, $SW_BENCH_CPU_TIME leaves out the time spent waiting for a core. */
static double get_now_ms(void)
{
  return read_ms(g_getenv("SW_BENCH_CPU_TIME") ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC);
}

/* The main loop stalls for as long as it is away from poll(). */
static int timed_poll(GPollFD *fds, guint n_fds, int timeout_ms)
{
  double away_ms = get_now_ms() - woke_ms;
  int n_ready = 0;

  if (stalls_ms)
    g_array_append_val(stalls_ms, away_ms);
  n_ready = g_poll(fds, n_fds, timeout_ms);
  woke_ms = get_now_ms();
  return n_ready;
}

static int compare_falling(gconstpointer a, gconstpointer b)
{
  return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static void begin_timing(void)
{
  stalls_ms = g_array_new(FALSE, FALSE, sizeof(double));
  woke_ms = get_now_ms();
}

static void report_stalls(const char *what)
{
  g_autoptr(GArray) all = g_steal_pointer(&stalls_ms);
  const double *ms = (const double *)all->data;
  guint over = 0, frames = 0;

  g_array_sort(all, compare_falling);
  for (guint i = 0; i < all->len; i++) {
    over += ms[i] > 16;
    frames += ms[i] > 1;
  }
  g_print("%-44s longest %5.1f ms; of %u turns over 1 ms: median %.1f ms, %u over 16 ms\n", what,
          ms[0], frames, ms[frames / 2], over);
}

static double get_resident_mb(void)
{
  g_autofree char *status = sw_test_read("/proc/self/status");

  return g_ascii_strtod(strstr(status, "VmRSS:") + strlen("VmRSS:"), NULL) / 1000;
}

static void set_flag(gboolean *flag)
{
  *flag = TRUE;
}

static void wait_for_frame(SwWindow *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
  gboolean is_painted = FALSE;
  gulong handler =
      g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_flag), &is_painted);

  while (!is_painted)
    g_main_context_iteration(NULL, TRUE);
  g_signal_handler_disconnect(clock, handler);
}

static void show_first_frame(void)
{
  SwWindow *window = sw_ui_reopen();

  sw_ui_wait(gtk_widget_get_mapped(GTK_WIDGET(window)) && gtk_widget_get_width(GTK_WIDGET(window)));
  gtk_widget_queue_draw(GTK_WIDGET(window));
  wait_for_frame(window);
  g_print("@%" G_GINT64_FORMAT " %d\n", g_get_monotonic_time(),
          sw_setup_page_get_devices(window->setup_page) != NULL);
  sw_ui_close(window);
}

static void measure_start(void)
{
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *display = g_strconcat("SW_TEST_DISPLAY=", g_getenv("DISPLAY"), NULL);
  gint64 start_us = g_get_monotonic_time();
  g_auto(SwTestOutput) output = sw_test_spawn((const char *const[]){display, NULL},
                                              (const char *const[]){program, "first-frame", NULL});
  char *rest = NULL;

  sw_assert_status(output, 0);
  gint64 shown_us = g_ascii_strtoll(strchr(output.out, '@') + 1, &rest, 10);
  g_print("%-44s %.0f ms (devices %s)\n", "process start to the first frame",
          (double)(shown_us - start_us) / 1000, rest[1] == '1' ? "known" : "not yet known");
}

/* One item in `every` emits, after `rounds` of arithmetic. */
static const char *write_job(const char *size, int rounds, int every)
{
  g_autofree char *job =
      g_strdup_printf("[job]\nversion=1\nsource=mix.cl\nsize=%s\n[values]\nrounds=%d\nevery=%d\n",
                      size, rounds, every);

  sw_test_write("mix.cl",
                "struct sw_record { ulong hit; };\n"
                "SW_ITEM void mix_up(sw_item item, ulong index, uint rounds, uint every)\n"
                "{\n"
                "  uint x = (uint)index + (uint)(index >> 32);\n"
                "  for (uint i = 0; i < rounds; i++)\n"
                "    x = (x ^ x >> 15) * 0x2c1b3c6dU + i;\n"
                "  if (x % every == 0)\n"
                "    sw_emit(item, (sw_record){index});\n"
                "}\n");
  return sw_test_write("mix.job", job);
}

static SwWindow *open_window(const char *job, double slice_ms, double max_time_s)
{
  SwWindow *window = sw_ui_reopen();
  SwDraft *draft = sw_setup_page_get_draft(window->setup_page);
  SwChoices *choices = sw_draft_get_choices(draft);

  choices->slice_ms = slice_ms;
  choices->max_time_s = max_time_s;
  if (g_getenv("SW_TEST_DEVICE"))
    choices->devices = g_strsplit(g_getenv("SW_TEST_DEVICE"), ",", -1);
  sw_window_open(window, job);
  sw_ui_see("Your kernel is not run");
  return window;
}

static void start_run(SwWindow *window)
{
  gtk_widget_activate_action(GTK_WIDGET(window), "setup.start", NULL);
  sw_ui_wait(sw_ui_progress(window)->slices > 0 || !window->live);
  g_assert_no_error(sw_ui_progress(window)->error);
}

static void measure_stop(SwWindow *window)
{
  gint64 asked_us = g_get_monotonic_time();

  gtk_widget_activate_action(GTK_WIDGET(window), "run.stop", NULL);
  while (sw_ui_progress(window)->state < SW_RUN_STOPPING)
    g_main_context_iteration(NULL, TRUE);
  wait_for_frame(window);

  gint64 shown_us = g_get_monotonic_time();
  sw_ui_wait_for_end(window, SW_RUN_STOPPED);
  SwSlice last;
  g_assert_true(sw_slice_log_read(sw_ui_progress(window)->folder,
                                  sw_ui_progress(window)->slices - 1, &last, 1, NULL));
  g_print("%-44s drawn after %.0f ms, last launch at %+.0f ms, saved after %.0f ms\n", "  Stop",
          (double)(shown_us - asked_us) / 1000,
          last.start_s * 1000 - (double)(asked_us - window->live_since_us) / 1000,
          (double)(g_get_monotonic_time() - asked_us) / 1000);
}

static void close_and_delete(SwWindow *window)
{
  g_autofree char *runs = sw_folder_get_runs_path();

  sw_ui_close(window);
  sw_test_remove_tree(runs);
}

static void measure_run(const char *job, double slice_ms, double run_s)
{
  SwWindow *window = open_window(job, slice_ms, 0);

  begin_timing();
  start_run(window);
  report_stalls("from Start to the first slice");
  begin_timing();
  sw_ui_rest(run_s);

  const SwProgress *progress = sw_ui_progress(window);
  g_autofree char *what = g_strdup_printf("%.0f slices and %.3g results a second",
                                          (double)progress->slices / progress->slicing_s,
                                          (double)progress->results / progress->slicing_s);
  report_stalls(what);
  measure_stop(window);
  close_and_delete(window);
}

static void measure_slices(void)
{
  measure_run(write_job("2^50", 200, 1 << 24), 2, RUN_S);
}

static void measure_flood(void)
{
  measure_run(write_job("2^40", 0, 1), 0, RUN_S / 2);
}

static void measure_speed(void)
{
  const char *job = write_job("2^50", 200, 1 << 24);
  const char *device = g_getenv("SW_TEST_DEVICE");
  SwWindow *window = open_window(job, 0, RUN_S);

  start_run(window);
  sw_ui_wait_for_end(window, SW_RUN_STOPPED);

  double window_rate = (double)sw_ui_progress(window)->items / sw_ui_progress(window)->slicing_s;
  sw_ui_rest(0.5);

  double cpu_ms = read_ms(CLOCK_PROCESS_CPUTIME_ID);
  sw_ui_rest(1);
  g_print("%-44s %.2f ms of CPU in 1 s\n", "idle, after a run",
          read_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_ms);
  close_and_delete(window);

  g_auto(SwTestOutput) output = sw_test_cli("run", job, "--max-time", G_STRINGIFY(RUN_S), "--json",
                                            device ? "--device" : NULL, device);
  g_autoptr(JsonNode) json = json_from_string(output.out, NULL);
  sw_assert_status(output, 0);

  double cli_rate = json_object_get_double_member(json_node_get_object(json), "items") /
                    json_object_get_double_member(json_node_get_object(json), "slicing_s");
  g_print("%-44s %.5g against %.5g items/s: %+.2f%%\n", "window against command line", window_rate,
          cli_rate, (window_rate / cli_rate - 1) * 100);
}

static void measure_history(void)
{
  static const guint64 counts[] = {10000, 10000000};

  for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
    const char *folder = sw_test_path("history");
    g_autofree char *what =
        g_strdup_printf("redrawing after %" G_GUINT64_FORMAT " slices", counts[i]);

    sw_test_make_history(folder, counts[i], 0);

    SwWindow *window = sw_ui_reopen();
    sw_window_open(window, folder);
    sw_ui_see("on average");
    sw_ui_rest(0.3);
    begin_timing();
    for (int frame = 0; frame < 40; frame++) {
      gtk_widget_activate_action(GTK_WIDGET(window), frame % 2 ? "run.zoom-all" : "run.zoom-in",
                                 NULL);
      sw_ui_rest(0.05);
    }
    report_stalls(what);
    g_print("%-44s %.0f MB\n", "  memory", get_resident_mb());
    sw_ui_close(window);
    sw_test_remove_tree(folder);
  }
}

int main(int argc, char **argv)
{
  static const struct {
    const char *name;
    void (*measure)(void);
  } parts[] = {{"start", measure_start},
               {"slices", measure_slices},
               {"flood", measure_flood},
               {"speed", measure_speed},
               {"history", measure_history}};
  const char *const *asked = (const char *const *)argv + 1;
  char **own_argv = (char *[]){argv[0], NULL};
  int own_argc = 1;

  sw_ui_init(&own_argc, &own_argv);
  g_log_set_always_fatal(G_LOG_LEVEL_ERROR);
  g_main_context_set_poll_func(NULL, timed_poll);
  if (g_strv_contains(asked, "first-frame"))
    show_first_frame();
  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
    if (argc == 1 || g_strv_contains(asked, parts[i].name))
      parts[i].measure();
  sw_ui_finish();
  return EXIT_SUCCESS;
}
