#include "job/sw-planner.h"

#include "base/sw-size.h"

#define MOST_DESCRIBED_VALUES 4

static GHashTable *new_table(GDestroyNotify free_value)
{
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static void copy_group(const SwJob *job, const char *group, GHashTable *table)
{
  g_autoptr(GPtrArray) entries = sw_job_list_entries(job, group);

  for (guint i = 0; i < entries->len; i++) {
    const SwJobEntry *entry = entries->pdata[i];

    if (*entry->value)
      g_hash_table_insert(table, g_strdup(entry->key), g_strdup(entry->value));
  }
}

static void clear_stage(gpointer draft)
{
  g_free(((SwStageDraft *)draft)->group);
}

static void init_planner(SwPlanner *self, const SwJob *job, const SwCompute *compute)
{
  SwPlan *plan = sw_plan_new_empty();

  plan->manifest = sw_manifest_new();
  *self = (SwPlanner){
      .job = job,
      .device = compute->device,
      .plan = plan,
      .reading = {.values = new_table(g_free),
                  .arrays = new_table((GDestroyNotify)g_bytes_unref),
                  .defines = new_table(g_free),
                  .labels = new_table((GDestroyNotify)g_strfreev),
                  .notes = plan->manifest->notes,
                  .settings = plan->settings},
      .size_text = g_strdup(sw_job_get(job, "size")),
      .stages = g_array_new(FALSE, FALSE, sizeof(SwStageDraft)),
      .buffers = g_array_new(FALSE, FALSE, sizeof(SwBufferDraft)),
  };
  g_array_set_clear_func(self->stages, clear_stage);
  copy_group(job, SW_GROUP_VALUES, self->reading.values);
  copy_group(job, SW_GROUP_STEP, plan->settings);
}

static void clear_planner(SwPlanner *self)
{
  g_clear_pointer(&self->plan, sw_plan_free);
  g_clear_pointer(&self->signature, sw_signature_free);
  g_hash_table_unref(self->reading.values);
  g_hash_table_unref(self->reading.arrays);
  g_hash_table_unref(self->reading.defines);
  g_hash_table_unref(self->reading.labels);
  g_free(self->size_text);
  g_array_unref(self->stages);
  g_array_unref(self->buffers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwPlanner, clear_planner)

static gboolean run_reader(SwPlanner *self, GError **error)
{
  const char *name = sw_job_get(self->job, "reader");
  guint64 size = 0;

  if (!name)
    return TRUE;
  self->reader = sw_reader_find(name);
  if (!self->reader) {
    g_autofree char *shown = g_utf8_make_valid(name, -1);
    return sw_fail(error, SW_ERROR_INPUT, _("There is no reader “%s”."), shown);
  }
  self->plan->reader = g_strdup(name);

  if (self->size_text &&
      !sw_planner_count(self, NULL, self->size_text, _("The size"), 1, &size, error))
    return FALSE;
  self->reading.size = size;
  if (!self->reader->read(&self->reading, error))
    return FALSE;

  /* The reader may have taken the values that the size was made of. */
  g_free(self->size_text);
  self->size_text =
      self->reading.size ? g_strdup_printf("%" G_GUINT64_FORMAT, self->reading.size) : NULL;
  return TRUE;
}

static gboolean inspect(SwPlanner *self, const SwCompute *compute, GError **error)
{
  self->plan->source = sw_job_make_source(self->job, self->reading.defines, error);
  if (self->plan->source)
    self->signature = sw_signature_inspect(compute, self->plan->source, error);
  return self->signature != NULL;
}

SwSignature *sw_plan_inspect(const SwJob *job, const SwCompute *compute, GError **error)
{
  g_auto(SwPlanner) self = {0};
  g_autoptr(GError) unread = NULL;

  /* The source may well build without the definitions of a reader that lacks a setting. */
  init_planner(&self, job, compute);
  if (!inspect(&self, compute, run_reader(&self, &unread) ? error : NULL) && unread)
    g_propagate_error(error, g_steal_pointer(&unread));
  return g_steal_pointer(&self.signature);
}

static gboolean add_buffers(SwPlanner *self, const SwStageDraft *stage, GError **error)
{
  for (guint i = 0; i < stage->kernel->params->len; i++) {
    const SwParam *param = stage->kernel->params->pdata[i];

    if ((param->space == SW_SPACE_GLOBAL || param->space == SW_SPACE_CONSTANT) &&
        !sw_planner_add_buffer(self, stage, param, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean for_each_stage(SwPlanner *self,
                               gboolean (*visit)(SwPlanner *, const SwStageDraft *, GError **),
                               GError **error)
{
  for (guint i = 0; i < self->stages->len; i++)
    if (!visit(self, &g_array_index(self->stages, SwStageDraft, i), error))
      return FALSE;
  return TRUE;
}

static gboolean check_settings(const SwPlanner *self, GError **error)
{
  if (self->plan->form != SW_FORM_STEP && g_hash_table_size(self->plan->settings) > 0)
    return sw_fail(error, SW_ERROR_INPUT, _("Only a job with an SW_STEP function takes [step]."));
  return TRUE;
}

/* "size 2,048 × 2,048, span=2.8, grid=@start.csv" */
static char *describe(const SwPlanner *self)
{
  g_autoptr(GPtrArray) entries = sw_job_list_entries(self->job, SW_GROUP_VALUES);
  g_autoptr(GString) text = g_string_new(NULL);
  guint n_described = 0;

  for (guint i = 0; i < self->range.dims && (self->size_text || self->range.size[0] > 1); i++) {
    g_autofree char *count = sw_format_count(self->range.size[i]);
    g_string_append_printf(text, "%s %s", i == 0 ? _("size") : " ×", count);
  }
  for (guint i = 0; i < entries->len && n_described < MOST_DESCRIBED_VALUES; i++) {
    const SwJobEntry *entry = entries->pdata[i];
    gboolean is_file = sw_is_file_value(entry->value);
    g_autofree char *value =
        is_file ? g_path_get_basename(entry->value + 1) : g_strdup(entry->value);

    if (!is_file && (!*value || g_ascii_isalpha(*value)))
      continue;
    g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", entry->key, value);
    n_described++;
  }
  return g_utf8_make_valid(text->str, -1);
}

static void fill_manifest(const SwPlanner *self)
{
  static const char *const noted_keys[] = {"view", "score-label", "icon"};
  SwManifest *manifest = self->plan->manifest;
  const char *title = sw_job_get(self->job, "title");
  const SwStage *stage = self->plan->stages->pdata[0];

  manifest->title = title ? g_utf8_make_valid(title, -1)
                    : self->plan->stages->len == 1
                        ? g_strdup(stage->kernel)
                        : g_filename_display_basename(sw_job_get_origin(self->job));
  manifest->description = describe(self);
  for (gsize i = 0; i < G_N_ELEMENTS(noted_keys); i++) {
    const char *note = sw_job_get(self->job, noted_keys[i]);

    if (note && !g_hash_table_contains(manifest->notes, noted_keys[i]))
      g_hash_table_insert(manifest->notes, g_strdup(noted_keys[i]), g_strdup(note));
  }
}

SwPlan *sw_plan_new(const SwJob *job, const SwCompute *compute, GError **error)
{
  g_auto(SwPlanner) self = {0};

  init_planner(&self, job, compute);
  if (!run_reader(&self, error) || !inspect(&self, compute, error) ||
      !sw_planner_choose_stages(&self, error) || !check_settings(&self, error) ||
      !sw_planner_check_names(&self, error) || !for_each_stage(&self, add_buffers, error) ||
      !for_each_stage(&self, sw_planner_settle_range, error) ||
      !sw_planner_settle_buffers(&self, error) || !sw_planner_settle_rounds(&self, error) ||
      !for_each_stage(&self, sw_planner_bind, error) || !sw_planner_add_tables(&self, error) ||
      !sw_plan_check_device(self.plan, compute->device, error))
    return NULL;
  fill_manifest(&self);
  return g_steal_pointer(&self.plan);
}
