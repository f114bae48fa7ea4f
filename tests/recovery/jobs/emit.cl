#include "scramble.h"

struct sw_record {
  uint index;
  uint value;
};

SW_ITEM void emit(sw_item item, ulong index, uint rounds)
{
  uint x = scramble((uint)index + 1, rounds);
  for (uint i = 0; i < x % 4; i++)
    sw_emit(item, (sw_record){(uint)index, x + i});
}
