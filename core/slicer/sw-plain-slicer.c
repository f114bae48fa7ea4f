#include "slicer/sw-plain-slicer.h"

#include <math.h>

/* Some drivers take no larger launch, and mistake no smaller offset. */
#define MOST_LAUNCH_ITEMS G_MAXINT32
#define MOST_NATIVE_OFFSET (1u << 29)

#define GROUPS_PER_UNIT 8 /* about so many run at once on each of a GPU's compute units */

void sw_plain_slicer_init(SwPlainSlicer *self, cl_kernel kernel, const SwDevice *device)
{
  *self = (SwPlainSlicer){.kernel = kernel};
  for (guint i = 0; i < SW_RANGE_MAX_BOXES; i++)
    self->sizers[i].wave = device->kind == SW_DEVICE_GPU ? device->compute_units : 0;
}

void sw_plain_slicer_forget(SwPlainSlicer *self)
{
  for (guint i = 0; i < SW_RANGE_MAX_BOXES; i++)
    sw_sizer_forget(&self->sizers[i]);
}

void sw_plain_slicer_doubt(SwPlainSlicer *self, double probe_ms)
{
  for (guint i = 0; i < self->n_boxes; i++) {
    SwSizer *sizer = &self->sizers[self->boxes[i].edges];
    double full = (double)MAX(sizer->wave * GROUPS_PER_UNIT, 1);
    double probe = MAX(probe_ms / sizer->unit_ms, full);

    /* A sizer may launch four times what it has seen. */
    if (sizer->reach > 0 && (double)self->boxes[i].stripes.units > MAX(probe, 16 * full))
      sizer->reach = MIN(sizer->reach, (guint64)ceil(probe / 4));
  }
}

void sw_plain_slicer_start(SwPlainSlicer *self, const SwRange *range, SwInterval band)
{
  for (guint d = 0; d < 3; d++) {
    gboolean is_same = range->local[d] == self->range.local[d];

    /* Another size gives the edges another shape. */
    for (guint edges = 0; edges < SW_RANGE_MAX_BOXES; edges++)
      if (!is_same || (edges >> d & 1 && range->size[d] != self->range.size[d]))
        sw_sizer_forget(&self->sizers[edges]);
  }
  self->range = *range;
  self->n_boxes = sw_range_cut(range, band, self->boxes);
  self->place = (SwPlainPlace){0};
}

gboolean sw_plain_slicer_is_done(const SwPlainSlicer *self)
{
  return self->place.box >= self->n_boxes;
}

SwSizer *sw_plain_slicer_get_sizer(SwPlainSlicer *self)
{
  return &self->sizers[self->boxes[self->place.box].edges];
}

static guint64 get_most_groups(const SwBox *box)
{
  return MOST_LAUNCH_ITEMS / sw_extent_count(box->local);
}

static SwLattice get_whole(const SwBox *box)
{
  return (SwLattice){
      .positions = {0, sw_stripes_end(&box->stripes)}, .columns = box->stripes.units, .rows = 1};
}

static gboolean is_native(const SwPlainSlicer *self, const SwLattice *lattice)
{
  const SwRange *range = &self->range;

  return self->takes_native &&
         lattice->columns * sw_extent_count(range->local) == sw_extent_count(range->size) &&
         (range->offset[0] | range->offset[1] | range->offset[2]) < MOST_NATIVE_OFFSET &&
         sw_extent_count(range->size) < MOST_NATIVE_OFFSET && self->n_boxes == 1;
}

static gboolean enqueue_lattice(const SwPlainSlicer *self, const SwBox *box,
                                const SwLattice *lattice, cl_command_queue queue, cl_event *event,
                                GError **error)
{
  const SwRange *range = &self->range;
  SwPlainLaunch launch;
  guint dims = 3;

  if (is_native(self, lattice)) {
    dims = range->dims;
    for (guint d = 0; d < 3; d++) {
      launch.offset[d] = range->offset[d];
      launch.global[d] = range->size[d];
      launch.local[d] = range->local[d];
    }
  } else {
    launch = sw_plain_launch_make(range, self->is_fixed, box, lattice);
  }
  return SW_CL(error, clEnqueueNDRangeKernel, queue, self->kernel, dims, launch.offset,
               launch.global, launch.local, 0, NULL, event);
}

static guint64 count_groups_before(const SwStripes *stripes, guint64 position)
{
  guint64 count = 0;

  for (guint stripe = 0; stripe < SW_STRIPES; stripe++) {
    SwInterval groups = sw_stripes_units(stripes, (SwInterval){0, position}, stripe);
    count += groups.end - groups.first;
  }
  return count;
}

/* The first lattice from `position` on that holds anything; one with no rows if there is none. */
static SwLattice take(const SwBox *box, guint64 position, guint64 groups)
{
  const SwStripes *stripes = &box->stripes;
  guint64 end = sw_stripes_end(stripes);
  /* A small range leaves most stripes empty, and so most positions. */
  guint64 used_stripes = (stripes->units - 1) / stripes->length + 1;
  guint64 most_positions = groups * SW_STRIPES / used_stripes;
  SwLattice lattice = {0};

  /* Lattices come in few sizes and are seldom quite full, so twice the last one would fall just
   * short of the next size, and slices would never grow. */
  most_positions += MIN(most_positions / 16, SW_STRIPES / 8);
  most_positions = MIN(most_positions, get_most_groups(box));

  for (; position < end && lattice.rows == 0; position = lattice.positions.end)
    lattice = sw_stripes_take(stripes, (SwInterval){position, end}, most_positions);
  return lattice;
}

SwLattice sw_plain_slicer_take(SwPlainSlicer *self, guint64 groups)
{
  const SwBox *box = &self->boxes[self->place.box];

  groups = MIN(groups, get_most_groups(box));
  SwLattice lattice = self->place.position == 0 && groups >= box->stripes.units
                          ? get_whole(box)
                          : take(box, self->place.position, groups);

  self->place.position = lattice.positions.end;
  if (take(box, self->place.position, groups).rows == 0)
    self->place = (SwPlainPlace){.box = self->place.box + 1};
  return lattice;
}

gboolean sw_plain_slicer_enqueue(SwPlainSlicer *self, SwLaunch *launch, GError **error)
{
  const SwBox *box = &self->boxes[self->place.box];
  SwLattice lattice = sw_plain_slicer_take(self, launch->units);

  launch->units = lattice.columns * lattice.rows;
  launch->slice.items = launch->units * sw_extent_count(box->local);
  return enqueue_lattice(self, box, &lattice, launch->queue, &launch->first, error);
}

guint64 sw_plain_slicer_count_groups(const SwPlainSlicer *self)
{
  guint64 count = 0;

  for (guint i = 0; i < self->n_boxes; i++)
    count += self->boxes[i].stripes.units;
  return count;
}

guint64 sw_plain_slicer_count_items_done(const SwPlainSlicer *self)
{
  guint64 count = 0;

  for (guint i = 0; i < self->n_boxes && i <= self->place.box; i++) {
    const SwBox *box = &self->boxes[i];

    count += sw_extent_count(box->local) *
             (i < self->place.box ? box->stripes.units
                                  : count_groups_before(&box->stripes, self->place.position));
  }
  return count;
}

double sw_plain_slicer_estimate_whole_ms(const SwPlainSlicer *self, double target_ms)
{
  double time_ms = 0;

  for (guint i = 0; i < self->n_boxes; i++) {
    const SwBox *box = &self->boxes[i];
    const SwSizer *sizer = &self->sizers[box->edges];

    if (sizer->reach == 0 ||
        box->stripes.units > MIN(sw_sizer_next(sizer, target_ms, target_ms), get_most_groups(box)))
      return INFINITY;
    time_ms += sizer->unit_ms * (double)box->stripes.units;
  }
  return time_ms;
}

gboolean sw_plain_slicer_enqueue_whole(const SwPlainSlicer *self, cl_command_queue queue,
                                       cl_event *first, cl_event *last, GError **error)
{
  for (guint i = 0; i < self->n_boxes; i++) {
    SwLattice lattice = get_whole(&self->boxes[i]);
    cl_event *event = i == 0 && first ? first : i == self->n_boxes - 1 ? last : NULL;

    if (!enqueue_lattice(self, &self->boxes[i], &lattice, queue, event, error))
      return FALSE;
  }
  return TRUE;
}
