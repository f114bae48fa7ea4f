#include "sw-outputs.h"

#include "base/sw-size.h"
#include "sw-terminal.h"
#include "sw-watch.h"

#define SPREADSHEET_ROWS 1048576

typedef struct {
  char *path;
  char *table; /* NULL: the default */
  SwExportFormat format;
} SwOutput;

typedef struct {
  GCancellable *cancellable;
  gboolean is_shown;
  gint64 start_us;
} Writing;

static const char *const format_options[] = {
    [SW_EXPORT_CSV] = "--csv", [SW_EXPORT_NPY] = "--npy", [SW_EXPORT_TRACE] = "--trace"};

static SwOutput *get_output(const SwOutputs *self, guint i)
{
  return &g_array_index(self->files, SwOutput, i);
}

static gboolean is_stdout(const SwOutput *output)
{
  return g_str_equal(output->path, "-");
}

SwOutputs sw_outputs_make(void)
{
  return (SwOutputs){.files = g_array_new(FALSE, FALSE, sizeof(SwOutput))};
}

void sw_outputs_clear(SwOutputs *self)
{
  for (guint i = 0; i < self->files->len; i++) {
    g_free(get_output(self, i)->path);
    g_free(get_output(self, i)->table);
  }
  g_array_unref(self->files);
  g_free(self->table);
}

static gboolean on_table(const char *option, const char *name, gpointer data, GError **error)
{
  SwOutputs *self = data;

  g_free(self->table);
  self->table = g_strdup(name);
  self->is_spare = TRUE;
  return TRUE;
}

static gboolean on_file(const char *option, const char *path, gpointer data, GError **error)
{
  SwOutputs *self = data;
  SwOutput output = {.path = g_strdup(path)};

  for (SwExportFormat format = 0; format < G_N_ELEMENTS(format_options); format++)
    if (g_str_equal(option, format_options[format]))
      output.format = format;
  output.table = g_strdup(output.format == SW_EXPORT_TRACE ? SW_SLICES_TABLE : self->table);
  self->is_spare &= output.format == SW_EXPORT_TRACE;
  g_array_append_val(self->files, output);
  return TRUE;
}

const GOptionEntry sw_output_entries[] = {
    {"table", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_table,
     N_("The table for the --csv and --npy files that follow"), N_("NAME")},
    {"csv", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_file,
     N_("Write the table as CSV; - is standard output"), N_("FILE")},
    {"npy", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_file,
     N_("Write the table as a NumPy array"), N_("FILE")},
    {"trace", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_file,
     N_("Write the slice log as a Chrome trace, for Perfetto"), N_("FILE")},
    G_OPTION_ENTRY_NULL,
};

gboolean sw_outputs_set_rows(SwOutputs *self, const char *range, GError **error)
{
  g_auto(GStrv) ends = g_strsplit(range, ":", -1);
  guint64 end = 0;

  if (g_strv_length(ends) != 2)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("--rows must be FIRST:END, such as 0:1000 or 1M:, not “%s”."), range);
  if ((*ends[0] && !sw_size_parse(ends[0], _("The first row"), 0, &self->first_row, error)) ||
      (*ends[1] &&
       !sw_size_parse(ends[1], _("The end of --rows"), self->first_row + 1, &end, error)))
    return FALSE;
  self->n_rows = end ? end - self->first_row : 0;
  return TRUE;
}

gboolean sw_outputs_expand(SwOutputs *self, SwShard shard, gboolean is_shared, GError **error)
{
  for (guint i = 0; i < self->files->len; i++) {
    SwOutput *output = get_output(self, i);
    if (is_shared && !is_stdout(output) && !strstr(output->path, SW_SHARD_MARK))
      return sw_fail(error, SW_ERROR_INPUT,
                     _("Every shard would write %s; put %s in its name, or export after merging."),
                     output->path, SW_SHARD_MARK);
    sw_shard_expand(shard, &output->path);
  }
  return TRUE;
}

/* So that `--csv FILE --table NAME` means what it seems to. */
static gboolean apply_spare_table(SwOutputs *self, GError **error)
{
  for (guint i = 0; self->is_spare && i < self->files->len; i++) {
    SwOutput *output = get_output(self, i);
    if (output->format == SW_EXPORT_TRACE)
      continue;
    if (output->table)
      return sw_fail(error, SW_ERROR_INPUT,
                     _("With several tables, put each --table before its --csv or --npy."));
    output->table = g_strdup(self->table);
  }
  return TRUE;
}

gboolean sw_outputs_check_paths(SwOutputs *self, GError **error)
{
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->files->len; i++) {
    const SwOutput *output = get_output(self, i);
    if (!g_hash_table_add(seen, g_canonicalize_filename(output->path, NULL)))
      return sw_fail(error, SW_ERROR_INPUT, _("“%s” is named for two exports."), output->path);
    if (!is_stdout(output) && !sw_export_check_path(output->path, error))
      return FALSE;
  }
  return apply_spare_table(self, error);
}

gboolean sw_outputs_check_tables(const SwOutputs *self, const SwManifest *manifest, GError **error)
{
  for (guint i = 0; i < self->files->len; i++)
    if (!sw_table_check_name(manifest, get_output(self, i)->table, error))
      return FALSE;
  return !self->is_spare || sw_table_check_name(manifest, self->table, error);
}

gboolean sw_outputs_use_stdout(const SwOutputs *self)
{
  for (guint i = 0; i < self->files->len; i++)
    if (is_stdout(get_output(self, i)))
      return TRUE;
  return FALSE;
}

void sw_outputs_append_options(const SwOutputs *self, GString *command)
{
  for (guint i = 0; i < self->files->len; i++) {
    const SwOutput *output = get_output(self, i);
    if (output->table && output->format != SW_EXPORT_TRACE) {
      sw_cli_append_word(command, "--table");
      sw_cli_append_word(command, output->table);
    }
    sw_cli_append_word(command, format_options[output->format]);
    sw_cli_append_word(command, output->path);
  }
}

static void on_progress(guint64 rows_done, guint64 rows_total, gpointer data)
{
  const Writing *writing = data;

  if (sw_terminal_is_interrupted())
    g_cancellable_cancel(writing->cancellable);
  if (writing->is_shown && g_get_monotonic_time() - writing->start_us > SW_WATCH_DELAY_US)
    sw_watch_show_export(rows_done, rows_total);
}

static void announce(const SwOutput *output, guint64 rows)
{
  g_autofree char *count = sw_format_count(rows);

  sw_cli_say(g_dngettext(GETTEXT_PACKAGE, "Wrote %s row to %s.", "Wrote %s rows to %s.", rows),
             count, output->path);
  if (rows >= SPREADSHEET_ROWS && output->format == SW_EXPORT_CSV && sw_terminal_is(stderr))
    sw_cli_say("%s", _("That is more than the 1,048,576 rows that a spreadsheet opens."));
}

static JsonObject *describe(const SwOutput *output, SwTable *table, guint64 rows)
{
  JsonObject *object = json_object_new();

  sw_json_set_text(object, "path", output->path);
  sw_json_set_text(object, "table", sw_table_get_schema(table)->name);
  json_object_set_int_member(object, "rows", (gint64)rows);
  sw_json_set_text(object, "partial", sw_table_get_partial_note(table));
  return object;
}

static gboolean write_output(const SwOutputs *self, const SwOutput *output, SwTable *table,
                             gboolean is_quiet, JsonArray *written, GError **error)
{
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  guint64 rows = sw_table_get_n_rows(table);
  Writing writing = {cancellable, !is_quiet && !is_stdout(output), g_get_monotonic_time()};
  SwExportParams params = {
      .path = output->path,
      .format = output->format,
      .first_row = self->first_row,
      .cancellable = cancellable,
      .progress = on_progress,
      .progress_data = &writing,
  };

  if (self->first_row > 0 && self->first_row >= rows) {
    g_autofree char *count = sw_format_count(rows);
    return sw_fail(error, SW_ERROR_INPUT, _("--rows begins past the end of a table of %s rows."),
                   count);
  }
  params.n_rows = MIN(rows - self->first_row, self->n_rows ? self->n_rows : rows);
  if (!sw_export(table, &params, error))
    return FALSE;
  if (writing.is_shown)
    announce(output, params.n_rows);
  if (sw_table_get_partial_note(table))
    sw_cli_say(_("%s is partial. %s"), is_stdout(output) ? _("The output") : output->path,
               sw_table_get_partial_note(table));
  json_array_add_object_element(written, describe(output, table, params.n_rows));
  return TRUE;
}

gboolean sw_outputs_write(const SwOutputs *self, const char *folder, gboolean is_quiet,
                          JsonArray *written, GError **error)
{
  for (guint i = 0; i < self->files->len; i++) {
    const SwOutput *output = get_output(self, i);
    g_autoptr(SwTable) table = sw_table_open(folder, NULL, output->table, error);
    if (!table || !write_output(self, output, table, is_quiet, written, error))
      return FALSE;
  }
  return TRUE;
}
