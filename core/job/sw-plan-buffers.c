#include "base/sw-size.h"
#include "job/sw-planner.h"
#include "program/sw-lexer.h"

static SwBufferDraft *find_buffer(const SwPlanner *self, const char *name)
{
  for (guint i = 0; i < self->buffers->len; i++) {
    SwBufferDraft *draft = &g_array_index(self->buffers, SwBufferDraft, i);

    if (g_str_equal(draft->buffer->name, name))
      return draft;
  }
  return NULL;
}

guint sw_planner_number_buffer(const SwPlanner *self, const SwBufferDraft *draft)
{
  return (guint)(draft - &g_array_index(self->buffers, SwBufferDraft, 0));
}

const char *sw_planner_name_buffer(const SwPlanner *self, const SwStageDraft *stage,
                                   const SwParam *param)
{
  const char *text = sw_planner_get_text(self, stage, param->name);

  return text && sw_is_identifier(text) &&
                 (g_hash_table_contains(self->reading.values, text) ||
                  sw_job_is_optional(self->job, text))
             ? text
             : param->name;
}

gboolean sw_planner_add_buffer(SwPlanner *self, const SwStageDraft *stage, const SwParam *param,
                               GError **error)
{
  const char *name = sw_planner_name_buffer(self, stage, param);
  const char *text = sw_planner_get_text(self, stage, param->name);
  SwBufferDraft *draft = find_buffer(self, name);

  if (name == param->name && text != g_hash_table_lookup(self->reading.values, name)) {
    g_autoptr(GPtrArray) known = sw_list_sorted_keys(self->reading.values);
    return sw_fail_unknown(error, text, (const char *const *)known->pdata,
                           _("In [%s], “%s” must be set to the name of a buffer in [values]"),
                           stage->group, name);
  }
  if (!draft) {
    SwBufferDraft added = {.buffer = sw_plan_add_buffer(self->plan, name),
                           .first_stage = stage,
                           .type_name = param->type_name};

    added.buffer->type = param->type;
    g_array_append_val(self->buffers, added);
    draft = find_buffer(self, name);
  }
  /* A kernel may well read floats four at a time, but not as integers. */
  if (draft->buffer->type.scalar != param->type.scalar &&
      (sw_scalar_info(param->type.scalar)->is_float ||
       sw_scalar_info(draft->buffer->type.scalar)->is_float ||
       draft->buffer->type.size_bytes != param->type.size_bytes))
    return sw_fail(error, SW_ERROR_INPUT, _("The buffer “%s” holds %s, but “%s” takes it as %s."),
                   name, draft->type_name, stage->kernel->name, param->type_name);
  draft->buffer->is_written |= !param->is_const;
  return TRUE;
}

static const char *get_fact(const SwPlanner *self, const SwBuffer *buffer, const char *key)
{
  g_autofree char *group = g_strconcat(SW_GROUP_BUFFER, buffer->name, NULL);

  return sw_job_lookup(self->job, group, key);
}

static gboolean count_fact(SwPlanner *self, const SwBuffer *buffer, const char *key, guint64 *count,
                           GError **error)
{
  const char *text = get_fact(self, buffer, key);
  g_autofree char *what = g_strdup_printf(_("The %s of “%s”"), key, buffer->name);

  return !text || sw_planner_count(self, NULL, text, what, 1, count, error);
}

/* A file of one column, such as a raw one, is cut into rows of the stated length. */
static gboolean check_columns(SwPlanner *self, SwBufferDraft *draft, GStrv names, GError **error)
{
  const SwBuffer *buffer = draft->buffer;
  guint64 columns = draft->columns, numbers = buffer->count * buffer->type.width;

  if (names)
    columns = g_strv_length(names);
  else if (!count_fact(self, buffer, "columns", &columns, error))
    return FALSE;
  if (columns == draft->columns)
    return TRUE;
  if ((draft->columns != 1 && draft->columns != buffer->type.width) || numbers % columns != 0) {
    g_autofree char *wanted = sw_format_count(columns), *found = sw_format_count(draft->columns);
    return sw_fail(error, SW_ERROR_INPUT, _("Argument “%s” needs %s numbers in a row, not %s."),
                   buffer->name, wanted, found);
  }
  draft->columns = columns;
  draft->rows = numbers / columns;
  return TRUE;
}

/* NULL unless `columns` is a list of names. */
static GStrv list_column_names(const SwPlanner *self, const SwBuffer *buffer)
{
  const char *text = get_fact(self, buffer, "columns");
  GStrv names = text && strchr(text, ',') ? g_strsplit(text, ",", -1) : NULL;

  for (char **name = names; name && *name; name++)
    g_strstrip(*name);
  return names;
}

static gboolean fill_from_file(SwPlanner *self, SwBufferDraft *draft, const char *path,
                               GError **error)
{
  SwBuffer *buffer = draft->buffer;
  g_auto(GStrv) names = list_column_names(self, buffer);
  g_auto(SwArray) array = {0};

  if (!sw_planner_load(self, buffer->name, path, buffer->type, names, &array, error))
    return FALSE;
  buffer->contents = g_bytes_ref(array.bytes);
  buffer->count = array.count;
  draft->rows = array.rows;
  draft->columns = array.columns;
  draft->is_filled = TRUE;
  return check_columns(self, draft, names, error);
}

static gboolean fill(SwPlanner *self, SwBufferDraft *draft, GError **error)
{
  SwBuffer *buffer = draft->buffer;
  GBytes *read = g_hash_table_lookup(self->reading.arrays, buffer->name);
  const char *text = g_hash_table_lookup(self->reading.values, buffer->name);
  const char *zeros = sw_value_after(text, "zeros");
  g_autofree char *what = g_strdup_printf(_("The count of “%s”"), buffer->name);

  if (read) {
    buffer->count = g_bytes_get_size(read) / buffer->type.size_bytes;
    buffer->contents = buffer->count ? g_bytes_ref(read) : NULL;
    draft->is_absent = buffer->count == 0;
    if (g_bytes_get_size(read) % buffer->type.size_bytes != 0)
      return sw_fail(error, SW_ERROR_INPUT, _("Argument “%s” is not of the type that %s gives."),
                     buffer->name, self->reader->name);
  } else if (sw_is_file_value(text)) {
    return fill_from_file(self, draft, text + 1, error);
  } else if (zeros) {
    if (!sw_planner_count(self, draft->first_stage, zeros, what, 1, &buffer->count, error))
      return FALSE;
    draft->is_zeros = TRUE;
  } else if (!(text && *text) && sw_job_is_optional(self->job, buffer->name)) {
    draft->is_absent = TRUE;
  } else {
    return sw_fail(error, SW_ERROR_INPUT,
                   text && *text
                       ? _("Argument “%s” is a buffer of %s, so it takes @FILE or zeros:COUNT.")
                       : _("Argument “%s”, a buffer of %s, needs a value: @FILE or zeros:COUNT."),
                   buffer->name, draft->type_name);
  }
  buffer->count = draft->rows = MAX(buffer->count, 1);
  draft->columns = buffer->type.width;
  draft->is_filled = TRUE;
  return TRUE;
}

static SwBufferDraft *find_or_fail(const SwPlanner *self, const char *name, const char *what,
                                   GError **error)
{
  SwBufferDraft *draft = find_buffer(self, name);
  g_autofree const char **names = g_new0(const char *, self->buffers->len + 1);

  for (guint i = 0; i < self->buffers->len; i++)
    names[i] = g_array_index(self->buffers, SwBufferDraft, i).buffer->name;
  if (!draft)
    sw_fail_unknown(error, name, names, _("%s refers to “%s”, which is not a buffer"), what, name);
  return draft;
}

SwBufferDraft *sw_planner_get_buffer(SwPlanner *self, const char *name, const char *what,
                                     GError **error)
{
  SwBufferDraft *draft = find_or_fail(self, name, what, error);

  return draft && (draft->is_filled || fill(self, draft, error)) ? draft : NULL;
}

static gboolean settle_counter(SwPlanner *self, SwBuffer *buffer, GError **error)
{
  const char *name = get_fact(self, buffer, "counter");

  if (!name)
    return TRUE;

  const SwBufferDraft *draft = sw_planner_get_buffer(self, name, _("“counter”"), error);
  if (!draft)
    return FALSE;
  if (!buffer->is_written)
    return sw_fail(error, SW_ERROR_INPUT, _("“%s” is const, so it cannot have a counter."),
                   buffer->name);

  const SwBuffer *counter = draft->buffer;
  if (counter == buffer || !counter->is_written || counter->type.width != 1 ||
      sw_scalar_info(counter->type.scalar)->is_float)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The counter of “%s” must be another buffer, of integers and not const."),
                   buffer->name);
  buffer->counter = (int)sw_planner_number_buffer(self, draft);
  return TRUE;
}

static gboolean settle_per_item(SwPlanner *self, SwBufferDraft *draft, GError **error)
{
  SwBuffer *buffer = draft->buffer;
  const guint64 *size = draft->first_stage->stage->size;

  if (!count_fact(self, buffer, "per-item", &buffer->per_item, error))
    return FALSE;
  if (buffer->per_item == 0 || buffer->count / buffer->per_item >= size[0] * size[1] * size[2])
    return TRUE;

  g_autofree char *count = sw_format_count(buffer->count);
  g_autofree char *each = sw_format_count(buffer->per_item);
  g_autofree char *items = sw_format_count(size[0] * size[1] * size[2]);
  return sw_fail(error, SW_ERROR_INPUT,
                 _("“%s” has %s elements, too few for %s for each of %s items."), buffer->name,
                 count, each, items);
}

gboolean sw_planner_settle_buffers(SwPlanner *self, GError **error)
{
  g_auto(GStrv) groups = sw_job_list_groups(self->job, SW_GROUP_BUFFER);
  const char *sizing = sw_job_get(self->job, "size-from");

  if (sizing && !find_or_fail(self, sizing, _("“size-from”"), error))
    return FALSE;
  for (char **group = groups; *group; group++)
    if (!find_or_fail(self, *group + strlen(SW_GROUP_BUFFER), _("A [buffer] group"), error))
      return FALSE;
  for (guint i = 0; i < self->buffers->len; i++) {
    SwBufferDraft *draft = &g_array_index(self->buffers, SwBufferDraft, i);

    if (!(draft->is_filled || fill(self, draft, error)) ||
        !settle_counter(self, draft->buffer, error) || !settle_per_item(self, draft, error))
      return FALSE;
  }
  return TRUE;
}
