#include "sw-request.h"

#include "base/sw-size.h"
#include "input/sw-array.h"
#include "sw-terminal.h"
#include "sw-watch.h"

#define MAX_AMOUNT 1e9

/* The options, as typed. */
typedef struct {
  char *profile, *slice_ms, *limit_ms, *max_time, *buffer_bytes;
  char *kernel, *size, *local, *max_results, *shard;
  GStrv values, defines, include_dirs, operands;
} Typed;

static void typed_clear(Typed *self)
{
  char *texts[] = {self->profile,      self->slice_ms, self->limit_ms, self->max_time,
                   self->buffer_bytes, self->kernel,   self->size,     self->local,
                   self->max_results,  self->shard};

  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
  g_strfreev(self->values);
  g_strfreev(self->defines);
  g_strfreev(self->include_dirs);
  g_strfreev(self->operands);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Typed, typed_clear)

void sw_request_clear(SwRequest *self)
{
  sw_outputs_clear(&self->outputs);
  g_clear_pointer(&self->job, sw_job_free);
  g_free(self->folder);
  g_strfreev(self->devices);
}

static gboolean read_amount(const char *text, const char *option, double *amount, GError **error)
{
  return !text ||
         (sw_number_parse(text, strlen(text), SW_SCALAR_DOUBLE, amount) == SW_NUMBER_OK &&
          *amount > 0 && *amount <= MAX_AMOUNT) ||
         sw_fail(error, SW_ERROR_INPUT, _("%s must be a number above 0 and at most 1e9, not “%s”."),
                 option, text);
}

static gboolean read_count(const char *text, const char *option, guint64 *count, GError **error)
{
  return !text || sw_size_parse(text, option, 1, count, error);
}

static gboolean read_profile(const char *text, SwProfile *profile, GError **error)
{
  for (*profile = 0; text && !g_str_equal(text, sw_profile_names[*profile]);)
    if (++*profile == G_N_ELEMENTS(sw_profile_names))
      return sw_fail(error, SW_ERROR_INPUT,
                     _("--profile must be smooth, balanced or full, not “%s”."), text);
  return TRUE;
}

static gboolean parse(SwRequest *self, Typed *typed, const SwCommand *command, GStrv args,
                      const GOptionEntry *own_entries, GError **error)
{
  const GOptionEntry entries[] = {
      SW_LIST_OPTION("device", 0, &self->devices,
                     N_("Use this device, or all; repeatable (default: the fastest GPU)"),
                     N_("ID")),
      SW_TEXT_OPTION("profile", &typed->profile, N_("smooth, balanced (the default) or full"),
                     N_("NAME")),
      SW_TEXT_OPTION("slice-ms", &typed->slice_ms, N_("Aim for launches of this length"), N_("MS")),
      SW_TEXT_OPTION("limit-ms", &typed->limit_ms,
                     N_("State the device's run-time limit, in place of the one detected"),
                     N_("MS")),
      SW_TEXT_OPTION("buffer-bytes", &typed->buffer_bytes,
                     N_("Room on the device for one launch's records"), N_("N")),
      SW_TEXT_OPTION("max-time", &typed->max_time, N_("Stop after this long, resumably"),
                     N_("SECONDS")),
      SW_JSON_OPTION(&self->wants_json),
      SW_QUIET_OPTION(&self->is_quiet),
      G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry *const all[] = {own_entries, entries, sw_output_entries, NULL};
  SwRunParams *params = &self->params;
  guint64 buffer_bytes = 0;

  self->outputs = sw_outputs_make();
  typed->operands = sw_command_parse(command, args, all, &self->outputs, error);
  if (!typed->operands) {
    self->wants_json = g_strv_contains((const char *const *)args, "--json");
    return FALSE;
  }
  if (!read_profile(typed->profile, &params->profile, error) ||
      !read_amount(typed->slice_ms, "--slice-ms", &params->slice_ms, error) ||
      !read_amount(typed->limit_ms, "--limit-ms", &params->limit_ms, error) ||
      !read_amount(typed->max_time, "--max-time", &params->max_time_s, error) ||
      !read_count(typed->buffer_bytes, "--buffer-bytes", &buffer_bytes, error))
    return FALSE;
  params->buffer_bytes = buffer_bytes;
  params->devices = (const char *const *)self->devices;
  params->waits_for_room = sw_terminal_get_width() > 0;
  return TRUE;
}

static gboolean take_shard(SwRequest *self, const char *text, SwShard *shard, GError **error)
{
  if (!sw_shard_parse(text, shard, error))
    return FALSE;
  sw_shard_expand(*shard, &self->folder);
  return sw_outputs_expand(&self->outputs, *shard, g_str_equal(text, "auto") && shard->count > 1,
                           error);
}

void sw_request_add_build_options(SwJob *job, GStrv defines, GStrv include_dirs)
{
  for (; defines && *defines; defines++)
    sw_job_add_define(job, *defines);
  for (; include_dirs && *include_dirs; include_dirs++)
    sw_job_add_include_dir(job, *include_dirs);
}

static gboolean make_job(SwRequest *self, const Typed *typed, GError **error)
{
  const char *keys[][2] = {
      {"kernel", typed->kernel}, {"size", typed->size}, {"local", typed->local}};

  if (!(self->job = sw_job_open(typed->operands[0], error)))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
    if (keys[i][1])
      sw_job_set(self->job, keys[i][0], keys[i][1]);
  sw_request_add_build_options(self->job, typed->defines, typed->include_dirs);
  for (GStrv value = typed->values; value && *value; value++) {
    g_auto(GStrv) parts = g_strsplit(*value, "=", 2);
    if (g_strv_length(parts) != 2 || !*parts[0])
      return sw_fail(error, SW_ERROR_INPUT, _("--set takes NAME=VALUE, not “%s”."), *value);
    sw_job_set_value(self->job, parts[0], parts[1]);
  }
  return TRUE;
}

gboolean sw_request_parse_run(SwRequest *self, const SwCommand *command, GStrv args, GError **error)
{
  g_auto(Typed) typed = {0};
  const GOptionEntry entries[] = {
      SW_TEXT_OPTION("size", &typed.size, N_("The range: 1000000, 1e6, 1M or 2^32"), "X[,Y[,Z]]"),
      SW_TEXT_OPTION("local", &typed.local, N_("The work-group size"), "X[,Y[,Z]]"),
      SW_TEXT_OPTION("kernel", &typed.kernel, N_("The kernel, if the source has several"),
                     N_("NAME")),
      SW_LIST_OPTION("set", 0, &typed.values,
                     N_("Set an argument: 7, @FILE, zeros:COUNT or local:COUNT"), N_("NAME=VALUE")),
      SW_BUILD_OPTIONS(&typed.defines, &typed.include_dirs),
      SW_TEXT_OPTION("max-results", &typed.max_results, N_("Stop at the first N results"), N_("N")),
      SW_TEXT_OPTION("shard", &typed.shard, N_("Run share I (from 0) of N; auto asks Slurm or MPI"),
                     "I/N|auto"),
      SW_TEXT_OPTION("dir", &self->folder, N_("Keep the run here; {shard} is the shard's number"),
                     N_("RUN_FOLDER")),
      G_OPTION_ENTRY_NULL,
  };
  SwShard shard = {0, 1};

  if (!parse(self, &typed, command, args, entries, error) ||
      !read_count(typed.max_results, "--max-results", &self->params.max_results, error) ||
      (typed.shard && !take_shard(self, typed.shard, &shard, error)) ||
      !make_job(self, &typed, error))
    return FALSE;
  self->params.job = self->job;
  self->params.folder = self->folder;
  self->params.shard = shard.index;
  self->params.n_shards = shard.count;
  /* A shard is kept, since only its folder can be merged. */
  self->params.is_temporary = !self->folder && self->outputs.files->len > 0 && shard.count == 1;
  return sw_outputs_check_paths(&self->outputs, error);
}

gboolean sw_request_parse_resume(SwRequest *self, const SwCommand *command, GStrv args,
                                 GError **error)
{
  const GOptionEntry none[] = {G_OPTION_ENTRY_NULL};
  g_auto(Typed) typed = {0};
  SwShard shard;

  if (!parse(self, &typed, command, args, none, error))
    return FALSE;
  self->folder = g_strdup(typed.operands[0]);
  if (strstr(self->folder, SW_SHARD_MARK) && !take_shard(self, "auto", &shard, error))
    return FALSE;
  self->params.folder = self->folder;
  return sw_outputs_check_paths(&self->outputs, error);
}
