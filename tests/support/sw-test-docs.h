#pragma once

#include "sw-test.h"

/* The manual's examples. A fenced block is named by the second word of its opening line:
 *
 *   ```c squares.cl
 *
 * `page` is relative to the top of the source tree, such as "docs/job-files.md". */

/* The block's text; the caller frees. The test fails unless exactly one block has the name. */
char *sw_test_example(const char *page, const char *name);

/* Writes the block to a scratch file of its name, and returns the path as sw_test_write() does. */
const char *sw_test_example_write(const char *page, const char *name);

/* Runs the block with `sh -e` in the test's scratch folder, with slicewatch-cli on the PATH. The
 * test fails unless it succeeds. Returns its standard output, with CRLF as newlines. */
char *sw_test_example_run(const char *page, const char *name);
