/* The calls of step.h. It follows the job's source, and the host's macros come before it. */

#define SW_LABEL_WORDS 3
#define SW_NO_RANK ULONG_MAX

#define SW_FAULT_BURST 1u
#define SW_FAULT_LENGTH 2u
#define SW_FAULT_REPORT_SIZE 4u
#define SW_FAULT_NOT_REPORTING 8u

/* A place in the order of results. A label is a binary fraction: the n-th split of a task leaves it
 * the earlier half of its range, and gives the new task the same label with the n-th bit set. */
typedef struct {
  ulong item;
  ulong label[SW_LABEL_WORDS];
  ulong emitted;
} sw_place;

/* Records go to a pool of equal blocks. Each holds consecutive records of one task after this. */
typedef struct {
  sw_place place;
  uint rows;
  uint used_bytes; /* with the header */
} sw_block;

struct sw_step_context {
  uint left;      /* steps */
  uint forfeited; /* of the budget, because the pool is full */
  bool has_yielded;
  bool is_reporting;
  uint burst; /* records since the last step began */
  uint faults;
  ulong results;
  ulong rank;

  __global const sw_place *place;
  __global uchar *pool;
  volatile __global uint *pool_count;
  uint pool_blocks; /* a task that gets a block past so many ends its turn */
  uint block_bytes;
  uint block;
  uint rows;
  uint used_bytes; /* 0 if no block is open */

  __global const uchar *best;
  __global const uchar *copies;
  __global const uint *order;
  uint peers;
  __local uint *scratch;
};

SW_STEP __global sw_block *sw_get_block(sw_step self)
{
  return (__global sw_block *)(self->pool + self->block * self->block_bytes);
}

SW_STEP void sw_close_block(sw_step self)
{
  if (self->used_bytes > 0) {
    sw_get_block(self)->rows = self->rows;
    sw_get_block(self)->used_bytes = self->used_bytes;
  }
}

SW_STEP void sw_open_block(sw_step self)
{
  sw_close_block(self);
  self->block = atomic_inc(self->pool_count);
  self->rows = 0;
  self->used_bytes = sizeof(sw_block);
  sw_get_block(self)->place = *self->place;
  sw_get_block(self)->place.emitted += self->results;

  /* Beyond its nominal end, the pool has room for the rest of one step of every task. */
  if (self->block >= self->pool_blocks) {
    self->forfeited += self->left;
    self->left = 0;
  }
}

/* Where the next record goes, or 0 if it is not to be written. */
SW_STEP __global uchar *sw_reserve(sw_step self, uint size_bytes)
{
#if SW_KEEPS_COUNT
  self->results++;
  return 0;
#else
  bool fits = self->used_bytes > 0 && self->used_bytes + size_bytes <= self->block_bytes;
#if SW_KEEPS_BEST
  uint fault = !self->is_reporting ? SW_FAULT_NOT_REPORTING : fits ? 0 : SW_FAULT_REPORT_SIZE;
#else
  uint fault = ++self->burst > SW_BURST ? SW_FAULT_BURST : 0;
#endif

  self->faults |= fault;
  if (fault)
    return 0;
  if (!fits)
    sw_open_block(self);
  self->results++;
  self->rows++;
  self->used_bytes += size_bytes;
  return (__global uchar *)sw_get_block(self) + self->used_bytes - size_bytes;
#endif
}

SW_STEP bool sw_yield(sw_step self)
{
  if (self->left == 0)
    return self->has_yielded = true;
  self->left--;
  self->burst = 0;
  return false;
}

#if SW_LIST_ELEMENT_BYTES
SW_STEP void sw_emit_list(sw_step self, __global const sw_record *value, uint length)
{
  if (length > (sizeof *value - SW_FIXED_BYTES) / SW_LIST_ELEMENT_BYTES) {
    self->faults |= SW_FAULT_LENGTH;
    return;
  }

  __global const uchar *from = (__global const uchar *)value;
  uint list_bytes = length * SW_LIST_ELEMENT_BYTES;
  uint length_bytes = (38 - clz(length | 1)) / 7;
  __global uchar *to = sw_reserve(self, SW_FIXED_BYTES + length_bytes + list_bytes);

  if (!to)
    return;
  for (int i = 0; i < SW_FIXED_BYTES; i++)
    *to++ = *from++;
  for (; length >= 128; length >>= 7)
    *to++ = (uchar)(length | 128);
  *to++ = (uchar)length;
  for (uint i = 0; i < list_bytes; i++)
    to[i] = from[i];
}
#elif SW_FIXED_BYTES
SW_STEP void sw_emit(sw_step self, sw_record value)
{
  __global uchar *to = sw_reserve(self, sizeof value);

  /* Blocks and their headers are multiples of 16 bytes. */
  if (to && __alignof__(sw_record) <= 16)
    *(__global sw_record *)to = value;
  else if (to)
    for (uint i = 0; i < sizeof value; i++)
      to[i] = ((uchar *)&value)[i];
}
#endif

SW_STEP void sw_count(sw_step self, ulong results)
{
  self->results += results;
}

/* A rank is the score as a double, with bits flipped so that ranks compare as scores do. */
SW_STEP void sw_score(sw_step self, sw_real value)
{
#ifdef cl_khr_fp64
  ulong bits = as_ulong(value);
#else
  ulong magnitude = as_uint(fabs(value));
  ulong bias = isinf(value) ? 2047 - 255 : 1023 - 127;
  ulong bits = (ulong)signbit(value) << 63;

  if (fabs(value) >= FLT_MIN)
    bits |= (magnitude << 29) + (bias << 52);
#endif
  self->rank = isnan(value) ? SW_NO_RANK : bits >> 63 ? ~bits : bits | 1UL << 63;
}

SW_STEP __global const sw_state *sw_best(sw_step self)
{
  return (__global const sw_state *)self->best;
}

SW_STEP __global const sw_state *sw_peer(sw_step self, uint choice)
{
  return (__global const sw_state *)(self->copies + self->order[choice % self->peers] * SW_STRIDE);
}

SW_STEP __local uint *sw_scratch(sw_step self)
{
  return self->scratch;
}

SW_STEP uint sw_member(sw_step self)
{
  return SW_TEAM > 1 && !self->is_reporting ? (uint)get_local_id(0) : 0;
}
