#pragma once

#include <gtk/gtk.h>

#include "results/sw-row-cache.h"

/* A table of any length, for a GtkScrolledWindow. GTK's own lists count rows in 32 bits and their
 * height in an int, which ends at some 70 million rows. */
#define SW_TYPE_SHEET (sw_sheet_get_type())
G_DECLARE_FINAL_TYPE(SwSheet, sw_sheet, SW, SHEET, GtkWidget)

SwRowCache *sw_sheet_get_rows(SwSheet *self);
