/* What a small job costs through the library, against a bare launch and wait of the same kernel
 * built without it. Each figure is a median of calls that take turns. */

#include "../api/sw-test-api.h"

#define CALLS 1001
#define COLD_CALLS 21

static const char source[] = "kernel void saxpy(global float *y, global const float *x)"
                             "{ size_t i = get_global_id(0); y[i] += 2 * x[i]; }";

typedef enum {
  BARE,
  KNOWN,
  UNKNOWN,
  FRESH,
  N_WAYS,
} Way;

typedef struct {
  cl_kernel bare, sliceable;
  SlicewatchSlicer *slicers[N_WAYS];
  size_t size;
} Rig;

static double time_call_us(const Rig *rig, Way way)
{
  size_t local = 256;
  struct timespec start, end;
  cl_int status;

  clock_gettime(CLOCK_MONOTONIC, &start);
  if (way == BARE)
    status =
        clEnqueueNDRangeKernel(get_queue(), rig->bare, 1, NULL, &rig->size, &local, 0, NULL, NULL) |
        clFinish(get_queue());
  else if (way == FRESH)
    status = slicewatch_run_kernel(get_queue(), rig->sliceable, 1, NULL, &rig->size, &local, NULL);
  else
    status =
        slicewatch_slicer_run(rig->slicers[way], 1, NULL, &rig->size, &local, way == KNOWN, NULL);
  clock_gettime(CLOCK_MONOTONIC, &end);
  g_assert_cmpint(status, ==, CL_SUCCESS);
  return (double)(end.tv_sec - start.tv_sec) * 1e6 + (double)(end.tv_nsec - start.tv_nsec) / 1e3;
}

static int compare(const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Two ways, from `first`. */
static void measure(const Rig *rig, Way first, guint calls, double medians_us[N_WAYS])
{
  static double times_us[2][CALLS];

  for (guint call = 0; call < calls; call++)
    for (guint i = 0; i < 2; i++)
      times_us[i][call] = time_call_us(rig, first + i);
  for (guint i = 0; i < 2; i++) {
    qsort(times_us[i], calls, sizeof(double), compare);
    medians_us[first + i] = times_us[i][calls / 2];
  }
}

int main(void)
{
  static const size_t sizes[] = {1 << 10, 1 << 16, 1 << 20, 1 << 23};
  g_auto(cl_program) bare = create_program(source);
  g_auto(cl_program) sliceable = build_sliceable(source, NULL, NULL);
  g_auto(cl_mem) y = sw_test_plain_buffer(NULL, sizes[3] * sizeof(float));
  g_auto(cl_mem) x = sw_test_plain_buffer(NULL, sizes[3] * sizeof(float));

  g_assert_cmpint(clBuildProgram(bare, 0, NULL, NULL, NULL, NULL), ==, CL_SUCCESS);
  Rig rig = {.bare = sw_test_plain_kernel(bare, "saxpy"),
             .sliceable = sw_test_plain_kernel(sliceable, "saxpy")};
  for (Way way = KNOWN; way <= UNKNOWN; way++) {
    cl_kernel kernel = way == KNOWN ? rig.bare : rig.sliceable;

    sw_test_plain_set(kernel, 0, y);
    sw_test_plain_set(kernel, 1, x);
    slicewatch_slicer_new(&rig.slicers[way], get_queue(), rig.sliceable, NULL);
  }

  g_print("%s\n%10s %12s %19s %12s %12s\n", sw_test_plain_get_compute()->device->name, "items",
          "bare", "cost given", "cost 0", "no slicer");
  for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
    double us[N_WAYS];

    rig.size = sizes[i];
    measure(&rig, BARE, CALLS, us);
    measure(&rig, UNKNOWN, COLD_CALLS, us);
    g_print("%10zu %9.1f us %9.1f us %5.2fx %9.0f us %9.0f us\n", rig.size, us[BARE], us[KNOWN],
            us[KNOWN] / us[BARE], us[UNKNOWN], us[FRESH]);
  }
  slicewatch_slicer_free(rig.slicers[KNOWN]);
  slicewatch_slicer_free(rig.slicers[UNKNOWN]);
  clReleaseKernel(rig.bare);
  clReleaseKernel(rig.sliceable);
  return EXIT_SUCCESS;
}
