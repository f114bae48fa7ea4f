#include "job/sw-planner.h"

const char *sw_value_after(const char *text, const char *prefix)
{
  gsize length = strlen(prefix);

  if (!text || g_ascii_strncasecmp(text, prefix, length) != 0)
    return NULL;
  text += length + strspn(text + length, " \t");
  return *text == ':' ? text + 1 : NULL;
}

const char *sw_planner_get_text(const SwPlanner *self, const SwStageDraft *stage, const char *name)
{
  g_autofree char *key = g_strconcat(SW_KEY_SET, name, NULL);
  const char *text = stage->group ? sw_job_lookup(self->job, stage->group, key) : NULL;

  return text ? text : g_hash_table_lookup(self->reading.values, name);
}

gboolean sw_planner_load(const SwPlanner *self, const char *name, const char *path, SwType type,
                         GStrv columns, SwArray *array, GError **error)
{
  if (!*path)
    return sw_fail(error, SW_ERROR_INPUT, _("Argument “%s” needs a file’s name after the @."),
                   name);
  if (sw_array_load_named(array, path, type, self->device->max_buffer_bytes,
                          &(SwArrayNames){.wanted = (const char *const *)columns}, error))
    return TRUE;
  g_prefix_error(error, _("Argument “%s”: "), name);
  return FALSE;
}

static gboolean bind_file(const SwPlanner *self, SwBinding *binding, const char *path,
                          GError **error)
{
  const SwParam *param = &binding->param;
  g_auto(SwArray) array = {0};

  if (!sw_planner_load(self, param->name, path, param->type, NULL, &array, error))
    return FALSE;
  if (array.count != 1)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("Argument “%s” is one %s, of %u bytes, but its file holds more."), param->name,
                   param->type_name, param->type.size_bytes);
  binding->value = g_bytes_ref(array.bytes);
  return TRUE;
}

/* As in OpenCL C, one number stands for every component of a vector. */
static gboolean bind_numbers(SwPlanner *self, const SwStageDraft *stage, SwBinding *binding,
                             const char *text, GError **error)
{
  const SwParam *param = &binding->param;
  SwType type = param->type;
  g_auto(GStrv) parts = g_strsplit(text, ",", (int)type.width + (type.width > 1));
  guint n_parts = g_strv_length(parts);

  if (n_parts != 1 && n_parts != type.width)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("Argument “%s” is of type %s, so it takes %u numbers with commas between."),
                   param->name, param->type_name, type.width);

  g_autofree guchar *value = g_malloc0(type.size_bytes);
  for (guint i = 0; i < type.width; i++)
    if (!sw_planner_number(self, stage, parts[i % n_parts], param->name, type.scalar,
                           value + i * sw_scalar_info(type.scalar)->size_bytes, error))
      return FALSE;
  binding->value = g_bytes_new_take(g_steal_pointer(&value), type.size_bytes);
  return TRUE;
}

static gboolean bind_iteration(const SwPlanner *self, SwBinding *binding, GError **error)
{
  const SwParam *param = &binding->param;
  guint64 scratch = 0;

  binding->kind = SW_BIND_ITERATION;
  if (self->plan->form != SW_FORM_PLAIN || param->type.width != 1 ||
      sw_scalar_info(param->type.scalar)->is_float)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("To take the iteration, “%s” must be an integer of a plain kernel."),
                   param->name);
  if (sw_number_from_whole(self->plan->repeat - 1, FALSE, param->type.scalar, &scratch) !=
      SW_NUMBER_OK)
    return sw_fail(error, SW_ERROR_INPUT, _("Argument “%s”, of type %s, cannot count every round."),
                   param->name, param->type_name);
  return TRUE;
}

static gboolean bind_value(SwPlanner *self, const SwStageDraft *stage, SwBinding *binding,
                           const char *text, GError **error)
{
  const SwParam *param = &binding->param;
  GBytes *read = g_hash_table_lookup(self->reading.arrays, param->name);

  binding->kind = SW_BIND_VALUE;
  if (read && g_bytes_get_size(read) == param->type.size_bytes) {
    binding->value = g_bytes_ref(read);
    return TRUE;
  }
  if (!text || !*text)
    return sw_fail(error, SW_ERROR_INPUT, _("Argument “%s”, of type %s, needs a value."),
                   param->name, param->type_name);
  if (sw_is_file_value(text))
    return bind_file(self, binding, text + 1, error);
  if (param->type.is_struct)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("Argument “%s” is a struct, so it takes @FILE with its %u bytes."),
                   param->name, param->type.size_bytes);
  if (sw_value_after(text, "zeros") || sw_value_after(text, "local"))
    return sw_fail(error, SW_ERROR_INPUT, _("Argument “%s” is of type %s, and not a buffer."),
                   param->name, param->type_name);
  if (g_ascii_strcasecmp(text, "iteration") == 0)
    return bind_iteration(self, binding, error);
  return bind_numbers(self, stage, binding, text, error);
}

static gboolean bind_local(SwPlanner *self, const SwStageDraft *stage, SwBinding *binding,
                           const char *text, GError **error)
{
  const SwParam *param = &binding->param;
  const char *typed = sw_value_after(text, "local");
  g_autofree char *what = g_strdup_printf(_("The count of “%s”"), param->name);
  guint64 count = 0;

  binding->kind = SW_BIND_LOCAL;
  if (!typed)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("Argument “%s” is local memory for %s, so it needs the value local:COUNT."),
                   param->name, param->type_name);
  if (!sw_planner_count(self, stage, typed, what, 1, &count, error))
    return FALSE;
  if (!g_uint64_checked_mul(&binding->local_bytes, count, param->type.size_bytes))
    binding->local_bytes = G_MAXUINT64;
  return TRUE;
}

static gboolean bind_buffer(SwPlanner *self, const SwStageDraft *stage, SwBinding *binding,
                            GError **error)
{
  const char *name = sw_planner_name_buffer(self, stage, &binding->param);
  const SwBufferDraft *draft = sw_planner_get_buffer(self, name, binding->param.name, error);

  binding->kind = SW_BIND_BUFFER;
  if (draft)
    binding->buffer = sw_planner_number_buffer(self, draft);
  return draft != NULL;
}

gboolean sw_planner_bind(SwPlanner *self, const SwStageDraft *stage, GError **error)
{
  g_array_set_size(stage->stage->bindings, stage->kernel->params->len);

  for (guint i = 0; i < stage->kernel->params->len; i++) {
    const SwParam *param = stage->kernel->params->pdata[i];
    SwBinding *binding = &g_array_index(stage->stage->bindings, SwBinding, i);
    const char *text = sw_planner_get_text(self, stage, param->name);

    binding->param = *param;
    binding->param.name = g_strdup(param->name);
    binding->param.type_name = g_strdup(param->type_name);
    if (!(param->space == SW_SPACE_VALUE   ? bind_value(self, stage, binding, text, error)
          : param->space == SW_SPACE_LOCAL ? bind_local(self, stage, binding, text, error)
                                           : bind_buffer(self, stage, binding, error)))
      return FALSE;
  }
  return TRUE;
}
