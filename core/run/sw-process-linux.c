#include "run/sw-process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "run/sw-runner.h"
#include "sw-config.h"

#define PROGRAM "slicewatch-cli"
#define LONGEST_WAIT_US (5 * G_USEC_PER_SEC)

static char *find_program(void)
{
  const char *stated = g_getenv("SLICEWATCH_CLI");

  if (stated)
    return g_strdup(stated);

  g_autofree char *own = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(own ? own : SW_BINDIR "/" PROGRAM);
  g_autofree char *beside = g_build_filename(folder, PROGRAM, NULL);
  if (g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE))
    return g_steal_pointer(&beside);
  return g_build_filename(SW_BINDIR, PROGRAM, NULL);
}

static gboolean spawn(SwProcess *self, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *program = find_program();
  int ends[2];

  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return sw_fail(error, SW_ERROR_DEVICE, "%s", g_strerror(errno));
  g_subprocess_launcher_take_fd(launcher, ends[1], SW_CHANNEL_FD);
  /* Standard output may be carrying a CSV, so what kernels and drivers print goes elsewhere. */
  g_subprocess_launcher_take_stdout_fd(launcher, fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  return (self->channel = sw_channel_new(ends[0], error)) != NULL &&
         (self->child = g_subprocess_launcher_spawn(launcher, error, program, SW_RUNNER_ARGUMENT,
                                                    NULL)) != NULL;
}

SwProcess *sw_process_start(SwMessage request, const char *folder, const char *const *device_ids,
                            const SwJob *job, GError **error)
{
  static const char *const no_ids[] = {NULL};
  g_autoptr(SwProcess) self = g_new0(SwProcess, 1);
  g_autoptr(GError) cause = NULL;

  if (!spawn(self, &cause)) {
    g_set_error(error, SW_ERROR, SW_ERROR_DEVICE, _("A runner process could not be started: %s."),
                cause->message);
    return NULL;
  }
  sw_channel_send_variant(self->channel, request,
                          g_variant_new("(s^ay^asmv)", SW_VERSION, folder ? folder : "",
                                        device_ids ? device_ids : no_ids,
                                        job ? sw_job_to_variant(job) : NULL));
  return g_steal_pointer(&self);
}

void sw_process_kill(SwProcess *self)
{
  g_subprocess_force_exit(self->child);
}

static void note_exit(GObject *child, GAsyncResult *result, gpointer data)
{
  *(int *)data = g_subprocess_wait_finish(G_SUBPROCESS(child), result, NULL);
}

static gboolean give_up(gpointer cancellable)
{
  g_cancellable_cancel(cancellable);
  return G_SOURCE_REMOVE;
}

/* A process inside a hung driver cannot be killed. */
static gboolean wait_a_while(GSubprocess *child)
{
  g_autoptr(GMainContext) context = g_main_context_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GSource) timeout = g_timeout_source_new(LONGEST_WAIT_US / 1000);
  int exited = -1;

  g_main_context_push_thread_default(context);
  g_source_set_callback(timeout, give_up, cancellable, NULL);
  g_source_attach(timeout, context);
  g_subprocess_wait_async(child, cancellable, note_exit, &exited);
  while (exited < 0)
    g_main_context_iteration(context, TRUE);
  g_source_destroy(timeout);
  g_main_context_pop_thread_default(context);
  return exited;
}

SwDeath sw_process_end(SwProcess *self)
{
  SwDeath death = {0};

  if (!self->child)
    return death;
  sw_process_kill(self);
  if (wait_a_while(self->child) && g_subprocess_get_if_signaled(self->child))
    death.signal = g_subprocess_get_term_sig(self->child);
  death.is_killed = death.signal == SIGKILL;
  death.is_fault = death.signal == SIGSEGV || death.signal == SIGBUS || death.signal == SIGFPE ||
                   death.signal == SIGILL || death.signal == SIGTRAP;
  g_clear_object(&self->child);
  return death;
}

void sw_process_free(SwProcess *self)
{
  sw_process_end(self);
  g_clear_pointer(&self->channel, sw_channel_free);
  g_free(self);
}

void sw_process_become_runner(void)
{
  sigset_t signals;

  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGHUP);
  /* A file size limit then fails a write, which can be explained. */
  sigaddset(&signals, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &signals, NULL);
  fcntl(SW_CHANNEL_FD, F_SETFD, FD_CLOEXEC);
}

void sw_process_give_way(void)
{
  setpriority(PRIO_PROCESS, 0, 19);
}
