#pragma once

#include <gtk/gtk.h>

#include "model/sw-watch.h"
#include "results/sw-row-cache.h"

/* A run's tables, one at a time, each with its drawing if it has one. Signal: "view-changed". */
#define SW_TYPE_RESULTS (sw_results_get_type())
G_DECLARE_FINAL_TYPE(SwResults, sw_results, SW, RESULTS, GtkBox)

/* `watch` may be NULL. */
void sw_results_set_watch(SwResults *self, SwWatch *watch);

SwRowCache *sw_results_get_rows(SwResults *self);

/* NULL while the run has no tables. */
const char *sw_results_get_table_name(SwResults *self);

/* Whether the table needs more than a narrow pane. */
gboolean sw_results_is_wide(SwResults *self);

void sw_results_ask_for_row(SwResults *self);
