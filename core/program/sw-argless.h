#pragma once

#include <glib.h>

/* NVIDIA's compiler fails on a kernel without parameters when it is asked to describe them. */

#define SW_FILLER_PARAM "sw_filler"

/* A copy of the source in which such kernels take one int, named SW_FILLER_PARAM. Lines keep their
 * numbers. A kernel that the source also calls is left alone. */
char *sw_argless_fill(const char *text);
