/* Emits every index that is prime, by a Miller-Rabin test that is exact for 64-bit numbers. */

struct sw_record {
  ulong prime;
};

/* An odd modulus with what Montgomery multiplication needs, which avoids slow 64-bit division. */
typedef struct {
  ulong n;
  ulong inverse; /* of n, modulo 2^64 */
  ulong one;     /* 2^32 modulo n if n is below that, else 2^64 modulo n */
} Modulus;

ulong add(Modulus m, ulong a, ulong b)
{
  return a >= m.n - b ? a - (m.n - b) : a + b;
}

ulong multiply(Modulus m, ulong a, ulong b)
{
  ulong high, correction;
  if (m.n >> 32) {
    high = mul_hi(a, b);
    correction = mul_hi(a * b * m.inverse, m.n);
  } else {
    high = a * b >> 32;
    correction = (uint)(a * b * m.inverse) * m.n >> 32;
  }
  return high - correction + (high < correction ? m.n : 0);
}

bool is_strong_probable_prime(Modulus m, uint base)
{
  ulong power = 0;
  for (int bit = 31 - clz(base); bit >= 0; bit--)
    power = add(m, add(m, power, power), base >> bit & 1 ? m.one : 0);

  int twos = 63 - clz((m.n - 1) & (1 - m.n));
  ulong x = m.one;
  for (ulong exponent = (m.n - 1) >> twos; exponent > 0; exponent >>= 1) {
    if (exponent & 1)
      x = multiply(m, x, power);
    power = multiply(m, power, power);
  }

  if (x == m.one)
    return true;
  for (; twos > 0; twos--, x = multiply(m, x, x))
    if (x == m.n - m.one)
      return true;
  return false;
}

/* The first k primes as bases expose every composite below the k-th bound (OEIS A014233). */
__constant uint bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
__constant ulong bounds[] = {2047UL,
                             1373653UL,
                             25326001UL,
                             3215031751UL,
                             2152302898747UL,
                             3474749660383UL,
                             341550071728321UL,
                             341550071728321UL,
                             3825123056546413051UL,
                             3825123056546413051UL,
                             3825123056546413051UL,
                             ULONG_MAX};

bool is_prime(ulong n)
{
#pragma unroll
  for (int k = 0; k < 12; k++)
    if (n % bases[k] == 0)
      return n == bases[k];
  if (n < 41 * 41)
    return n > 1;

  Modulus m = {n, n, (n >> 32 ? 0 - n : 1UL << 32) % n};
  for (int k = 0; k < 5; k++)
    m.inverse *= 2 - n * m.inverse;
  for (int k = 0; k < 12; k++) {
    if (!is_strong_probable_prime(m, bases[k]))
      return false;
    if (n < bounds[k])
      break;
  }
  return true;
}

SW_ITEM void primes(sw_item item, ulong index)
{
  if (is_prime(index))
    sw_emit(item, (sw_record){index});
}
