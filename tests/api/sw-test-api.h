#pragma once

#include "sw-test-plain.h"
#include "sw-test.h"

#include <slicewatch/slicewatch.h>

static inline cl_command_queue get_queue(void)
{
  return sw_test_plain_get_compute()->queue;
}

static inline cl_device_id get_device(void)
{
  return sw_test_plain_get_compute()->device->handle;
}

static inline cl_program create_program(const char *source)
{
  return clCreateProgramWithSource(sw_test_plain_get_compute()->context, 1, &source, NULL, NULL);
}

static inline cl_program build_sliceable(const char *source, const char *options,
                                         const SlicewatchRange *only_range)
{
  cl_program program = create_program(source);

  g_assert_cmpint(slicewatch_build_program(&program, 0, NULL, options, only_range), ==, CL_SUCCESS);
  return program;
}
