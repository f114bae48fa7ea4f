#pragma once

#include <gtk/gtk.h>

#include "results/sw-row-cache.h"

/* Puts the selected rows on the clipboard with tabs between their cells, as spreadsheets take them,
 * and tells the user. */
void sw_copy_selection(GtkWidget *widget, SwRowCache *rows);
