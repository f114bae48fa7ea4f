#pragma once

#include "sw-test-watchdog.h"

/* A job of jobs/ with a known answer, run through the real slicewatch-cli. Its run folder is "run"
 * and its export "out.csv", in the test's scratch folder. */

typedef enum {
  SW_DRILL_EMIT,     /* an item job with 0 to 3 records an item */
  SW_DRILL_IN_PLACE, /* a plain kernel that updates its buffer */
  SW_DRILL_REPEATED, /* the same, eight times over */
  SW_DRILL_STEP,     /* a step job with the records of the first */
  SW_DRILL_KINDS,
} SwDrillKind;

extern const char *const sw_drill_names[SW_DRILL_KINDS];

#define SW_DRILL_SIZE 65536
/* Rounds of work for each item that keep one core busy for about a second. */
#define SW_DRILL_SECOND 8192

typedef struct {
  SwDrillKind kind;
  guint rounds;
  const char *const *env;     /* NAME=VALUE to add, or NULL */
  const char *const *options; /* more of the command line, or NULL */
  const char *folder;         /* in place of "run" */
  guint size;                 /* in place of SW_DRILL_SIZE */
} SwDrill;

#define SW_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* sw_test_init(), with PoCL on one core so that a job lasts about as long on any computer. */
void sw_drill_init(int *argc, char ***argv);

const char *sw_drill_get_file(const char *name);

/* Start in the background, with --json. */
GPid sw_drill_start(const SwDrill *self);
GPid sw_drill_start_resume(const SwDrill *self);
GPid sw_drill_spawn(const char *const *env, const char *const *args);

gboolean sw_drill_is_running(GPid cli);

/* Waits for the program, and checks that no process of its outlives it. */
SwTestOutput sw_drill_finish(GPid cli);

#define sw_drill_run(self) sw_drill_finish(sw_drill_start(self))

/* Waits until the file `name` of the run folder exists and has grown to `size_bytes`. */
void sw_drill_await_file(GPid cli, const char *name, goffset size_bytes);

/* The slice log has 56 bytes for each. */
#define sw_drill_await_slices(cli, count) sw_drill_await_file(cli, "slices", (count)*56)

/* The pids of its runners. */
GArray *sw_drill_list_runners(GPid cli);

/* A number from what --json printed. */
double sw_drill_get_number(const SwTestOutput *output, const char *name);

/* Checks out.csv, byte for byte, against the answer worked out on the host. */
void sw_drill_check(const SwDrill *self);

/* Resumes the run to its end, and checks it. */
void sw_drill_check_resume(const SwDrill *self);
