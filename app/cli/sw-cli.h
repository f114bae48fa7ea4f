#pragma once

#include <json-glib/json-glib.h>
#include <stdio.h>

#include "base/sw-error.h"

#define SW_CLI_NAME "slicewatch-cli"

typedef enum {
  SW_EXIT_OK = 0,
  SW_EXIT_FAILED = 1,
  SW_EXIT_USAGE = 2,
  SW_EXIT_INTERRUPTED = 130,
} SwExit;

typedef struct SwCommand SwCommand;
struct SwCommand {
  const char *name;
  const char *operands; /* as --help shows them */
  guint least_operands;
  guint most_operands;
  const char *summary;
  const char *example;
  /* `args` begins with the command's name and ends with NULL. */
  SwExit (*run)(const SwCommand *self, GStrv args);
};

SwExit sw_command_devices(const SwCommand *self, GStrv args);
SwExit sw_command_jobs(const SwCommand *self, GStrv args);
SwExit sw_command_run(const SwCommand *self, GStrv args);
SwExit sw_command_resume(const SwCommand *self, GStrv args);
SwExit sw_command_export(const SwCommand *self, GStrv args);
SwExit sw_command_merge(const SwCommand *self, GStrv args);
SwExit sw_command_runs(const SwCommand *self, GStrv args);
SwExit sw_command_delete(const SwCommand *self, GStrv args);

/* Parses `args` by the NULL-terminated `entries`, whose callbacks get `data`, and returns the
 * operands. Prints the help and exits if that is asked for. */
GStrv sw_command_parse(const SwCommand *self, GStrv args, const GOptionEntry *const *entries,
                       gpointer data, GError **error);

/* Writes a line to standard error, in place of the progress bar. */
void sw_cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A reader such as `head` has had enough, which is no failure. */
gboolean sw_cli_is_closed_pipe(const GError *error);

/* Says what went wrong, and returns the exit status that goes with it. */
SwExit sw_cli_fail(const GError *error);

/* Appends a space and `word`, quoted if a shell needs it. */
void sw_cli_append_word(GString *command, const char *word);

/* Text from a file or a driver, made safe for a terminal and for JSON. */
char *sw_cli_clean(const char *text);

/* Set null for a NULL text, and for a number that is not finite. */
void sw_json_set_text(JsonObject *object, const char *name, const char *text);
void sw_json_set_number(JsonObject *object, const char *name, double number);

/* Print on one line, or indented for a terminal. */
void sw_json_print_object(JsonObject *object, FILE *stream);
void sw_json_print_array(JsonArray *array);

/* Rows of text, printed to standard output in aligned columns. */
GPtrArray *sw_listing_new(void);
void sw_listing_add(GPtrArray *listing, ...) G_GNUC_NULL_TERMINATED;
void sw_listing_print(GPtrArray *listing, const char *indent);
