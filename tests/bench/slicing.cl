/* Items of `rounds` hash rounds each, of which one in 65,536 takes `tail` times as many. About one
 * in 2^`keep_bits` is kept. */

struct sw_record {
  ulong index;
};

SW_ITEM void search(sw_item item, ulong index, uint rounds, uint tail, uint keep_bits)
{
  uint x = ((uint)index ^ (uint)(index >> 32) * 0x85ebca6bu) * 0x9e3779b9u;
  uint count = x >> 16 == 12345 ? rounds * tail : rounds;

  for (uint round = 0; round < count; round++)
    x = (x ^ x >> 15) * 0x2c1b3c6du + round;
  if (x >> (32 - keep_bits) == 1)
    sw_emit(item, (sw_record){index});
}
