#include "helpers.h"

/* Lists what each work-group's first item is told. */
__kernel void list_groups(__global ulong *rows, __global uint *count)
{
  if (get_local_id(0) + get_local_id(1) + get_local_id(2) > 0)
    return;

  __global ulong *row = rows + 13 * atomic_inc(count);
  row[12] = get_work_dim();
  for (uint d = 0; d < 3; d++) {
    row[d] = get_group_id(d);
    row[3 + d] = get_global_id(d);
    row[6 + d] = get_global_size(d);
    row[9 + d] = get_global_offset(d);
  }
}

/* Adds up a digest of every work-item's ids, in a few words. */
__kernel void digest_ids(__global uint *sums, __global uint *unused)
{
  __local uint sum;
  bool leads = get_local_id(0) + get_local_id(1) + get_local_id(2) == 0;
  uint digest = absorb(absorb(1, flat_item()), flat_group());

  if (leads)
    sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&sum, digest);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (leads)
    atomic_add(&sums[flat_group() % 4093], sum);
}
