/* Slicing a kernel that you already have, in your own context and with your own arguments. */

#pragma once

#include <slicewatch/common.h>

/* Entries past `dims` are ignored. */
typedef struct SlicewatchRange {
  cl_uint dims;
  size_t offset[3];
  size_t global[3];
  size_t local[3];
} SlicewatchRange;

/* Replaces clBuildProgram(), and returns what it would. `*program`, which must have been created
 * from source, is released and replaced by a program whose kernels can be sliced. It is replaced if
 * the build fails too: ask the new one for the log, whose errors have your own line numbers.
 *
 * With `only_range` NULL, the kernels can be sliced over any range within the manual's limits.
 * Otherwise they can be sliced over that range alone, however large, and find their ids faster.
 * Either way they can still be enqueued as usual. */
SLICEWATCH_API cl_int slicewatch_build_program(cl_program *program, cl_uint n_devices,
                                               const cl_device_id *devices, const char *options,
                                               const SlicewatchRange *only_range);

/* Replaces clEnqueueNDRangeKernel() and the wait for it. The kernel runs after all that is in
 * `queue`, and when this returns, for any reason, none of it is running. Each call starts from a
 * slice of one work-group, so it is safe whatever the arguments. `offset` and `local` may be NULL.
 */
SLICEWATCH_API cl_int slicewatch_run_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                            const size_t *offset, const size_t *global,
                                            const size_t *local, const SlicewatchParams *params);

/* For a kernel that is run many times: keeps what was learnt of its device and of its cost. It is
 * for one thread at a time. */
typedef struct SlicewatchSlicer SlicewatchSlicer;

/* Retains the queue and the kernel. `*slicer` is NULL after a failure. `report` may be NULL. */
SLICEWATCH_API cl_int slicewatch_slicer_new(SlicewatchSlicer **slicer, cl_command_queue queue,
                                            cl_kernel kernel, SlicewatchReport *report);

/* As slicewatch_run_kernel(), with the arguments that the kernel has now.
 *
 * `cost` is your word on how dear one work-item is: any number that grows at least in proportion
 * to its time, such as its loop's count, or 1 for a kernel whose time no argument changes. The
 * earlier timings are scaled by it, and a range that then fits in one slice is one ordinary launch.
 * The library cannot see arguments, so a call that is dearer than `cost` says may be killed.
 * Pass 0 when you cannot tell, and the call starts from one work-group. */
SLICEWATCH_API cl_int slicewatch_slicer_run(SlicewatchSlicer *slicer, cl_uint dims,
                                            const size_t *offset, const size_t *global,
                                            const size_t *local, double cost,
                                            const SlicewatchParams *params);

/* Takes NULL. */
SLICEWATCH_API void slicewatch_slicer_free(SlicewatchSlicer *slicer);
