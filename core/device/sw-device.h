#pragma once

#include "base/sw-cl.h"

typedef enum {
  SW_ANSWER_UNKNOWN,
  SW_ANSWER_NO,
  SW_ANSWER_YES,
} SwAnswer;

typedef enum {
  SW_DEVICE_GPU,
  SW_DEVICE_CPU,
  SW_DEVICE_OTHER,
} SwDeviceKind;

/* What is known of one device. Plain data, apart from `handle`. */
typedef struct {
  char *id; /* what --device takes: "gpu0", "cpu0" */
  char *name;
  char *vendor;
  char *platform;
  char *driver_version;
  SwDeviceKind kind;
  guint compute_units;
  guint lanes_per_unit; /* a rough figure, to compare devices of different makes */
  guint clock_mhz;
  guint64 memory_bytes;
  guint64 max_buffer_bytes;
  guint64 max_constant_bytes;
  guint64 local_memory_bytes;
  guint64 max_group_size;
  gboolean has_double;
  char *pci_address; /* "0000:01:00.0", or NULL */
  char *same_as;     /* the id of the same physical device on a preferred platform, or NULL */

  SwAnswer has_limit;
  double limit_ms;      /* 0 unless `has_limit` is yes */
  char *limit_source;   /* how we know */
  SwAnswer has_display; /* a separate question from the limit */
  char *display_source;

  gboolean compiles_at_launch;      /* a launch may wait for a compiler before it is CL_RUNNING */
  gboolean aborts_on_overlap;       /* one kernel must not run on two queues at once */
  gboolean overlaps_shared_buffers; /* two queues writing one buffer are tested to be right */

  cl_device_id handle; /* NULL in a description that came from another process */
} SwDevice;

/* Every device of every platform, as SwDevice; empty if there is none. Loads the drivers, which
 * can take seconds. */
GPtrArray *sw_device_discover(void);

/* Describes one device that the caller found; its `id` is NULL. */
SwDevice *sw_device_describe(cl_device_id handle);

/* The same, but with the display left unknown, since asking can take 10 ms. */
SwDevice *sw_device_describe_for_slicing(cl_device_id handle);

SwDevice *sw_device_copy(const SwDevice *self);
void sw_device_free(SwDevice *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwDevice, sw_device_free)

/* The device with this id, or for NULL or "" the fastest GPU, else the CPU. Borrowed from
 * `devices`. The error names the ids that there are. */
SwDevice *sw_device_choose(GPtrArray *devices, const char *id, GError **error);

/* The limit to work under: the known one; 500 ms for a GPU whose limit is unknown; 0 for none. */
double sw_device_get_working_limit_ms(const SwDevice *self);

/* Replaces what was detected with a limit that the user states; 0 states that there is none. */
void sw_device_state_limit(SwDevice *self, double limit_ms);

/* The limit, the display and what Slicewatch does about them, in plain sentences. NULL if there is
 * nothing to warn of. */
char *sw_device_get_warning(const SwDevice *self);

/* "unknown", "no", "yes"; "gpu", "cpu", "other". Not translated. */
const char *sw_answer_get_name(SwAnswer answer);
const char *sw_device_kind_get_name(SwDeviceKind kind);

/* The form that `slicewatch-cli devices --json` prints, and its inverse. */
char *sw_device_list_to_json(GPtrArray *devices);
GPtrArray *sw_device_list_from_json(const char *json, GError **error);
