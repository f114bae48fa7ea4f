/* A chain of dependent multiply-adds, whose result is almost never stored. */
void spin(__global float *out, ulong id, uint iterations)
{
  float x = (id & 1023) * 0x1p-10f;

  for (uint i = 0; i < iterations; i++)
    x = fma(x, x, -1.75f);
  if (x == 7)
    *out = x;
}

__kernel void compute(__global float *out, uint iterations)
{
  spin(out, get_global_id(0), iterations);
}

/* Items are 1000 times dearer from `from` to `to` thousandths of the way along one dimension. */
__kernel void cliff(__global float *out, uint iterations, uint dimension, uint from, uint to)
{
  ulong place = 1000 * (ulong)get_global_id(dimension), size = get_global_size(dimension);
  bool is_dear = place >= from * size && place < to * size;

  spin(out, get_global_id(0), is_dear ? 1000 * iterations : iterations);
}

__kernel void saxpy(__global float *y, __global const float *x)
{
  size_t i = get_global_id(0);
  y[i] += 2 * x[i];
}

__kernel void stencil(__global float *out, __global const float *in, uint n)
{
  size_t x = get_global_id(0), y = get_global_id(1), i = y * n + x;

  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n];
}

__kernel void product(__global float *c, __global const float *a, uint n)
{
  __local float left[16][16], right[16][16];
  uint x = get_local_id(0), y = get_local_id(1);
  uint column = get_global_id(0), row = get_global_id(1);
  float sum = 0;

  for (uint t = 0; t < n; t += 16) {
    left[y][x] = a[row * n + t + x];
    right[y][x] = a[(t + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < 16; k++)
      sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

/* Counts each cell up to `goal`, and says whether any still moved. */
__kernel void settle(__global uint *cells, __global uint *moved, uint goal)
{
  if (cells[get_global_id(0)] < goal) {
    cells[get_global_id(0)]++;
    *moved = 1;
  }
}
