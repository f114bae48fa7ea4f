#pragma once

#include <gio/gio.h>

/* The application's settings. They work without being installed, and without a session bus. */
GSettings *sw_settings_get(void);

/* Writes what has not been written yet, and lets go of them. */
void sw_settings_close(void);
