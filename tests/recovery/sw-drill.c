#include "sw-drill.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <json-glib/json-glib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define PATIENCE_US (300 * G_TIME_SPAN_SECOND)
#define ORPHAN_PATIENCE_US (20 * G_TIME_SPAN_SECOND)
#define POLL_US 2000
#define REPEATS 8

const char *const sw_drill_names[SW_DRILL_KINDS] = {"emit", "in-place", "repeated", "step"};

void sw_drill_init(int *argc, char ***argv)
{
  g_setenv("POCL_MAX_PTHREAD_COUNT", "1", TRUE);
  /* An orphan then becomes this process's child, where it can be seen. */
  g_assert_no_errno(prctl(PR_SET_CHILD_SUBREAPER, 1));
  sw_test_init(argc, argv);
}

const char *sw_drill_get_file(const char *name)
{
  g_autofree char *path = g_test_build_filename(G_TEST_DIST, "recovery", "jobs", name, NULL);
  return g_intern_string(path);
}

/* A group of its own, as a shell gives it; and a failed test leaves nothing running. */
static void set_up_child(gpointer unused)
{
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

GPid sw_drill_spawn(const char *const *env, const char *const *args)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, "env");
  if (env)
    g_strv_builder_addv(builder, (const char **)env);
  g_strv_builder_add(builder, g_getenv("SLICEWATCH_CLI"));
  g_strv_builder_addv(builder, (const char **)args);

  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_autoptr(GError) error = NULL;
  int out = g_creat(sw_test_path("stdout"), 0600), err = g_creat(sw_test_path("stderr"), 0600);
  GPid cli;
  g_spawn_async_with_fds(sw_test_path(""), command, NULL,
                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_up_child, NULL, &cli,
                         -1, out, err, &error);
  g_assert_no_error(error);
  close(out);
  close(err);
  return cli;
}

static const char *get_folder(const SwDrill *self)
{
  return self->folder ? self->folder : "run";
}

static guint get_size(const SwDrill *self)
{
  return self->size ? self->size : SW_DRILL_SIZE;
}

static guint get_repeats(const SwDrill *self)
{
  return self->kind == SW_DRILL_REPEATED ? REPEATS : 1;
}

static GPid start(const SwDrill *self, const char *const *command)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)command);
  g_strv_builder_add_many(builder, "--csv", "out.csv", "--json", NULL);
  if (self->options)
    g_strv_builder_addv(builder, (const char **)self->options);
  /* Under the emulated watchdog there is only one device. */
  if (!g_environ_getenv((char **)self->env, "OPENCL_LAYERS"))
    g_strv_builder_add_many(builder, "--device", g_getenv("SW_TEST_DEVICE") ?: "cpu0", NULL);

  g_auto(GStrv) args = g_strv_builder_end(builder);
  g_remove(sw_test_path("out.csv"));
  return sw_drill_spawn(self->env, (const char *const *)args);
}

GPid sw_drill_start(const SwDrill *self)
{
  g_autofree char *job = g_strconcat(sw_drill_names[self->kind], ".job", NULL);
  g_autofree char *rounds = g_strdup_printf("rounds=%u", self->rounds / get_repeats(self));
  g_autofree char *size = g_strdup_printf("%u", get_size(self));
  return start(self, SW_WORDS("run", sw_drill_get_file(job), "--size", size, "--set", rounds,
                              "--dir", get_folder(self)));
}

GPid sw_drill_start_resume(const SwDrill *self)
{
  return start(self, SW_WORDS("resume", get_folder(self)));
}

gboolean sw_drill_is_running(GPid cli)
{
  siginfo_t info = {0};
  g_assert_no_errno(waitid(P_PID, cli, &info, WEXITED | WNOHANG | WNOWAIT));
  return info.si_pid == 0;
}

static void doze(gint64 deadline_us, const char *complaint)
{
  if (g_get_monotonic_time() > deadline_us)
    g_error("%s: %s", complaint, sw_test_read(sw_test_path("stderr")));
  g_usleep(POLL_US);
}

SwTestOutput sw_drill_finish(GPid cli)
{
  int status = 0;
  for (gint64 deadline_us = g_get_monotonic_time() + PATIENCE_US;
       waitpid(cli, &status, WNOHANG) == 0;)
    doze(deadline_us, "The program does not end");
  for (gint64 deadline_us = g_get_monotonic_time() + ORPHAN_PATIENCE_US;
       waitpid(-1, NULL, WNOHANG) >= 0;)
    doze(deadline_us, "A process was left behind");
  return (SwTestOutput){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                        sw_test_read(sw_test_path("stdout")), sw_test_read(sw_test_path("stderr"))};
}

void sw_drill_await_file(GPid cli, const char *name, goffset size_bytes)
{
  g_autofree char *path = g_build_filename(sw_test_path("run"), name, NULL);
  GStatBuf info;
  for (gint64 deadline_us = g_get_monotonic_time() + PATIENCE_US;
       g_stat(path, &info) != 0 || info.st_size < size_bytes;)
    doze(sw_drill_is_running(cli) ? deadline_us : 0, "The run did not get that far");
}

GArray *sw_drill_list_runners(GPid cli)
{
  GArray *runners = g_array_new(FALSE, FALSE, sizeof(GPid));
  g_autofree char *parent = g_strdup_printf("\nPPid:\t%d\n", cli);
  g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
  for (const char *name; (name = g_dir_read_name(processes));) {
    GPid pid = (GPid)g_ascii_strtoll(name, NULL, 10);
    g_autofree char *path = g_build_filename("/proc", name, "status", NULL);
    g_autofree char *status = NULL;
    if (pid > 0 && g_file_get_contents(path, &status, NULL, NULL) && strstr(status, parent))
      g_array_append_val(runners, pid);
  }
  return runners;
}

double sw_drill_get_number(const SwTestOutput *output, const char *name)
{
  g_autoptr(JsonNode) root = json_from_string(output->out, NULL);
  g_assert_nonnull(root);
  return json_object_get_double_member(json_node_get_object(root), name);
}

/* scramble() is linear over single bits, so what it does to each of the 32 tells all. */
typedef struct {
  guint32 images[32];
} Scramble;

static guint32 apply(const Scramble *self, guint32 x)
{
  guint32 image = 0;
  for (guint bit = 0; bit < 32; bit++)
    image ^= (x >> bit & 1) * self->images[bit];
  return image;
}

static Scramble make_scramble(guint rounds)
{
  Scramble self;
  for (guint bit = 0; bit < 32; bit++) {
    guint32 x = 1U << bit;
    for (guint i = 0; i < rounds; i++) {
      x ^= x << 13;
      x ^= x >> 17;
      x ^= x << 5;
    }
    self.images[bit] = x;
  }
  return self;
}

static char *work_out(const SwDrill *self)
{
  Scramble scramble = make_scramble(self->rounds / get_repeats(self));
  gboolean emits = self->kind == SW_DRILL_EMIT || self->kind == SW_DRILL_STEP;
  GString *csv = g_string_new(emits ? "index,value\r\n" : "index,cells\r\n");
  for (guint32 index = 0; index < get_size(self); index++) {
    guint32 x = 0;
    for (guint i = 0; i < get_repeats(self); i++)
      x = apply(&scramble, x + index + 1);
    for (guint32 i = 0; i < (emits ? x % 4 : 1); i++)
      g_string_append_printf(csv, "%u,%u\r\n", index, x + i);
  }
  return g_string_free(csv, FALSE);
}

void sw_drill_check(const SwDrill *self)
{
  g_autofree char *expected = work_out(self);
  g_autofree char *actual = sw_test_read(sw_test_path("out.csv"));
  gsize same = 0;
  while (expected[same] && expected[same] == actual[same])
    same++;
  if (expected[same] != actual[same])
    g_error("From byte %zu the export is \"%.40s\", not \"%.40s\"", same, actual + same,
            expected + same);
}

void sw_drill_check_resume(const SwDrill *self)
{
  g_auto(SwTestOutput) output = sw_drill_finish(sw_drill_start_resume(self));
  sw_assert_status(output, 0);
  sw_drill_check(self);
}
