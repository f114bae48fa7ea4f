#pragma once

#include "sw-test.h"

/* The emulated watchdog of tests/watchdog. Under it the only OpenCL device is gpu0, “Emulated GPU”:
 * PoCL, presented as an amdgpu card with a monitor and a run-time limit. All zeros is valid. */
typedef struct {
  int limit_ms; /* 0 is 2000 */
  /* What a program sees after a kill; NULL is "nvidia".
   *   nvidia, intel  that maker's error codes, from every call and every context of the process
   *   abort          abort()
   *   hang           no event completes and no wait returns
   *   silent         success, though half of the launch and every later kernel is left undone
   *   silent-once    the same, but later kernels run */
  const char *manner;
  int kill_at; /* kill a process's Nth launch, or the next that has two work-groups; 0 for none */
  int kill_times;       /* how many processes that happens to; 0 is 1 */
  gboolean skews_times; /* event times read 42 times too short */
  gboolean has_no_monitor;
  const char *folder; /* for its files; NULL is one in the current test's scratch folder */
} SwTestWatchdog;

/* NAME=VALUE strings for sw_test_cli_with(). Starts the count of kills afresh. */
GStrv sw_test_watchdog_env(const SwTestWatchdog *self);

/* Sets those variables in this process, which must not have called OpenCL yet. */
void sw_test_watchdog_apply(const SwTestWatchdog *self);

guint sw_test_watchdog_count_kills(const SwTestWatchdog *self);

/* Writes one line to `path` in a made-up system under `root`. */
void sw_test_sysfs_write(const char *root, const char *path, const char *line);

/* Gives the device whose sysfs folder is `path` a kernel driver. */
void sw_test_sysfs_bind(const char *root, const char *path, const char *driver);
