#pragma once

#include <gtk/gtk.h>

#include "model/sw-summary.h"
#include "model/sw-watch.h"

/* The stretch of a run that its charts show, and the slices in it. Signal: "changed",
 * also for each change of the watch. */
#define SW_TYPE_TIMELINE (sw_timeline_get_type())
G_DECLARE_FINAL_TYPE(SwTimeline, sw_timeline, SW, TIMELINE, GObject)

/* `watch` may be NULL. */
void sw_timeline_set_watch(SwTimeline *self, SwWatch *watch);
SwWatch *sw_timeline_get_watch(SwTimeline *self);

/* In seconds: the page is what is shown. */
GtkAdjustment *sw_timeline_get_range(SwTimeline *self);

/* NULL until a slice has been read. */
const SwSummary *sw_timeline_get_view(SwTimeline *self);

/* Why the slice log could not be read, or NULL. */
const char *sw_timeline_get_problem(SwTimeline *self);

/* The sums of the whole run for one device. */
SwBin sw_timeline_get_total(SwTimeline *self, guint lane);
guint sw_timeline_get_n_lanes(SwTimeline *self);

/* How many bins the charts have room for. */
void sw_timeline_set_bins(SwTimeline *self, guint bins);

/* The stretch is kept inside the run. One that reaches the run's end follows it. */
void sw_timeline_show(SwTimeline *self, double from_s, double span_s);
void sw_timeline_show_all(SwTimeline *self);
gboolean sw_timeline_is_zoomed(SwTimeline *self);

/* Magnifies by `factor` around a place from 0 (left) to 1 (right); or if that is negative, around
 * the end while following it and else the middle. */
void sw_timeline_zoom(SwTimeline *self, double factor, double place);

/* Moves by a share of what is shown. */
void sw_timeline_pan(SwTimeline *self, double share);
