/* One source for all the tests of planning, so that it is built once. Nothing here is run. */

typedef float real;
typedef struct {
  int id;
  float mass;
} Body;

struct sw_record {
  ulong hit;
};

struct sw_result {
  float figure;
};

kernel void numbers(char c, ulong u, real f, int3 v)
{
}

kernel void copy(global const float *in, global float *out)
{
}

kernel void pair(global int *a, global int *b)
{
}

kernel void integers(global const int *in, uchar turn)
{
}

kernel void tiled(constant float4 *table, local real *tile, local int *more)
{
}

kernel __attribute__((reqd_work_group_size(8, 2, 1))) void fixed(global uchar *slices)
{
}

kernel void bodies(global Body *all, Body one)
{
}

kernel void picture(read_only image2d_t image)
{
}

SW_ITEM void search(sw_item item, ulong index, global const float *states, ulong given)
{
}

SW_ITEM void writer(sw_item item, ulong index, global float *out)
{
}
