#include "sw-watch.h"

#include <math.h>

#include "base/sw-size.h"
#include "sw-terminal.h"

#define TICK_S 0.05
#define DRAW_PERIOD_US 90000
#define LOG_PERIOD_US (60 * G_TIME_SPAN_SECOND) /* where there is no terminal */
#define DOT " · "

const char *const sw_profile_names[3] = {
    [SW_PROFILE_BALANCED] = "balanced", [SW_PROFILE_SMOOTH] = "smooth", [SW_PROFILE_FULL] = "full"};

/* What has been said already. */
typedef struct {
  guint lanes;
  char *notice;
  char *pause_reason;
  gint64 draw_due_us;
  gint64 log_due_us;
} Told;

static void show_bar(double fraction, const char *figures, const char *hint)
{
  static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  int cells = CLAMP((int)sw_terminal_get_width() - 66, 0, 40);
  g_autoptr(GString) line = g_string_new(NULL);

  if (fraction >= 0 && cells >= 8) {
    gboolean is_utf8 = g_get_charset(NULL);
    g_string_append(line, is_utf8 ? "▕" : "[");
    for (int i = 0; i < cells; i++) {
      int filled = CLAMP((int)((fraction * cells - i) * 8), 0, 8);
      g_string_append(line, is_utf8 ? eighths[filled] : filled == 8 ? "#" : " ");
    }
    g_string_append(line, is_utf8 ? "▏" : "] ");
  }
  g_string_append(line, figures);
  if (!g_get_charset(NULL))
    g_string_replace(line, DOT, ", ", 0);
  sw_terminal_show((const char *const[]){line->str, hint, NULL});
}

void sw_watch_show_export(guint64 rows_done, guint64 rows_total)
{
  g_autofree char *done = sw_format_count(rows_done);
  g_autofree char *total = sw_format_count(rows_total);
  g_autofree char *figures = g_strdup_printf(_("Writing row %s of %s"), done, total);

  show_bar((double)rows_done / (double)MAX(rows_total, 1), figures, NULL);
}

/* Takes `value`. */
static void add_figure(GString *figures, const char *before, char *value, const char *after)
{
  g_string_append_printf(figures, "%s%s%s%s", figures->len ? DOT : "", before, value, after);
  g_free(value);
}

static double get_late_ms(const SwProgress *progress)
{
  double late_ms = 0;

  for (guint i = 0; i < progress->lanes->len; i++)
    late_ms = MAX(late_ms, g_array_index(progress->lanes, SwLane, i).late_ms);
  return late_ms;
}

static char *describe(const SwProgress *progress)
{
  const char *about = progress->is_guess ? "~" : "";
  GString *figures;

  if (progress->state == SW_RUN_STARTING)
    return g_strdup(_("Starting"));
  if (progress->state >= SW_RUN_STOPPING)
    return g_strdup(_("Saving"));
  figures = g_string_new(NULL);
  if (progress->fraction >= 0)
    add_figure(figures, about, g_strdup_printf("%.0f", floor(100 * progress->fraction)), "%");
  if (progress->state == SW_RUN_PAUSED)
    add_figure(figures, "", g_strdup(_("paused")), "");
  else if (get_late_ms(progress) > 1000)
    add_figure(figures, _("one launch has run for "),
               sw_format_duration(get_late_ms(progress) / 1000), "");
  else if (progress->left_s >= 0)
    add_figure(figures, about, sw_format_duration(ceil(progress->left_s + 0.01)), _(" left"));
  else
    add_figure(figures, "", sw_format_duration(progress->wall_s), _(" so far"));
  if (!isnan(progress->score))
    add_figure(figures, _("best "), g_strdup_printf("%.10g", progress->score), "");
  else if (progress->results > 0)
    add_figure(figures, "", sw_format_count(progress->results), _(" results"));
  if (progress->state == SW_RUN_RUNNING)
    add_figure(figures, "", sw_format_rate(progress->items_per_s), _(" items/s"));
  return g_string_free(figures, FALSE);
}

static void stop(SwWatch *self)
{
  if (!self->is_interrupted)
    sw_run_stop(self->run);
  self->is_interrupted = TRUE;
}

static void obey_key(SwWatch *self, const SwProgress *progress)
{
  char key = g_ascii_tolower(sw_terminal_read_key());

  if (key == 'q')
    stop(self);
  if (key == 'p' || key == ' ')
    (progress->state == SW_RUN_PAUSED ? sw_run_continue : sw_run_pause)(self->run);
  for (SwProfile profile = 0; profile < G_N_ELEMENTS(sw_profile_names); profile++) {
    if (key == sw_profile_names[profile][0]) {
      self->profile = profile;
      sw_run_set_profile(self->run, profile);
    }
  }
}

static char *list_keys(const SwWatch *self, const SwProgress *progress)
{
  static const SwProfile order[] = {SW_PROFILE_SMOOTH, SW_PROFILE_BALANCED, SW_PROFILE_FULL};
  GString *keys = g_string_new(progress->state == SW_RUN_PAUSED ? _("p continue") : _("p pause"));

  g_string_append_printf(keys, "   %s  ", _("q stop"));
  for (gsize i = 0; i < G_N_ELEMENTS(order); i++)
    g_string_append_printf(keys, order[i] == self->profile ? "[%c %s]" : " %c %s ",
                           sw_profile_names[order[i]][0], sw_profile_names[order[i]]);
  return g_string_free(keys, FALSE);
}

static void draw(SwWatch *self, const SwProgress *progress, Told *told)
{
  gint64 now_us = g_get_monotonic_time();
  g_autofree char *figures = NULL;
  g_autofree char *keys = NULL;

  if (self->is_quiet || now_us < told->draw_due_us)
    return;
  told->draw_due_us = now_us + DRAW_PERIOD_US;
  figures = describe(progress);
  if (sw_terminal_get_width() > 0) {
    if (sw_terminal_take_keys()) {
      obey_key(self, progress);
      keys = list_keys(self, progress);
    }
    show_bar(progress->state == SW_RUN_STARTING ? -1 : progress->fraction, figures, keys);
  } else if (now_us >= told->log_due_us && !sw_terminal_is(stderr)) {
    told->log_due_us = now_us + LOG_PERIOD_US;
    sw_cli_say("%s", figures);
  }
}

static void say_if_new(char **last, const char *text)
{
  if (g_strcmp0(*last, text) == 0)
    return;
  if (text)
    sw_cli_say("%s", text);
  g_free(*last);
  *last = g_strdup(text);
}

static void tell_news(const SwProgress *progress, Told *told)
{
  gboolean is_held_up = progress->state == SW_RUN_PAUSED && progress->error;

  /* A job that is refused gets its one sentence and no more. */
  for (; progress->folder && told->lanes < progress->lanes->len; told->lanes++) {
    const SwDevice *device = g_array_index(progress->lanes, SwLane, told->lanes).device;
    g_autofree char *warning = sw_device_get_warning(device);
    if (warning)
      sw_cli_say(_("Warning for %s: %s"), device->id, warning);
  }
  say_if_new(&told->notice, progress->notice);
  say_if_new(&told->pause_reason, is_held_up ? progress->error->message : NULL);
}

static void check_tables(SwWatch *self, const SwProgress *progress)
{
  if (self->manifest || !progress->folder)
    return;
  self->manifest = sw_manifest_load(progress->folder, NULL);
  if (self->manifest && !sw_outputs_check_tables(self->outputs, self->manifest, &self->refusal))
    sw_run_stop(self->run);
}

SwProgress *sw_watch_follow(SwWatch *self)
{
  gint64 start_us = g_get_monotonic_time();
  Told told = {.draw_due_us = start_us + SW_WATCH_DELAY_US, .log_due_us = start_us + LOG_PERIOD_US};
  SwProgress *progress = NULL;

  for (gboolean has_ended = FALSE; !has_ended;) {
    has_ended = sw_run_wait(self->run, TICK_S);
    if (sw_terminal_is_interrupted())
      stop(self);
    g_clear_pointer(&progress, sw_progress_free);
    progress = sw_run_get_progress(self->run);
    check_tables(self, progress);
    if (!self->refusal)
      tell_news(progress, &told);
    if (!has_ended)
      draw(self, progress, &told);
  }
  sw_terminal_release_keys();
  sw_terminal_show(NULL);
  g_free(told.notice);
  g_free(told.pause_reason);
  return progress;
}
