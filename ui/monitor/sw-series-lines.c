/* The series that are a line with the area under it filled. */

#include <math.h>

#include "model/sw-words.h"
#include "monitor/sw-series.h"

/* A rate needs several slices to mean something. */
#define BINS_PER_RATE 4

static void add_point(SwPlot *plot, double time_s, double value)
{
  g_array_append_vals(plot->points, &(SwPoint){time_s, value}, 1);
}

static void collect_rates(SwPlot *plot)
{
  double step_s = BINS_PER_RATE * plot->view->width_s;
  g_autoptr(GArray) rates = sw_summary_get_rates(plot->view, step_s);

  for (guint i = 0; i < rates->len; i++)
    add_point(plot, plot->view->from_s + (i == 0 ? 0 : i + 0.5) * step_s,
              g_array_index(rates, double, i));
  if (rates->len > 0)
    add_point(plot, MAX(plot->view->end_s, plot->view->from_s + rates->len * step_s),
              g_array_index(rates, double, rates->len - 1));
}

static void collect_results(SwPlot *plot)
{
  guint64 results = plot->view->results_before;
  double time_s = plot->view->from_s;

  add_point(plot, time_s, (double)results);
  for (guint i = 0; i < plot->view->n_bins; i++) {
    SwBin bin = sw_summary_get_all(plot->view, i);

    results += bin.results;
    time_s = MAX(time_s, bin.to_s);
    if (bin.count > 0)
      add_point(plot, time_s, (double)results);
  }
}

static void collect_scores(SwPlot *plot)
{
  double best = plot->view->score_before;

  if (isfinite(best))
    add_point(plot, plot->view->from_s, best);
  for (guint i = 0; i < plot->view->n_bins; i++) {
    SwBin bin = sw_summary_get_all(plot->view, i);

    if (bin.count == 0 || !isfinite(bin.score) || bin.score >= best)
      continue;
    if (isfinite(best))
      add_point(plot, bin.from_s, best);
    best = bin.score;
    add_point(plot, bin.from_s, best);
  }
  if (isfinite(best))
    add_point(plot, plot->view->end_s, best);
}

/* Keeps one point past each edge, so that the line reaches it. */
static void drop_unseen(SwPlot *plot)
{
  const SwPoint *points = (const SwPoint *)plot->points->data;
  guint first = 0, end = plot->points->len;

  while (first + 1 < end && points[first + 1].time_s < plot->x.low)
    first++;
  while (end > first + 1 && points[end - 2].time_s > plot->x.high)
    end--;
  g_array_set_size(plot->points, end);
  if (first > 0)
    g_array_remove_range(plot->points, 0, first);
}

static void fit(const SwSeries *self, SwPlot *plot, guint steps)
{
  double low = INFINITY, high = -INFINITY;

  self->collect(plot);
  drop_unseen(plot);
  for (guint i = 0; i < plot->points->len; i++) {
    low = MIN(low, g_array_index(plot->points, SwPoint, i).value);
    high = MAX(high, g_array_index(plot->points, SwPoint, i).value);
  }
  if (plot->points->len == 0)
    low = high = 0;
  if (self->starts_at_zero)
    low = 0;
  plot->y = sw_axis_linear(low, high + (high - low) / 50, steps);
}

static void add_line(const SwPlot *plot, cairo_t *cr)
{
  double far = 4 * plot->area.size.width; /* cairo's coordinates are only 24 bits */

  for (guint i = 0; i < plot->points->len; i++) {
    const SwPoint *point = &g_array_index(plot->points, SwPoint, i);

    cairo_line_to(cr, CLAMP(sw_plot_x(plot, point->time_s), -far, far),
                  sw_plot_y(plot, point->value));
  }
}

static void draw(const SwSeries *self, const SwPlot *plot, GtkSnapshot *snapshot)
{
  graphene_rect_t bounds;
  double bottom = plot->area.origin.y + plot->area.size.height;
  double last_x, last_y;

  if (plot->points->len < 2)
    return;
  graphene_rect_inset_r(&plot->area, 0, -1, &bounds);

  cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &bounds);
  cairo_move_to(cr, MAX(sw_plot_x(plot, g_array_index(plot->points, SwPoint, 0).time_s), 0),
                bottom);
  add_line(plot, cr);
  cairo_get_current_point(cr, &last_x, &last_y);
  cairo_line_to(cr, last_x, bottom);
  sw_paint_source(cr, sw_paint_hue(self->hue, 0.16F));
  cairo_fill(cr);

  add_line(plot, cr);
  cairo_set_line_width(cr, 1.75);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
  sw_paint_source(cr, sw_paint_hue(self->hue, 1));
  cairo_stroke(cr);
  cairo_destroy(cr);
}

static char *describe(const SwSeries *self, const SwPlot *plot, SwPoint *point)
{
  const SwPoint *points = (const SwPoint *)plot->points->data;
  guint i = 0;

  if (plot->points->len == 0 || point->time_s < points[0].time_s)
    return NULL;
  while (i + 1 < plot->points->len && points[i + 1].time_s <= point->time_s)
    i++;
  *point = points[i];

  g_autofree char *value = self->format_value(point->value);
  g_autofree char *time = sw_axis_format_time(point->time_s, plot->view->width_s);
  return g_strdup_printf(_("%s\nat %s"), value, time);
}

static char *format_results(double results)
{
  return sw_words_results((guint64)results);
}

#define LINE .fit = fit, .format_tick = sw_axis_format_count, .draw = draw, .describe = describe

const SwSeries sw_series_throughput = {LINE, .hue = SW_HUE_PURPLE, .collect = collect_rates,
                                       .format_value = sw_words_item_rate, .starts_at_zero = TRUE};
const SwSeries sw_series_results = {LINE, .hue = SW_HUE_GREEN, .collect = collect_results,
                                    .format_value = format_results};
const SwSeries sw_series_score = {LINE, .hue = SW_HUE_ORANGE, .collect = collect_scores,
                                  .format_value = sw_words_score};
