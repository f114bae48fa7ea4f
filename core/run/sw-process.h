#pragma once

#include "job/sw-job.h"
#include "runner/sw-channel.h"

/* A runner process, from outside. */
typedef struct {
  GSubprocess *child;
  SwChannel *channel;
} SwProcess;

/* Starts a runner and sends its first message. `folder`, `device_ids` and `job` may be NULL. */
SwProcess *sw_process_start(SwMessage request, const char *folder, const char *const *device_ids,
                            const SwJob *job, GError **error);

typedef struct {
  int signal;         /* that ended it, or 0 */
  gboolean is_fault;  /* the processor caught it doing something impossible */
  gboolean is_killed; /* by someone else, or by the system for lack of memory */
} SwDeath;

/* Ends the process if it still lives, and waits a few seconds at most for it to go. */
SwDeath sw_process_end(SwProcess *self);

/* Ends it without waiting. */
void sw_process_kill(SwProcess *self);

/* Ends it too. */
void sw_process_free(SwProcess *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwProcess, sw_process_free)

/* For the runner itself. */

/* Leaves Ctrl-C and its kin, which reach every process of a terminal or a cluster job, to the
 * supervisor, and keeps the channel from the driver's own children. */
void sw_process_become_runner(void);

/* Lowers the priority of this thread and those that it starts. */
void sw_process_give_way(void);
