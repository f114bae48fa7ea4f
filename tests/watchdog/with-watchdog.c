/* Runs a command with the emulated GPU as its only OpenCL device. */

#include "sw-test-watchdog.h"

#include <sys/wait.h>

static GPid child;

static void pass_on(int number)
{
  kill(child, number);
}

static int run(char **command)
{
  g_autoptr(GError) error = NULL;
  if (!g_spawn_async(NULL, command, NULL,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_DO_NOT_REAP_CHILD,
                     NULL, NULL, &child, &error)) {
    g_printerr("%s\n", error->message);
    return 127;
  }
  /* A terminal sends Ctrl-C to the child itself. */
  sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = pass_on, .sa_flags = SA_RESTART}, NULL);

  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(int argc, char **argv)
{
  SwTestWatchdog watchdog = {0};
  g_autofree char *manner = NULL;
  const GOptionEntry entries[] = {
      {"limit-ms", 0, 0, G_OPTION_ARG_INT, &watchdog.limit_ms, "The limit (2000)", "MS"},
      {"manner", 0, 0, G_OPTION_ARG_STRING, &manner,
       "nvidia, intel, abort, hang, silent or silent-once", "NAME"},
      {"kill-at", 0, 0, G_OPTION_ARG_INT, &watchdog.kill_at, "Kill this launch, however short",
       "N"},
      {"skew", 0, 0, G_OPTION_ARG_NONE, &watchdog.skews_times,
       "Make event times 42 times too short", NULL},
      {"no-monitor", 0, 0, G_OPTION_ARG_NONE, &watchdog.has_no_monitor, "Unplug the monitor", NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) options = g_option_context_new("COMMAND [ARGUMENT...]");
  g_autoptr(GError) error = NULL;
  g_option_context_add_main_entries(options, entries, NULL);
  g_option_context_set_strict_posix(options, TRUE);
  if (!g_option_context_parse(options, &argc, &argv, &error) || argc < 2) {
    g_printerr("%s\n", error ? error->message : "Name a command to run.");
    return 2;
  }

  g_autofree char *folder = g_dir_make_tmp("slicewatch-watchdog-XXXXXX", NULL);
  watchdog.folder = folder;
  watchdog.manner = manner;
  sw_test_watchdog_apply(&watchdog);

  int status = run(argv + 1);
  g_printerr("Launches killed by the emulated watchdog: %u\n",
             sw_test_watchdog_count_kills(&watchdog));
  sw_test_remove_tree(folder);
  return status;
}
