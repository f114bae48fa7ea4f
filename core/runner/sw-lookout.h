#pragma once

#include "runner/sw-channel.h"
#include "slicer/sw-pipeline.h"

/* A pipeline minds the device's limit only while it is waited on. But a transfer can block behind a
 * slow launch, or for ever after a reset; so a thread watches the launches too, and ends the runner
 * a little later than the pipeline would have. Lives as long as the process. */
typedef struct SwLookout SwLookout;

SwLookout *sw_lookout_new(SwChannel *channel, double limit_ms, gboolean compiles_at_launch);

void sw_lookout_add(SwLookout *self, const SwLaunch *launch, gboolean is_smallest);
