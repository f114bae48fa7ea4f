#pragma once

#include <adwaita.h>

#define SW_TYPE_WINDOW (sw_window_get_type())
G_DECLARE_FINAL_TYPE(SwWindow, sw_window, SW, WINDOW, AdwApplicationWindow)

/* Opens a .cl file, a .job file or a run folder. */
void sw_window_open(SwWindow *self, const char *path);

/* Closes without a question, leaving a run resumable. */
void sw_window_close_now(SwWindow *self);
