#pragma once

#include "sw-test.h"
#include "sw-window-private.h"

/* The real window in this process, on an X server of its own, worked through xdotool as a person
 * would work it. Any GTK warning ends the test. */

/* In place of sw_test_init(). $SW_TEST_DISPLAY names a display to use instead of a new one. */
void sw_ui_init_on_bus(int *argc, char ***argv, const char *session_bus_address);
#define sw_ui_init(argc, argv) sw_ui_init_on_bus((argc), (argv), "disabled:")

/* Runs the tests, then finishes. */
int sw_ui_run_tests(void);
void sw_ui_finish(void);

/* A new window with default settings and no runs, once it has found its devices. It opens `path`
 * unless that is NULL. */
SwWindow *sw_ui_open(const char *path);

/* A new window as the last one left things, without waiting for anything. */
SwWindow *sw_ui_reopen(void);

/* Closes the window without a question, and waits for its work to end. */
void sw_ui_close(SwWindow *window);
void sw_ui_wait_until_closed(SwWindow **weak_pointer);

/* Runs the main loop until the condition holds. Fails after minutes, listing what is on screen. */
#define sw_ui_wait(condition)                                                                      \
  for (gint64 sw_since_us = g_get_monotonic_time(); !(condition);)                                 \
  sw_ui_turn(sw_since_us, G_STRLOC ": " #condition)
void sw_ui_turn(gint64 since_us, const char *awaited);
void sw_ui_rest(double seconds);

/* A widget on screen with this name or template id, or a label with this in its text; or NULL. */
gpointer sw_ui_find(const char *name);
GtkLabel *sw_ui_find_text(const char *text);

/* The same, waiting for it. */
gpointer sw_ui_get(const char *name);
GtkLabel *sw_ui_see(const char *text);

/* `across` and `down` go from 0 to 1. */
void sw_ui_point(gpointer widget, double across, double down);
void sw_ui_click(gpointer widget);
#define sw_ui_press(text) sw_ui_click(sw_ui_see_exactly(text))
GtkLabel *sw_ui_see_exactly(const char *text);

/* Runs xdotool with these arguments, which end with NULL, and lets the window take in the events.
 */
void sw_ui_xdotool(const char *const *arguments);
#define sw_ui_do(...) sw_ui_xdotool((const char *const[]){__VA_ARGS__, NULL})

/* These go to the newest window. Keys are named as xdotool names them, with spaces between. */
void sw_ui_key(const char *keys);
void sw_ui_type(const char *text);

/* Replaces the text of a form's field. */
void sw_ui_fill(const char *field, const char *text);

/* Answers the file chooser that is about to open, and agrees to replace a file. */
void sw_ui_choose_file(const char *path);

/* The caller frees. */
char *sw_ui_read_clipboard(SwWindow *window);

/* Of the run on the window's run page. */
const SwProgress *sw_ui_progress(SwWindow *window);

/* Waits until no run is going, and checks how the last one ended. */
void sw_ui_wait_for_end(SwWindow *window, SwRunState state);
