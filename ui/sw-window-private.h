#pragma once

#include "setup/sw-setup-page.h"
#include "sw-run-list.h"
#include "sw-run-page.h"
#include "sw-window.h"

struct _SwWindow {
  AdwApplicationWindow parent;
  SwWatch *live; /* the run that is going; there is one at a time */
  gint64 live_since_us;
  gboolean is_live_new; /* not resumed */
  gboolean keeps_awake;
  guint inhibit_cookie;
  gboolean has_notified;
  guint opening; /* rises with each run asked for, so that only the last is shown */
  AdwFlap *flap;
  GtkStack *pages;
  SwRunList *run_list;
  SwSetupPage *setup_page;
  SwRunPage *run_page;
};

/* sw-window.c */

/* NULL shows the setup page. */
void sw_window_show(SwWindow *self, SwWatch *watch);
SwWatch *sw_window_get_shown(SwWindow *self);
void sw_window_enable_actions(SwWindow *self);

/* sw-window-runs.c: starting and resuming. */

void sw_window_init_runs(SwWindow *self);

/* sw-window-folders.c: opening and deleting runs. */

void sw_window_init_folders(SwWindow *self);
