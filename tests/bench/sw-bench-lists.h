#pragma once

#include <glib.h>

/* Runs a LIST_ macro of peers/items.cl through libslicewatch, in this process as PyOpenCL runs in
 * its caller's. Returns the records in order; `time_s` is for all of them to reach a callback. */
GBytes *sw_bench_lists_run(const char *path, const char *macro, guint64 items, double *time_s);
