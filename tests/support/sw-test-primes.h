#pragma once

#include "sw-test.h"

/* Checks a scratch file, byte for byte, against a sieve's CSV of the primes below `size`. */
void sw_test_check_primes(const char *name, gsize size);
