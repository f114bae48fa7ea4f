#pragma once

#include "sw-test.h"

/* A Python that has NumPy. If there is none, skips the current test, if any, and returns NULL. */
const char *sw_test_find_numpy(void);
