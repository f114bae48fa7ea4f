#pragma once

#include "base/sw-stripes.h"
#include "program/sw-source.h"

#include <CL/cl.h>

/* The range of a plain kernel. Past `dims`, sizes are 1 and offsets 0. */
typedef struct {
  guint dims;
  guint64 size[3];
  guint64 local[3]; /* no larger than the size */
  guint64 offset[3];
} SwRange;

#define SW_RANGE_MAX_GROUPS (G_GUINT64_CONSTANT(1) << 44)
#define SW_RANGE_MAX_BOXES 8

/* A part of a range whose work-groups have one shape. Where the local size does not divide the
 * size, the remainder forms an *edge* of narrower groups. Groups are numbered along rows. */
typedef struct {
  guint edges; /* a bit for each dimension in which the box is the edge */
  guint64 local[3];
  guint64 groups[3];
  guint64 first_group; /* of those that are to be run; 0 unless a band was asked for */
  SwStripes stripes;   /* of those groups */
} SwBox;

/* The work-items of a range or a group; G_MAXUINT64 if there are more. */
guint64 sw_extent_count(const guint64 extent[3]);

gboolean sw_range_has_edges(const SwRange *self);

/* A *layer* is one work-group thick in the last dimension. */
guint64 sw_range_count_layers(const SwRange *self);

/* Cuts a band of layers, or SW_EVERYTHING, into boxes. Returns how many. */
guint sw_range_cut(const SwRange *self, SwInterval band, SwBox boxes[SW_RANGE_MAX_BOXES]);

/* What a source might notice of how its range is launched. */
typedef struct {
  gboolean sees_groups;
  gboolean sees_range; /* its global size or offset */
  gboolean has_local_memory;
} SwSight;

SwSight sw_sight_make(const SwSource *source);

typedef struct {
  const char *name; /* of the kernel */
  cl_kernel kernel; /* NULL: heed the device's limits alone */
  cl_device_id device;
  gboolean allows_edges;
} SwGroupRules;

/* Fills in the local size if it is zeros, or else checks it. Fails with SW_ERROR_INPUT. */
gboolean sw_range_fix_local(SwRange *self, const SwGroupRules *rules, GError **error);
