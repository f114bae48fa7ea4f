/* For each pixel, how many steps its point takes to leave the Mandelbrot set's disc; 0 if it is
 * still inside after `iterations`. An ordinary OpenCL kernel, which knows nothing of slicing. */

__kernel void mandelbrot(__global uint *steps, uint iterations, float center_x, float center_y,
                         float span)
{
  size_t column = get_global_id(0), width = get_global_size(0);
  size_t row = get_global_id(1), height = get_global_size(1);
  float pixel = span / min(width, height);
  float2 c = (float2)(center_x + (column + 0.5f - 0.5f * width) * pixel,
                      center_y - (row + 0.5f - 0.5f * height) * pixel);
  float2 z = 0;
  uint step = 0;

  for (; step < iterations && z.x * z.x + z.y * z.y <= 4; step++)
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  steps[row * width + column] = z.x * z.x + z.y * z.y <= 4 ? 0 : step;
}
