/* Heat spreading through a plate whose rim is held at zero. */

__kernel void heat_disc(__global float *grid, float degrees)
{
  int x = get_global_id(0), width = get_global_size(0);
  int y = get_global_id(1), height = get_global_size(1);
  long dx = 2 * x + 1 - width, dy = 2 * y + 1 - height, diameter = min(width, height) / 2;

  grid[(size_t)y * width + x] = dx * dx + dy * dy < diameter * diameter ? degrees : 0;
}

/* One explicit time step, which is stable for a rate of up to 0.25. */
__kernel void diffuse(__global const float *grid, __global float *next, float rate)
{
  size_t x = get_global_id(0), width = get_global_size(0);
  size_t y = get_global_id(1), height = get_global_size(1);
  size_t i = y * width + x;

  if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
    next[i] = 0;
    return;
  }
  float around = grid[i - 1] + grid[i + 1] + grid[i - width] + grid[i + width];
  next[i] = grid[i] + rate * (around - 4 * grid[i]);
}
