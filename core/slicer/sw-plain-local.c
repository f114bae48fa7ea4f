/* Chooses or checks the local size of a plain kernel's range. */

#include "base/sw-cl.h"
#include "base/sw-size.h"
#include "slicer/sw-plain-range.h"

#define USUAL_GROUP_ITEMS 256
#define LEAST_GROUP_ITEMS 32 /* a warp; fewer leave most of a GPU's lanes idle */
#define MOST_DIMS 16

typedef struct {
  const char *name;
  size_t group_items;
  size_t kernel_items; /* NVIDIA understates this, so it binds only our own choice */
  size_t items[MOST_DIMS];
  size_t required[3];
} Limits;

static gboolean get_limits(const SwGroupRules *rules, Limits *limits, GError **error)
{
  if (!SW_CL(error, clGetDeviceInfo, rules->device, CL_DEVICE_MAX_WORK_ITEM_SIZES,
             sizeof limits->items, limits->items, NULL) ||
      !SW_CL(error, clGetDeviceInfo, rules->device, CL_DEVICE_MAX_WORK_GROUP_SIZE,
             sizeof limits->group_items, &limits->group_items, NULL))
    return FALSE;
  limits->name = rules->name;
  limits->kernel_items = limits->group_items;
  return !rules->kernel || (SW_CL(error, clGetKernelWorkGroupInfo, rules->kernel, rules->device,
                                  CL_KERNEL_WORK_GROUP_SIZE, sizeof limits->kernel_items,
                                  &limits->kernel_items, NULL) &&
                            SW_CL(error, clGetKernelWorkGroupInfo, rules->kernel, rules->device,
                                  CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof limits->required,
                                  limits->required, NULL));
}

/* Doubles the first side until a row fills a memory transaction, and then the shortest side. */
static void grow_by_doubling(SwRange *self, const Limits *limits, guint64 budget, gboolean divides)
{
  while (sw_extent_count(self->local) * 2 <= budget) {
    guint64 *chosen = NULL;

    for (guint d = 0; d < self->dims; d++) {
      guint64 side = self->local[d] * 2;

      if (side > MIN(limits->items[d], self->size[d]) ||
          (divides && (self->size[d] & (side - 1)) != 0))
        continue;
      if (!chosen || self->local[d] < *chosen)
        chosen = &self->local[d];
      if (d == 0 && side <= LEAST_GROUP_ITEMS)
        break;
    }
    if (!chosen)
      return;
    *chosen *= 2;
  }
}

static void grow_by_divisors(SwRange *self, const Limits *limits, guint64 budget)
{
  for (guint d = 0; d < self->dims; d++) {
    guint64 side = MIN(budget / (sw_extent_count(self->local) / self->local[d]), limits->items[d]);

    while (self->size[d] % side != 0)
      side--;
    self->local[d] = side;
  }
}

/* Depends on the device only through its limits, so that devices sharing a job agree. */
static void choose(SwRange *self, const Limits *limits, gboolean allows_edges)
{
  /* A small range may have slow items, and can only be sliced if it has many groups. */
  guint64 budget =
      CLAMP(sw_extent_count(self->size) / SW_STRIPES, LEAST_GROUP_ITEMS, USUAL_GROUP_ITEMS);

  budget = MIN(budget, limits->kernel_items);
  self->local[0] = self->local[1] = self->local[2] = 1;

  SwRange ragged = *self;
  grow_by_doubling(&ragged, limits, budget, FALSE);
  grow_by_doubling(self, limits, budget, TRUE);

  /* Edges cost launches, and on some drivers a compilation each. */
  guint64 ragged_items = sw_extent_count(ragged.local);
  gboolean is_good = sw_extent_count(self->local) >= MIN(ragged_items, 2 * LEAST_GROUP_ITEMS) &&
                     self->local[0] >= MIN(ragged.local[0], 8);
  if (is_good)
    return;
  if (sw_extent_count(self->local) < LEAST_GROUP_ITEMS)
    grow_by_divisors(self, limits, budget);

  /* An odd size misaligns memory, which only a small range can afford. */
  is_good = budget < USUAL_GROUP_ITEMS && sw_extent_count(self->local) > ragged_items / 2;
  if (allows_edges && !is_good)
    *self = ragged;
}

static gboolean check_side(SwRange *self, guint d, const Limits *limits, gboolean allows_edges,
                           GError **error)
{
  g_autofree char *size = sw_format_count(self->size[d]);
  g_autofree char *side = sw_format_count(self->local[d]);

  if (self->local[d] == 0 || self->local[d] > limits->items[d])
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The local size is %s in dimension %u, where the device allows 1 to %zu."),
                   side, d, limits->items[d]);
  if (limits->required[0] != 0 && self->local[d] != limits->required[d])
    return sw_fail(error, SW_ERROR_INPUT, _("Kernel “%s” requires the local size %zu,%zu,%zu."),
                   limits->name, limits->required[0], limits->required[1], limits->required[2]);
  if (self->size[d] % self->local[d] != 0 && !allows_edges)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The local size %s does not divide the size %s, which it must because kernel "
                     "“%s” may depend on its work-groups."),
                   side, size, limits->name);
  self->local[d] = MIN(self->local[d], self->size[d]);
  return TRUE;
}

static gboolean check_counts(const SwRange *self, const Limits *limits, GError **error)
{
  guint64 groups[3];

  if (sw_extent_count(self->local) > limits->group_items) {
    g_autofree char *count = sw_format_count(sw_extent_count(self->local));
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The local size of kernel “%s” makes work-groups of %s items, where the "
                     "device allows %zu."),
                   limits->name, count, limits->group_items);
  }
  for (guint d = 0; d < 3; d++)
    groups[d] = sw_divide_up(self->size[d], self->local[d]);
  if (sw_extent_count(groups) > SW_RANGE_MAX_GROUPS)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The size of kernel “%s” makes more than 2^44 work-groups, which is the most "
                     "that can be run."),
                   limits->name);
  return TRUE;
}

gboolean sw_range_fix_local(SwRange *self, const SwGroupRules *rules, GError **error)
{
  Limits limits = {0};

  if (!get_limits(rules, &limits, error))
    return FALSE;

  gboolean allows_edges = rules->allows_edges && limits.required[0] == 0;
  if (self->local[0] == 0 && limits.required[0] == 0)
    choose(self, &limits, allows_edges);
  else if (self->local[0] == 0)
    for (guint d = 0; d < 3; d++)
      self->local[d] = limits.required[d];

  for (guint d = 0; d < 3; d++)
    if (!check_side(self, d, &limits, allows_edges, error))
      return FALSE;
  return check_counts(self, &limits, error);
}
