#include "device/sw-linux.h"

#include <math.h>

#define NO_LIMIT INFINITY
#define I915_REQUEST_TIMEOUT_MS 20000

typedef struct {
  double ms;
  const char *source; /* not yet translated */
} Limit;

/* Refines `usual` from the system's settings. */
typedef Limit (*ReadLimit)(const SwCard *card, Limit usual);

static gboolean kernel_is_at_least(guint64 major, guint64 minor)
{
  g_autofree char *release = sw_sysfs_read("/proc/sys/kernel", "osrelease");
  if (!release)
    return TRUE;
  char *rest;
  guint64 its_major = g_ascii_strtoull(release, &rest, 10);
  guint64 its_minor = *rest == '.' ? g_ascii_strtoull(rest + 1, NULL, 10) : 0;
  return its_major > major || (its_major == major && its_minor >= minor);
}

static double parse_lockup_timeout(const char *text, double default_ms)
{
  gint64 ms = text ? g_ascii_strtoll(text, NULL, 0) : 0;
  return ms == 0 ? default_ms : ms < 0 ? NO_LIMIT : (double)ms;
}

/* Mesa may use the graphics ring or a compute ring, so the shorter of their limits counts. */
static Limit read_amdgpu(const SwCard *card, Limit usual)
{
  gboolean is_recent = kernel_is_at_least(6, 19);
  double default_ms = is_recent ? usual.ms : 10000;
  g_autofree char *setting = sw_sysfs_read("/sys/module/amdgpu/parameters", "lockup_timeout");
  if (!setting || !*setting)
    return (Limit){default_ms, usual.source};

  g_auto(GStrv) values = g_strsplit(setting, ",", 3);
  /* Older kernels do not apply a lone value to the compute rings. */
  const char *compute = !values[1] && is_recent ? values[0] : values[1];
  return (Limit){
      MIN(parse_lockup_timeout(values[0], default_ms), parse_lockup_timeout(compute, default_ms)),
      N_("amdgpu’s lockup_timeout setting")};
}

/* The least value of the file `name` among the engines that run kernels, which are the render and
 * compute engines: NO_LIMIT if all are 0, and 0 if there is no such file. */
static double read_engines(const SwCard *card, const char *pattern, const char *name)
{
  double least = 0;
  g_auto(GStrv) engines = sw_sysfs_find(card->folder, pattern);
  for (char **engine = engines; *engine; engine++) {
    g_autofree char *text = sw_sysfs_read(*engine, name);
    if (!text)
      continue;
    double ms = g_ascii_strtod(text, NULL);
    ms = ms > 0 ? ms : NO_LIMIT;
    least = least > 0 ? MIN(least, ms) : ms;
  }
  return least;
}

static Limit read_i915(const SwCard *card, Limit usual)
{
  const char *engines = "drm/card*/engine/[rc]cs*";
  Limit limit = {read_engines(card, engines, "preempt_timeout_ms"),
                 N_("i915’s preempt_timeout_ms setting")};
  if (limit.ms == NO_LIMIT)
    limit = (Limit){read_engines(card, engines, "heartbeat_interval_ms"),
                    N_("i915’s heartbeat_interval_ms setting")};
  if (limit.ms > I915_REQUEST_TIMEOUT_MS)
    return (Limit){I915_REQUEST_TIMEOUT_MS, N_("i915’s default limit for one request")};
  return limit.ms > 0 ? limit : usual;
}

static Limit read_xe(const SwCard *card, Limit usual)
{
  double ms = read_engines(card, "tile*/gt*/engines/[rc]cs", "job_timeout_ms");
  return ms > 0 ? (Limit){ms, N_("xe’s job_timeout_ms setting")} : usual;
}

#define ANY_RUNTIME SW_RUNTIME_OTHER

/* The first row that fits is used. */
static const struct {
  SwRuntime runtime;
  const char *driver; /* a pattern for the kernel driver's name */
  Limit usual;
  ReadLimit read;
} stacks[] = {
    {SW_RUNTIME_ROCM, "*", {NO_LIMIT, N_("ROCm’s queues have no timeout")}, NULL},
    {ANY_RUNTIME, "amdgpu", {2000, N_("amdgpu’s default on this kernel")}, read_amdgpu},
    {ANY_RUNTIME, "i915", {640, N_("i915’s default time to yield")}, read_i915},
    {SW_RUNTIME_INTEL, "xe", {NO_LIMIT, N_("Intel’s runtime has no timeout on xe")}, NULL},
    {ANY_RUNTIME, "xe", {5000, N_("xe’s default job timeout")}, read_xe},
    {ANY_RUNTIME, "panfrost", {500, N_("fixed in the panfrost driver")}, NULL},
    {ANY_RUNTIME, "panthor", {5000, N_("fixed in the panthor driver")}, NULL},
    {ANY_RUNTIME, "v3d", {500, N_("fixed in the v3d driver")}, NULL},
    /* The render node of msm hangs on a display controller (msm_dpu, msm-mdss) or on the GPU. */
    {ANY_RUNTIME, "msm*", {500, N_("fixed in the msm driver")}, NULL},
    {ANY_RUNTIME, "adreno", {500, N_("fixed in the msm driver")}, NULL},
};

/* A time of 0 means unknown. */
static Limit find_limit(const SwDevice *device, const SwWatchdogClues *clues, const SwCard *card)
{
  if (device->kind == SW_DEVICE_CPU)
    return (Limit){NO_LIMIT, N_("it is a CPU")};
  if (clues->timeout_flag == SW_ANSWER_YES)
    return (Limit){7000, N_("NVIDIA’s driver reports a limit; 7 s is usual on Linux")};
  if (clues->timeout_flag == SW_ANSWER_NO)
    return (Limit){NO_LIMIT, N_("NVIDIA’s driver reports no limit")};

  for (gsize i = 0; i < G_N_ELEMENTS(stacks); i++)
    if ((stacks[i].runtime == ANY_RUNTIME || stacks[i].runtime == clues->runtime) &&
        g_pattern_match_simple(stacks[i].driver, card->driver ? card->driver : ""))
      return stacks[i].read ? stacks[i].read(card, stacks[i].usual) : stacks[i].usual;
  return (Limit){0, N_("its driver is not one that Slicewatch knows")};
}

void sw_watchdog_detect(SwDevice *device, const SwWatchdogClues *clues, gboolean wants_display)
{
  g_auto(SwCard) card = sw_card_find(device, clues);
  Limit limit = find_limit(device, clues, &card);
  device->has_limit = limit.ms == NO_LIMIT ? SW_ANSWER_NO
                      : limit.ms > 0       ? SW_ANSWER_YES
                                           : SW_ANSWER_UNKNOWN;
  device->limit_ms = device->has_limit == SW_ANSWER_YES ? limit.ms : 0;
  device->limit_source = g_strdup(_(limit.source));
  if (wants_display)
    sw_display_detect(device, clues, &card);
}
