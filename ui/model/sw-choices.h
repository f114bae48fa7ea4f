#pragma once

#include "run/sw-run.h"

/* Everything that the user has chosen for the next run. */
typedef struct {
  SwJob *original; /* as its file, or the built-in, has it */
  SwJob *job;
  GStrv devices; /* NULL: the default one */
  SwProfile profile;
  double slice_ms; /* this and the rest: 0 if not given */
  double limit_ms;
  double max_time_s;
  guint64 max_results;
} SwChoices;

SwChoices sw_choices_copy(const SwChoices *self);
void sw_choices_clear(SwChoices *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwChoices, sw_choices_clear)

/* Borrows from the choices. */
SwRunParams sw_choices_get_params(const SwChoices *self);

/* A shell command for the same run. NULL if something has been removed from the job, which the
 * command line has no way to say. */
char *sw_choices_get_command(const SwChoices *self);

/* The job's title, or else its file's name. The caller frees. */
char *sw_job_dup_title(const SwJob *job);

/* Appends a word, after a space unless it is the first, and quoted if a shell would need that. */
void sw_shell_append_word(GString *command, const char *word);
