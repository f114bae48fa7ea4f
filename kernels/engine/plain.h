/* Goes in front of a plain kernel, so that in a slice every work-item function answers as it would
 * in one whole launch.
 *
 * A slice is a 3-D launch of (columns, rows, 1) work-groups of the true local size. Its three
 * offsets are no offsets, but 31-bit words that say which groups these are: any function can read
 * them, and no argument is added. core/slicer/sw-plain-launch.c writes the words.
 *
 * With SW_DIMS defined, the range is fixed by the macros SW_SIZE, SW_LOCAL and SW_OFFSET. Otherwise
 * it is in the words too. With SW_ONLY_SLICES defined, the program gets no ordinary launches.
 *
 * Every name has a prefix, and no vector is used, since the user's -D definitions may come first.
 */

#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 120
#define SW_INLINE static inline __attribute__((always_inline, unused))
#else
#define SW_INLINE inline __attribute__((always_inline))
#endif

#define SW_PICK(sw_d, sw_a, sw_b, sw_c) ((sw_d) == 0 ? (sw_a) : (sw_d) == 1 ? (sw_b) : (sw_c))

/* For a small grid, PoCL tells its optimiser that the offsets are under 2^16 as well, whatever they
 * are. Adding a zero that the optimiser cannot foresee keeps it from dropping their higher bits. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define SW_ZERO (get_group_id(2) / get_num_groups(2) * 0x10001)
#else
#define SW_ZERO 0
#endif
#define SW_RAW(sw_d) (get_global_offset(sw_d) + SW_ZERO)
#define SW_WORD(sw_d) ((uint)SW_RAW(sw_d))

#ifdef SW_ONLY_SLICES
#define SW_IS_SLICE true
#else
#define SW_IS_SLICE (SW_RAW(2) >> 30 == 1)
#endif

/* One dimension of the whole range, and this work-group's place in it. */
typedef struct {
  size_t sw_offset;
  size_t sw_size;
  size_t sw_groups;
  size_t sw_group;
  size_t sw_first_id;
} sw_axis;

#ifdef POCL_DEVICE_ADDRESS_BITS
/* Works out both sides, once for the group: a branch would stay in the loop over its work-items,
 * and keep that from being vectorised. */
SW_INLINE sw_axis sw_choose(bool sw_is_first, sw_axis sw_a, sw_axis sw_b)
{
  size_t sw_mask = -(size_t)sw_is_first;

#define SW_BLEND(sw_field) sw_b.sw_field ^= (sw_a.sw_field ^ sw_b.sw_field) & sw_mask
  SW_BLEND(sw_offset);
  SW_BLEND(sw_size);
  SW_BLEND(sw_groups);
  SW_BLEND(sw_group);
  SW_BLEND(sw_first_id);
  return sw_b;
}
#else
#define sw_choose(sw_is_first, sw_a, sw_b) ((sw_is_first) ? (sw_a) : (sw_b))
#endif

#ifdef SW_DIMS

#define SW_GROUPS(sw_d) ((SW_INDEX)(SW_SIZE(sw_d) / SW_LOCAL(sw_d)))

/* Whether the slice lies in the narrower groups that take the remainder of this dimension. */
#define SW_IS_EDGE(sw_d) (SW_SIZE(sw_d) % SW_LOCAL(sw_d) != 0 && (SW_WORD(2) >> (26 + (sw_d)) & 1))

SW_INLINE SW_INDEX sw_widen(uint sw_low, uint sw_high)
{
  return sizeof(SW_INDEX) == 4 ? sw_low : (SW_INDEX)((ulong)(sw_high & 0x1fff) << 31 | sw_low);
}

SW_INLINE sw_axis sw_slice_axis(uint sw_d)
{
  SW_INDEX sw_n = sw_widen(SW_WORD(0), SW_WORD(2)) + (SW_INDEX)get_group_id(0) +
                  sw_widen(SW_WORD(1), SW_WORD(2) >> 13) * (SW_INDEX)get_group_id(1);
  SW_INDEX sw_row = SW_DIMS < 2 ? 0 : SW_IS_EDGE(0) ? sw_n : sw_n / SW_GROUPS(0);
  SW_INDEX sw_plane = SW_DIMS < 3 ? 0 : SW_IS_EDGE(1) ? sw_row : sw_row / SW_GROUPS(1);
  sw_axis sw_a;

  sw_a.sw_offset = (size_t)SW_OFFSET(sw_d);
  /* Tests against a constant size would become a switch, which PoCL cannot vectorise. */
  sw_a.sw_size = (size_t)SW_SIZE(sw_d) + SW_ZERO;
  sw_a.sw_groups = SW_GROUPS(sw_d);
  sw_a.sw_group = SW_IS_EDGE(sw_d) ? SW_GROUPS(sw_d)
                                   : SW_PICK(sw_d, sw_n - sw_row * SW_GROUPS(0),
                                             sw_row - sw_plane * SW_GROUPS(1), sw_plane);
  sw_a.sw_first_id = sw_a.sw_offset + sw_a.sw_group * (size_t)SW_LOCAL(sw_d);
  return sw_a;
}

#else

#define SW_DIMS (SW_WORD(2) >> 28 & 3)

/* Removes the lowest `sw_width` bits, fewer than 32, and returns them. */
SW_INLINE uint sw_take(ulong *sw_bits, uint sw_width)
{
  uint sw_field = (uint)*sw_bits & ((1u << sw_width) - 1);

  *sw_bits >>= sw_width;
  return sw_field;
}

/* The number of this work-group, by the order of core/base/sw-stripes.h. */
SW_INLINE uint sw_locate(uint sw_units, uint sw_row_units, uint sw_round)
{
  uint sw_least = ((sw_units - 1) >> 8) + 1;
  uint sw_step = 1 + (uint)((sw_row_units < sw_least ? sw_row_units : sw_least) * 41475558UL >> 32);
  uint sw_length = sw_least + (SW_WORD(2) >> 10 & 15) * sw_step;
  uint sw_class = SW_WORD(2) >> 19 & 511;
  uint sw_spacing = 0x80000000u >> clz(sw_class);
  uint sw_stripe = sw_class - sw_spacing + (uint)get_group_id(1) * sw_spacing;

  return sw_stripe * sw_length + sw_round + (uint)get_group_id(0);
}

SW_INLINE sw_axis sw_slice_line(uint sw_d)
{
  ulong sw_bits = (ulong)SW_WORD(1) << 31 | SW_WORD(0);
  uint sw_width = SW_WORD(2) >> 14 & 31;
  uint sw_round = sw_take(&sw_bits, sw_width > 8 ? sw_width - 7 : 1);
  uint sw_groups = sw_take(&sw_bits, sw_width) + 1;
  sw_axis sw_a = {0, 1, 1, 0, 0};

  if (sw_d == 0) {
    sw_a.sw_offset = (size_t)(sw_bits << 10 | (SW_WORD(2) & 1023));
    sw_a.sw_groups = sw_groups;
    sw_a.sw_group = sw_locate(sw_groups, sw_groups, sw_round);
  }
  return sw_a;
}

SW_INLINE sw_axis sw_slice_grid(uint sw_d)
{
  ulong sw_bits = (ulong)SW_WORD(1) << 31 | SW_WORD(0);
  uint sw_width0 = SW_WORD(2) >> 14 & 31;
  uint sw_width1 = SW_WORD(2) >> 5 & 31;
  uint sw_width2 = SW_WORD(2) & 31;
  uint sw_width = sw_width0 + sw_width1 + sw_width2;
  uint sw_round_width = sw_width > 8 ? sw_width - 7 : 1;
  uint sw_left = 62 - sw_width - sw_round_width;
  uint sw_offset_width = SW_DIMS == 2 ? sw_left / 2 : sw_left / 3;
  uint sw_round = sw_take(&sw_bits, sw_round_width);
  uint sw_groups0 = sw_take(&sw_bits, sw_width0) + 1;
  uint sw_groups1 = sw_take(&sw_bits, sw_width1) + 1;
  uint sw_groups2 = sw_take(&sw_bits, sw_width2) + 1;
  uint sw_n = sw_locate(sw_groups0 * sw_groups1 * sw_groups2, sw_groups0, sw_round);
  uint sw_row = sw_n / sw_groups0;
  uint sw_plane = sw_row / sw_groups1;
  sw_axis sw_a = {0, 1, 1, 0, 0};

  sw_bits >>= sw_d * sw_offset_width;
  sw_a.sw_offset = sw_take(&sw_bits, sw_offset_width);
  sw_a.sw_groups = SW_PICK(sw_d, sw_groups0, sw_groups1, sw_groups2);
  sw_a.sw_group =
      SW_PICK(sw_d, sw_n - sw_row * sw_groups0, sw_row - sw_plane * sw_groups1, sw_plane);
  return sw_a;
}

SW_INLINE sw_axis sw_slice_axis(uint sw_d)
{
  sw_axis sw_a = sw_choose(SW_DIMS > 1, sw_slice_grid(sw_d), sw_slice_line(sw_d));

  sw_a.sw_size = sw_a.sw_groups * get_local_size(sw_d);
  sw_a.sw_first_id = sw_a.sw_offset + sw_a.sw_group * get_local_size(sw_d);
  return sw_a;
}

#endif

SW_INLINE sw_axis sw_native_axis(uint sw_d)
{
  sw_axis sw_a = {get_global_offset(sw_d), get_global_size(sw_d), get_num_groups(sw_d),
                  get_group_id(sw_d), 0};

  sw_a.sw_first_id = sw_a.sw_offset + sw_a.sw_group * get_local_size(sw_d);
  return sw_a;
}

/* A dimension past the third gets the driver's own answer. */
SW_INLINE sw_axis sw_get_axis(uint sw_d)
{
  return sw_choose(SW_IS_SLICE && sw_d < 3, sw_slice_axis(sw_d), sw_native_axis(sw_d));
}

SW_INLINE uint sw_get_work_dim(void)
{
  return SW_IS_SLICE ? SW_DIMS : get_work_dim();
}

SW_INLINE size_t sw_get_global_offset(uint sw_d)
{
  return sw_get_axis(sw_d).sw_offset;
}

SW_INLINE size_t sw_get_global_size(uint sw_d)
{
  return sw_get_axis(sw_d).sw_size;
}

SW_INLINE size_t sw_get_num_groups(uint sw_d)
{
  return sw_get_axis(sw_d).sw_groups;
}

SW_INLINE size_t sw_get_group_id(uint sw_d)
{
  return sw_get_axis(sw_d).sw_group;
}

/* The local id is added last, so that a CPU's compiler sees consecutive ids and can vectorise. */
SW_INLINE size_t sw_get_global_id(uint sw_d)
{
  return sw_get_axis(sw_d).sw_first_id + get_local_id(sw_d);
}

#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 200
#define SW_INDEX_OF(sw_d) (sw_get_global_id(sw_d) - sw_get_global_offset(sw_d))

SW_INLINE size_t sw_get_global_linear_id(void)
{
  return (SW_INDEX_OF(2) * sw_get_global_size(1) + SW_INDEX_OF(1)) * sw_get_global_size(0) +
         SW_INDEX_OF(0);
}

#undef get_global_linear_id
#define get_global_linear_id sw_get_global_linear_id
#endif

#undef get_work_dim
#undef get_global_offset
#undef get_global_size
#undef get_num_groups
#undef get_group_id
#undef get_global_id
#define get_work_dim sw_get_work_dim
#define get_global_offset sw_get_global_offset
#define get_global_size sw_get_global_size
#define get_num_groups sw_get_num_groups
#define get_group_id sw_get_group_id
#define get_global_id sw_get_global_id
