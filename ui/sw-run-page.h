#pragma once

#include <gtk/gtk.h>

#include "model/sw-watch.h"

/* One run: its controls, monitor and results. It resumes through win.resume. */
#define SW_TYPE_RUN_PAGE (sw_run_page_get_type())
G_DECLARE_FINAL_TYPE(SwRunPage, sw_run_page, SW, RUN_PAGE, GtkBox)

/* `watch` may be NULL. */
void sw_run_page_set_watch(SwRunPage *self, SwWatch *watch);
SwWatch *sw_run_page_get_watch(SwRunPage *self);

/* The SwDevice that a run can be resumed on. */
void sw_run_page_set_devices(SwRunPage *self, GPtrArray *devices);

/* The "run" actions, for the window to offer everywhere. */
GActionGroup *sw_run_page_get_actions(SwRunPage *self);

gboolean sw_run_page_is_exporting(SwRunPage *self);
