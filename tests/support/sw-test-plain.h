#pragma once

#include "slicer/sw-plain-slicer.h"

/* Drives the plain slicer in this process, for tests and benchmarks. Any failure is fatal. */

/* On $SW_TEST_DEVICE, or else the default device. Lasts as long as the program. */
const SwCompute *sw_test_plain_get_compute(void);

/* `file` is relative to the tests' folder, and `prelude` may be NULL. */
cl_program sw_test_plain_build(const char *file, const char *prelude);
cl_kernel sw_test_plain_kernel(cl_program program, const char *name);

/* `contents` NULL is zeros. */
cl_mem sw_test_plain_buffer(const void *contents, gsize size_bytes);
GBytes *sw_test_plain_read(cl_mem buffer, gsize size_bytes);

#define sw_test_plain_set(kernel, index, value)                                                    \
  g_assert_cmpint(clSetKernelArg((kernel), (index), sizeof(value), &(value)), ==, CL_SUCCESS)

/* Ordinary launches, one after another; a local size of zeros is left to the driver. Returns the
 * time that they took. */
double sw_test_plain_launch_ms(cl_kernel kernel, const SwRange *range, guint times);

typedef struct {
  gboolean overlap;
  double target_ms;     /* 0: the device's default */
  guint64 random_sizes; /* if not 0, slices take from 1 to so many groups, whatever their time */
  guint repeats;        /* further passes */
  double *wall_ms;      /* receives the time from the first launch to the end; may be NULL */
} SwTestSlicing;

/* Runs the rest of the slicer's pass, and returns its SwSlices. */
GArray *sw_test_plain_slice(SwPlainSlicer *slicer, SwTestSlicing how);

double sw_test_plain_get_longest_ms(const GArray *slices);
