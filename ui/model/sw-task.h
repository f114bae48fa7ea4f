#pragma once

#include <gio/gio.h>

/* Slow work for an object of the main thread. */
typedef struct {
  /* On the main thread, for a loader only: what to work on, or NULL if there is nothing to do. */
  gpointer (*prepare)(gpointer owner);
  void (*work)(gpointer data); /* on another thread */
  /* On the main thread, unless the owner is gone by then. May be NULL. */
  void (*done)(gpointer owner, gpointer data);
  GDestroyNotify free; /* of the data; may be NULL */
} SwTaskFuncs;

/* Runs the work once. The application does not quit before it has ended. `owner` may be NULL. */
void sw_task_run(const SwTaskFuncs *funcs, gpointer owner, gpointer data);

/* How many have not ended yet. */
guint sw_task_count(void);

/* Keeps something up to date: however often it is asked, it runs one task at a time, and after each
 * rests for `rest_ms`, or for `rest_factor` times what the task took if that is longer. */
typedef struct SwLoader SwLoader;

SwLoader *sw_loader_new(const SwTaskFuncs *funcs, gpointer owner, guint rest_ms, guint rest_factor);
void sw_loader_free(SwLoader *self);
void sw_loader_request(SwLoader *self);

/* For a change of subject: drops the result of the task under way, and does not rest. */
void sw_loader_restart(SwLoader *self);
