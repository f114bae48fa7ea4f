#pragma once

#include "api/sw-api.h"
#include "slicer/sw-plain-launch.h"

/* The library keeps no list of programs: what it needs of one, it reads back from its source. */
typedef struct {
  SwRange fixed; /* all zeros for a generic program */
  SwSight sight;
} SwApiProgram;

/* Fails with SW_ERROR_INPUT unless slicewatch_build_program() made the kernel's program. */
gboolean sw_api_program_read(SwApiProgram *self, cl_kernel kernel, cl_device_id device,
                             GError **error);

/* From the arguments of clEnqueueNDRangeKernel(); the local size is zeros if `local` is NULL. */
gboolean sw_api_read_range(SwRange *range, cl_uint dims, const size_t *offset, const size_t *global,
                           const size_t *local, GError **error);
