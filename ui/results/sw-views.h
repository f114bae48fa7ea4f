#pragma once

#include <gtk/gtk.h>

#include "model/sw-watch.h"
#include "results/sw-row-cache.h"

/* Drawings of a table. Each of these gives one that follows `rows`, or NULL if the run's notes and
 * the table's schema do not call for it. */
GtkWidget *sw_picture_new(SwWatch *watch, SwRowCache *rows);
GtkWidget *sw_grid_path_new(SwWatch *watch, SwRowCache *rows);
GtkWidget *sw_schedule_new(SwWatch *watch, SwRowCache *rows);
