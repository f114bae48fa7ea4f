#include "sw-terminal.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "sw-cli.h"

#define PATIENCE_S 2

static volatile sig_atomic_t is_interrupted, has_keys;
static struct termios saved_modes;
static gboolean is_showing;

static gboolean is_in_foreground(int fd)
{
  pid_t group = tcgetpgrp(fd);

  return group == getpgrp() || (group < 0 && isatty(fd));
}

void sw_terminal_release_keys(void)
{
  if (has_keys && is_in_foreground(STDIN_FILENO))
    tcsetattr(STDIN_FILENO, TCSANOW, &saved_modes);
  has_keys = FALSE;
}

/* Launchers often signal both a process and its group, so a quick second signal means nothing. */
static void on_signal(int number)
{
  static time_t first_s;
  struct timespec now;

  clock_gettime(CLOCK_MONOTONIC, &now);
  if (!is_interrupted) {
    first_s = now.tv_sec;
    is_interrupted = TRUE;
  } else if (now.tv_sec > first_s + PATIENCE_S) {
    sw_terminal_release_keys();
    _exit(SW_EXIT_INTERRUPTED);
  }
}

void sw_terminal_catch_signals(void)
{
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, hang_up;

  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) /* nohup */
    sigaction(SIGHUP, &action, NULL);
  signal(SIGPIPE, SIG_IGN);
}

gboolean sw_terminal_is_interrupted(void)
{
  return is_interrupted;
}

void sw_terminal_forget_interruption(void)
{
  is_interrupted = FALSE;
}

gboolean sw_terminal_is(FILE *stream)
{
  return isatty(fileno(stream));
}

guint sw_terminal_get_width(void)
{
  struct winsize size = {0};

  if (!is_in_foreground(STDERR_FILENO) || g_strcmp0(g_getenv("TERM"), "dumb") == 0)
    return 0;
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

/* The cursor rests at the start of the lines, so that anything else printed simply covers them. */
void sw_terminal_show(const char *const *lines)
{
  guint width = lines || is_showing ? sw_terminal_get_width() : 0, count = 0;
  g_autoptr(GString) text = NULL;

  is_showing = lines && width > 0;
  if (width == 0)
    return;
  text = g_string_new("\r");
  for (; lines && lines[count]; count++) {
    glong length = MIN(g_utf8_strlen(lines[count], -1), (glong)width - 1);
    g_autofree char *cut = g_utf8_substring(lines[count], 0, length);
    g_string_append_printf(text, count ? "\033[K\n\033[2m%s\033[m" : "%s", cut);
  }
  g_string_append(text, "\033[J\r");
  if (count > 1)
    g_string_append_printf(text, "\033[%uA", count - 1);
  fputs(text->str, stderr);
}

/* The modes are set on every call, since a shell puts its own back after Ctrl-Z. */
gboolean sw_terminal_take_keys(void)
{
  struct termios modes;
  struct stat output;

  /* A pager at the end of a pipe needs the keys itself. */
  if (!is_in_foreground(STDIN_FILENO) || tcgetattr(STDIN_FILENO, &modes) != 0 ||
      fstat(STDOUT_FILENO, &output) != 0 || S_ISFIFO(output.st_mode))
    return FALSE;
  if (!has_keys)
    saved_modes = modes;
  has_keys = TRUE;
  modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  modes.c_cc[VMIN] = modes.c_cc[VTIME] = 0;
  return tcsetattr(STDIN_FILENO, TCSANOW, &modes) == 0;
}

/* Several bytes at once are an arrow key or pasted text. */
char sw_terminal_read_key(void)
{
  char typed[4096];

  return has_keys && read(STDIN_FILENO, typed, sizeof typed) == 1 ? typed[0] : '\0';
}
