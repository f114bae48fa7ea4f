#include "base/sw-size.h"
#include "job/sw-planner.h"

#define MOST_STAGES 255 /* the slice log numbers them in a byte */

static const SwKernelInfo *find_kernel(const SwPlanner *self, const char *name, GError **error)
{
  const GPtrArray *kernels = self->signature->kernels;
  g_autofree const char **names = g_new0(const char *, kernels->len + 1);

  for (guint i = 0; i < kernels->len; i++) {
    const SwKernelInfo *kernel = kernels->pdata[i];

    if (name ? g_str_equal(kernel->name, name) : kernels->len == 1)
      return kernel;
    names[i] = kernel->name;
  }
  if (kernels->len == 0)
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT,
                _("The source has no __kernel, SW_ITEM or SW_STEP function."));
  else if (name)
    sw_fail_unknown(error, name, names, _("The source has no kernel “%s”"), name);
  else
    sw_fail_unknown(error, "", names, _("The source has several kernels, so name one"));
  return NULL;
}

static gboolean read_time(const SwPlanner *self, const SwStageDraft *draft, GError **error)
{
  static const char *const times[] = {"before", "each", "after", NULL};
  const char *text = draft->group ? sw_job_lookup(self->job, draft->group, "when") : NULL;

  for (SwStageTime when = 0; times[when]; when++) {
    draft->stage->when = when;
    if (g_str_equal(times[when], text ? text : "each"))
      return TRUE;
  }
  return sw_fail_unknown(error, text, times, _("In [%s], “when” cannot be “%s”"), draft->group,
                         text);
}

static gboolean add_stage(SwPlanner *self, const char *group, const char *name, GError **error)
{
  const SwKernelInfo *kernel = find_kernel(self, name, error);

  if (!kernel)
    return FALSE;

  SwStageDraft draft = {sw_plan_add_stage(self->plan, kernel->name), kernel, g_strdup(group)};
  g_array_append_val(self->stages, draft);
  self->plan->form = kernel->form;
  if (group && kernel->form != SW_FORM_PLAIN)
    return sw_fail(error, SW_ERROR_INPUT, _("“%s” cannot be a stage, as it is no plain kernel."),
                   kernel->name);
  return sw_kernel_info_check(kernel, error) && read_time(self, &draft, error);
}

static int compare_times(gconstpointer a, gconstpointer b)
{
  return (int)(*(SwStage *const *)a)->when - (int)(*(SwStage *const *)b)->when;
}

gboolean sw_planner_choose_stages(SwPlanner *self, GError **error)
{
  g_auto(GStrv) groups = sw_job_list_groups(self->job, SW_GROUP_STAGE);
  g_auto(GStrv) kernels = sw_job_list_stage_kernels(self->job);
  const char *kernel = sw_job_get(self->job, "kernel");

  if (!*groups)
    return add_stage(self, NULL, kernel, error);
  if (kernel)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The job’s stages name its kernels, so it takes no “kernel” of its own."));
  if (g_strv_length(groups) > MOST_STAGES)
    return sw_fail(error, SW_ERROR_INPUT, _("A job can have at most %d stages."), MOST_STAGES);
  for (guint i = 0; groups[i]; i++)
    if (!add_stage(self, groups[i], kernels[i], error))
      return FALSE;
  g_ptr_array_sort(self->plan->stages, compare_times);
  return TRUE;
}

/* Leaves the job's range unset if there is no such input. */
static gboolean take_size_from_input(SwPlanner *self, GError **error)
{
  const char *name = sw_job_get(self->job, "size-from");
  const char *text = name ? g_hash_table_lookup(self->reading.values, name) : NULL;

  if (!text)
    return TRUE;

  const SwBufferDraft *draft = sw_planner_get_buffer(self, name, _("“size-from”"), error);
  guint64 size = 0;
  if (!draft)
    return FALSE;
  if (self->size_text && g_strcmp0(self->size_text, self->job->own_size) != 0 &&
      !(sw_size_parse(self->size_text, "", 0, &size, NULL) && size == draft->rows))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The size is the number of rows in “%s”, so give only one of the two."), name);
  self->range = (SwExtent){.dims = 1, .size = {draft->rows, 1, 1}};
  return TRUE;
}

gboolean sw_planner_settle_size(SwPlanner *self, GError **error)
{
  if (self->range.dims == 0 && !take_size_from_input(self, error))
    return FALSE;
  if (self->range.dims > 0)
    return TRUE;
  if (self->size_text)
    return sw_planner_counts(self, self->size_text, _("The size"), &self->range.dims,
                             self->range.size, error);
  if (self->plan->form != SW_FORM_STEP)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The size is missing: give the number of items to run."));
  self->range = (SwExtent){.dims = 1, .size = {1, 1, 1}};
  return TRUE;
}

static char *format_extent(const guint64 extent[3], guint dims)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < dims; i++)
    g_string_append_printf(text, "%s%" G_GUINT64_FORMAT, i ? "," : "", extent[i]);
  return g_string_free(text, FALSE);
}

static gboolean settle_local(SwPlanner *self, const SwKernelInfo *kernel, const char *text,
                             SwExtent *range, GError **error)
{
  const guint64 *required = kernel->required_local;
  guint dims = range->dims;

  memcpy(range->local, required, sizeof range->local);
  if (text && !sw_planner_counts(self, text, _("The local size"), &dims, range->local, error))
    return FALSE;
  if (range->local[0] == 0)
    return TRUE;

  g_autofree char *size = format_extent(range->size, range->dims);
  g_autofree char *local = format_extent(range->local, text ? dims : 3);
  g_autofree char *declared = format_extent(required, 3);

  if (required[0] && memcmp(required, range->local, sizeof range->local) != 0)
    return sw_fail(error, SW_ERROR_INPUT, _("The local size is %s, but “%s” requires %s."), local,
                   kernel->name, declared);
  for (guint i = range->dims; i < 3; i++)
    dims = range->local[i] > 1 ? i + 1 : dims;
  if (dims != range->dims)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The local size %s must have as many dimensions as the size %s."), local,
                   size);
  return TRUE;
}

gboolean sw_planner_settle_range(SwPlanner *self, const SwStageDraft *draft, GError **error)
{
  const char *size = draft->group ? sw_job_lookup(self->job, draft->group, "size") : NULL;
  const char *local = draft->group ? sw_job_lookup(self->job, draft->group, "local") : NULL;
  SwStage *stage = draft->stage;
  SwExtent range = {0};

  if (stage->dims > 0)
    return TRUE;
  if (size ? !sw_planner_counts(self, size, _("The size"), &range.dims, range.size, error)
           : !sw_planner_settle_size(self, error))
    return FALSE;
  /* The job's local size goes with the job's size. */
  if (!size) {
    range = self->range;
    local = local ? local : sw_job_get(self->job, "local");
  }
  if (range.dims > 1 && draft->kernel->form != SW_FORM_PLAIN)
    return sw_fail(error, SW_ERROR_INPUT, _("The size of “%s” must be one number, without commas."),
                   stage->kernel);
  if (!settle_local(self, draft->kernel, local, &range, error))
    return FALSE;

  stage->dims = range.dims;
  memcpy(stage->size, range.size, sizeof range.size);
  memcpy(stage->local, range.local, sizeof range.local);
  return TRUE;
}
