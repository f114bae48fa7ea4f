#pragma once

#include "run/sw-run.h"
#include "sw-outputs.h"

/* What the command line of `run` or `resume` asks for. */
typedef struct {
  SwOutputs outputs;
  SwJob *job; /* NULL when resuming */
  char *folder;
  GStrv devices;
  SwRunParams params; /* borrows the above */
  gboolean wants_json;
  gboolean is_quiet;
} SwRequest;

/* `self` is filled in, and has to be cleared, even on failure. */
gboolean sw_request_parse_run(SwRequest *self, const SwCommand *command, GStrv args,
                              GError **error);
gboolean sw_request_parse_resume(SwRequest *self, const SwCommand *command, GStrv args,
                                 GError **error);
void sw_request_clear(SwRequest *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwRequest, sw_request_clear)

/* Adds what -D and -I gave; either may be NULL. */
void sw_request_add_build_options(SwJob *job, GStrv defines, GStrv include_dirs);

/* Values are taken as file names, which GOption leaves as they are in any locale. */
#define SW_TEXT_OPTION(name, target, help, value)                                                  \
  {                                                                                                \
    name, 0, 0, G_OPTION_ARG_FILENAME, target, help, value                                         \
  }
#define SW_LIST_OPTION(name, letter, target, help, value)                                          \
  {                                                                                                \
    name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, value                              \
  }
#define SW_BUILD_OPTIONS(defines, include_dirs)                                                    \
  SW_LIST_OPTION("define", 'D', defines, N_("Define a macro for the kernel"), N_("NAME=VALUE")),   \
      SW_LIST_OPTION("include", 'I', include_dirs, N_("Look here for included files"), N_("DIR"))
#define SW_JSON_OPTION(target) SW_FLAG_OPTION("json", 0, target, N_("Print the outcome as JSON"))
#define SW_QUIET_OPTION(target)                                                                    \
  SW_FLAG_OPTION("quiet", 'q', target, N_("Show no progress and no summary"))
#define SW_FLAG_OPTION(name, letter, target, help)                                                 \
  {                                                                                                \
    name, letter, 0, G_OPTION_ARG_NONE, target, help, NULL                                         \
  }
