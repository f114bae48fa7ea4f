#pragma once

#include "monitor/sw-timeline.h"

/* A run's progress, figures and charts. */
#define SW_TYPE_MONITOR (sw_monitor_get_type())
G_DECLARE_FINAL_TYPE(SwMonitor, sw_monitor, SW, MONITOR, GtkBox)

/* `watch` may be NULL. */
void sw_monitor_set_watch(SwMonitor *self, SwWatch *watch);
SwTimeline *sw_monitor_get_timeline(SwMonitor *self);
