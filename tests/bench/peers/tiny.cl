__kernel void squares(__global uint *square)
{
  uint i = get_global_id(0);

  square[i] = i * i;
}
