/* Decides when a launch is killed. */

#include "sw-emulator.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static const SwManner manners[] = {
    {"nvidia", SW_KILL_ERRORS, CL_INVALID_COMMAND_QUEUE, -9999, CL_OUT_OF_RESOURCES, -9999},
    {"intel", SW_KILL_ERRORS, CL_OUT_OF_RESOURCES, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
     CL_OUT_OF_RESOURCES, -777},
    {"abort", .kill = SW_KILL_ABORT},
    {"hang", SW_KILL_HANG, .event_status = CL_RUNNING},
    {"silent", .kill = SW_KILL_SILENT},
    {"silent-once", .kill = SW_KILL_SILENT_ONCE},
};

typedef struct {
  cl_event event;
  gint64 started_us; /* 0 until it is seen running */
  gboolean is_doomed;
} Launch;

static struct {
  const SwManner *manner;
  const char *folder;
  guint64 limit_ms, kill_at, kill_times;
} settings;

static struct {
  GMutex lock;
  GCond has_launches;
  GQueue launches;
  GThread *thread;
  guint64 launch_count;
  cl_ulong killed_start_ns;
  gboolean has_claimed, is_cut_off, is_exiting;
} state;

static guint64 get_number(const char *variable)
{
  const char *text = g_getenv(variable);
  return text ? g_ascii_strtoull(text, NULL, 10) : 0;
}

void sw_emulator_init(void)
{
  const char *manner = g_getenv("SW_WATCHDOG_MANNER");
  for (gsize i = 0; i < G_N_ELEMENTS(manners); i++)
    if (g_strcmp0(manners[i].name, manner) == 0)
      settings.manner = &manners[i];
  settings.folder = g_intern_string(g_getenv("SW_WATCHDOG_FOLDER"));
  if (!settings.manner || !settings.folder)
    g_error("The emulated watchdog needs a folder and a manner that it knows.");
  settings.limit_ms = get_number("SW_WATCHDOG_LIMIT_MS");
  settings.kill_at = get_number("SW_WATCHDOG_KILL_AT");
  settings.kill_times = get_number("SW_WATCHDOG_KILL_TIMES");
}

const SwManner *sw_emulator_get_manner(void)
{
  return settings.manner;
}

static void log_kill(const char *cause)
{
  g_autofree char *path = g_build_filename(settings.folder, "kills", NULL);
  FILE *log = fopen(path, "ae");
  g_assert_nonnull(log);
  fprintf(log, "%" G_GINT64_FORMAT " %s\n", g_get_monotonic_time(), cause);
  fclose(log);
}

/* The forced kills are shared by every process that has the same folder. */
static gboolean take_ticket(void)
{
  for (guint i = 0; i < settings.kill_times; i++) {
    g_autofree char *path = g_strdup_printf("%s/ticket-%u", settings.folder, i);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0)
      return close(file) == 0;
  }
  settings.kill_times = 0;
  return FALSE;
}

gboolean sw_emulator_claim_kill(gboolean can_be_cut)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state.lock);
  state.launch_count++;
  if (!settings.kill_at || state.launch_count < settings.kill_at || state.has_claimed ||
      !can_be_cut || !take_ticket())
    return FALSE;
  state.has_claimed = TRUE;
  log_kill("forced");
  return TRUE;
}

gboolean sw_emulator_skips_kernels(void)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state.lock);
  return state.has_claimed && settings.manner->kill != SW_KILL_SILENT_ONCE;
}

static cl_ulong get_time_ns(cl_event event, cl_profiling_info name, cl_ulong fallback_ns)
{
  cl_ulong time_ns;
  return sw_below->clGetEventProfilingInfo(event, name, sizeof time_ns, &time_ns, NULL) ==
                 CL_SUCCESS
             ? time_ns
             : fallback_ns;
}

gboolean sw_emulator_precedes_kill(cl_event event)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state.lock);
  return get_time_ns(event, CL_PROFILING_COMMAND_END, G_MAXUINT64) < state.killed_start_ns;
}

static void cut_off(const Launch *launch)
{
  state.killed_start_ns = get_time_ns(launch->event, CL_PROFILING_COMMAND_START, 0);
  state.is_cut_off = TRUE;
  if (settings.manner->kill != SW_KILL_ABORT)
    return;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  fputs("Emulated watchdog: the context is lost; aborting.\n", stderr);
  abort();
}

/* TRUE once the launch needs no more watching. */
static gboolean check_launch(Launch *launch)
{
  cl_int status = CL_COMPLETE;
  sw_below->clGetEventInfo(launch->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                           NULL);
  gint64 now_us = g_get_monotonic_time();
  if (status == CL_RUNNING && !launch->started_us)
    launch->started_us = now_us;

  if (status <= CL_COMPLETE) {
    if (launch->is_doomed && settings.manner->kill < SW_KILL_SILENT)
      cut_off(launch);
    return TRUE;
  }
  if (status == CL_RUNNING && (guint64)(now_us - launch->started_us) > settings.limit_ms * 1000) {
    log_kill("limit");
    cut_off(launch);
  }
  return FALSE;
}

static void check_launches(void)
{
  for (guint left = state.launches.length; left > 0 && !state.is_cut_off; left--) {
    Launch *launch = g_queue_pop_head(&state.launches);
    if (check_launch(launch)) {
      sw_below->clReleaseEvent(launch->event);
      g_free(launch);
    } else {
      g_queue_push_tail(&state.launches, launch);
    }
  }
}

gboolean sw_emulator_is_cut_off(void)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state.lock);
  check_launches();
  return state.is_cut_off;
}

static gpointer keep_watch(gpointer unused)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state.lock);
  while (!state.is_cut_off && !state.is_exiting) {
    check_launches();
    gint64 rest_us = state.launches.length ? 5 * G_TIME_SPAN_MILLISECOND : G_TIME_SPAN_HOUR;
    g_cond_wait_until(&state.has_launches, &state.lock, g_get_monotonic_time() + rest_us);
  }
  return NULL;
}

/* The thread must be gone before PoCL is torn down. */
static void stop_watching(void)
{
  g_mutex_lock(&state.lock);
  state.is_exiting = TRUE;
  g_cond_signal(&state.has_launches);
  g_mutex_unlock(&state.lock);
  g_thread_join(state.thread);
}

void sw_emulator_watch(cl_event launch, gboolean is_doomed)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state.lock);
  if (!state.thread) {
    state.thread = g_thread_new("watchdog", keep_watch, NULL);
    g_assert_cmpint(atexit(stop_watching), ==, 0);
  }
  sw_below->clRetainEvent(launch);
  g_queue_push_tail(&state.launches, g_memdup2(&(Launch){launch, 0, is_doomed}, sizeof(Launch)));
  if (state.launches.length == 1)
    g_cond_signal(&state.has_launches);
}
