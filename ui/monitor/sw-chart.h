#pragma once

#include "monitor/sw-series.h"

/* One series over a timeline, with a title, axes, figures under the pointer, and zooming. */
#define SW_TYPE_CHART (sw_chart_get_type())
G_DECLARE_FINAL_TYPE(SwChart, sw_chart, SW, CHART, GtkWidget)

/* `lane` is a device's number, for a low strip, or SW_ALL_LANES. */
void sw_chart_attach(SwChart *self, SwTimeline *timeline, const SwSeries *series, guint lane);

/* `detail` stands at the right of the title, and may be NULL. */
void sw_chart_set_title(SwChart *self, const char *title, const char *detail);

/* The figures that show under the pointer, or NULL. */
const char *sw_chart_get_hover_text(SwChart *self);
