#pragma once

#include <gtk/gtk.h>

#include "model/sw-watch.h"

/* The sidebar: "New Run", then recent runs with the disk that they take. Its rows act through
 * win.new-run and win.show-run. */
#define SW_TYPE_RUN_LIST (sw_run_list_get_type())
G_DECLARE_FINAL_TYPE(SwRunList, sw_run_list, SW, RUN_LIST, GtkBox)

/* Reads the runs' folders again, in the background. */
void sw_run_list_reload(SwRunList *self);

/* Lists a run from outside the data folder too, until the window closes. */
void sw_run_list_add_folder(SwRunList *self, const char *folder);

/* The run that is going, whose row follows it; or NULL. */
void sw_run_list_set_live(SwRunList *self, SwWatch *watch);

/* Marks a run's row, or for NULL "New Run". */
void sw_run_list_select(SwRunList *self, SwWatch *watch);

/* The folders of the runs in the data folder that are complete or failed, and the disk they take.
 */
GStrv sw_run_list_dup_finished(SwRunList *self, guint64 *disk_bytes);
