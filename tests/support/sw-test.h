#pragma once

#include <gio/gio.h>

/* g_test_init() with a fixed seed unless --seed is given, and with the user's data and cache
 * folders replaced by scratch ones, for child processes too. */
void sw_test_init(int *argc, char ***argv);

/* A path in a scratch folder of the current test, removed when the program ends. The string lives
 * until then. */
const char *sw_test_path(const char *name);

/* Writes a scratch file, and returns its path as sw_test_path() does. */
const char *sw_test_write(const char *name, const char *text);

/* Removes a folder and all that is in it, if it exists. */
void sw_test_remove_tree(const char *path);

/* Removes the scratch folder now, for a process that will not reach exit(). */
void sw_test_remove_scratch(void);

/* A file's contents; the caller frees. */
char *sw_test_read(const char *path);

typedef struct {
  int status; /* the exit status, or 128 + the signal */
  char *out;
  char *err;
} SwTestOutput;

/* Runs slicewatch-cli in the test's scratch folder. `args` ends with NULL; so does `env`, a list
 * of NAME=VALUE to add, which may itself be NULL. */
SwTestOutput sw_test_cli_with(const char *const *env, const char *const *args);
#define sw_test_cli(...) sw_test_cli_with(NULL, (const char *const[]){__VA_ARGS__, NULL})

/* The same for any other program, which `command` names first. */
SwTestOutput sw_test_spawn(const char *const *env, const char *const *command);
#define sw_test_command(...) sw_test_spawn(NULL, (const char *const[]){__VA_ARGS__, NULL})

void sw_test_output_clear(SwTestOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwTestOutput, sw_test_output_clear)

#define sw_assert_contains(text, part)                                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (!strstr((text), (part)))                                                                   \
      g_error("%s: “%s” is not in: %s", G_STRLOC, (part), (text));                                 \
  }                                                                                                \
  G_STMT_END

#define sw_assert_status(output, expected)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if ((output).status != (expected))                                                             \
      g_error("%s: exit status %d: %s", G_STRLOC, (output).status, (output).err);                  \
  }                                                                                                \
  G_STMT_END
