#pragma once

#include "model/sw-axis.h"
#include "monitor/sw-timeline.h"
#include "widgets/sw-paint.h"

/* What a chart shows, apart from its frame. */

#define SW_ALL_LANES G_MAXUINT

typedef struct {
  GtkWidget *widget;
  SwWatch *watch;
  const SwSummary *view;
  guint lane;
  graphene_rect_t area;
  SwAxis x;
  SwAxis y;
  GArray *points; /* SwPoint: for a line, set by `fit` */
} SwPlot;

typedef struct {
  double time_s;
  double value;
} SwPoint;

typedef struct SwSeries SwSeries;
struct SwSeries {
  /* Sets the plot's vertical axis. */
  void (*fit)(const SwSeries *self, SwPlot *plot, guint steps);
  char *(*format_tick)(double value, double step);
  void (*draw)(const SwSeries *self, const SwPlot *plot, GtkSnapshot *snapshot);
  /* The figures near a time, in lines, and the point that they are about; or NULL. */
  char *(*describe)(const SwSeries *self, const SwPlot *plot, SwPoint *point);
  /* Draws a key that ends at `right`; may be NULL. */
  void (*draw_key)(const SwPlot *plot, GtkSnapshot *snapshot, double right, double y);

  /* For a line. */
  SwHue hue;
  void (*collect)(SwPlot *plot);
  char *(*format_value)(double value);
  gboolean starts_at_zero;
};

extern const SwSeries sw_series_slices, sw_series_throughput, sw_series_results, sw_series_score;

static inline double sw_plot_x(const SwPlot *self, double time_s)
{
  return self->area.origin.x + self->area.size.width * sw_axis_place(&self->x, time_s);
}

static inline double sw_plot_y(const SwPlot *self, double value)
{
  return self->area.origin.y + self->area.size.height * (1 - sw_axis_place(&self->y, value));
}
