/* The commands that need only run folders: `export`, `merge`, `runs` and `delete`. */

#include <math.h>

#include "base/sw-size.h"
#include "store/sw-folder.h"
#include "sw-request.h"
#include "sw-terminal.h"

static const GOptionEntry *const no_entries[] = {NULL};

SwExit sw_command_export(const SwCommand *self, GStrv args)
{
  g_auto(SwOutputs) outputs = sw_outputs_make();
  g_autoptr(JsonArray) written = json_array_new();
  g_autoptr(GError) error = NULL;
  g_autoptr(SwManifest) manifest = NULL;
  g_autofree char *rows = NULL;
  gboolean is_quiet = FALSE;
  const GOptionEntry entries[] = {
      SW_TEXT_OPTION("rows", &rows, N_("Only the rows from FIRST (from 0) up to but not END"),
                     N_("FIRST:END")),
      SW_QUIET_OPTION(&is_quiet),
      G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry *const all[] = {sw_output_entries, entries, NULL};
  g_auto(GStrv) operands = sw_command_parse(self, args, all, &outputs, &error);

  if (!operands || (rows && !sw_outputs_set_rows(&outputs, rows, &error)) ||
      !sw_outputs_check_paths(&outputs, &error))
    return sw_cli_fail(error);
  if (outputs.files->len == 0) {
    sw_cli_say("%s", _("Say where to write with --csv, --npy or --trace, as in “--csv -”."));
    return SW_EXIT_USAGE;
  }
  sw_terminal_catch_signals();
  if (!(manifest = sw_manifest_load(operands[0], &error)) ||
      !sw_outputs_check_tables(&outputs, manifest, &error) ||
      !sw_outputs_write(&outputs, operands[0], is_quiet, written, &error))
    return sw_cli_fail(error);
  return SW_EXIT_OK;
}

SwExit sw_command_merge(const SwCommand *self, GStrv args)
{
  g_autoptr(GError) error = NULL;
  g_auto(GStrv) operands = sw_command_parse(self, args, no_entries, NULL, &error);
  guint count;

  if (!operands || !sw_folder_merge(operands[0], (const char *const *)operands + 1, &error))
    return sw_cli_fail(error);
  count = g_strv_length(operands + 1);
  sw_cli_say(
      g_dngettext(GETTEXT_PACKAGE, "Merged %u shard into %s.", "Merged %u shards into %s.", count),
      count, operands[0]);
  return SW_EXIT_OK;
}

/* Untranslated, as JSON has it. */
static const char *get_status(const SwRunInfo *info)
{
  static const char *const outcomes[] = {[SW_OUTCOME_STOPPED] = N_("stopped"),
                                         [SW_OUTCOME_COMPLETE] = N_("complete"),
                                         [SW_OUTCOME_FAILED] = N_("failed")};

  return info->is_running ? N_("running") : outcomes[info->checkpoint->outcome];
}

static JsonObject *run_to_json(const SwRunInfo *info)
{
  const SwCheckpoint *checkpoint = info->checkpoint;
  g_auto(GStrv) names = sw_table_list(info->manifest);
  JsonObject *object = json_object_new();
  JsonArray *tables = json_array_new();

  for (GStrv name = names; *name; name++)
    json_array_add_string_element(tables, *name);
  sw_json_set_text(object, "folder", info->path);
  sw_json_set_text(object, "title", info->manifest->title);
  sw_json_set_text(object, "description", info->manifest->description);
  json_object_set_int_member(object, "created", info->manifest->created_s);
  sw_json_set_text(object, "status", get_status(info));
  sw_json_set_number(object, "fraction", checkpoint->fraction >= 0 ? checkpoint->fraction : NAN);
  json_object_set_int_member(object, "items", (gint64)checkpoint->items);
  json_object_set_int_member(object, "results", (gint64)checkpoint->results);
  sw_json_set_number(object, "score", checkpoint->score);
  json_object_set_int_member(object, "shard", info->manifest->shard);
  json_object_set_int_member(object, "shards", info->manifest->n_shards);
  json_object_set_int_member(object, "disk_bytes", (gint64)info->disk_bytes);
  json_object_set_array_member(object, "tables", tables);
  sw_json_set_text(object, "message", checkpoint->message);
  return object;
}

static void add_run(GPtrArray *listing, const SwRunInfo *info)
{
  const SwManifest *manifest = info->manifest;
  g_autoptr(GDateTime) created = g_date_time_new_from_unix_local(manifest->created_s);
  g_autofree char *date = created ? g_date_time_format(created, "%F %R") : g_strdup("");
  g_autofree char *results = sw_format_count(info->checkpoint->results);
  g_autofree char *disk = g_format_size(info->disk_bytes);
  g_autoptr(GString) title = g_string_new(manifest->title);
  g_autoptr(GString) status = g_string_new(_(get_status(info)));

  if (manifest->n_shards > 1)
    g_string_append_printf(title, " %u/%u", manifest->shard, manifest->n_shards);
  if (info->checkpoint->outcome != SW_OUTCOME_COMPLETE && info->checkpoint->fraction >= 0)
    g_string_append_printf(status, " %.0f%%", floor(100 * info->checkpoint->fraction));
  sw_listing_add(listing, date, title->str, status->str, results, disk, info->path, NULL);
}

static void print_runs(const GPtrArray *runs)
{
  g_autoptr(GPtrArray) listing = sw_listing_new();
  g_autofree char *total = NULL;
  guint64 total_bytes = 0;

  sw_listing_add(listing, _("STARTED"), _("JOB"), _("STATE"), _("RESULTS"), _("DISK"), _("FOLDER"),
                 NULL);
  for (guint i = 0; i < runs->len; i++) {
    add_run(listing, runs->pdata[i]);
    total_bytes += ((const SwRunInfo *)runs->pdata[i])->disk_bytes;
  }
  if (runs->len > 0)
    sw_listing_print(listing, "");
  total = g_format_size(total_bytes);
  printf(g_dngettext(GETTEXT_PACKAGE, "%u run takes %s.\n", "%u runs take %s.\n", runs->len),
         runs->len, total);
}

static GPtrArray *load_runs(GStrv paths, SwExit *status)
{
  GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)sw_run_info_free);

  for (; *paths; paths++) {
    g_autoptr(GError) error = NULL;
    SwRunInfo *info = sw_run_info_load(*paths, &error);
    if (info)
      g_ptr_array_add(runs, info);
    else
      *status = sw_cli_fail(error);
  }
  return runs;
}

SwExit sw_command_runs(const SwCommand *self, GStrv args)
{
  gboolean wants_json = FALSE;
  const GOptionEntry entries[] = {SW_JSON_OPTION(&wants_json), G_OPTION_ENTRY_NULL};
  const GOptionEntry *const all[] = {entries, NULL};
  g_autoptr(GError) error = NULL;
  g_auto(GStrv) operands = sw_command_parse(self, args, all, NULL, &error);
  g_autoptr(JsonArray) list = json_array_new();
  g_autoptr(GPtrArray) runs = NULL;
  SwExit status = SW_EXIT_OK;

  if (!operands)
    return sw_cli_fail(error);
  runs = *operands ? load_runs(operands, &status) : sw_folder_list_runs();
  if (!wants_json) {
    print_runs(runs);
    return status;
  }
  for (guint i = 0; i < runs->len; i++)
    json_array_add_object_element(list, run_to_json(runs->pdata[i]));
  sw_json_print_array(list);
  return status;
}

SwExit sw_command_delete(const SwCommand *self, GStrv args)
{
  g_autoptr(GError) error = NULL;
  g_auto(GStrv) operands = sw_command_parse(self, args, no_entries, NULL, &error);
  SwExit status = SW_EXIT_OK;

  if (!operands)
    return sw_cli_fail(error);
  for (GStrv path = operands; *path; path++) {
    g_autoptr(SwFolderLock) lock = sw_folder_lock(*path, &error);
    if (!lock || !sw_folder_delete(lock, &error))
      status = sw_cli_fail(error);
    g_clear_error(&error);
  }
  return status;
}
