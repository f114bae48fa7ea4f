/* Slice times: a bar up to the longest slice of each bin, darker down to the shortest. */

#include <math.h>

#include "base/sw-size.h"
#include "monitor/sw-series.h"

/* Further above the slices than this, the limit would flatten them on a linear axis. */
#define LINEAR_REACH 4

static const struct {
  SwSliceFlags flag;
  const char *name;
  SwHue hue;
  int corners; /* so that colour is not the only difference */
} marks[] = {
    {SW_SLICE_CHECKPOINT, N_("Checkpoint"), SW_HUE_GREEN, 4},
    {SW_SLICE_OVERFLOW, N_("Overflow"), SW_HUE_ORANGE, 3},
    {SW_SLICE_RESTART, N_("Restart"), SW_HUE_RED, 8},
};

static SwBin get_bin(const SwPlot *plot, guint place)
{
  SwBin bin = {0};

  if (plot->lane == SW_ALL_LANES)
    bin = sw_summary_get_all(plot->view, place);
  else if (plot->lane < plot->view->lanes->len)
    bin = *sw_summary_get(plot->view, plot->lane, place);
  return bin.to_s < plot->x.low || bin.from_s > plot->x.high ? (SwBin){0} : bin;
}

static SwBin get_shown(const SwPlot *plot, double *target_ms)
{
  SwBin shown = {0};

  *target_ms = 0;
  for (guint i = 0; i < plot->view->n_bins; i++) {
    SwBin bin = get_bin(plot, i);

    sw_bin_join(&shown, &bin);
    *target_ms = MAX(*target_ms, bin.peak.target_ms);
  }
  return shown;
}

static double get_limit_ms(const SwPlot *plot)
{
  return plot->lane == SW_ALL_LANES ? sw_watch_get_limit_ms(plot->watch) : 0;
}

static void fit(const SwSeries *self, SwPlot *plot, guint steps)
{
  double target_ms;
  SwBin shown = get_shown(plot, &target_ms);
  double top_ms = MAX(shown.peak.time_ms, target_ms * 1.2);
  double limit_ms = get_limit_ms(plot);

  if (target_ms > 0 && limit_ms > LINEAR_REACH * top_ms)
    plot->y = sw_axis_log(target_ms / 4, limit_ms * 1.2, steps + 1);
  else
    plot->y = sw_axis_linear(0, MAX(top_ms, limit_ms * 1.05), steps);
}

static char *format_tick(double ms, double step)
{
  return ms == 0 ? g_strdup("0") : sw_axis_format_ms(ms);
}

static SwHue get_hue(const SwPlot *plot)
{
  return plot->lane == SW_ALL_LANES ? SW_HUE_BLUE : plot->lane % SW_HUE_RED;
}

typedef enum {
  TO_BOTTOM,
  TO_SHORTEST,
  TOP_ONLY
} Reach;

/* Whole pixels, and one path for them all, are what cairo fills fastest. */
static void add_bars(const SwPlot *plot, cairo_t *cr, Reach reach)
{
  double bottom = plot->area.origin.y + plot->area.size.height;
  double edge = plot->area.origin.x + plot->area.size.width;

  for (guint i = 0; i < plot->view->n_bins; i++) {
    SwBin bin = get_bin(plot, i);

    if (bin.count == 0)
      continue;
    /* Only a single slice has ends of its own: gaps between bins would be an artefact. */
    if (bin.count > 1) {
      bin.from_s = plot->view->from_s + i * plot->view->width_s;
      bin.to_s = MAX(bin.to_s, MIN(bin.from_s + plot->view->width_s, plot->view->end_s));
    }

    double left = MIN(round(MAX(sw_plot_x(plot, bin.from_s), 0)), edge - 1);
    double width = MAX(round(MIN(sw_plot_x(plot, bin.to_s), edge)) - left, 1);
    double top = MIN(round(sw_plot_y(plot, bin.peak.time_ms)) - 1, bottom - 2);
    double end = reach == TO_BOTTOM     ? bottom
                 : reach == TO_SHORTEST ? round(sw_plot_y(plot, bin.least_ms))
                                        : top + 2;
    cairo_rectangle(cr, left, top, width - (bin.count == 1 && width > 4), end - top);
  }
}

static void draw_mark(cairo_t *cr, gsize mark, double x, double y)
{
  for (int i = 0; i < marks[mark].corners; i++) {
    double angle = 2 * G_PI * i / marks[mark].corners;

    cairo_line_to(cr, x + 4.5 * sin(angle), y + 4.5 * cos(angle));
  }
  sw_paint_source(cr, sw_paint_hue(marks[mark].hue, 1));
  cairo_fill(cr);
}

static void draw_marks(const SwPlot *plot, cairo_t *cr)
{
  for (gsize mark = 0; mark < G_N_ELEMENTS(marks); mark++) {
    double last_x = -INFINITY;

    for (guint i = 0; i < plot->view->n_bins; i++) {
      SwBin bin = get_bin(plot, i);
      double x = round(MAX(sw_plot_x(plot, bin.from_s), plot->area.origin.x));

      if (!(bin.flags & marks[mark].flag) || x < last_x + 6)
        continue;
      last_x = x;
      if (marks[mark].flag == SW_SLICE_RESTART) {
        cairo_rectangle(cr, x, plot->area.origin.y, 1, plot->area.size.height);
        sw_paint_source(cr, sw_paint_hue(marks[mark].hue, 0.6F));
        cairo_fill(cr);
      }
      draw_mark(cr, mark, x, plot->area.origin.y + plot->area.size.height - 7 - 9.0 * (int)mark);
    }
  }
}

/* The target changes with the profile, so it is a line of steps. */
static void add_target(const SwPlot *plot, cairo_t *cr)
{
  double target_ms = 0;
  double y = 0;

  for (guint i = 0; i < plot->view->n_bins; i++) {
    SwBin bin = get_bin(plot, i);

    if (bin.count == 0 || bin.peak.target_ms == target_ms)
      continue;
    double x = target_ms > 0 ? round(sw_plot_x(plot, bin.from_s)) : plot->area.origin.x;
    if (target_ms > 0)
      cairo_line_to(cr, x, y);
    target_ms = bin.peak.target_ms;
    y = round(sw_plot_y(plot, target_ms)) - 0.5;
    cairo_move_to(cr, x, y);
  }
  cairo_line_to(cr, plot->area.origin.x + plot->area.size.width, y);
}

static void draw_limit(const SwPlot *plot, GtkSnapshot *snapshot, double limit_ms)
{
  g_autofree char *time = sw_axis_format_ms(limit_ms);
  g_autofree char *text = g_strdup_printf(_("Limit %s"), time);
  graphene_rect_t zone = plot->area;
  float y = (float)round(sw_plot_y(plot, limit_ms));

  zone.size.height = y - zone.origin.y;
  sw_paint_box(snapshot, zone, 0, sw_paint_hue(SW_HUE_RED, 0.1F));
  sw_paint_box(snapshot, GRAPHENE_RECT_INIT(zone.origin.x, y, zone.size.width, 1), 0,
               sw_paint_hue(SW_HUE_RED, 1));
  sw_paint_text(
      plot->widget, snapshot, text,
      (SwTextPlace){zone.origin.x + 6, y + 10, 0, 0, SW_TEXT_SMALL, sw_paint_hue(SW_HUE_RED, 1)});
}

static void draw(const SwSeries *self, const SwPlot *plot, GtkSnapshot *snapshot)
{
  cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &plot->area);

  for (Reach reach = TO_BOTTOM; reach <= TOP_ONLY; reach++) {
    add_bars(plot, cr, reach);
    sw_paint_source(cr, sw_paint_hue(get_hue(plot), reach == TOP_ONLY ? 1 : 0.22F));
    cairo_fill(cr);
  }
  draw_marks(plot, cr);

  add_target(plot, cr);
  cairo_set_line_width(cr, 1);
  cairo_set_dash(cr, (double[]){4, 4}, 2, 0);
  sw_paint_source(cr, sw_paint_ink(plot->widget, 0.75F));
  cairo_stroke(cr);
  cairo_destroy(cr);
  if (get_limit_ms(plot) > 0)
    draw_limit(plot, snapshot, get_limit_ms(plot));
}

static void draw_key(const SwPlot *plot, GtkSnapshot *snapshot, double right, double y)
{
  SwTextPlace place = {right, y, 1, 0, SW_TEXT_SMALL, sw_paint_ink(plot->widget, 0.7F)};
  double target_ms;
  SwBin shown = get_shown(plot, &target_ms);
  cairo_t *cr =
      gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, (float)y - 8, (float)right, 16));

  place.x -= sw_paint_text(plot->widget, snapshot, _("Target"), place) + 17;
  cairo_rectangle(cr, place.x, round(y), 4, 1);
  cairo_rectangle(cr, place.x + 8, round(y), 4, 1);
  sw_paint_source(cr, place.color);
  cairo_fill(cr);
  for (gsize mark = 0; mark < G_N_ELEMENTS(marks); mark++)
    if (shown.flags & marks[mark].flag) {
      place.x -= 10;
      place.x -= sw_paint_text(plot->widget, snapshot, _(marks[mark].name), place) + 13;
      draw_mark(cr, mark, place.x + 4, round(y));
    }
  cairo_destroy(cr);
}

/* The longest slice within a few pixels, so that a spike is easy to point at. */
static SwBin find_near(const SwPlot *plot, double time_s)
{
  double reach_s = 2 * (plot->x.high - plot->x.low) / plot->area.size.width;
  SwBin near = {0};

  for (guint i = 0; i < plot->view->n_bins; i++) {
    SwBin bin = get_bin(plot, i);

    if (bin.count == 1 && bin.to_s - bin.from_s > 2 * reach_s && bin.from_s <= time_s &&
        time_s < bin.to_s)
      return bin;
    if (bin.from_s - reach_s <= time_s && time_s <= bin.to_s + reach_s)
      sw_bin_join(&near, &bin);
  }
  return near;
}

static char *describe(const SwSeries *self, const SwPlot *plot, SwPoint *point)
{
  SwBin bin = find_near(plot, point->time_s);

  if (bin.count == 0)
    return NULL;

  g_autofree char *number = sw_format_count(bin.peak_index + 1);
  g_autofree char *count = sw_format_count(bin.count);
  g_autofree char *time = sw_axis_format_ms(bin.peak.time_ms);
  g_autofree char *target = sw_axis_format_ms(bin.peak.target_ms);
  g_autofree char *start = sw_axis_format_time(bin.peak.start_s, 0.001);
  g_autofree char *items = sw_format_count(bin.peak.items);
  g_autofree char *results = sw_format_count(bin.peak.results);
  GString *text = g_string_new(NULL);

  g_string_append_printf(text,
                         _("Slice %s took %s\nTarget %s, started at %s\n%s items, %s results"),
                         number, time, target, start, items, results);
  if (plot->view->lanes->len > 1) {
    g_autofree char *device = sw_watch_dup_device_name(plot->watch, bin.peak.device);

    g_string_append_printf(text, "\n%s", device);
  }
  if (bin.count > 1)
    g_string_append_printf(g_string_append_c(text, '\n'), _("The longest of %s here"), count);
  for (gsize mark = 0; mark < G_N_ELEMENTS(marks); mark++)
    if (bin.flags & marks[mark].flag)
      g_string_append_printf(text, "\n%s", _(marks[mark].name));
  *point = (SwPoint){bin.peak.start_s + bin.peak.work_ms / 2000, bin.peak.time_ms};
  return g_string_free(text, FALSE);
}

const SwSeries sw_series_slices = {
    .fit = fit,
    .format_tick = format_tick,
    .draw = draw,
    .describe = describe,
    .draw_key = draw_key,
};
