#pragma once

#include <gtk/gtk.h>

#include "export/sw-export.h"
#include "model/sw-watch.h"

#define SW_SPREADSHEET_ROWS 1048576 /* with the header */

/* Asks for a file name and exports to it, as a bar with progress and then the outcome. One export
 * goes at a time. Signal: "busy-changed". */
#define SW_TYPE_EXPORTER (sw_exporter_get_type())
G_DECLARE_FINAL_TYPE(SwExporter, sw_exporter, SW, EXPORTER, GtkBox)

typedef struct {
  const char *table;
  SwExportFormat format;
  guint64 first_row;
  guint64 n_rows; /* 0: to the end */
} SwExportChoice;

void sw_exporter_begin(SwExporter *self, SwWatch *watch, const SwExportChoice *choice);
gboolean sw_exporter_is_busy(SwExporter *self);

/* Hides the outcome of the last export. */
void sw_exporter_dismiss(SwExporter *self);

/* Says so if a CSV of so many rows does not fit in a spreadsheet; else NULL. */
const char *sw_exporter_get_size_warning(SwExportFormat format, guint64 n_rows);
