#pragma once

#include <CL/cl.h>

#include "base/sw-error.h"

/* TRUE for CL_SUCCESS. Otherwise sets `error`, naming `call`: SW_ERROR_LOST for the codes that
 * drivers give after a killed or crashed launch, else SW_ERROR_DEVICE. */
gboolean sw_cl_check(cl_int status, const char *call, GError **error);

/* Calls an OpenCL function that returns a status, and checks it. */
#define SW_CL(error, function, ...) sw_cl_check(function(__VA_ARGS__), #function, (error))

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(cl_command_queue, clReleaseCommandQueue, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(cl_event, clReleaseEvent, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(cl_kernel, clReleaseKernel, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(cl_mem, clReleaseMemObject, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(cl_program, clReleaseProgram, NULL)
