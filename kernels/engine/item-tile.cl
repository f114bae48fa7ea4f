/* The loop around an item function. It follows the job's source, so every name is prefixed.
 *
 * A work-group runs one tile: consecutive items, of which each work-item takes `sw_each`. Output is
 * staged in local memory, then put in order and copied to a place reserved with one atomic. A tile
 * that outgrows the stage knows its counts by then, and is run again to write directly. The host
 * puts the tiles in order from the directory. Nothing here waits for another group or the host.
 *
 * The host defines SW_LOCAL, SW_STAGE, SW_HAS_RECORD, SW_HAS_RESULT, SW_DEFERRING (the first of two
 * passes: the output is the indices of the items to run again) and SW_LISTED (the second). */

/* One buffer holds the directory, the header and the outputs. The directory grows downwards from
 * the header, so that one read around the header fetches all of a sparse launch. The header has two
 * halves: a launch counts in one, and clears the other for the next. */
#define SW_HEADER_BYTES 128
#define SW_HEADER_WORDS 8
#define SW_OUTPUTS 0
#define SW_ENTRIES 1
#define SW_FINISHED 2
#define SW_OVERFLOWED 3
#define SW_WAVERED 4

#if SW_HAS_RECORD && !SW_DEFERRING
typedef sw_record sw_output;
#else
typedef ulong sw_output;
#endif

struct sw_item_context {
  __local sw_output *sw_stage;
  __local uint *sw_keys;
  __local uint *sw_staged;
  __global sw_output *sw_outputs;
  uint sw_capacity;
  uint sw_count;    /* of this work-item's outputs */
  uint sw_expected; /* the same from the first time, when running again; else 0 */
  uint sw_place;    /* of its first output, when running again */
  bool sw_deferred;
#if SW_HAS_RESULT
  sw_result sw_row;
#endif
};

SW_ITEM void sw_push(sw_item sw_self, sw_output sw_value)
{
  uint sw_turn = sw_self->sw_count;

  sw_self->sw_count += sw_turn < UINT_MAX;
  if (sw_self->sw_expected) {
    if (sw_turn < sw_self->sw_expected && sw_self->sw_place + sw_turn < sw_self->sw_capacity)
      sw_self->sw_outputs[sw_self->sw_place + sw_turn] = sw_value;
  } else if (sw_turn <= SW_STAGE) {
    uint sw_slot = SW_LOCAL == 1 ? (*sw_self->sw_staged)++ : atomic_inc(sw_self->sw_staged);
    if (sw_slot < SW_STAGE) {
      sw_self->sw_stage[sw_slot] = sw_value;
      sw_self->sw_keys[sw_slot] = (uint)get_local_id(0) << 16 | sw_turn;
    }
  }
}

#if SW_HAS_RECORD
SW_ITEM void sw_emit(sw_item sw_self, sw_record sw_value)
{
#if SW_DEFERRING
  /* All records come from the second pass, where they are already in order. */
  sw_self->sw_deferred = true;
#else
  sw_push(sw_self, sw_value);
#endif
}
#endif

#if SW_HAS_RESULT
SW_ITEM void sw_write(sw_item sw_self, sw_result sw_value)
{
  sw_self->sw_row = sw_value;
}
#else
struct sw_result {
  uchar sw_unused;
};
#endif

SW_ITEM bool sw_defer(sw_item sw_self)
{
  sw_self->sw_deferred = true;
  return SW_DEFERRING;
}

SW_ITEM void sw_run_items(sw_item sw_self, ulong sw_first, uint sw_n, __global const ulong *sw_list,
                          __global sw_result *sw_results, __global uint *sw_counts SW_PARAMETERS)
{
  for (uint sw_k = 0; sw_k < sw_n; sw_k++) {
    ulong sw_index = SW_LISTED ? sw_list[sw_first + sw_k] : sw_first + sw_k;
    uint sw_before = sw_self->sw_count;

    sw_self->sw_deferred = false;
#if SW_HAS_RESULT
    sw_result sw_zeros = {0};
    sw_self->sw_row = sw_zeros;
#endif
    SW_FUNCTION(sw_self, sw_index SW_ARGUMENTS);
#if SW_HAS_RESULT
    sw_results[sw_k] = sw_self->sw_row;
#endif
#if SW_DEFERRING
    if (sw_self->sw_deferred)
      sw_push(sw_self, sw_index);
#endif
    if (SW_LISTED)
      sw_counts[sw_k] = sw_self->sw_count - sw_before;
  }
}

/* `sw_skip` outputs are left out. It is only ever set for one item that outgrows the buffer. */
__kernel __attribute__((reqd_work_group_size(SW_LOCAL, 1, 1))) void
sw_run_tile(__global uchar *sw_store, uint sw_directory_bytes, __global sw_result *sw_results,
            __global uint *sw_counts, __global const ulong *sw_list, ulong sw_first,
            ulong sw_stride, ulong sw_columns, uint sw_each, uint sw_capacity, uint sw_skip,
            uint sw_half SW_PARAMETERS)
{
  __local sw_output sw_stage[SW_STAGE];
  __local uint sw_keys[SW_STAGE];
  __local uint sw_sums[SW_LOCAL];
  __local uint sw_staged;
  __local uint sw_start;

  __global uint *sw_headers = (__global uint *)(sw_store + sw_directory_bytes);
  __global sw_output *sw_outputs =
      (__global sw_output *)(sw_store + sw_directory_bytes + SW_HEADER_BYTES);
  __global uint *sw_header = sw_headers + sw_half * SW_HEADER_WORDS;
  uint sw_lane = get_local_id(0);
  uint sw_tile = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  ulong sw_column = (ulong)get_global_id(0) * sw_each;
  ulong sw_index = sw_first + get_group_id(1) * sw_stride + sw_column;
  ulong sw_at = get_group_id(1) * sw_columns + sw_column;
  uint sw_n = sw_column < sw_columns ? (uint)min(sw_columns - sw_column, (ulong)sw_each) : 0;
  struct sw_item_context sw_self = {sw_stage, sw_keys, &sw_staged, sw_outputs, sw_capacity};

  if (sw_lane == 0) {
    sw_staged = 0;
    for (uint sw_k = 0; sw_tile == 0 && sw_k < SW_HEADER_WORDS; sw_k++)
      sw_headers[(1 - sw_half) * SW_HEADER_WORDS + sw_k] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  sw_run_items(&sw_self, sw_index, sw_n, sw_list, sw_results + sw_at,
               sw_counts + sw_at SW_ARGUMENTS);
  sw_sums[sw_lane] = sw_self.sw_count;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (sw_staged > 0) {
    for (uint sw_reach = 1; sw_reach < SW_LOCAL; sw_reach *= 2) {
      uint sw_earlier = sw_lane >= sw_reach ? sw_sums[sw_lane - sw_reach] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      sw_sums[sw_lane] = add_sat(sw_sums[sw_lane], sw_earlier);
      barrier(CLK_LOCAL_MEM_FENCE);
    }

    uint sw_total = sw_sums[SW_LOCAL - 1];
    if (sw_lane == 0) {
      uint sw_reserved = atomic_add(sw_header + SW_OUTPUTS, sw_total);
      __global uint *sw_entry = sw_headers - 3 * (atomic_inc(sw_header + SW_ENTRIES) + 1);
      sw_entry[0] = sw_tile;
      sw_entry[1] = sw_reserved;
      sw_entry[2] = sw_total;
      if (add_sat(sw_reserved, sw_total) > sw_capacity)
        atomic_or(sw_header + SW_OVERFLOWED, 1);
      sw_start = sw_reserved - sw_skip;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (sw_total <= SW_STAGE) {
      for (uint sw_slot = sw_lane; sw_slot < sw_total; sw_slot += SW_LOCAL) {
        uint sw_owner = sw_keys[sw_slot] >> 16;
        uint sw_place =
            sw_start + (sw_owner ? sw_sums[sw_owner - 1] : 0) + (sw_keys[sw_slot] & 0xffff);
        if (sw_place < sw_capacity)
          sw_outputs[sw_place] = sw_stage[sw_slot];
      }
    } else if (sw_self.sw_count > 0) {
      sw_self.sw_expected = sw_self.sw_count;
      sw_self.sw_place = sw_start + sw_sums[sw_lane] - sw_self.sw_count;
      sw_self.sw_count = 0;
      sw_run_items(&sw_self, sw_index, sw_n, sw_list, sw_results + sw_at,
                   sw_counts + sw_at SW_ARGUMENTS);
      if (sw_self.sw_count != sw_self.sw_expected)
        atomic_or(sw_header + SW_WAVERED, 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (sw_lane == 0)
    atomic_inc(sw_header + SW_FINISHED);
}
