/* Nothing here can see its work-groups. */

__kernel void count_up(__global uint *cells)
{
  size_t x = get_global_id(0), y = get_global_id(1);
  cells[y * get_global_size(0) + x] += 1 + x + 3 * y;
}

__kernel void greet(__global int *out)
{
  out[get_global_id(0)] = 5;
  if (get_global_id(0) == 77)
    printf("hello from %d\n", (int)get_global_id(0));
}

/* Slow enough to be stopped part-way. Applied twice or out of order, it gives another result. */
uint churn(uint x)
{
  for (uint i = 0; i < 3000; i++)
    x = x * 1664525 + 1013904223;
  return x;
}

__kernel void in_place(__global uint *now, uint round)
{
  now[get_global_id(0)] = churn(now[get_global_id(0)] ^ round) + get_global_id(0);
}

__kernel void shift(__global const uint *now, __global uint *next)
{
  next[get_global_id(0)] ^= churn(now[(get_global_id(0) + 1) % get_global_size(0)]);
}

__kernel void raise_at(__global uint *flag, uint round, uint last)
{
  if (round == last)
    *flag = 1;
}

__kernel void finish(__global uint *now, uint round)
{
  now[get_global_id(0)] += round;
}

/* Costs almost nothing until round `jump`. */
__kernel void jumps(__global uint *cells, uint round, uint jump)
{
  uint x = cells[get_global_id(0)] + 1;

  for (uint i = 0; i < (round < jump ? 6 : 600); i++)
    x = (x ^ x >> 7) * 69069 + 1;
  cells[get_global_id(0)] = x;
}
