#pragma once

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

/* An error's message is a whole sentence for the user, ending in a full stop. */
#define SW_ERROR (sw_error_quark())

typedef enum {
  SW_ERROR_INPUT,     /* bad usage, or a bad job, value or file */
  SW_ERROR_BUILD,     /* the kernel does not compile; the compiler's log follows the first line */
  SW_ERROR_DEVICE,    /* the driver refused a call, and would again */
  SW_ERROR_LOST,      /* a launch was killed or fell short; only a new process can go on */
  SW_ERROR_TOO_SLOW,  /* a launch came near the device's run-time limit */
  SW_ERROR_KERNEL,    /* the kernel crashed or broke a rule, such as by overrunning a buffer */
  SW_ERROR_STORE,     /* a file could not be read or written */
  SW_ERROR_DISK_FULL, /* there is too little room to go on */
  SW_ERROR_CORRUPT,   /* a run folder's file is damaged */
  SW_ERROR_CANCELLED,
} SwError;

GQuark sw_error_quark(void);

/* Sets `error` in the SW_ERROR domain. Always FALSE, so that it can be returned. */
#define sw_fail(error, code, ...) (g_set_error((error), SW_ERROR, (code), __VA_ARGS__), FALSE)
