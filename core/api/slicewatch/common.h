/* What every sliced run takes and gives. */

#pragma once

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#ifdef __cplusplus
#define SLICEWATCH_API extern "C" __attribute__((visibility("default")))
#else
#define SLICEWATCH_API __attribute__((visibility("default")))
#endif

/* A run returns CL_SUCCESS or one of these, and its report's message says more. */
enum {
  SLICEWATCH_INVALID = -9001,      /* a bad argument; nothing was run */
  SLICEWATCH_BUILD_FAILED = -9002, /* the message goes on with the compiler's log */
  SLICEWATCH_REFUSED = -9003,      /* the driver refused a call */
  SLICEWATCH_LOST = -9004,         /* a launch was killed or crashed; the context may be dead */
  SLICEWATCH_TOO_SLOW = -9005,     /* a launch took half the device's limit, so no more followed */
  SLICEWATCH_CANCELLED = -9006,    /* a callback asked for it; part of the range has been run */
  SLICEWATCH_BAD_KERNEL = -9007,   /* an item function broke a rule */
};

typedef struct SlicewatchReport {
  cl_ulong slices;
  double longest_slice_ms;
  char message[2048]; /* UTF-8; empty after a success */
} SlicewatchReport;

/* All zeros is the default for every field, and a NULL pointer to it means all zeros. */
typedef struct SlicewatchParams {
  /* How long one launch should take. 0 is 8 ms on a GPU and 32 ms on a CPU. It is lowered to a
   * twentieth of the limit. */
  double slice_ms;

  /* The device's run-time limit. 0 is as detected, taking 500 ms for a GPU whose limit is unknown;
   * a negative number says that there is none. */
  double limit_ms;

  /* If not 0, slices are shorter, and rests between them leave the device to the desktop. */
  int smooth;

  /* Called on the calling thread after each slice, with the share of the work that is done. A
   * return other than 0 cancels the run. It must not use the kernel that is running. */
  int (*progress)(double fraction, void *data);
  void *data; /* for every callback */

  SlicewatchReport *report; /* filled in by the call, if not NULL */
} SlicewatchParams;
