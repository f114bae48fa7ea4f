#pragma once

#include "../recovery/sw-drill.h"
#include "sw-test-docs.h"

/* Runs a command line of slicewatch-cli, split as a shell would, in the test's scratch folder. */
SwTestOutput sw_step_test_try(const char *const *env, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for one that has to succeed. Returns its standard output. */
char *sw_step_test_run(const char *const *env, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fails at the first line that differs, without printing both texts whole. */
void sw_step_test_compare(const char *got, const char *expected);

/* Copies a kernel of tests/step to the scratch folder, with a job file NAME.job that has these
 * lines in its [step] group. */
void sw_step_test_write_job(const char *name, const char *settings);
