#include "sw-test-plain.h"

#include "program/sw-program.h"

#define FILL_BYTES (64u << 20)
#define assert_cl(call) g_assert_cmpint((call), ==, CL_SUCCESS)

const SwCompute *sw_test_plain_get_compute(void)
{
  static SwCompute *compute;
  g_autoptr(GError) error = NULL;

  if (!compute) {
    g_autoptr(GPtrArray) devices = sw_device_discover();
    SwDevice *device = sw_device_choose(devices, g_getenv("SW_TEST_DEVICE"), &error);

    g_assert_no_error(error);
    compute = sw_compute_new(device, NULL, &error);
    g_assert_no_error(error);
  }
  return compute;
}

cl_program sw_test_plain_build(const char *file, const char *prelude)
{
  g_autofree char *path = g_build_filename(g_getenv("G_TEST_SRCDIR"), file, NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(SwSource) source = sw_source_new(&(SwSourceParams){.path = path}, &error);

  g_assert_no_error(error);
  cl_program program =
      sw_program_build(sw_test_plain_get_compute(), source,
                       &(SwBuildParams){.prelude = prelude, .no_cache = TRUE}, &error);
  g_assert_no_error(error);
  return program;
}

cl_kernel sw_test_plain_kernel(cl_program program, const char *name)
{
  cl_int status;
  cl_kernel kernel = clCreateKernel(program, name, &status);

  assert_cl(status);
  return kernel;
}

cl_mem sw_test_plain_buffer(const void *contents, gsize size_bytes)
{
  const SwCompute *compute = sw_test_plain_get_compute();
  cl_uchar zero = 0;
  cl_int status;
  cl_mem buffer = clCreateBuffer(compute->context, contents ? CL_MEM_COPY_HOST_PTR : 0, size_bytes,
                                 (void *)contents, &status);

  assert_cl(status);
  /* In parts, since one fill of gigabytes is itself a long launch. */
  for (gsize at = 0; !contents && at < size_bytes; at += FILL_BYTES)
    assert_cl(clEnqueueFillBuffer(compute->queue, buffer, &zero, 1, at,
                                  MIN(size_bytes - at, FILL_BYTES), 0, NULL, NULL));
  assert_cl(clFinish(compute->queue));
  return buffer;
}

GBytes *sw_test_plain_read(cl_mem buffer, gsize size_bytes)
{
  void *data = g_malloc(size_bytes);

  assert_cl(clEnqueueReadBuffer(sw_test_plain_get_compute()->queue, buffer, CL_TRUE, 0, size_bytes,
                                data, 0, NULL, NULL));
  return g_bytes_new_take(data, size_bytes);
}

double sw_test_plain_launch_ms(cl_kernel kernel, const SwRange *range, guint times)
{
  cl_command_queue queue = sw_test_plain_get_compute()->queue;
  size_t offset[3], size[3], local[3];

  for (guint d = 0; d < 3; d++) {
    offset[d] = range->offset[d];
    size[d] = range->size[d];
    local[d] = range->local[d];
  }

  gint64 start_us = g_get_monotonic_time();
  for (guint i = 0; i < times; i++)
    assert_cl(clEnqueueNDRangeKernel(queue, kernel, range->dims, offset, size,
                                     local[0] ? local : NULL, 0, NULL, NULL));
  assert_cl(clFinish(queue));
  return (double)(g_get_monotonic_time() - start_us) / 1e3;
}

/* Small sizes are as likely as large ones. */
static guint64 pick_size(guint64 most)
{
  guint64 bound = MAX(most >> g_test_rand_int_range(0, (int)g_bit_storage(most)), 1);

  return 1 + (guint64)g_test_rand_int() % bound;
}

GArray *sw_test_plain_slice(SwPlainSlicer *slicer, SwTestSlicing how)
{
  const SwCompute *compute = sw_test_plain_get_compute();
  SwPace pace = sw_pace_make(compute->device, SW_PROFILE_BALANCED, how.target_ms);
  GArray *slices = g_array_new(FALSE, FALSE, sizeof(SwSlice));
  g_autoptr(GError) error = NULL;
  g_autoptr(SwPipeline) pipeline =
      sw_pipeline_new(compute, &(SwPipelineParams){.pace = &pace, .overlap = how.overlap}, &error);

  /* A sizer that is not growing lets launches be in flight together. */
  const SwSizer grown = {.unit_ms = 1e3, .reach = G_MAXUINT32};
  gint64 start_us = g_get_monotonic_time();

  while (!error) {
    gboolean may_follow = sw_pipeline_is_empty(pipeline) || !how.overlap;

    if (sw_plain_slicer_is_done(slicer) && how.repeats > 0 && may_follow) {
      how.repeats--;
      slicer->place = (SwPlainPlace){0};
    }
    if (sw_plain_slicer_is_done(slicer) && sw_pipeline_is_empty(pipeline))
      break;

    SwSizer *sizer = sw_plain_slicer_is_done(slicer) ? NULL : sw_plain_slicer_get_sizer(slicer);

    if (sizer && sw_pipeline_has_room(pipeline, how.random_sizes ? &grown : sizer)) {
      SwLaunch *launch = sw_pipeline_begin(pipeline, sizer);

      if (how.random_sizes)
        launch->units = pick_size(how.random_sizes);
      guint64 allowed = launch->units;
      if (sw_plain_slicer_enqueue(slicer, launch, &error))
        sw_pipeline_submit(pipeline, launch, &error);
      g_assert_cmpuint(launch->units, <=, allowed + allowed / 8);
    } else {
      SwLaunch *launch = sw_pipeline_wait(pipeline, &error);

      if (launch)
        g_array_append_val(slices, launch->slice);
    }
  }
  g_assert_no_error(error);
  if (how.wall_ms)
    *how.wall_ms = (double)(g_get_monotonic_time() - start_us) / 1e3;
  return slices;
}

double sw_test_plain_get_longest_ms(const GArray *slices)
{
  double longest_ms = 0;

  for (guint i = 0; i < slices->len; i++)
    longest_ms = MAX(longest_ms, g_array_index(slices, SwSlice, i).time_ms);
  return longest_ms;
}
