/* A plain kernel is ordinary OpenCL C. Slicewatch runs it a few work-groups at a time, and it sees
 * the same ids as in one launch. The buffers that it writes are its results. */

__kernel void ripples(__global float *height, uint sources)
{
  size_t x = get_global_id(0), y = get_global_id(1);
  float2 place = (float2)(x, y) / get_global_size(0) - 0.5f;
  float sum = 0;

  for (uint i = 0; i < sources; i++) {
    float angle = 2 * M_PI_F * i / sources;
    sum += cos(90 * distance(place, 0.3f * (float2)(cos(angle), sin(angle))));
  }
  height[y * get_global_size(0) + x] = sum;
}
