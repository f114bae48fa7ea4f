#pragma once

#include "run/sw-run.h"
#include "sw-outputs.h"

/* Work that ends sooner than this shows no progress bar. */
#define SW_WATCH_DELAY_US 200000

/* Follows a run to its end: shows its progress, warnings and notices, and passes it keys and
 * signals. */
typedef struct {
  SwRun *run;
  const SwOutputs *outputs;
  SwProfile profile;
  gboolean is_quiet;

  gboolean is_interrupted; /* out */
  SwManifest *manifest;    /* out: NULL if no run was created */
  GError *refusal;         /* out: the run lacks a table of `outputs`, and was stopped at once */
} SwWatch;

/* Returns the final progress. */
SwProgress *sw_watch_follow(SwWatch *self);

void sw_watch_show_export(guint64 rows_done, guint64 rows_total);

/* As --profile takes them, by SwProfile. */
extern const char *const sw_profile_names[3];
