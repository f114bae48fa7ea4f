#include "scramble.h"

struct sw_state {
  uint index, x, rounds_left;
};

struct sw_record {
  uint index;
  uint value;
};

void sw_init(global sw_state *s, ulong index, uint rounds)
{
  *s = (sw_state){(uint)index, (uint)index + 1, rounds};
}

/* The records of emit.cl, reached a few rounds at a time. */
SW_STEP void advance(sw_step step, global sw_state *s, uint rounds)
{
  while (s->rounds_left > 0) {
    if (sw_yield(step))
      return;
    uint count = min(s->rounds_left, 100U);
    s->x = scramble(s->x, count);
    s->rounds_left -= count;
  }
  for (uint i = 0; i < s->x % 4; i++)
    sw_emit(step, (sw_record){s->index, s->x + i});
}
