#pragma once

#include <gtk/gtk.h>

#include "run/sw-run.h"
#include "store/sw-folder.h"

/* A run in the sidebar. */
#define SW_TYPE_RUN_ROW (sw_run_row_get_type())
G_DECLARE_FINAL_TYPE(SwRunRow, sw_run_row, SW, RUN_ROW, GtkListBoxRow)

void sw_run_row_show_info(SwRunRow *self, const SwRunInfo *info);

/* For a run that is going. */
void sw_run_row_show_progress(SwRunRow *self, const SwProgress *progress);
