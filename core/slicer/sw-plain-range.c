#include "slicer/sw-plain-range.h"

#include "base/sw-size.h"

guint64 sw_extent_count(const guint64 extent[3])
{
  guint64 count;

  if (!g_uint64_checked_mul(&count, extent[0], extent[1]) ||
      !g_uint64_checked_mul(&count, count, extent[2]))
    return G_MAXUINT64;
  return count;
}

gboolean sw_range_has_edges(const SwRange *self)
{
  for (guint d = 0; d < 3; d++)
    if (self->size[d] % self->local[d] != 0)
      return TRUE;
  return FALSE;
}

guint64 sw_range_count_layers(const SwRange *self)
{
  return sw_divide_up(self->size[self->dims - 1], self->local[self->dims - 1]);
}

/* FALSE if the box holds nothing of the band. */
static gboolean make_box(const SwRange *self, guint edges, SwInterval band, SwBox *box)
{
  guint last = self->dims - 1;

  box->edges = edges;
  for (guint d = 0; d < 3; d++) {
    gboolean is_edge = (edges >> d & 1) != 0;

    box->local[d] = is_edge ? self->size[d] % self->local[d] : self->local[d];
    box->groups[d] = is_edge ? 1 : self->size[d] / self->local[d];
    if (box->local[d] == 0)
      return FALSE;
  }

  guint64 start = edges >> last & 1 ? self->size[last] / self->local[last] : 0;
  SwInterval layers = {MAX(band.first, start), MIN(band.end, start + box->groups[last])};
  if (layers.first >= layers.end)
    return FALSE;

  guint64 layer_groups = sw_extent_count(box->groups) / box->groups[last];
  box->first_group = (layers.first - start) * layer_groups;
  box->stripes = sw_stripes_make((layers.end - layers.first) * layer_groups, box->groups[0]);
  return TRUE;
}

guint sw_range_cut(const SwRange *self, SwInterval band, SwBox boxes[SW_RANGE_MAX_BOXES])
{
  guint count = 0;

  for (guint edges = 0; edges < 1u << self->dims; edges++)
    count += make_box(self, edges, band, &boxes[count]) ? 1 : 0;
  return count;
}

static gboolean mentions_any(const SwSource *source, const char *const *patterns)
{
  for (; *patterns; patterns++)
    if (sw_source_mentions(source, *patterns))
      return TRUE;
  return FALSE;
}

SwSight sw_sight_make(const SwSource *source)
{
  static const char *const memory[] = {"local", "__local", NULL};
  static const char *const range[] = {"get_global_size", "get_global_offset",
                                      "get_global_linear_id", NULL};
  static const char *const groups[] = {"get_local_*",
                                       "get_group_id",
                                       "get_num_*",
                                       "get_enqueued_*",
                                       "get_sub_group_*",
                                       "get_max_sub_group_size",
                                       "barrier",
                                       "work_group_*",
                                       "sub_group_*",
                                       "intel_sub_group_*",
                                       "async_work_group_*",
                                       "asm",
                                       "__asm*",
                                       "__builtin_*",
                                       NULL};
  /* Pasted tokens can spell any name. */
  gboolean pastes = strstr(source->text, "##") != NULL;
  gboolean has_local_memory = pastes || mentions_any(source, memory);

  return (SwSight){
      .sees_groups = has_local_memory || mentions_any(source, groups),
      .sees_range = pastes || mentions_any(source, range),
      .has_local_memory = has_local_memory,
  };
}
