/* Work that takes as long as it is told to. The host has a short cut to the answer. */
uint scramble(uint x, uint rounds)
{
  for (uint i = 0; i < rounds; i++) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
  }
  return x;
}
