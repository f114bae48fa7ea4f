#pragma once

/* A runner is `slicewatch-cli` started with this as its only argument. It is looked for in
 * $SLICEWATCH_CLI, then beside the running program, then where it was installed. */
#define SW_RUNNER_ARGUMENT "--runner"

/* The whole of a runner process. */
int sw_runner_main(void);
