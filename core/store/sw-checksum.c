#include "store/sw-checksum.h"

#include <xxhash.h>

guint64 sw_checksum(const void *data, gsize size_bytes, guint64 seed)
{
  return XXH3_64bits_withSeed(data, size_bytes, seed);
}
