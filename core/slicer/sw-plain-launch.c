#include "slicer/sw-plain-launch.h"

#include "base/sw-embedded.h"

/* NVIDIA reads an offset as a signed 32-bit number, and Intel cuts it to 32 bits. */
#define WORD_BITS 31
#define WORD_MASK G_MAXINT32
#define SLICE_TAG (1u << 30)

/* A generic program's first two words hold, from the lowest bit: the round, each dimension's last
 * group, and each dimension's offset. The third holds the widths of the fields. */
#define FIELD_BITS (2 * WORD_BITS)
#define LINE_OFFSET_BITS 10 /* of a 1-D offset, kept in place of the other dimensions' widths */

#define HEADING "/* Slicewatch"

typedef struct {
  guint groups[3];
  guint round;
  guint offset;
} Widths;

static void append_extent(GString *text, const char *name, const guint64 extent[3])
{
  g_string_append_printf(text,
                         "#define %s(sw_d) SW_PICK(sw_d, %" G_GUINT64_FORMAT
                         "UL, %" G_GUINT64_FORMAT "UL, %" G_GUINT64_FORMAT "UL)\n",
                         name, extent[0], extent[1], extent[2]);
}

static guint64 count_whole_groups(const SwRange *range)
{
  guint64 groups[3];

  for (guint d = 0; d < 3; d++)
    groups[d] = range->size[d] / range->local[d];
  return sw_extent_count(groups);
}

char *sw_plain_prelude_new(const SwRange *fixed, gboolean only_slices)
{
  GString *text = g_string_new(HEADING);

  for (guint d = 0; fixed && d < fixed->dims; d++)
    g_string_append_printf(text, " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
                           fixed->size[d], fixed->local[d], fixed->offset[d]);
  g_string_append(text, " */\n");
  if (only_slices)
    g_string_append(text, "#define SW_ONLY_SLICES\n");
  if (fixed) {
    g_string_append_printf(text, "#define SW_DIMS %u\n#define SW_INDEX %s\n", fixed->dims,
                           count_whole_groups(fixed) <= WORD_MASK ? "uint" : "ulong");
    append_extent(text, "SW_SIZE", fixed->size);
    append_extent(text, "SW_LOCAL", fixed->local);
    append_extent(text, "SW_OFFSET", fixed->offset);
  }
  g_string_append(text, sw_embedded_get("engine/plain.h"));
  return g_string_free(text, FALSE);
}

const char *sw_plain_prelude_parse(const char *text, SwRange *fixed)
{
  SwRange range = {0, {1, 1, 1}, {1, 1, 1}, {0, 0, 0}};

  if (!g_str_has_prefix(text, HEADING))
    return NULL;

  const char *next = text + strlen(HEADING);
  for (; range.dims < 3 && next[0] == ' ' && g_ascii_isdigit(next[1]); range.dims++) {
    char *end;

    range.size[range.dims] = g_ascii_strtoull(next, &end, 10);
    range.local[range.dims] = g_ascii_strtoull(end, &end, 10);
    range.offset[range.dims] = g_ascii_strtoull(end, &end, 10);
    if (range.local[range.dims] == 0)
      return NULL;
    next = end;
  }

  g_autofree char *prelude = sw_plain_prelude_new(range.dims > 0 ? &range : NULL, FALSE);
  *fixed = range.dims > 0 ? range : (SwRange){0};
  return g_str_has_prefix(text, prelude) ? text + strlen(prelude) : NULL;
}

static guint count_bits(guint64 value)
{
  return value == 0 ? 0 : 64 - (guint)__builtin_clzll(value);
}

static guint64 get_box_offset(const SwRange *range, const SwBox *box, guint d)
{
  return range->offset[d] + (box->edges >> d & 1 ? range->size[d] - box->local[d] : 0);
}

/* FALSE if the box does not fit in the words. */
static gboolean measure(const SwRange *range, const SwBox *box, Widths *widths)
{
  guint total = 0;

  for (guint d = 0; d < 3; d++) {
    widths->groups[d] = count_bits(box->groups[d] - 1);
    total += widths->groups[d];
  }
  if (total > WORD_BITS)
    return FALSE;

  /* A stripe is at most twice its even share of the groups. */
  widths->round = MAX(total, SW_STRIPE_BITS) - SW_STRIPE_BITS + 1;
  widths->offset = (FIELD_BITS - total - widths->round) / range->dims;
  for (guint d = 0; d < range->dims; d++)
    if (count_bits(get_box_offset(range, box, d)) >
        widths->offset + (range->dims == 1 ? LINE_OFFSET_BITS : 0))
      return FALSE;
  return TRUE;
}

gboolean sw_plain_fits_generic(const SwRange *range)
{
  SwBox boxes[SW_RANGE_MAX_BOXES];
  guint n_boxes = sw_range_cut(range, SW_EVERYTHING, boxes);
  Widths widths;

  for (guint i = 0; i < n_boxes; i++)
    if (!measure(range, &boxes[i], &widths))
      return FALSE;
  return TRUE;
}

static void write_generic(const SwRange *range, const SwBox *box, const SwLattice *lattice,
                          size_t words[3])
{
  Widths widths = {0};
  guint64 fields = 0;
  guint64 low;

  measure(range, box, &widths);
  if (range->dims == 1) {
    fields = get_box_offset(range, box, 0) >> LINE_OFFSET_BITS;
    low = get_box_offset(range, box, 0) % (1u << LINE_OFFSET_BITS);
  } else {
    for (guint d = range->dims; d-- > 0;)
      fields = fields << widths.offset | get_box_offset(range, box, d);
    low = widths.groups[1] << 5 | widths.groups[2];
  }
  for (guint d = 3; d-- > 0;)
    fields = fields << widths.groups[d] | (box->groups[d] - 1);
  fields = fields << widths.round | lattice->round;

  words[0] = fields & WORD_MASK;
  words[1] = fields >> WORD_BITS;
  /* The stripe is below the spacing, so the highest bit of their sum tells them apart. */
  words[2] = SLICE_TAG | range->dims << 28 |
             ((1u << lattice->spacing_bits) + lattice->stripe) << 19 | widths.groups[0] << 14 |
             box->stripes.skew << 10 | low;
}

static void write_fixed(const SwBox *box, const SwLattice *lattice, size_t words[3])
{
  guint64 first = box->first_group + lattice->first;
  guint64 stride = lattice->rows > 1 ? lattice->stride : 0;

  words[0] = first & WORD_MASK;
  words[1] = stride & WORD_MASK;
  words[2] = SLICE_TAG | box->edges << 26 | stride >> WORD_BITS << 13 | first >> WORD_BITS;
}

SwPlainLaunch sw_plain_launch_make(const SwRange *range, gboolean is_fixed, const SwBox *box,
                                   const SwLattice *lattice)
{
  SwPlainLaunch launch = {
      .global = {lattice->columns * box->local[0], lattice->rows * box->local[1], box->local[2]},
      .local = {box->local[0], box->local[1], box->local[2]},
  };

  if (is_fixed)
    write_fixed(box, lattice, launch.offset);
  else
    write_generic(range, box, lattice, launch.offset);
  return launch;
}
