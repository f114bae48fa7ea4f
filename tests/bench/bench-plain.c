/* What slicing a plain kernel costs, against ordinary launches of it built without the prelude.
 * Each figure is the best of three, from the first and smallest slice to the end. */

#include "sw-test-plain.h"

#include <math.h>

#define SOURCE "bench/bench-plain.cl"
#define TRIES 3

typedef struct {
  const char *title;
  const char *kernel;
  SwRange range;
  cl_uint number; /* its last argument, if not 0 */
  guint passes;
} Work;

static const Work gpu_works[] = {
    {"compute-bound", "compute", {1, {1 << 29, 1, 1}, {256, 1, 1}, {0}}, 30000, 1},
    {"tiled matrix product", "product", {2, {12288, 12288, 1}, {16, 16, 1}, {0}}, 12288, 1},
    {"memory-bound, 1-D", "saxpy", {1, {1 << 29, 1, 1}, {256, 1, 1}, {0}}, 0, 40},
    {"memory-bound, 2-D", "stencil", {2, {23168, 23168, 1}, {32, 8, 1}, {0}}, 23168, 40},
};

static const Work cpu_works[] = {
    {"compute-bound", "compute", {1, {1 << 20, 1, 1}, {256, 1, 1}, {0}}, 2000, 1},
    {"tiled matrix product", "product", {2, {1024, 1024, 1}, {16, 16, 1}, {0}}, 1024, 1},
    {"memory-bound, 1-D", "saxpy", {1, {1 << 25, 1, 1}, {256, 1, 1}, {0}}, 0, 20},
    {"memory-bound, 2-D", "stencil", {2, {5760, 5760, 1}, {32, 8, 1}, {0}}, 5760, 20},
};

static cl_kernel make_kernel(const Work *work, const char *prelude, cl_mem out, cl_mem in)
{
  g_auto(cl_program) program = sw_test_plain_build(SOURCE, prelude);
  cl_kernel kernel = sw_test_plain_kernel(program, work->kernel);
  cl_uint count = 0;

  clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
  sw_test_plain_set(kernel, 0, out);
  if (count > 2 || work->number == 0)
    sw_test_plain_set(kernel, 1, in);
  if (work->number != 0)
    sw_test_plain_set(kernel, count - 1, work->number);
  return kernel;
}

static double time_sliced_ms(const Work *work, cl_kernel kernel, gboolean is_fixed,
                             SwTestSlicing how)
{
  double best_ms = INFINITY, wall_ms = 0;

  how.repeats = work->passes - 1;
  how.wall_ms = &wall_ms;
  for (guint i = 0; i < TRIES; i++) {
    SwPlainSlicer slicer;

    sw_plain_slicer_init(&slicer, kernel, sw_test_plain_get_compute()->device);
    slicer.is_fixed = is_fixed;
    sw_plain_slicer_start(&slicer, &work->range, SW_EVERYTHING);
    g_array_unref(sw_test_plain_slice(&slicer, how));
    best_ms = MIN(best_ms, wall_ms);
  }
  return best_ms;
}

static void measure(const Work *work, cl_mem out, cl_mem in, double target_ms)
{
  g_auto(cl_kernel) ordinary = make_kernel(work, NULL, out, in);
  double launch_ms = INFINITY;

  for (guint i = 0; i < TRIES; i++)
    launch_ms = MIN(launch_ms, sw_test_plain_launch_ms(ordinary, &work->range, work->passes));
  g_print("%-22s %3u x %7.2f ms", work->title, work->passes, launch_ms / work->passes);

  for (int is_fixed = 1; is_fixed >= 0; is_fixed--) {
    g_autofree char *prelude = sw_plain_prelude_new(is_fixed ? &work->range : NULL, is_fixed);
    g_auto(cl_kernel) kernel = make_kernel(work, prelude, out, in);

    for (int overlap = 1; overlap >= 0; overlap--) {
      SwTestSlicing how = {.overlap = overlap, .target_ms = target_ms};

      if (overlap && !sw_test_plain_get_compute()->device->overlaps_shared_buffers)
        g_print(" %10s", "-");
      else
        g_print(" %+9.2f%%", 100 * (time_sliced_ms(work, kernel, is_fixed, how) / launch_ms - 1));
    }
  }
  g_print("\n");
}

/* Takes the slice time in ms, and then a part of the titles to measure; both are optional. */
int main(int argc, char **argv)
{
  const SwDevice *device = sw_test_plain_get_compute()->device;
  const Work *works = device->kind == SW_DEVICE_GPU ? gpu_works : cpu_works;
  gsize size_bytes = works[2].range.size[0] * sizeof(float);
  g_auto(cl_mem) out = sw_test_plain_buffer(NULL, size_bytes);
  g_auto(cl_mem) in = sw_test_plain_buffer(NULL, size_bytes);

  g_print("%s\n%39s %21s %21s\n%-22s %16s %10s %10s %10s %10s\n", device->name, "",
          "built for its size", "built for any size", "kernel", "ordinary", "two queues",
          "one queue", "two queues", "one queue");
  for (gsize i = 0; i < G_N_ELEMENTS(gpu_works); i++)
    if (argc < 3 || strstr(works[i].title, argv[2]))
      measure(&works[i], out, in, argc > 1 ? g_ascii_strtod(argv[1], NULL) : 0);
  return EXIT_SUCCESS;
}
