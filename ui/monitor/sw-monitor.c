#include "monitor/sw-monitor.h"

#include <math.h>

#include "base/sw-size.h"
#include "model/sw-words.h"
#include "monitor/sw-chart.h"
#include "monitor/sw-tile.h"
#include "widgets/sw-widget.h"

struct _SwMonitor {
  GtkBox parent;
  SwTimeline *timeline;
  GtkLabel *headline, *outlook, *elapsed, *totals;
  GtkProgressBar *bar;
  SwTile *results_tile, *rate_tile, *busy_tile, *longest_tile;
  SwChart *slices_chart, *score_chart, *throughput_chart, *results_chart;
  GtkWidget *lanes, *score_panel, *results_panel, *scrollbar;
};

G_DEFINE_FINAL_TYPE(SwMonitor, sw_monitor, GTK_TYPE_BOX)

static const SwLane *find_lane(const SwProgress *progress, guint number)
{
  for (guint i = 0; i < progress->lanes->len; i++)
    if (g_array_index(progress->lanes, SwLane, i).number == number)
      return &g_array_index(progress->lanes, SwLane, i);
  return NULL;
}

static char *describe_outlook(const SwProgress *progress)
{
  if (progress->state == SW_RUN_STARTING)
    return g_strdup(_("Building the kernel and reading inputs"));
  if (progress->reached_limit)
    return g_strdup(_("at the limit that you set"));
  if (progress->state >= SW_RUN_STOPPING || progress->left_s < 0)
    return g_strdup("");
  return sw_words_fill(progress->is_guess ? _("%s left, at a rough guess") : _("%s left"),
                       sw_format_duration(MAX(progress->left_s, 1)));
}

static void show_progress(SwMonitor *self, const SwProgress *progress)
{
  gboolean is_complete = progress->state == SW_RUN_COMPLETE;

  sw_label_take(self->headline,
                sw_words_state(progress->state, progress->fraction, progress->is_guess));
  sw_label_take(self->outlook, describe_outlook(progress));
  sw_label_take(self->elapsed, progress->slices == 0
                                   ? NULL
                                   : sw_words_fill(is_complete ? _("in %s") : _("%s so far"),
                                                   sw_format_duration(progress->wall_s)));
  if (progress->state == SW_RUN_RUNNING && progress->fraction < 0)
    gtk_progress_bar_pulse(self->bar);
  else
    gtk_progress_bar_set_fraction(self->bar, is_complete ? 1 : CLAMP(progress->fraction, 0, 1));
  sw_widget_set_class(self->bar, "done", is_complete);
  sw_widget_set_class(self->bar, "failed", progress->state == SW_RUN_FAILED);
  sw_widget_set_class(self->bar, "held",
                      progress->state == SW_RUN_PAUSED || progress->state == SW_RUN_STOPPED);
}

static void show_totals(SwMonitor *self, const SwProgress *progress)
{
  g_autofree char *slices = sw_words_fill(ngettext("%s slice", "%s slices", progress->slices),
                                          sw_format_count(progress->slices));
  g_autofree char *disk = sw_words_fill(_("%s on disk"), g_format_size(progress->disk_bytes));
  g_autofree char *restarts =
      sw_words_fill(ngettext("%s restart", "%s restarts", progress->restarts),
                    sw_format_count(progress->restarts));

  sw_label_take(self->totals,
                g_strjoin(" · ", slices, disk, progress->restarts > 0 ? restarts : NULL, NULL));
}

static const char *get_score_name(SwWatch *watch)
{
  const char *name = sw_watch_get_note(watch, "score-label");

  return name ? name : _("Best Score");
}

/* More digits than this do not fit on a tile, and the table has them all. */
static char *format_tally(guint64 count)
{
  return count < 1000000000 ? sw_format_count(count) : sw_format_rate((double)count);
}

static void show_yield(SwMonitor *self, SwWatch *watch)
{
  const SwProgress *progress = sw_watch_get_progress(watch);
  guint64 n_items = sw_watch_get_manifest(watch) ? sw_watch_get_manifest(watch)->items : 0;
  gboolean has_score = !isnan(progress->score);

  if (has_score)
    sw_tile_take(self->results_tile, get_score_name(watch), sw_words_score(progress->score),
                 g_strdup(_("lower is better")));
  else if (progress->results == 0 && progress->items > 0)
    sw_tile_take(self->results_tile, _("Items Done"), format_tally(progress->items),
                 n_items >= progress->items ? sw_words_fill(_("of %s"), format_tally(n_items))
                                            : NULL);
  else
    sw_tile_take(self->results_tile, _("Results"), format_tally(progress->results),
                 progress->state == SW_RUN_RUNNING
                     ? sw_words_fill(_("%s a second"), sw_format_rate(progress->results_per_s))
                     : sw_words_fill(_("from %s items"), sw_format_rate((double)progress->items)));
  sw_chart_set_title(self->score_chart, get_score_name(watch), NULL);
  gtk_widget_set_visible(self->score_panel, has_score);
  gtk_widget_set_visible(self->results_panel, progress->results > 0 && !has_score);
}

static void show_averages(SwMonitor *self, const SwProgress *progress)
{
  GtkAdjustment *range = sw_timeline_get_range(self->timeline);
  double span_s = gtk_adjustment_get_upper(range) - gtk_adjustment_get_lower(range);
  const SwSummary *view = sw_timeline_get_view(self->timeline);
  double work_s = 0, held_s = 0;

  for (guint lane = 0; lane < sw_timeline_get_n_lanes(self->timeline); lane++) {
    SwBin total = sw_timeline_get_total(self->timeline, lane);

    work_s += total.work_ms / 1000;
    held_s += total.to_s - total.from_s;
  }
  sw_tile_take(self->rate_tile, _("Average Rate"),
               view ? sw_format_rate((double)progress->items / span_s) : NULL,
               view ? g_strdup(_("items a second")) : NULL);
  sw_tile_take(self->busy_tile, _("Device Busy"),
               held_s > 0 ? sw_words_percent(MIN(work_s / held_s + 0.005, 1)) : NULL,
               held_s > 0 ? g_strdup(_("on average")) : NULL);
}

static void show_pace(SwMonitor *self, const SwProgress *progress)
{
  double busy_share = 0;

  if (progress->state != SW_RUN_RUNNING || progress->lanes->len == 0) {
    show_averages(self, progress);
    return;
  }
  for (guint i = 0; i < progress->lanes->len; i++)
    busy_share += g_array_index(progress->lanes, SwLane, i).busy_share / progress->lanes->len;
  sw_tile_take(self->rate_tile, _("Rate"), sw_format_rate(progress->items_per_s),
               g_strdup(_("items a second")));
  sw_tile_take(self->busy_tile, _("Device Busy"), sw_words_percent(MIN(busy_share + 0.005, 1)),
               g_strdup(_("of the time")));
}

static void show_longest(SwMonitor *self, SwWatch *watch)
{
  const SwProgress *progress = sw_watch_get_progress(watch);
  double longest_ms = progress->longest_slice_ms, limit_ms = sw_watch_get_limit_ms(watch);
  char *note = NULL;

  for (guint i = 0; i < progress->lanes->len; i++)
    longest_ms = MAX(longest_ms, g_array_index(progress->lanes, SwLane, i).late_ms);
  if (limit_ms > 0)
    note = sw_words_fill(_("%s of the limit"), sw_words_percent(longest_ms / limit_ms));
  else if (progress->lanes->len > 0)
    note = g_strdup(_("no time limit"));
  else if (progress->slices > 0)
    note = sw_words_fill(_("of %s"), sw_format_count(progress->slices));
  sw_tile_take(self->longest_tile, _("Longest Slice"),
               longest_ms > 0 ? sw_axis_format_ms(longest_ms) : NULL, note);
  sw_widget_set_class(self->longest_tile, "warning", limit_ms > 0 && longest_ms > limit_ms / 4);
}

static char *describe_lane(SwMonitor *self, const SwProgress *progress, guint number)
{
  const SwLane *lane = find_lane(progress, number);
  guint64 items = 0;

  for (guint i = 0; i < sw_timeline_get_n_lanes(self->timeline); i++)
    items += sw_timeline_get_total(self->timeline, i).items;

  g_autofree char *share =
      sw_words_fill(_("%s of the work"),
                    sw_words_percent((double)sw_timeline_get_total(self->timeline, number).items /
                                     (double)MAX(items, 1)));
  if (lane && lane->is_lost)
    return g_strjoin(" · ", _("Lost"), share, NULL);
  if (!lane || progress->state != SW_RUN_RUNNING)
    return g_steal_pointer(&share);

  g_autofree char *rate = sw_words_item_rate(lane->items_per_s);
  return g_strjoin(" · ", rate, share, NULL);
}

static void show_lanes(SwMonitor *self, SwWatch *watch)
{
  const SwProgress *progress = sw_watch_get_progress(watch);
  guint n_lanes = MAX(sw_timeline_get_n_lanes(self->timeline), progress->lanes->len);
  GtkWidget *chart = gtk_widget_get_first_child(self->lanes);

  gtk_widget_set_visible(self->lanes, n_lanes > 1);
  for (guint i = 0; n_lanes > 1 && i < n_lanes; i++, chart = gtk_widget_get_next_sibling(chart)) {
    const SwLane *lane = find_lane(progress, i);
    g_autofree char *name = lane ? g_strdup_printf("%s (%s)", lane->device->name, lane->device->id)
                                 : sw_watch_dup_device_name(watch, i);
    g_autofree char *detail = describe_lane(self, progress, i);

    if (!chart) {
      chart = g_object_new(SW_TYPE_CHART, "height-request", 76, NULL);
      sw_chart_attach(SW_CHART(chart), self->timeline, &sw_series_slices, i);
      gtk_box_append(GTK_BOX(self->lanes), chart);
    }
    sw_chart_set_title(SW_CHART(chart), name, detail);
  }
}

static void refresh(SwMonitor *self)
{
  SwWatch *watch = sw_timeline_get_watch(self->timeline);

  if (!watch)
    return;

  const SwProgress *progress = sw_watch_get_progress(watch);
  show_progress(self, progress);
  show_totals(self, progress);
  show_yield(self, watch);
  show_pace(self, progress);
  show_longest(self, watch);
  show_lanes(self, watch);
  sw_chart_set_title(self->slices_chart, _("Slice Time"), sw_timeline_get_problem(self->timeline));
  gtk_widget_set_visible(self->scrollbar, sw_timeline_is_zoomed(self->timeline));
}

void sw_monitor_set_watch(SwMonitor *self, SwWatch *watch)
{
  sw_widget_empty(self->lanes);
  sw_timeline_set_watch(self->timeline, watch);
}

SwTimeline *sw_monitor_get_timeline(SwMonitor *self)
{
  return self->timeline;
}

static void sw_monitor_dispose(GObject *object)
{
  g_clear_object(&SW_MONITOR(object)->timeline);
  G_OBJECT_CLASS(sw_monitor_parent_class)->dispose(object);
}

static void sw_monitor_class_init(SwMonitorClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = sw_monitor_dispose;
  g_type_ensure(SW_TYPE_CHART);
  g_type_ensure(SW_TYPE_TILE);
  sw_template_load(klass, "monitor/sw-monitor.ui");
  sw_template_child(klass, SwMonitor, headline);
  sw_template_child(klass, SwMonitor, outlook);
  sw_template_child(klass, SwMonitor, elapsed);
  sw_template_child(klass, SwMonitor, totals);
  sw_template_child(klass, SwMonitor, bar);
  sw_template_child(klass, SwMonitor, results_tile);
  sw_template_child(klass, SwMonitor, rate_tile);
  sw_template_child(klass, SwMonitor, busy_tile);
  sw_template_child(klass, SwMonitor, longest_tile);
  sw_template_child(klass, SwMonitor, slices_chart);
  sw_template_child(klass, SwMonitor, score_chart);
  sw_template_child(klass, SwMonitor, throughput_chart);
  sw_template_child(klass, SwMonitor, results_chart);
  sw_template_child(klass, SwMonitor, lanes);
  sw_template_child(klass, SwMonitor, score_panel);
  sw_template_child(klass, SwMonitor, results_panel);
  sw_template_child(klass, SwMonitor, scrollbar);
}

static void sw_monitor_init(SwMonitor *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->timeline = g_object_new(SW_TYPE_TIMELINE, NULL);
  sw_listen(self->timeline, "changed", refresh, self);
  gtk_scrollbar_set_adjustment(GTK_SCROLLBAR(self->scrollbar),
                               sw_timeline_get_range(self->timeline));
  sw_chart_attach(self->slices_chart, self->timeline, &sw_series_slices, SW_ALL_LANES);
  sw_chart_attach(self->score_chart, self->timeline, &sw_series_score, SW_ALL_LANES);
  sw_chart_attach(self->throughput_chart, self->timeline, &sw_series_throughput, SW_ALL_LANES);
  sw_chart_attach(self->results_chart, self->timeline, &sw_series_results, SW_ALL_LANES);
  sw_chart_set_title(self->throughput_chart, _("Throughput"), _("items a second"));
  sw_chart_set_title(self->results_chart, _("Results"), _("found so far"));
}
