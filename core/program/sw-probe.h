#pragma once

#include "base/sw-type.h"
#include "program/sw-program.h"

/* A kernel, added to a user's source, that asks the compiler about types. Its one work-item writes
 * constants; none of the user's code runs. */
typedef struct SwProbe SwProbe;

#define SW_PROBE_KERNEL "sw_probe"

typedef struct {
  gboolean is_reached; /* the question's conditions held; all else is zero if not */
  SwType type;         /* of the value, or of an array's elements; raw bytes if not built in */
  guint size_bytes;
  guint offset_bytes;
  guint alignment_bytes;
  gboolean is_array;
} SwProbeAnswer;

SwProbe *sw_probe_new(void);
void sw_probe_free(SwProbe *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwProbe, sw_probe_free)

/* These return the question's number. `condition` is for an #if. `path` leads to a field of
 * `struct_type` that has `ranks` [] pairs. */
guint sw_probe_ask_type(SwProbe *self, const char *condition, const char *type_name);
guint sw_probe_ask_field(SwProbe *self, const char *condition, const char *struct_type,
                         const char *path, guint ranks);

gboolean sw_probe_is_empty(const SwProbe *self);

/* Builds `source` between the prelude and the probe, and answers every question. The caller
 * releases the program, whose kernels' parameters can be asked for. */
cl_program sw_probe_run(SwProbe *self, const SwCompute *compute, const SwSource *source,
                        const char *prelude, GError **error);

SwProbeAnswer sw_probe_get_answer(const SwProbe *self, guint question);
