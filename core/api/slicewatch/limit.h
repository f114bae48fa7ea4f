/* Whether a device's driver kills long launches. */

#pragma once

#include <slicewatch/common.h>

enum {
  SLICEWATCH_UNKNOWN,
  SLICEWATCH_NO,
  SLICEWATCH_YES,
};

typedef struct SlicewatchLimit {
  int has_limit;     /* one of the three answers above */
  int has_display;   /* a separate question: a card with no monitor can still have a limit */
  double limit_ms;   /* 0 unless `has_limit` is yes */
  char source[256];  /* how the limit is known; UTF-8, like the next */
  char warning[768]; /* sentences to show your user; empty if there is nothing to warn of */
} SlicewatchLimit;

/* Launches nothing. Returns CL_SUCCESS or SLICEWATCH_INVALID. */
SLICEWATCH_API cl_int slicewatch_query_limit(cl_device_id device, SlicewatchLimit *limit);
