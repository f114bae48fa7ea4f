/* The commands `run` and `resume`. */

#include <math.h>

#include "base/sw-size.h"
#include "store/sw-folder.h"
#include "sw-request.h"
#include "sw-terminal.h"
#include "sw-watch.h"

#define CHEAP_RUN_S 10

/* How a run went, and what became of it. */
typedef struct {
  SwProgress *progress; /* NULL if it never started */
  SwManifest *manifest;
  GError *error;
  JsonArray *written;
  gboolean is_finished; /* resuming would add nothing */
  gboolean is_whole;    /* and no result is missing */
  gboolean is_interrupted;
  gboolean is_deleted;
} Ending;

static void ending_clear(Ending *self)
{
  g_clear_pointer(&self->progress, sw_progress_free);
  g_clear_pointer(&self->manifest, sw_manifest_free);
  g_clear_error(&self->error);
  json_array_unref(self->written);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ending, ending_clear)

static const char *get_folder(const Ending *self)
{
  return self->progress && !self->is_deleted ? self->progress->folder : NULL;
}

static void judge(Ending *self)
{
  guint64 wanted = self->manifest ? self->manifest->max_results : 0;
  g_autoptr(SwTable) table =
      wanted > 0 ? sw_table_open(self->progress->folder, NULL, NULL, NULL) : NULL;
  gboolean has_enough = table && sw_table_get_n_rows(table) >= wanted;

  /* Having found so many results is not yet having found the first so many; but a step job cannot
   * tell which those are, and goes no further. */
  self->is_whole =
      self->progress->state == SW_RUN_COMPLETE || (has_enough && !sw_table_get_partial_note(table));
  self->is_finished = self->is_whole || (has_enough && !self->manifest->is_striped &&
                                         self->progress->results >= wanted);
  /* The last slice finds more than were asked for, but no table shows them. */
  if (has_enough)
    self->progress->results = MIN(self->progress->results, wanted);
}

static void delete_folder(Ending *self)
{
  g_autoptr(SwFolderLock) lock = sw_folder_lock(self->progress->folder, NULL);

  self->is_deleted = lock && sw_folder_delete(lock, NULL);
}

static void summarize(const SwProgress *progress, gboolean is_done)
{
  g_autoptr(GString) line = g_string_new(NULL);
  g_autofree char *time = sw_format_duration(progress->wall_s);
  g_autofree char *items = sw_format_count(progress->items);
  g_autofree char *results = sw_format_count(progress->results);
  g_autofree char *slices = sw_format_count(progress->slices);
  g_autofree char *longest = sw_format_duration(progress->longest_slice_ms / 1000);

  g_string_printf(line, is_done ? _("Done in %s") : _("Stopped after %s"), time);
  if (!is_done && progress->fraction >= 0)
    g_string_append_printf(line, progress->is_guess ? _(" at about %.0f%%") : _(" at %.0f%%"),
                           floor(100 * progress->fraction));
  g_string_append(line, ": ");
  if (!isnan(progress->score))
    g_string_append_printf(line, _("best %.10g, "), progress->score);
  else if (progress->results > 0)
    g_string_append_printf(
        line, g_dngettext(GETTEXT_PACKAGE, "%s result, ", "%s results, ", progress->results),
        results);
  g_string_append_printf(line, _("%s items, %s slices, the longest %s."), items, slices, longest);
  sw_cli_say("%s", line->str);
}

static void follow(const SwRequest *request, Ending *ending)
{
  g_autoptr(SwRun) run = sw_run_start(&request->params);
  SwWatch watch = {
      .run = run,
      .outputs = &request->outputs,
      .profile = request->params.profile,
      .is_quiet = request->is_quiet,
  };

  ending->progress = sw_watch_follow(&watch);
  ending->is_interrupted = watch.is_interrupted;
  ending->manifest = watch.manifest;
  ending->error = watch.refusal;
  judge(ending);
  if (watch.refusal && request->job)
    delete_folder(ending);
  else if (!watch.refusal && ending->progress->error)
    ending->error = g_error_copy(ending->progress->error);
}

static void execute(const SwRequest *request, Ending *ending)
{
  sw_terminal_catch_signals();
  follow(request, ending);
  if (ending->error || !get_folder(ending))
    return;
  if (!request->is_quiet)
    summarize(ending->progress, ending->is_finished);
  /* Being stopped is how a search ends, and its best result is what was asked for. */
  if (ending->is_interrupted && isnan(ending->progress->score))
    return;
  if (ending->is_interrupted)
    sw_terminal_forget_interruption();
  sw_outputs_write(&request->outputs, get_folder(ending), request->is_quiet, ending->written,
                   &ending->error);
  /* A closed pipe may also mean that its reader failed, so a long run stays. */
  if (request->params.is_temporary && ending->is_finished &&
      (!ending->error ||
       (sw_cli_is_closed_pipe(ending->error) && ending->progress->wall_s < CHEAP_RUN_S)))
    delete_folder(ending);
}

static void advise(const SwRequest *request, const Ending *ending)
{
  g_autoptr(GString) command = g_string_new(SW_CLI_NAME);
  gboolean wants_files = request->outputs.files->len > 0;
  gboolean can_go_on = ending->progress->state == SW_RUN_STOPPED && !ending->is_finished;
  gboolean is_done = !can_go_on && !ending->error && !ending->is_interrupted;

  if (is_done && request->folder && (wants_files || request->is_quiet))
    return;
  if (ending->progress->state == SW_RUN_FAILED) {
    sw_cli_say(_("What was done before that is kept in %s"), get_folder(ending));
    return;
  }
  sw_cli_append_word(command, can_go_on ? "resume" : "export");
  sw_cli_append_word(command, request->folder ? request->folder : get_folder(ending));
  for (GStrv id = request->devices; can_go_on && id && *id; id++) {
    sw_cli_append_word(command, "--device");
    sw_cli_append_word(command, *id);
  }
  if (can_go_on && request->params.limit_ms > 0)
    g_string_append_printf(command, " --limit-ms %.0f", ceil(request->params.limit_ms));
  sw_outputs_append_options(&request->outputs, command);
  if (!can_go_on && !wants_files)
    g_string_append(command, " --csv results.csv");
  sw_cli_say(can_go_on ? _("To go on: %s") : _("The run is kept. To export it: %s"), command->str);
}

static JsonArray *list_lanes(const GArray *lanes)
{
  JsonArray *list = json_array_new();

  for (guint i = 0; lanes && i < lanes->len; i++) {
    const SwLane *lane = &g_array_index(lanes, SwLane, i);
    g_autofree char *warning = sw_device_get_warning(lane->device);
    JsonObject *object = json_object_new();

    sw_json_set_text(object, "id", lane->device->id);
    sw_json_set_text(object, "name", lane->device->name);
    json_object_set_int_member(object, "items", (gint64)lane->items);
    sw_json_set_number(object, "target_ms", lane->pace.target_ms);
    sw_json_set_number(object, "limit_ms", lane->pace.limit_ms > 0 ? lane->pace.limit_ms : NAN);
    json_object_set_boolean_member(object, "lost", lane->is_lost);
    sw_json_set_text(object, "warning", warning);
    json_array_add_object_element(list, object);
  }
  return list;
}

static const char *get_status(const Ending *ending, SwExit status)
{
  if (!ending->progress)
    return "failed";
  if (status == SW_EXIT_OK)
    return ending->progress->state == SW_RUN_COMPLETE ? "complete" : "stopped";
  if (status == SW_EXIT_INTERRUPTED ||
      (ending->progress->state == SW_RUN_STOPPED && ending->progress->error))
    return "stopped";
  return "failed";
}

static void report(const SwRequest *request, const Ending *ending, SwExit status)
{
  static const SwProgress nothing = {.score = NAN};
  const SwProgress *progress = ending->progress ? ending->progress : &nothing;
  g_autoptr(JsonObject) object = json_object_new();

  sw_json_set_text(object, "status", get_status(ending, status));
  json_object_set_int_member(object, "items", (gint64)progress->items);
  json_object_set_int_member(object, "results", (gint64)progress->results);
  json_object_set_int_member(object, "slices", (gint64)progress->slices);
  sw_json_set_number(object, "longest_slice_ms", progress->longest_slice_ms);
  sw_json_set_number(object, "wall_s", progress->wall_s);
  sw_json_set_number(object, "slicing_s", progress->slicing_s);
  json_object_set_int_member(object, "restarts", progress->restarts);
  sw_json_set_number(object, "fraction", progress->fraction >= 0 ? progress->fraction : NAN);
  json_object_set_boolean_member(
      object, "partial", !ending->is_whole || (ending->manifest && ending->manifest->n_shards > 1));
  sw_json_set_number(object, "score", progress->score);
  sw_json_set_text(object, "folder", get_folder(ending));
  json_object_set_array_member(object, "devices", list_lanes(progress->lanes));
  json_object_set_array_member(object, "exports", json_array_ref(ending->written));
  sw_json_set_text(object, "error", ending->error ? ending->error->message : NULL);
  sw_json_print_object(object, sw_outputs_use_stdout(&request->outputs) ? stderr : stdout);
}

/* Takes `refusal`, which is set if the command line was. */
static SwExit carry_out(const SwRequest *request, GError *refusal)
{
  g_auto(Ending) ending = {.error = refusal, .written = json_array_new()};
  SwExit status = SW_EXIT_OK;

  if (!refusal)
    execute(request, &ending);
  if (ending.error)
    status = sw_cli_fail(ending.error);
  else if (ending.is_interrupted)
    status = SW_EXIT_INTERRUPTED;
  if (get_folder(&ending) && (request->job || status != SW_EXIT_USAGE))
    advise(request, &ending);
  if (request->wants_json)
    report(request, &ending, status);
  return status;
}

SwExit sw_command_run(const SwCommand *self, GStrv args)
{
  g_auto(SwRequest) request = {0};
  GError *refusal = NULL;

  sw_request_parse_run(&request, self, args, &refusal);
  return carry_out(&request, refusal);
}

SwExit sw_command_resume(const SwCommand *self, GStrv args)
{
  g_auto(SwRequest) request = {0};
  GError *refusal = NULL;

  sw_request_parse_resume(&request, self, args, &refusal);
  return carry_out(&request, refusal);
}
