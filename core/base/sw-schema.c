#include "base/sw-schema.h"

static void clear_column(gpointer data)
{
  SwColumn *column = data;

  g_free(column->name);
  g_strfreev(column->labels);
}

SwSchema *sw_schema_new(const char *name, SwTableKind kind, guint row_bytes)
{
  SwSchema *self = g_new0(SwSchema, 1);

  self->name = g_strdup(name);
  self->kind = kind;
  self->row_bytes = row_bytes;
  self->columns = g_array_new(FALSE, FALSE, sizeof(SwColumn));
  g_array_set_clear_func(self->columns, clear_column);
  return self;
}

void sw_schema_free(SwSchema *self)
{
  g_free(self->name);
  g_array_unref(self->columns);
  g_free(self);
}

static char *component_name(const char *name, SwType type, guint component)
{
  if (type.width == 1)
    return g_strdup(name);
  if (type.width <= 4 && !type.is_struct)
    return g_strdup_printf("%s_%c", name, "xyzw"[component]);
  return g_strdup_printf("%s_%u", name, component);
}

void sw_schema_add(SwSchema *self, const char *name, SwType type, guint offset_bytes)
{
  for (guint i = 0; i < type.width; i++) {
    SwColumn column = {component_name(name, type, i), type.scalar,
                       offset_bytes + i * sw_scalar_info(type.scalar)->size_bytes, NULL};
    g_array_append_val(self->columns, column);
  }
}

GVariant *sw_schema_to_variant(const SwSchema *self)
{
  static char *const no_labels[] = {NULL};
  GVariantBuilder columns;

  g_variant_builder_init(&columns, G_VARIANT_TYPE("a(suuas)"));
  for (guint i = 0; i < self->columns->len; i++) {
    const SwColumn *column = &g_array_index(self->columns, SwColumn, i);
    g_variant_builder_add(&columns, "(suu^as)", column->name, column->scalar, column->offset_bytes,
                          column->labels ? column->labels : no_labels);
  }
  return g_variant_new(SW_SCHEMA_VARIANT_TYPE, self->name, self->kind, self->row_bytes,
                       self->ends_in_list, &columns, self->shape[0], self->shape[1]);
}

static gboolean is_possible(const SwSchema *self)
{
  if (self->kind > SW_TABLE_HIDDEN || (self->ends_in_list && self->columns->len == 0))
    return FALSE;
  for (guint i = 0; i < self->columns->len; i++) {
    const SwColumn *column = &g_array_index(self->columns, SwColumn, i);
    gboolean is_list = self->ends_in_list && i + 1 == self->columns->len;

    if (column->scalar >= SW_N_SCALARS)
      return FALSE;
    if (!is_list && (guint64)column->offset_bytes + sw_scalar_info(column->scalar)->size_bytes >
                        self->row_bytes)
      return FALSE;
  }
  return TRUE;
}

SwSchema *sw_schema_from_variant(GVariant *variant)
{
  if (!g_variant_is_of_type(variant, G_VARIANT_TYPE(SW_SCHEMA_VARIANT_TYPE)))
    return NULL;

  g_autoptr(SwSchema) self = sw_schema_new(NULL, SW_TABLE_RECORDS, 0);
  g_autoptr(GVariantIter) columns = NULL;
  SwColumn column;

  g_variant_get(variant, SW_SCHEMA_VARIANT_TYPE, &self->name, &self->kind, &self->row_bytes,
                &self->ends_in_list, &columns, &self->shape[0], &self->shape[1]);
  while (g_variant_iter_next(columns, "(suu^as)", &column.name, &column.scalar,
                             &column.offset_bytes, &column.labels)) {
    if (!column.labels[0])
      g_clear_pointer(&column.labels, g_strfreev);
    g_array_append_val(self->columns, column);
  }
  return is_possible(self) ? g_steal_pointer(&self) : NULL;
}
