/* Follows each plain launch. A driver that drops work and reports success drops this too. */
__kernel void sw_sentinel(volatile __global uint *count)
{
  atomic_inc(count);
}
