#include "job/sw-planner.h"

static int add_table(SwPlanner *self, SwSchema *schema)
{
  GPtrArray *tables = self->plan->manifest->tables;

  for (guint i = 0; i < schema->columns->len; i++) {
    SwColumn *column = &g_array_index(schema->columns, SwColumn, i);
    column->labels = g_strdupv(g_hash_table_lookup(self->reading.labels, column->name));
  }
  g_ptr_array_add(tables, schema);
  return (int)tables->len - 1;
}

static gboolean settle_shape(SwPlanner *self, const SwBufferDraft *draft, guint64 shape[2],
                             GError **error)
{
  const SwBuffer *buffer = draft->buffer;
  g_autofree char *group = g_strconcat(SW_GROUP_BUFFER, buffer->name, NULL);
  g_autofree char *what = g_strdup_printf(_("The shape of “%s”"), buffer->name);
  const char *text = sw_job_lookup(self->job, group, "shape");
  const SwStage *stage = draft->first_stage->stage;
  SwExtent range = self->range;

  if (range.dims == 0 || range.size[0] * range.size[1] != buffer->count) {
    range.dims = stage->dims;
    memcpy(range.size, stage->size, sizeof range.size);
  }
  if (text && !sw_planner_counts(self, text, what, &range.dims, range.size, error))
    return FALSE;

  gboolean fits = range.dims == 2 && range.size[0] * range.size[1] == buffer->count;
  if (text && !fits)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("%s must be WIDTH,HEIGHT, with a pixel for each element."), what);
  if (fits && (text || (!buffer->type.is_struct && buffer->counter < 0)))
    memcpy(shape, range.size, 2 * sizeof *shape);
  return TRUE;
}

static gboolean add_buffer_table(SwPlanner *self, const SwBufferDraft *draft, GError **error)
{
  SwBuffer *buffer = draft->buffer;
  /* Every run has a table `slices`, and every buffer's table a column `index`. */
  const char *table = g_str_equal(buffer->name, "slices") ? "slices-buffer" : buffer->name;
  const char *column = g_str_equal(buffer->name, "index") ? "value" : buffer->name;
  SwSchema *schema = sw_schema_new(table, SW_TABLE_INDEXED, buffer->type.size_bytes);

  sw_schema_add(schema, column, buffer->type, 0);
  buffer->table = (guint)add_table(self, schema);
  return settle_shape(self, draft, schema->shape, error);
}

/* A counter or a flag only serves the job. */
static gboolean is_bookkeeping(const SwPlan *plan, guint number)
{
  for (guint i = 0; i < plan->buffers->len; i++)
    if (((SwBuffer *)plan->buffers->pdata[i])->counter == (int)number)
      return TRUE;
  return plan->flag == (int)number;
}

/* Of two swapped buffers, the one that starts as zeros usually ends with the older values. */
static gboolean is_swapped(const SwPlan *plan, guint number)
{
  for (guint i = 0; i < plan->swaps->len; i++)
    if (g_array_index(plan->swaps, guint, i) == number)
      return TRUE;
  return FALSE;
}

static int find_only_buffer(const SwPlanner *self, gboolean needs_zeros)
{
  int table = -1;

  for (guint i = 0; i < self->buffers->len; i++) {
    const SwBufferDraft *draft = &g_array_index(self->buffers, SwBufferDraft, i);

    if (!draft->buffer->is_written || is_bookkeeping(self->plan, i) ||
        (needs_zeros && (!draft->is_zeros || is_swapped(self->plan, i))))
      continue;
    if (table >= 0)
      return -1;
    table = (int)draft->buffer->table;
  }
  return table;
}

static gboolean choose_default(SwPlanner *self, GError **error)
{
  SwManifest *manifest = self->plan->manifest;
  const char *name = sw_job_get(self->job, "table");
  g_autofree const char **names = g_new0(const char *, manifest->tables->len + 1);
  const int candidates[] = {self->plan->record_table, self->plan->result_table,
                            find_only_buffer(self, TRUE), find_only_buffer(self, FALSE)};

  for (gsize i = 0; !name && manifest->default_table < 0 && i < G_N_ELEMENTS(candidates); i++)
    manifest->default_table = candidates[i];
  for (guint i = 0; name && i < manifest->tables->len; i++) {
    names[i] = ((SwSchema *)manifest->tables->pdata[i])->name;
    if (g_str_equal(names[i], name))
      manifest->default_table = (int)i;
  }
  return !name || manifest->default_table >= 0 ||
         sw_fail_unknown(error, name, names, _("The job has no table “%s”"), name);
}

gboolean sw_planner_add_tables(SwPlanner *self, GError **error)
{
  SwSignature *signature = self->signature;
  SwPlan *plan = self->plan;

  if (plan->form == SW_FORM_STEP && signature->state_bytes == 0)
    return sw_fail(error, SW_ERROR_INPUT, _("A step job must define “struct sw_state”."));
  if (plan->form != SW_FORM_PLAIN && signature->record) {
    plan->record_table = add_table(self, g_steal_pointer(&signature->record));
    plan->record_bytes = signature->record_bytes;
  }
  if (plan->form == SW_FORM_ITEM && signature->result)
    plan->result_table = add_table(self, g_steal_pointer(&signature->result));
  plan->state_bytes = signature->state_bytes;

  for (guint i = 0; i < self->buffers->len; i++) {
    const SwBufferDraft *draft = &g_array_index(self->buffers, SwBufferDraft, i);

    if (draft->buffer->is_written && !add_buffer_table(self, draft, error))
      return FALSE;
  }
  return choose_default(self, error);
}
