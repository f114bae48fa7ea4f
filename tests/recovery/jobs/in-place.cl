#include "scramble.h"

/* A cell that is skipped, or updated twice, ends up wrong. */
kernel void update(global uint *cells, uint rounds)
{
  uint index = get_global_id(0);
  cells[index] = scramble(cells[index] + index + 1, rounds);
}
