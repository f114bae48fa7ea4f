#include "monitor/sw-chart.h"

#include <math.h>

#include "widgets/sw-widget.h"

#define AXIS_WIDTH 58.0F
#define TITLE_HEIGHT 32.0F
#define TIMES_HEIGHT 20.0F
#define LEAST_DRAG 6
#define PIXELS_PER_BIN 1.5

struct _SwChart {
  GtkWidget parent;
  SwTimeline *timeline;
  const SwSeries *series;
  guint lane;
  char *title;
  char *detail;
  char *hover_text;
  double pointer_x; /* NAN while it is outside */
  double drag_from_x;
  double drag_width; /* 0 unless a stretch is being chosen */
  double pinch_scale;
};

G_DEFINE_FINAL_TYPE(SwChart, sw_chart, GTK_TYPE_WIDGET)

static graphene_rect_t get_area(SwChart *self)
{
  float below = self->lane == SW_ALL_LANES ? TIMES_HEIGHT : 6;

  return GRAPHENE_RECT_INIT(AXIS_WIDTH, TITLE_HEIGHT,
                            (float)gtk_widget_get_width(GTK_WIDGET(self)) - AXIS_WIDTH,
                            (float)gtk_widget_get_height(GTK_WIDGET(self)) - TITLE_HEIGHT - below);
}

static double get_place(SwChart *self, double x)
{
  graphene_rect_t area = get_area(self);

  return CLAMP((x - area.origin.x) / area.size.width, 0, 1);
}

static void draw_title(SwChart *self, const SwPlot *plot, GtkSnapshot *snapshot)
{
  GtkWidget *widget = plot->widget;
  double width = gtk_widget_get_width(widget);
  double used = 0;

  if (self->detail)
    used = sw_paint_text(
        widget, snapshot, self->detail,
        (SwTextPlace){width, 10, 1, 0.7 * width, SW_TEXT_SMALL, sw_paint_ink(widget, 0.7F)});
  else if (self->series->draw_key && plot->view)
    self->series->draw_key(plot, snapshot, width, 10);
  sw_paint_text(
      widget, snapshot, self->title,
      (SwTextPlace){0, 10, 0, width - used - 12, SW_TEXT_HEADING, sw_paint_ink(widget, 1)});
}

static void draw_values(SwChart *self, const SwPlot *plot, GtkSnapshot *snapshot)
{
  double value;

  for (guint i = 0; sw_axis_get_tick(&plot->y, i, &value); i++) {
    g_autofree char *text = self->series->format_tick(value, plot->y.step);
    float y = (float)round(sw_plot_y(plot, value));

    sw_paint_box(snapshot, GRAPHENE_RECT_INIT(AXIS_WIDTH, y, plot->area.size.width, 1), 0,
                 sw_paint_ink(plot->widget, i == 0 ? 0.25F : 0.09F));
    if (plot->view)
      sw_paint_text(
          plot->widget, snapshot, text,
          (SwTextPlace){AXIS_WIDTH - 7, y, 1, 0, SW_TEXT_SMALL, sw_paint_ink(plot->widget, 0.7F)});
  }
}

static void draw_times(const SwPlot *plot, GtkSnapshot *snapshot)
{
  float bottom = plot->area.origin.y + plot->area.size.height;
  float right = plot->area.origin.x + plot->area.size.width;
  double time_s;

  for (guint i = 0; sw_axis_get_tick(&plot->x, i, &time_s); i++) {
    g_autofree char *text = sw_axis_format_time(time_s, plot->x.step);
    float x = (float)round(sw_plot_x(plot, time_s));
    float half = sw_paint_measure(plot->widget, text, SW_TEXT_SMALL).width / 2;

    sw_paint_box(snapshot, GRAPHENE_RECT_INIT(MIN(x, right - 1), bottom + 1, 1, 3), 0,
                 sw_paint_ink(plot->widget, 0.25F));
    if (x + half <= right + 8)
      sw_paint_text(
          plot->widget, snapshot, text,
          (SwTextPlace){x, bottom + 13, 0.5, 0, SW_TEXT_SMALL, sw_paint_ink(plot->widget, 0.7F)});
  }
}

static void draw_hover(SwChart *self, const SwPlot *plot, GtkSnapshot *snapshot)
{
  SwPoint point = {plot->x.low + get_place(self, self->pointer_x) * (plot->x.high - plot->x.low),
                   0};

  self->hover_text = self->series->describe(self->series, plot, &point);
  if (!self->hover_text)
    return;

  float width = (float)gtk_widget_get_width(plot->widget);
  float x = (float)round(CLAMP(sw_plot_x(plot, point.time_s), AXIS_WIDTH, width));
  float y = (float)round(sw_plot_y(plot, point.value));
  graphene_size_t size = sw_paint_measure(plot->widget, self->hover_text, SW_TEXT_SMALL);
  graphene_rect_t bubble = GRAPHENE_RECT_INIT(x + 12, 0, size.width + 20, size.height + 14);

  if (bubble.origin.x + bubble.size.width > width)
    bubble.origin.x = MAX(x - 12 - bubble.size.width, 0);
  bubble.origin.y = MIN(TITLE_HEIGHT + plot->area.size.height - bubble.size.height - 4,
                        MAX(y - bubble.size.height / 2, 0));
  sw_paint_box(snapshot, GRAPHENE_RECT_INIT(x, TITLE_HEIGHT, 1, plot->area.size.height), 0,
               sw_paint_ink(plot->widget, 0.45F));
  sw_paint_box(snapshot, GRAPHENE_RECT_INIT(x - 3, y - 3, 7, 7), 3.5F,
               sw_paint_ink(plot->widget, 1));
  sw_paint_box(snapshot, bubble, 8, (GdkRGBA){0.08F, 0.08F, 0.09F, 0.92F});
  sw_paint_text(plot->widget, snapshot, self->hover_text,
                (SwTextPlace){bubble.origin.x + 10, bubble.origin.y + bubble.size.height / 2, 0, 0,
                              SW_TEXT_SMALL, (GdkRGBA){1, 1, 1, 1}});
}

static void draw_drag(SwChart *self, const SwPlot *plot, GtkSnapshot *snapshot)
{
  graphene_rect_t chosen = GRAPHENE_RECT_INIT((float)self->drag_from_x, TITLE_HEIGHT,
                                              (float)self->drag_width, plot->area.size.height);

  if (graphene_rect_intersection(&chosen, &plot->area, &chosen))
    sw_paint_box(snapshot, chosen, 0, sw_paint_hue(SW_HUE_BLUE, 0.25F));
}

static void sw_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  SwChart *self = SW_CHART(widget);
  GtkAdjustment *range = sw_timeline_get_range(self->timeline);
  double from_s = gtk_adjustment_get_value(range);
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(SwPoint));
  SwPlot plot = {.widget = widget,
                 .watch = sw_timeline_get_watch(self->timeline),
                 .view = sw_timeline_get_view(self->timeline),
                 .lane = self->lane,
                 .area = get_area(self),
                 .y = sw_axis_linear(0, 4, 2),
                 .points = points};

  g_clear_pointer(&self->hover_text, g_free);
  plot.x = sw_axis_time(from_s, from_s + gtk_adjustment_get_page_size(range),
                        (guint)(plot.area.size.width / 70));
  if (plot.view)
    self->series->fit(self->series, &plot, (guint)MAX(plot.area.size.height / 22, 2));
  draw_title(self, &plot, snapshot);
  draw_values(self, &plot, snapshot);
  if (!plot.view)
    return;
  if (self->lane == SW_ALL_LANES)
    draw_times(&plot, snapshot);
  self->series->draw(self->series, &plot, snapshot);
  if (self->drag_width != 0)
    draw_drag(self, &plot, snapshot);
  else if (self->pointer_x >= AXIS_WIDTH)
    draw_hover(self, &plot, snapshot);
}

static void sw_chart_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  sw_timeline_set_bins(SW_CHART(widget)->timeline,
                       (guint)(MAX((float)width - AXIS_WIDTH, 0) / PIXELS_PER_BIN));
}

static void on_motion(SwChart *self, double x)
{
  self->pointer_x = x;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(SwChart *self)
{
  on_motion(self, NAN);
}

static void on_drag(SwChart *self, double offset_x, double offset_y, GtkGestureDrag *drag)
{
  gtk_gesture_drag_get_start_point(drag, &self->drag_from_x, NULL);
  self->drag_width = fabs(offset_x) < LEAST_DRAG ? 0 : offset_x;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_drag_end(SwChart *self)
{
  GtkAdjustment *range = sw_timeline_get_range(self->timeline);
  double span_s = gtk_adjustment_get_page_size(range);
  double one = get_place(self, self->drag_from_x);
  double other = get_place(self, self->drag_from_x + self->drag_width);

  self->drag_width = 0;
  if (one != other)
    sw_timeline_show(self->timeline, gtk_adjustment_get_value(range) + MIN(one, other) * span_s,
                     fabs(one - other) * span_s);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_click(SwChart *self, int n_presses)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (n_presses == 2)
    sw_timeline_show_all(self->timeline);
}

static gboolean on_scroll(SwChart *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
  GdkModifierType keys = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));
  double notch = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL ? 1 : 30;

  if (keys & GDK_CONTROL_MASK)
    sw_timeline_zoom(self->timeline, pow(1.4, -dy / notch),
                     isnan(self->pointer_x) ? -1 : get_place(self, self->pointer_x));
  else if (keys & GDK_SHIFT_MASK || fabs(dx) > fabs(dy))
    sw_timeline_pan(self->timeline, (dx + dy) / notch / 10);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void on_pinch_begin(SwChart *self)
{
  self->pinch_scale = 1;
}

static void on_pinch(SwChart *self, double scale, GtkGesture *pinch)
{
  double x, y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center(pinch, &x, &y)) {
    sw_timeline_zoom(self->timeline, scale / self->pinch_scale, get_place(self, x));
    self->pinch_scale = scale;
  }
}

static gboolean pan(GtkWidget *widget, GVariant *share, gpointer data)
{
  sw_timeline_pan(SW_CHART(widget)->timeline, g_variant_get_double(share));
  return TRUE;
}

void sw_chart_attach(SwChart *self, SwTimeline *timeline, const SwSeries *series, guint lane)
{
  self->timeline = g_object_ref(timeline);
  self->series = series;
  self->lane = lane;
  sw_listen(timeline, "changed", gtk_widget_queue_draw, self);
}

void sw_chart_set_title(SwChart *self, const char *title, const char *detail)
{
  gboolean has_new_title = sw_set_string(&self->title, title);

  if (!sw_set_string(&self->detail, detail) && !has_new_title)
    return;
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, detail ? detail : "", -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

const char *sw_chart_get_hover_text(SwChart *self)
{
  return self->hover_text;
}

static void sw_chart_finalize(GObject *object)
{
  SwChart *self = SW_CHART(object);

  g_clear_object(&self->timeline);
  g_free(self->title);
  g_free(self->detail);
  g_free(self->hover_text);
  G_OBJECT_CLASS(sw_chart_parent_class)->finalize(object);
}

static void sw_chart_class_init(SwChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = sw_chart_finalize;
  widget_class->snapshot = sw_chart_snapshot;
  widget_class->size_allocate = sw_chart_size_allocate;
  gtk_widget_class_set_css_name(widget_class, "chart");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Left, 0, pan, "d", -0.1);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Right, 0, pan, "d", 0.1);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Home, 0, pan, "d", -1e18);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_End, 0, pan, "d", 1e18);

  sw_template_load(klass, "monitor/sw-chart.ui");
  sw_template_callback(klass, on_motion);
  sw_template_callback(klass, on_leave);
  sw_template_callback(klass, on_drag);
  sw_template_callback(klass, on_drag_end);
  sw_template_callback(klass, on_click);
  sw_template_callback(klass, on_scroll);
  sw_template_callback(klass, on_pinch_begin);
  sw_template_callback(klass, on_pinch);
}

static void sw_chart_init(SwChart *self)
{
  self->pointer_x = NAN;
  gtk_widget_init_template(GTK_WIDGET(self));
}
