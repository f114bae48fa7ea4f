#include "job/sw-planner.h"
#include "store/sw-layout.h"

#define BUFFER_TYPE "(s(uuub)tmtbuti)"
#define BINDING_TYPE "(" SW_PARAM_VARIANT_TYPE "uayut)"
#define STAGE_TYPE "(suu(ttt)(ttt)a" BINDING_TYPE ")"
/* All that decides the results, but for the source's text. */
#define BODY_TYPE "(usa" STAGE_TYPE "a" BUFFER_TYPE "tibauiiuumsa{ss})"
#define PLAN_TYPE "(t" BODY_TYPE ")"

static char *name_input(guint number)
{
  return g_strdup_printf(SW_NAME_INPUTS "/%u", number);
}

static GVariant *stage_to_variant(const SwStage *stage)
{
  GVariantBuilder bindings;

  g_variant_builder_init(&bindings, G_VARIANT_TYPE("a" BINDING_TYPE));
  for (guint i = 0; i < stage->bindings->len; i++) {
    const SwBinding *binding = &g_array_index(stage->bindings, SwBinding, i);
    gsize length = 0;
    const void *value = binding->value ? g_bytes_get_data(binding->value, &length) : NULL;

    g_variant_builder_add(&bindings, "(@ru@ayut)", sw_param_to_variant(&binding->param),
                          binding->kind,
                          g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, value, length, 1),
                          binding->buffer, binding->local_bytes);
  }
  return g_variant_new(STAGE_TYPE, stage->kernel, stage->when, stage->dims, stage->size[0],
                       stage->size[1], stage->size[2], stage->local[0], stage->local[1],
                       stage->local[2], &bindings);
}

/* `checksums` has one for each buffer. */
static GVariant *body_to_variant(const SwPlan *self, const guint64 *checksums)
{
  g_autoptr(GPtrArray) keys = sw_list_sorted_keys(self->settings);
  GVariantBuilder stages, buffers, settings;

  g_variant_builder_init(&stages, G_VARIANT_TYPE("a" STAGE_TYPE));
  for (guint i = 0; i < self->stages->len; i++)
    g_variant_builder_add_value(&stages, stage_to_variant(self->stages->pdata[i]));

  g_variant_builder_init(&buffers, G_VARIANT_TYPE("a" BUFFER_TYPE));
  for (guint i = 0; i < self->buffers->len; i++) {
    const SwBuffer *buffer = self->buffers->pdata[i];
    g_variant_builder_add(&buffers, BUFFER_TYPE, buffer->name, buffer->type.scalar,
                          buffer->type.width, buffer->type.size_bytes, buffer->type.is_struct,
                          buffer->count, buffer->contents != NULL, checksums[i], buffer->is_written,
                          buffer->table, buffer->per_item, buffer->counter);
  }

  g_variant_builder_init(&settings, G_VARIANT_TYPE("a{ss}"));
  for (guint i = 0; i < keys->len; i++)
    g_variant_builder_add(&settings, "{s@s}", keys->pdata[i],
                          sw_sealed_text(g_hash_table_lookup(self->settings, keys->pdata[i])));

  return g_variant_new("(us@a*@a*tib@auiiuumsa{ss})", self->form, self->source->options,
                       g_variant_builder_end(&stages), g_variant_builder_end(&buffers),
                       self->repeat, self->flag, self->stops_on_zero,
                       g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, self->swaps->data,
                                                 self->swaps->len, sizeof(guint)),
                       self->record_table, self->result_table, self->record_bytes,
                       self->state_bytes, self->reader, &settings);
}

static void add_variant(GChecksum *checksum, GVariant *variant)
{
  g_autoptr(GVariant) owned = g_variant_ref_sink(variant);

  g_checksum_update(checksum, g_variant_get_data(owned), (gssize)g_variant_get_size(owned));
}

static char *make_fingerprint(const SwPlan *self, GVariant *body)
{
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_auto(GStrv) lines = g_strsplit(self->source->text, "\n", -1);
  const SwManifest *manifest = self->manifest;

  /* The marks hold paths, which differ between machines. */
  for (char **line = lines; *line; line++)
    if (!g_str_has_prefix(*line, "#line "))
      g_checksum_update(checksum, (const guchar *)*line, (gssize)strlen(*line) + 1);
  add_variant(checksum, body);
  add_variant(checksum,
              g_variant_new("(ttt)", manifest->items, manifest->positions, manifest->max_results));
  for (guint i = 0; i < manifest->tables->len; i++)
    add_variant(checksum, sw_schema_to_variant(manifest->tables->pdata[i]));
  return g_strdup(g_checksum_get_string(checksum));
}

gboolean sw_plan_save(SwPlan *self, const char *folder, GError **error)
{
  g_autofree guint64 *checksums = g_new0(guint64, self->buffers->len + 1);
  g_autoptr(GBytes) text = g_bytes_new_static(self->source->text, strlen(self->source->text));
  guint64 text_checksum = 0;

  if (!sw_sealed_save_bytes(folder, SW_NAME_SOURCE, text, &text_checksum, error))
    return FALSE;
  for (guint i = 0; i < self->buffers->len; i++) {
    const SwBuffer *buffer = self->buffers->pdata[i];
    g_autofree char *name = name_input(i);

    if (buffer->contents &&
        !sw_sealed_save_bytes(folder, name, buffer->contents, &checksums[i], error))
      return FALSE;
  }

  g_autoptr(GVariant) body = g_variant_ref_sink(body_to_variant(self, checksums));
  g_free(self->manifest->fingerprint);
  self->manifest->fingerprint = make_fingerprint(self, body);
  return sw_sealed_save(folder, SW_NAME_PLAN, g_variant_new("(t@r)", text_checksum, body), error) &&
         sw_manifest_save(self->manifest, folder, error);
}

static gboolean read_stage(SwPlan *self, GVariant *variant)
{
  SwStage *stage = sw_plan_add_stage(self, NULL);
  g_autoptr(GVariant) bindings = NULL;

  g_variant_get(variant, "(suu(ttt)(ttt)@a*)", &stage->kernel, &stage->when, &stage->dims,
                &stage->size[0], &stage->size[1], &stage->size[2], &stage->local[0],
                &stage->local[1], &stage->local[2], &bindings);
  g_array_set_size(stage->bindings, (guint)g_variant_n_children(bindings));

  for (guint i = 0; i < stage->bindings->len; i++) {
    SwBinding *binding = &g_array_index(stage->bindings, SwBinding, i);
    g_autoptr(GVariant) param = NULL;
    g_autoptr(GVariant) value = NULL;

    g_variant_get_child(bindings, i, "(@ru@ayut)", &param, &binding->kind, &value, &binding->buffer,
                        &binding->local_bytes);
    /* A copy, since the variant's own bytes need not be aligned. */
    if (binding->kind == SW_BIND_VALUE)
      binding->value = g_bytes_new(g_variant_get_data(value), g_variant_get_size(value));
    if (!sw_param_from_variant(&binding->param, param) || binding->kind > SW_BIND_ITERATION ||
        (binding->param.space == SW_SPACE_CONSTANT && binding->kind != SW_BIND_BUFFER) ||
        (binding->kind == SW_BIND_BUFFER && binding->buffer >= self->buffers->len))
      return FALSE;
  }
  return stage->when <= SW_STAGE_AFTER && stage->dims >= 1 && stage->dims <= 3 && stage->size[0] &&
         stage->size[1] && stage->size[2];
}

static gboolean fail_damaged(const char *folder, GError **error)
{
  g_autofree char *shown = g_filename_display_name(folder);

  return sw_fail(error, SW_ERROR_CORRUPT, _("The plan in “%s” does not fit the run’s other files."),
                 shown);
}

static gboolean read_buffer(SwPlan *self, GVariant *variant, const char *folder, GError **error)
{
  g_autofree char *name = name_input(self->buffers->len);
  SwBuffer *buffer = sw_plan_add_buffer(self, NULL);
  gboolean has_contents = FALSE;
  guint64 checksum = 0;

  g_variant_get(variant, BUFFER_TYPE, &buffer->name, &buffer->type.scalar, &buffer->type.width,
                &buffer->type.size_bytes, &buffer->type.is_struct, &buffer->count, &has_contents,
                &checksum, &buffer->is_written, &buffer->table, &buffer->per_item,
                &buffer->counter);
  if (has_contents && !(buffer->contents = sw_sealed_load_bytes(folder, name, checksum, error)))
    return FALSE;
  if (buffer->type.scalar >= SW_N_SCALARS || buffer->type.size_bytes == 0 || buffer->count == 0 ||
      (buffer->is_written && buffer->table >= self->manifest->tables->len) ||
      (has_contents &&
       g_bytes_get_size(buffer->contents) / buffer->type.size_bytes != buffer->count))
    return fail_damaged(folder, error);
  return TRUE;
}

static gboolean are_numbers_possible(const SwPlan *self)
{
  int n_buffers = (int)self->buffers->len, n_tables = (int)self->manifest->tables->len;

  for (guint i = 0; i < self->swaps->len; i++)
    if (g_array_index(self->swaps, guint, i) >= self->buffers->len)
      return FALSE;
  for (guint i = 0; i < self->buffers->len; i++)
    if (((SwBuffer *)self->buffers->pdata[i])->counter >= n_buffers)
      return FALSE;
  return self->form <= SW_FORM_STEP && self->stages->len > 0 && self->repeat > 0 &&
         self->swaps->len % 2 == 0 && self->flag < n_buffers && self->record_table < n_tables &&
         self->result_table < n_tables;
}

static gboolean read_body(SwPlan *self, GVariant *body, const char *folder, GError **error)
{
  g_autoptr(GVariant) stages = NULL;
  g_autoptr(GVariant) buffers = NULL;
  g_autoptr(GVariantIter) swaps = NULL;
  g_autoptr(GVariantIter) settings = NULL;

  g_variant_get(body, "(us@a*@a*tibauiiuumsa{ss})", &self->form, &self->source->options, &stages,
                &buffers, &self->repeat, &self->flag, &self->stops_on_zero, &swaps,
                &self->record_table, &self->result_table, &self->record_bytes, &self->state_bytes,
                &self->reader, &settings);
  for (guint number; g_variant_iter_next(swaps, "u", &number);)
    g_array_append_val(self->swaps, number);
  for (char *key, *value; g_variant_iter_next(settings, "{ss}", &key, &value);)
    g_hash_table_insert(self->settings, key, value);

  for (gsize i = 0; i < g_variant_n_children(buffers); i++) {
    g_autoptr(GVariant) buffer = g_variant_get_child_value(buffers, i);
    if (!read_buffer(self, buffer, folder, error))
      return FALSE;
  }
  for (gsize i = 0; i < g_variant_n_children(stages); i++) {
    g_autoptr(GVariant) stage = g_variant_get_child_value(stages, i);
    if (!read_stage(self, stage))
      return fail_damaged(folder, error);
  }
  return are_numbers_possible(self) || fail_damaged(folder, error);
}

SwPlan *sw_plan_load(const char *folder, GError **error)
{
  g_autoptr(SwPlan) self = sw_plan_new_empty();
  g_autoptr(GVariant) variant = NULL;
  g_autoptr(GVariant) body = NULL;
  g_autoptr(GBytes) text = NULL;
  guint64 text_checksum = 0;

  if (!(self->manifest = sw_manifest_load(folder, error)) ||
      !(variant = sw_sealed_load(folder, SW_NAME_PLAN, PLAN_TYPE, error)))
    return NULL;
  g_variant_get(variant, "(t@r)", &text_checksum, &body);
  if (!(text = sw_sealed_load_bytes(folder, SW_NAME_SOURCE, text_checksum, error)))
    return NULL;

  self->source = g_new0(SwSource, 1);
  self->source->text = g_string_free(
      g_string_new_len(g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text)), FALSE);
  if (!read_body(self, body, folder, error))
    return NULL;

  /* Each file is intact, but they might come from different runs. */
  g_autofree char *fingerprint = make_fingerprint(self, body);
  if (g_strcmp0(fingerprint, self->manifest->fingerprint) != 0 && !fail_damaged(folder, error))
    return NULL;
  return g_steal_pointer(&self);
}
