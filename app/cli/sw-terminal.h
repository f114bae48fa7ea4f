#pragma once

#include <glib.h>
#include <stdio.h>

/* Signals, keys and the progress lines: all that the CLI needs of the system beyond GLib. */

/* From now on Ctrl-C, SIGTERM and a hang-up only set a flag. One that comes two seconds or more
 * after the first ends the process. */
void sw_terminal_catch_signals(void);
gboolean sw_terminal_is_interrupted(void);
void sw_terminal_forget_interruption(void);

gboolean sw_terminal_is(FILE *stream);

/* Columns of the terminal on standard error; 0 if there is none, or we are in its background. */
guint sw_terminal_get_width(void);

/* Replaces the lines last shown on standard error with these, each cut to the terminal's width.
 * `lines` ends with NULL; NULL itself only erases. */
void sw_terminal_show(const char *const *lines);

/* Whether single keys can be read, as they then are until sw_terminal_release_keys(). */
gboolean sw_terminal_take_keys(void);
void sw_terminal_release_keys(void);

/* The key pressed since the last call, or 0. Never blocks. */
char sw_terminal_read_key(void);
