#ifndef HELPERS_H
#define HELPERS_H

#define FOR_EACH(i, n) for (size_t i = get_global_id(0); i < (n); i += get_global_size(0))

uint mix_bits(uint x)
{
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x ^ x >> 16;
}

size_t place_in(uint d)
{
  return get_global_id(d) - get_global_offset(d);
}

size_t flat_item(void)
{
  return (place_in(2) * get_global_size(1) + place_in(1)) * get_global_size(0) + place_in(0);
}

size_t flat_group(void)
{
  return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
         get_group_id(0);
}

uint absorb(uint digest, ulong value)
{
  return mix_bits(mix_bits(digest + (uint)value) + (uint)(value >> 32));
}

#endif
