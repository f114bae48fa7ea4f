#include "run/sw-recovery.h"

#include "sw-test.h"

static const SwLoss timeout = {.was_ready = TRUE, .late_ms = 900, .limit_ms = 2000};

static gboolean judge(SwRecovery *recovery, SwLoss loss, SwError code, const char *part)
{
  SwVerdict verdict = sw_recovery_judge(recovery, &loss);

  g_assert_error(verdict.error, SW_ERROR, (int)code);
  sw_assert_contains(verdict.error->message, part);
  g_error_free(verdict.error);
  return verdict.retries;
}

static void test_timeouts_shorten_then_give_up(void)
{
  SwRecovery recovery = {0};

  for (guint i = 0; i < 3; i++)
    g_assert_true(judge(&recovery, timeout, SW_ERROR_TOO_SLOW, "timed out"));
  g_assert_cmpfloat(sw_recovery_shorten(&recovery, 8), ==, 1);
  g_assert_false(judge(&recovery, timeout, SW_ERROR_TOO_SLOW, "timed out"));
}

static void test_smallest_launch_is_never_retried(void)
{
  SwLoss loss = timeout;

  loss.was_smallest = TRUE;
  g_assert_false(judge(&(SwRecovery){0}, loss, SW_ERROR_TOO_SLOW, "900 ms"));
}

static void test_crash_is_tried_once_more(void)
{
  SwLoss loss = {.was_ready = TRUE, .death = {11, TRUE, FALSE}, .late_ms = 900};
  SwRecovery recovery = {0};

  g_assert_true(judge(&recovery, loss, SW_ERROR_KERNEL, "not a timeout"));
  g_assert_false(judge(&recovery, loss, SW_ERROR_KERNEL, "signal 11"));
}

static void test_resets_are_spaced_and_few(void)
{
  for (guint round = 0; round < 100; round++) {
    SwRecovery recovery = {0};
    SwLoss loss = timeout;
    double times_s[100];
    guint n = 0;

    for (gboolean retries = TRUE; retries; n++) {
      g_assert_cmpuint(n, <, 20);
      times_s[n] = loss.time_s;
      if (n >= 5)
        g_assert_cmpfloat(times_s[n] - times_s[n - 5], >=, 60);

      SwVerdict verdict = sw_recovery_judge(&recovery, &loss);
      g_error_free(verdict.error);
      retries = verdict.retries;
      loss.time_s += verdict.delay_s + g_test_rand_double_range(0.1, 5);
      sw_recovery_note_progress(&recovery);
    }
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/recovery/timeouts", test_timeouts_shorten_then_give_up);
  g_test_add_func("/recovery/smallest-launch", test_smallest_launch_is_never_retried);
  g_test_add_func("/recovery/crash", test_crash_is_tried_once_more);
  g_test_add_func("/recovery/resets", test_resets_are_spaced_and_few);
  return g_test_run();
}
