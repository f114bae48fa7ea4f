/* Kernels in the styles that people write. Each takes an output and an input, both full of floats
 * below 1, and then perhaps the range's width and height and some local memory. */

#include "helpers.h"

#define TILE 8

__kernel void saxpy(__global float *y, __global const float *x)
{
  int i = get_global_id(0);
  y[i] = fma(2.5f, x[i], y[i]);
}

__kernel void vectors(__global float4 *out, __global const float4 *in, int n)
{
  unsigned i = get_global_id(0);
  if (i < n - 1)
    out[i] = in[i].wzyx + vload4(i, (__global const float *)in + 1);
}

__kernel void naive_product(__global float *c, __global const float *a, int w, int h)
{
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < 9; k++)
    sum = fma(a[row * 9 + k], a[k * w + column], sum);
  c[row * w + column] += sum;
}

__kernel void tiled_product(__global float *c, __global const float *a, int w, int h)
{
  __local float left[TILE][TILE], right[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1);
  int column = get_group_id(0) * TILE + x, row = get_group_id(1) * TILE + y;
  float sum = 0;

  for (int t = 0; t < 3 * TILE; t += TILE) {
    left[y][x] = a[row * 3 * TILE + t + x];
    right[y][x] = a[(t + y) * w + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++)
      sum = fma(left[y][k], right[k][x], sum);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * w + column] += sum;
}

__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void
transpose(__global float *out, __global const float *in, int w, int h)
{
  __local float tile[TILE][TILE + 1];
  size_t x = get_local_id(0), y = get_local_id(1);

  tile[y][x] = in[get_global_id(1) * w + get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(get_group_id(0) * TILE + y) * h + get_group_id(1) * TILE + x] += tile[x][y];
}

__kernel void reduction(__global float *sums, __global const float *in, int w, int h,
                        __local float *partial)
{
  size_t me = get_local_id(0);

  partial[me] = in[get_global_id(0)];
  for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < reach)
      partial[me] += partial[me + reach];
  }
  if (me == 0)
    sums[get_num_groups(0) - 1 - get_group_id(0)] += partial[0];
}

__kernel void scan(__global uint *out, __global const uint *in, int w, int h, __local uint *sums)
{
  uint me = get_local_id(0);

  sums[me] = in[get_global_id(0)];
  for (uint reach = 1; reach < get_local_size(0); reach *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = me >= reach ? sums[me - reach] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += before;
  }
  out[get_global_id(0)] ^= sums[me];
}

__kernel void global_histogram(__global uint *bins, __global const uint *in)
{
  atomic_inc(&bins[in[get_global_id(0)] % 61]);
}

__kernel void local_histogram(__global uint *bins, __global const uint *in)
{
  __local uint mine[16];

  for (uint i = get_local_id(0); i < 16; i += get_local_size(0))
    mine[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&mine[in[get_global_id(0)] >> 8 & 15]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < 16; i += get_local_size(0))
    atomic_add(&bins[i], mine[i]);
}

__kernel void extremes(__global uint *out, __global const uint *in)
{
  uint value = mix_bits(in[get_global_id(0)] + get_global_id(0));
  atomic_max(&out[0], value);
  atomic_min(&out[1], value);
  atomic_xor(&out[2], value);
}

__kernel void stencil(__global float *out, __global const float *in, int w, int h)
{
  int x = get_global_id(0), y = get_global_id(1), i = y * w + x;
  if (x == 0 || y == 0 || x == w - 1 || y == h - 1)
    return;
  out[i] += (in[i - 1] + in[i + 1] + in[i - w] + in[i + w]) * 0.25f;
}

__constant float weights[] = {1, 4, 6, 4, 1};

__kernel void blur(__global float *out, __global const float *in)
{
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  int2 size = (int2)(get_global_size(0), get_global_size(1));

  for (int k = 0; k < 5; k++) {
    int2 from = clamp(at + k - 2, (int2)0, size - 1);
    out[at.y * size.x + at.x] =
        fma(weights[k], in[from.y * size.x + from.x], out[at.y * size.x + at.x]);
  }
}

__kernel void life(__global uchar *next, __global const uchar *cells, int w, int h)
{
  int x = get_global_id(0), y = get_global_id(1), around = 0;

  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      around += cells[(y + dy + h) % h * w + (x + dx + w) % w] & 1;
  next[y * w + x] += around == 3 || (around == 4 && cells[y * w + x] & 1);
}

__kernel void n_body(__global float4 *velocity, __global const float4 *body, int w, int h,
                     __local float4 *near)
{
  size_t me = get_global_id(0);
  float4 pull = 0;

  for (size_t tile = 0; tile < min(get_num_groups(0), (size_t)3); tile++) {
    near[get_local_id(0)] =
        body[(get_group_id(0) + tile) % get_num_groups(0) * get_local_size(0) + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t j = 0; j < get_local_size(0); j++) {
      float4 apart = near[j] - body[me];
      pull += apart / (fabs(apart.x) + fabs(apart.y) + fabs(apart.z) + 0.125f);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  velocity[me] += pull;
}

__kernel void grid_stride(__global uint *out, __global const uint *in, int n)
{
  FOR_EACH(i, 3 * n + 5)
  {
    out[i] += in[i] + get_global_id(0);
  }
}

__kernel void block_chunks(__global uint *out, __global const uint *in, int n)
{
  uint chunk = (5 * n + 3 + get_num_groups(0) - 1) / get_num_groups(0);

  for (uint i = get_local_id(0); i < chunk; i += get_local_size(0))
    out[get_group_id(0) * chunk + i] += in[i] ^ get_group_id(0);
}

__kernel void volume(__global float *out, __global const float *in, int w, int h)
{
  int i = (get_global_id(2) * h + get_global_id(1)) * w + get_global_id(0);
  out[i] += in[i + 1] + in[i + w] + in[i + w * h] + get_global_id(2);
}

__kernel void bricks(__global uint *out, __global const uint *in)
{
  __local uint sum;
  bool leads = get_local_id(0) + get_local_id(1) + get_local_id(2) == 0;

  if (leads)
    sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&sum, in[flat_item()]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (leads)
    out[flat_group()] += sum;
}

__kernel void in_helpers(__global uint *out, __global const uint *in)
{
  out[flat_item()] += absorb(absorb(get_global_id(0), get_global_id(1)), get_global_id(2));
}

__kernel void every_function(__global uint *out, __global const uint *in)
{
  uint digest = get_work_dim();

  for (uint d = 0; d < 3; d++) {
    digest = absorb(absorb(digest, get_global_id(d)), get_global_size(d));
    digest = absorb(absorb(digest, get_group_id(d)), get_num_groups(d));
    digest = absorb(absorb(digest, get_local_id(d)), get_local_size(d));
    digest = absorb(digest, get_global_offset(d));
  }
  out[flat_item()] += digest;
}

#define ASK(what, d) get_##what(d)

__kernel void pasted_names(__global uint *out, __global const uint *in)
{
  out[ASK(global_id, 0)] += ASK(group_id, 0) * 1000 + ASK(num_groups, 0);
}

__kernel void bitonic_step(__global uint *keys, __global const uint *in)
{
  uint i = get_global_id(0), low = i / 4 * 8 + i % 4;
  uint a = keys[low], b = keys[low + 4];
  bool rises = (i & 8) == 0;

  keys[low] = (rises ? min(a, b) : max(a, b)) + 1;
  keys[low + 4] = rises ? max(a, b) : min(a, b);
}

__kernel void collatz(__global uint *steps, __global const uint *in)
{
  for (ulong n = get_global_id(0) + 1; n != 1; n = n & 1 ? 3 * n + 1 : n / 2)
    steps[get_global_id(0)]++;
}

__kernel void monte_carlo(__global uint *hits, __global const uint *seeds)
{
  uint state = seeds[0] + get_global_id(0), inside = 0;

  for (int i = 0; i < 16; i++) {
    state = mix_bits(state + i);
    inside += (state >> 17) * (state >> 17) + (state & 32767) * (state & 32767) < 1 << 30;
  }
  atomic_add(hits, inside);
}

__kernel void sparse_rows(__global float *y, __global const uint *matrix, int n)
{
  int row = get_global_id(0);
  for (uint k = 0; k < matrix[row] % 7; k++)
    y[row] += as_float(matrix[matrix[row + k] % n]);
}

typedef struct {
  float position, speed;
  uint age;
} Particle;

void move(__global Particle *all)
{
  __global Particle *mine = all + get_global_id(0);
  mine->position += mine->speed;
  mine->age++;
}

__kernel void particles(__global Particle *all, __global const float *in)
{
  move(all);
}

__kernel void async_copy(__global float *out, __global const float *in, int w, int h,
                         __local float *copy)
{
  size_t n = get_local_size(0);
  event_t event = async_work_group_copy(copy, in + get_group_id(0) * n, n, 0);

  wait_group_events(1, &event);
  out[get_global_id(0)] += copy[n - 1 - get_local_id(0)];
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif

__kernel void doubles(__global real *out, __global const float *in)
{
  size_t i = get_global_id(0);
  out[i] += sqrt((real)i / get_global_size(0)) + in[i];
}
