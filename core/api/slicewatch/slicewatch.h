/* libslicewatch runs long OpenCL work in launches too short for a watchdog to kill.
 *
 * The library prints nothing, never ends the process, writes no file, starts no thread and keeps
 * nothing between calls except in the objects that you hold. Calls on different objects, kernels
 * and queues may be made from any threads at once. */

#pragma once

#include <slicewatch/items.h>
#include <slicewatch/kernel.h>
#include <slicewatch/limit.h>
