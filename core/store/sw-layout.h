#pragma once

/* The names in a run folder. */

#define SW_NAME_LOCK "lock"
#define SW_NAME_MANIFEST "manifest"
#define SW_NAME_PLAN "plan"
#define SW_NAME_SOURCE "source.cl"
#define SW_NAME_INPUTS "inputs" /* a folder */
#define SW_NAME_DATA "data"     /* a folder */
#define SW_NAME_SLICES "slices"
#define SW_NAME_CHECKPOINT "checkpoint"
#define SW_NAME_PREVIOUS "checkpoint.previous"
#define SW_NAME_NEXT "checkpoint.next"
