#pragma once

#include "runner/sw-channel.h"

/* A runner's listening thread. It ends the process as soon as the supervisor has gone, whatever the
 * main thread is waiting for. */
typedef struct SwInbox SwInbox;

/* Lives as long as the process, as must the channel. */
SwInbox *sw_inbox_new(SwChannel *channel);

/* The supervisor's latest word. Waits for its first and, if `outlasts_pause`, while it is a pause.
 */
SwControl sw_inbox_get_control(SwInbox *self, gboolean outlasts_pause);

/* Waits for the answer to a TAKE. FALSE if the run stops first. */
gboolean sw_inbox_await_work(SwInbox *self, SwWork *work);
