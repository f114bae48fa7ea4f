/* The work that Slicewatch and its peers all do. It is both OpenCL C and CUDA. */

#ifndef DEVICE
#define DEVICE
#endif

DEVICE uint scramble(ulong index)
{
  uint x = (uint)index ^ (uint)(index >> 32) * 0x9e3779b9u;

  x = (x ^ x >> 16) * 0x85ebca6bu;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}

/* One index in 100,000. */
DEVICE bool is_hit(ulong index)
{
  return scramble(index) < 42950u;
}

/* From 0 to 7 records, for next to no work. */
#define LIST_CHEAP(index, emit)                                                                    \
  for (uint k = scramble(index) % 8; k > 0; k--)                                                   \
  emit((uint)(index) + k)

/* The prime factors of a number, about three, by trial division. */
#define LIST_FACTORS(index, emit)                                                                  \
  for (uint rest = scramble(index) | 1, d = 3; rest > 1;)                                          \
    if (d > 0xffff || d * d > rest) {                                                              \
      emit(rest);                                                                                  \
      rest = 1;                                                                                    \
    } else if (rest % d == 0) {                                                                    \
      emit(d);                                                                                     \
      rest /= d;                                                                                   \
    } else {                                                                                       \
      d += 2;                                                                                      \
    }
