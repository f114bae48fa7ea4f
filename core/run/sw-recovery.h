#pragma once

#include "run/sw-process.h"

/* Decides what follows the loss of a device's runner. Pure. All zeros is a clean record. */

#define SW_RECOVERY_MEMORY 8

typedef struct {
  guint failures; /* since the last progress */
  guint crashes;  /* those of them that were not timeouts */
  guint kills;    /* runners that someone else killed, likewise */
  guint shortenings;
  guint resets; /* times that the device itself may have been reset */
  double reset_times_s[SW_RECOVERY_MEMORY];
} SwRecovery;

typedef struct {
  const GError *error; /* what the runner said, or NULL */
  SwDeath death;
  gboolean was_ready;
  double late_ms; /* how long the launch in flight had been running, if it was late */
  gboolean was_smallest;
  double limit_ms;
  gboolean is_cpu;
  double time_s;
} SwLoss;

typedef struct {
  gboolean retries;
  double delay_s;
  GError *error; /* what happened, to tell the user either way; the caller frees it */
} SwVerdict;

SwVerdict sw_recovery_judge(SwRecovery *self, const SwLoss *loss);

/* A runner has committed some work. */
void sw_recovery_note_progress(SwRecovery *self);

/* The slice time to use in place of `target_ms`. */
double sw_recovery_shorten(const SwRecovery *self, double target_ms);
