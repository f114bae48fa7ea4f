/* The progress bar and its keys, on a pseudo-terminal. */

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "sw-test.h"

typedef struct {
  int master, slave;
  GPid pid;
} Terminal;

static void take_terminal(gpointer data)
{
  setsid();
  ioctl(STDIN_FILENO, TIOCSCTTY, 0);
}

static Terminal start(const char *const *args)
{
  g_auto(GStrv) env = g_environ_setenv(g_get_environ(), "TERM", "xterm", TRUE);
  Terminal self = {.master = posix_openpt(O_RDWR | O_NOCTTY)};

  g_assert_true(grantpt(self.master) == 0 && unlockpt(self.master) == 0);
  self.slave = open(ptsname(self.master), O_RDWR | O_NOCTTY);
  g_assert_true(g_spawn_async_with_fds(sw_test_path("."), (GStrv)args, env,
                                       G_SPAWN_DO_NOT_REAP_CHILD, take_terminal, NULL, &self.pid,
                                       self.slave, self.slave, self.slave, NULL));
  return self;
}

static void await(const Terminal *self, const char *text)
{
  g_autoptr(GString) shown = g_string_new(NULL);
  gint64 deadline_us = g_get_monotonic_time() + 2 * G_TIME_SPAN_MINUTE;

  while (!strstr(shown->str, text)) {
    GPollFD waiting = {.fd = self->master, .events = G_IO_IN};
    char c;
    if (g_get_monotonic_time() > deadline_us) {
      kill(self->pid, SIGKILL);
      g_error("“%s” never showed in: %s", text, shown->str);
    }
    if (g_poll(&waiting, 1, 100) == 1 && read(self->master, &c, 1) == 1)
      g_string_append_c(shown, c);
  }
}

static void press(const Terminal *self, char key, const char *text)
{
  g_assert_cmpint(write(self->master, &key, 1), ==, 1);
  await(self, text);
}

static void check_interrupted(const Terminal *self)
{
  struct termios modes;
  int status;

  g_assert_cmpint(waitpid(self->pid, &status, 0), ==, self->pid);
  g_assert_true(WIFEXITED(status));
  g_assert_cmpint(WEXITSTATUS(status), ==, 130);
  g_assert_cmpint(tcgetattr(self->slave, &modes), ==, 0);
  g_assert_cmpuint(modes.c_lflag & (ECHO | ICANON), ==, ECHO | ICANON);
  g_assert_false(g_file_test(sw_test_path("p.csv"), G_FILE_TEST_EXISTS));
  close(self->master);
  close(self->slave);
}

static void test_keys(void)
{
  const char *cli = g_getenv("SLICEWATCH_CLI");
  Terminal terminal = start((const char *const[]){cli, "run", "primes", "--size", "1e13", "--dir",
                                                  "run", "--csv", "p.csv", NULL});

  await(&terminal, "items/s");
  await(&terminal, "[b balanced]");
  press(&terminal, 'p', "paused");
  press(&terminal, 's', "[s smooth]");
  press(&terminal, 'p', "items/s");
  press(&terminal, 'q', "To go on: slicewatch-cli resume run --csv p.csv");
  check_interrupted(&terminal);

  terminal = start((const char *const[]){cli, "resume", "run", "--csv", "p.csv", NULL});
  await(&terminal, "items/s");
  press(&terminal, '\003', "To go on: slicewatch-cli resume run --csv p.csv");
  check_interrupted(&terminal);
}

static void test_stopped_search_is_exported(void)
{
  Terminal terminal = start((const char *const[]){g_getenv("SLICEWATCH_CLI"), "run", "tournament",
                                                  "--size", "4", "--csv", "best.csv", NULL});
  g_autofree char *schedule = NULL;

  await(&terminal, "best 20");
  press(&terminal, '\003', "Wrote 12 rows to best.csv");
  check_interrupted(&terminal);
  schedule = sw_test_read(sw_test_path("best.csv"));
  sw_assert_contains(schedule, "round,home,away");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/terminal/keys", test_keys);
  g_test_add_func("/terminal/stopped-search-is-exported", test_stopped_search_is_exported);
  return g_test_run();
}
