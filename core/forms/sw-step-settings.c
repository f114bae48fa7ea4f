/* What a step job's settings mean, and the tables that follow from them. */

#include "forms/sw-step-settings.h"

#include "base/sw-size.h"
#include "forms/sw-forms.h"

#define ENDLESS_ITEMS (G_GUINT64_CONSTANT(1) << 40)
#define GPU_LANES 1024
#define CPU_LANES 256

static const char *const keys[] = {"items",    "keep",      "burst",     "scratch", "team",
                                   "cpu-team", "gpu-lanes", "cpu-lanes", NULL};

static gboolean check_keys(const SwPlan *plan, GError **error)
{
  GHashTableIter iter;
  gpointer key;

  g_hash_table_iter_init(&iter, plan->settings);
  while (g_hash_table_iter_next(&iter, &key, NULL))
    if (!g_strv_contains(keys, key)) {
      g_autofree char *known = g_strjoinv(", ", (GStrv)keys);
      return sw_fail(error, SW_ERROR_INPUT, _("The [step] group has no key “%s”; it takes %s."),
                     (const char *)key, known);
    }
  return TRUE;
}

/* Leaves `value` alone if the key is not set. */
static gboolean read_number(const SwPlan *plan, const char *key, guint least, guint most,
                            guint *value, GError **error)
{
  const char *text = g_hash_table_lookup(plan->settings, key);
  g_autofree char *what = g_strdup_printf(_("The [step] group’s %s"), key);
  guint64 number = *value;

  if (text && !sw_size_parse(text, what, least, &number, error))
    return FALSE;
  if (number > most)
    return sw_fail(error, SW_ERROR_INPUT, _("%s can be at most %u."), what, most);
  *value = (guint)number;
  return TRUE;
}

static gboolean read_items(const SwPlan *plan, SwStepKernelParams *params, GError **error)
{
  const SwStage *stage = plan->stages->pdata[0];
  const char *text = g_hash_table_lookup(plan->settings, "items");

  params->is_endless = g_strcmp0(text, "endless") == 0;
  params->items = params->is_endless ? ENDLESS_ITEMS : stage->size[0];
  if (text)
    return params->is_endless ||
           sw_size_parse(text, _("The [step] group’s items"), 1, &params->items, error);
  if (stage->dims > 1 || params->items == 0)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("A step job’s size is one number: how many items it starts from."));
  return TRUE;
}

static gboolean read_keep(const SwPlan *plan, SwStepKernelParams *params, GError **error)
{
  const char *text = g_hash_table_lookup(plan->settings, "keep");
  gboolean reports = sw_source_mentions(plan->source, "sw_report");

  if (text && !g_str_equal(text, "records") && !g_str_equal(text, "count"))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The [step] group’s keep is records or count, not “%s”."), text);
  if (reports && (plan->record_table < 0 || !sw_source_mentions(plan->source, "sw_score")))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("A job with sw_report() needs a struct sw_record, and a step function that "
                     "calls sw_score()."));

  params->keep = plan->record_table < 0 || g_strcmp0(text, "count") == 0 ? SW_STEP_KEEP_COUNT
                 : reports                                               ? SW_STEP_KEEP_BEST
                                                                         : SW_STEP_KEEP_RECORDS;
  if (params->keep == SW_STEP_KEEP_RECORDS && sw_source_mentions(plan->source, "sw_count"))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("sw_count() is for a job that keeps no records; this one has a struct "
                     "sw_record."));
  return TRUE;
}

static void describe_record(const SwPlan *plan, SwStepKernelParams *params)
{
  if (plan->record_table < 0)
    return;

  const SwSchema *schema = plan->manifest->tables->pdata[plan->record_table];
  const GArray *columns = schema->columns;

  params->record_bytes = plan->record_bytes;
  params->fixed_bytes = schema->row_bytes;
  if (schema->ends_in_list)
    params->element_bytes =
        sw_scalar_info(g_array_index(columns, SwColumn, columns->len - 1).scalar)->size_bytes;
}

/* Both kinds of device are read on either, so that a mistake shows on its author's machine. */
static gboolean read_lanes(const SwPlan *plan, const SwDevice *device, SwStepKernelParams *params,
                           GError **error)
{
  guint gpu_team = 1, cpu_team = 1, gpu_lanes = 0, cpu_lanes = params->is_endless ? 1 : CPU_LANES;

  if (!read_number(plan, "team", 1, 1024, &gpu_team, error) ||
      !read_number(plan, "cpu-team", 1, 1024, &cpu_team, error) ||
      !read_number(plan, "gpu-lanes", 1, 65536, &gpu_lanes, error) ||
      !read_number(plan, "cpu-lanes", 1, 65536, &cpu_lanes, error))
    return FALSE;
  if (MAX(gpu_team, cpu_team) > 1 && params->keep == SW_STEP_KEEP_RECORDS)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("A team cannot keep records, other than those of sw_report()."));

  params->team = device->kind == SW_DEVICE_CPU ? cpu_team : gpu_team;
  params->unit_lanes = device->kind == SW_DEVICE_CPU ? cpu_lanes
                       : gpu_lanes                   ? gpu_lanes
                                                     : GPU_LANES / gpu_team;
  return TRUE;
}

gboolean sw_step_read_settings(const SwPlan *plan, const SwDevice *device,
                               SwStepKernelParams *params, GError **error)
{
  const SwStage *stage = plan->stages->pdata[0];

  *params = (SwStepKernelParams){
      .source = plan->source,
      .n_arguments = stage->bindings->len,
      .state_bytes = plan->state_bytes,
      .group_lanes = (guint)stage->local[0],
  };
  if (stage->local[0] & (stage->local[0] - 1))
    return sw_fail(error, SW_ERROR_INPUT, _("The local size of a step job is a power of two."));
  describe_record(plan, params);
  if (MAX(params->state_bytes, params->record_bytes) > SW_STEP_MAX_STATE_BYTES)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("A state or a record can take at most %u bytes, not %u."),
                   SW_STEP_MAX_STATE_BYTES, MAX(params->state_bytes, params->record_bytes));

  guint most_burst = SW_STEP_MAX_BURST_BYTES / MAX(params->record_bytes, 16);
  params->burst = 16;
  return check_keys(plan, error) && read_items(plan, params, error) &&
         read_keep(plan, params, error) && read_lanes(plan, device, params, error) &&
         read_number(plan, "burst", 1, most_burst, &params->burst, error) &&
         read_number(plan, "scratch", 0, SW_STEP_MAX_STATE_BYTES, &params->scratch_bytes, error);
}

guint sw_step_get_task_table(const SwPlan *plan)
{
  return plan->manifest->tables->len - 1;
}

static void add_count_table(SwPlan *plan)
{
  SwManifest *manifest = plan->manifest;
  SwSchema *count = sw_schema_new("count", SW_TABLE_COUNT, sizeof(guint64));

  /* The records' layout is still needed to build the kernel. */
  if (plan->record_table >= 0)
    ((SwSchema *)manifest->tables->pdata[plan->record_table])->kind = SW_TABLE_HIDDEN;
  sw_schema_add(count, "count", sw_type_make(SW_SCALAR_ULONG, 1), 0);
  manifest->default_table = (int)manifest->tables->len;
  g_ptr_array_add(manifest->tables, count);
}

gboolean sw_step_form_settle(SwPlan *plan, const SwCompute *compute, gboolean is_shared,
                             GError **error)
{
  SwManifest *manifest = plan->manifest;
  SwStepKernelParams params;

  if (plan->state_bytes == 0 || !sw_source_mentions(plan->source, "sw_init"))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("A step function needs a struct sw_state, and an sw_init() to set it up."));
  if (!sw_step_read_settings(plan, compute->device, &params, error))
    return FALSE;

  if (params.keep == SW_STEP_KEEP_COUNT)
    add_count_table(plan);
  if (params.keep == SW_STEP_KEEP_BEST)
    ((SwSchema *)manifest->tables->pdata[plan->record_table])->kind = SW_TABLE_BEST;
  g_ptr_array_add(manifest->tables,
                  sw_schema_new("tasks", SW_TABLE_HIDDEN, sizeof(SwStepTask) + plan->state_bytes));
  manifest->items = 0;
  manifest->positions = params.items;
  return TRUE;
}
