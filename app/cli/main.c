#include <locale.h>

#include "run/sw-runner.h"
#include "sw-cli.h"
#include "sw-config.h"

static const SwCommand commands[] = {
    {"devices", "", 0, 0, N_("List the OpenCL devices, their run-time limits and their displays"),
     "devices --json", sw_command_devices},
    {"jobs", "[JOB]", 0, 1, N_("List the built-in jobs, or the arguments of one job"),
     "jobs my-kernel.cl", sw_command_jobs},
    {"run", "JOB", 1, 1, N_("Run a built-in job, a FILE.job or a FILE.cl"),
     "run primes --size 1e8 --csv primes.csv", sw_command_run},
    {"resume", "RUN_FOLDER", 1, 1, N_("Go on with a run that was stopped"),
     "resume my-run --csv primes.csv", sw_command_resume},
    {"export", "RUN_FOLDER", 1, 1, N_("Write a table of a run to a file"),
     "export my-run --table slices --csv slices.csv", sw_command_export},
    {"merge", "NEW_FOLDER RUN_FOLDER...", 2, G_MAXUINT, N_("Join the shards of a job into one run"),
     "merge whole part-*", sw_command_merge},
    {"runs", "[RUN_FOLDER...]", 0, G_MAXUINT, N_("List runs, their state and the disk they take"),
     "runs", sw_command_runs},
    {"delete", "RUN_FOLDER...", 1, G_MAXUINT, N_("Delete runs and their results"), "delete my-run",
     sw_command_delete},
};

static void print_help(void)
{
  g_autoptr(GPtrArray) listing = sw_listing_new();

  printf(_("Usage:\n  %s COMMAND [OPTION...]\n\n"
           "Runs long OpenCL jobs in launches too short for a watchdog to kill.\n\nCommands:\n"),
         SW_CLI_NAME);
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autofree char *usage = g_strjoin(" ", commands[i].name, commands[i].operands, NULL);
    sw_listing_add(listing, usage, _(commands[i].summary), NULL);
  }
  sw_listing_print(listing, "  ");
  printf(_("\nExample:\n  %s run primes --size 1e8 --csv primes.csv\n\n"
           "“%s COMMAND --help” lists a command's options; --version gives the version.\n"),
         SW_CLI_NAME, SW_CLI_NAME);
}

/* Compilers take -DNAME as well as -D NAME, but GOption does not. */
static GStrv split_attached_values(GStrv args)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

  for (; *args; args++) {
    if ((g_str_has_prefix(*args, "-D") || g_str_has_prefix(*args, "-I")) && (*args)[2])
      g_strv_builder_add_many(builder, (*args)[1] == 'D' ? "-D" : "-I", *args + 2, NULL);
    else
      g_strv_builder_add(builder, *args);
  }
  return g_strv_builder_end(builder);
}

static GOptionContext *make_context(const SwCommand *self, const GOptionEntry *const *entries,
                                    gpointer data)
{
  g_autofree char *usage = g_strjoin(" ", SW_CLI_NAME, self->name, NULL);
  g_autofree char *example = g_strdup_printf(_("Example:\n  %s %s\n"), SW_CLI_NAME, self->example);
  GOptionContext *context = g_option_context_new(self->operands);
  GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, data, NULL);

  g_set_prgname(usage);
  g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
  for (; *entries; entries++)
    g_option_group_add_entries(group, *entries);
  g_option_context_set_main_group(context, group);
  g_option_context_set_summary(context, _(self->summary));
  g_option_context_set_description(context, example);
  return context;
}

static gboolean check_operands(const SwCommand *self, GStrv operands, GError **error)
{
  guint count = operands ? g_strv_length(operands) : 0;

  if (count < self->least_operands)
    return sw_fail(error, SW_ERROR_INPUT, _("“%s” needs %s, as in: %s %s"), self->name,
                   self->operands, SW_CLI_NAME, self->example);
  if (count > self->most_operands)
    return sw_fail(error, SW_ERROR_INPUT, _("“%s” has no use for “%s”; see “%s %s --help”."),
                   self->name, operands[self->most_operands], SW_CLI_NAME, self->name);
  return TRUE;
}

GStrv sw_command_parse(const SwCommand *self, GStrv args, const GOptionEntry *const *entries,
                       gpointer data, GError **error)
{
  g_autoptr(GOptionContext) context = make_context(self, entries, data);
  g_auto(GStrv) words = split_attached_values(args);
  g_auto(GStrv) operands = NULL;
  g_autoptr(GError) refusal = NULL;
  const GOptionEntry rest[] = {
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, NULL},
      G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries(context, rest, NULL);
  if (!g_option_context_parse_strv(context, &words, &refusal)) {
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("%s; see “%s %s --help”."), refusal->message,
                SW_CLI_NAME, self->name);
    return NULL;
  }
  if (!check_operands(self, operands, error))
    return NULL;
  return operands ? g_steal_pointer(&operands) : g_new0(char *, 1);
}

static SwExit dispatch(GStrv args)
{
  static const char *const asks_for_help[] = {"--help", "-h", "help", NULL};
  char help_option[] = "--help";

  if (g_strv_contains(asks_for_help, args[0])) {
    if (!args[1] || g_strv_contains(asks_for_help, args[1])) {
      print_help();
      return SW_EXIT_OK;
    }
    args[0] = args[1];
    args[1] = help_option;
  }
  if (g_str_equal(args[0], "--version")) {
    puts(SW_CLI_NAME " " SW_VERSION);
    return SW_EXIT_OK;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(args[0], commands[i].name))
      return commands[i].run(&commands[i], args);
  sw_cli_say(_("There is no command “%s”; see “%s --help”."), args[0], SW_CLI_NAME);
  return SW_EXIT_USAGE;
}

int main(int argc, char **argv)
{
  SwExit status;

  if (argc == 2 && g_str_equal(argv[1], SW_RUNNER_ARGUMENT))
    return sw_runner_main();

  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, SW_LOCALEDIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  if (argc < 2) {
    sw_cli_say(_("A command is needed, such as “run”; see “%s --help”."), SW_CLI_NAME);
    return SW_EXIT_USAGE;
  }
  status = dispatch(argv + 1);
  if ((fflush(stdout) != 0 || ferror(stdout)) && status == SW_EXIT_OK) {
    sw_cli_say("%s", _("Standard output could not be written."));
    return SW_EXIT_FAILED;
  }
  return (int)status;
}
