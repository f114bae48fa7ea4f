#include "run/sw-recovery.h"

#include "base/sw-size.h"

#define MOST_FAILURES 3
#define MOST_CRASHES 1 /* once, since another program's fault can reset a shared GPU */
#define MOST_KILLS 20
#define SHORTEST_TARGET_MS 0.5

/* Windows crashes at a sixth reset within a minute. */
#define RESETS_A_MINUTE 4
#define RESETS_SPAN_S 600

static gboolean is_timeout(const SwLoss *loss)
{
  if (g_error_matches(loss->error, SW_ERROR, SW_ERROR_TOO_SLOW))
    return TRUE;
  return !loss->is_cpu && !loss->death.is_fault &&
         loss->late_ms >= (loss->limit_ms > 0 ? MIN(loss->limit_ms / 4, 250) : 250);
}

static char *describe_cause(const SwLoss *loss)
{
  if (loss->error)
    return g_strdup(loss->error->message);
  if (loss->death.signal)
    return g_strdup_printf(_("Its process ended with signal %d (%s)."), loss->death.signal,
                           g_strsignal(loss->death.signal));
  return g_strdup(_("Its process ended without a word."));
}

static GError *explain_timeout(const SwLoss *loss)
{
  g_autofree char *time = sw_format_duration(loss->late_ms / 1e3);
  g_autofree char *cause = describe_cause(loss);

  if (loss->was_smallest)
    return g_error_new(SW_ERROR, SW_ERROR_TOO_SLOW,
                       _("The smallest possible launch was still running after %s, too near the "
                         "device’s run-time limit. Slicing cannot shorten one work-group: write "
                         "the kernel in the step form, so that it can stop and go on."),
                       time);
  return g_error_new(SW_ERROR, SW_ERROR_TOO_SLOW,
                     _("A launch timed out. %s If single work-groups can take that long, write the "
                       "kernel in the step form."),
                     cause);
}

static GError *explain_crash(const SwLoss *loss)
{
  g_autofree char *cause = describe_cause(loss);

  if (!loss->was_ready)
    return g_error_new(SW_ERROR, SW_ERROR_DEVICE,
                       _("The OpenCL driver failed before the first launch. %s"), cause);
  return g_error_new(
      SW_ERROR, SW_ERROR_KERNEL,
      _("The kernel crashed; this was not a timeout. %s The usual cause is a read or "
        "write outside a buffer, which Oclgrind can find."),
      cause);
}

static double get_reset_time_s(const SwRecovery *self, guint back)
{
  return self->reset_times_s[(self->resets - back) % SW_RECOVERY_MEMORY];
}

static void space_out(SwRecovery *self, const SwLoss *loss, SwVerdict *verdict)
{
  self->reset_times_s[self->resets++ % SW_RECOVERY_MEMORY] = loss->time_s;
  verdict->delay_s = 0.5 * self->failures * self->failures;
  if (self->resets >= RESETS_A_MINUTE)
    verdict->delay_s =
        MAX(verdict->delay_s, get_reset_time_s(self, RESETS_A_MINUTE) + 60 - loss->time_s);
  if (self->resets >= SW_RECOVERY_MEMORY &&
      loss->time_s - get_reset_time_s(self, SW_RECOVERY_MEMORY) < RESETS_SPAN_S)
    verdict->retries = FALSE;
}

SwVerdict sw_recovery_judge(SwRecovery *self, const SwLoss *loss)
{
  SwVerdict verdict = {0};

  if (loss->error && loss->error->code != SW_ERROR_LOST && loss->error->code != SW_ERROR_TOO_SLOW) {
    verdict.error = g_error_copy(loss->error);
    return verdict;
  }
  if (!loss->error && loss->death.is_killed) {
    verdict.retries = ++self->kills <= MOST_KILLS;
    verdict.error = g_error_new(SW_ERROR, SW_ERROR_LOST,
                                _("The runner process was killed, perhaps for lack of memory."));
    return verdict;
  }

  verdict.retries = ++self->failures <= MOST_FAILURES;
  self->shortenings++;
  if (is_timeout(loss)) {
    verdict.retries &= !loss->was_smallest;
    verdict.error = explain_timeout(loss);
  } else {
    /* A device that is still being reset fails a new runner too. */
    if (loss->was_ready)
      verdict.retries &= ++self->crashes <= MOST_CRASHES;
    else
      verdict.retries &= self->failures > 1;
    verdict.error = explain_crash(loss);
  }
  if (!loss->is_cpu)
    space_out(self, loss, &verdict);
  return verdict;
}

void sw_recovery_note_progress(SwRecovery *self)
{
  self->failures = self->crashes = self->kills = 0;
}

double sw_recovery_shorten(const SwRecovery *self, double target_ms)
{
  return MAX(target_ms / (1 << MIN(self->shortenings, 8)), MIN(target_ms, SHORTEST_TARGET_MS));
}
