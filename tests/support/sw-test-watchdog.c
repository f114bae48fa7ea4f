#include "sw-test-watchdog.h"

#include <unistd.h>

#define CARD "/sys/bus/pci/devices/0000:01:00.0"

static char *make_room_for(const char *root, const char *path, const char *name)
{
  char *full = g_build_filename(root, path, name, NULL);
  g_autofree char *folder = g_path_get_dirname(full);
  g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
  return full;
}

void sw_test_sysfs_write(const char *root, const char *path, const char *line)
{
  g_autofree char *full = make_room_for(root, path, NULL);
  g_autofree char *text = g_strconcat(line, "\n", NULL);
  g_assert_true(
      g_file_set_contents_full(full, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

void sw_test_sysfs_bind(const char *root, const char *path, const char *driver)
{
  g_autofree char *link = make_room_for(root, path, "driver");
  g_autofree char *target = g_build_filename("../../../bus/drivers", driver, NULL);
  g_assert_no_errno(symlink(target, link));
}

static const char *get_folder(const SwTestWatchdog *self)
{
  return self->folder ? self->folder : sw_test_path("watchdog");
}

GStrv sw_test_watchdog_env(const SwTestWatchdog *self)
{
  const char *folder = get_folder(self);
  g_autofree char *limit = g_strdup_printf("%d", self->limit_ms ? self->limit_ms : 2000);
  sw_test_remove_tree(folder);
  sw_test_sysfs_bind(folder, CARD, "amdgpu");
  sw_test_sysfs_write(folder, "/proc/sys/kernel/osrelease", "6.19.0");
  sw_test_sysfs_write(folder, "/sys/module/amdgpu/parameters/lockup_timeout", limit);
  sw_test_sysfs_write(folder, CARD "/drm/card0/card0-DP-1/status",
                      self->has_no_monitor ? "disconnected" : "connected");

  char *variables[] = {
      g_strconcat("OPENCL_LAYERS=", SW_WATCHDOG_LAYER, NULL),
      g_strconcat("SLICEWATCH_SYSROOT=", folder, NULL),
      g_strconcat("SW_WATCHDOG_FOLDER=", folder, NULL),
      g_strconcat("SW_WATCHDOG_LIMIT_MS=", limit, NULL),
      g_strconcat("SW_WATCHDOG_MANNER=", self->manner ? self->manner : "nvidia", NULL),
      g_strdup_printf("SW_WATCHDOG_KILL_AT=%d", self->kill_at),
      g_strdup_printf("SW_WATCHDOG_KILL_TIMES=%d", MAX(self->kill_times, 1)),
      g_strdup_printf("SW_WATCHDOG_SKEW=%d", !!self->skews_times),
      NULL,
  };
  return g_memdup2(variables, sizeof variables);
}

void sw_test_watchdog_apply(const SwTestWatchdog *self)
{
  g_auto(GStrv) variables = sw_test_watchdog_env(self);
  for (char **variable = variables; *variable; variable++) {
    g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
    g_setenv(parts[0], parts[1], TRUE);
  }
}

guint sw_test_watchdog_count_kills(const SwTestWatchdog *self)
{
  g_autofree char *path = g_build_filename(get_folder(self), "kills", NULL);
  g_autofree char *log = NULL;
  guint count = 0;
  if (g_file_get_contents(path, &log, NULL, NULL))
    for (const char *c = log; *c; c++)
      count += *c == '\n';
  return count;
}
