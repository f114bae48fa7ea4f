#include "export/sw-encoder.h"
#include "export/sw-export.h"

#define MAGIC "\x93NUMPY"
#define ALIGNMENT_BYTES 64

/* Neighbouring columns are copied as one. */
typedef struct {
  guint offset_bytes;
  guint size_bytes;
} Stretch;

typedef struct {
  SwEncoder parent;
  const SwSchema *schema;
  gboolean has_index;
  GArray *stretches;
} Npy;

static const SwColumn *get_column(const SwSchema *schema, guint i)
{
  return &g_array_index(schema->columns, SwColumn, i);
}

static void append(SwEncoder *encoder, const SwRows *rows, GString *text)
{
  const Npy *self = (const Npy *)encoder;
  const Stretch *stretches = (const Stretch *)self->stretches->data;
  const char *at = g_bytes_get_data(rows->bytes, NULL);
  gsize start = text->len, size_bytes = rows->rows * encoder->row_bytes;
  char *out = g_string_set_size(text, start + size_bytes)->str + start;

  if (!self->has_index && self->stretches->len == 1 &&
      stretches->size_bytes == self->schema->row_bytes) {
    memcpy(out, at, size_bytes);
    return;
  }
  for (guint64 row = 0; row < rows->rows; row++, at += self->schema->row_bytes) {
    guint64 index = rows->first_index + row;

    if (self->has_index) {
      memcpy(out, &index, sizeof index);
      out += sizeof index;
    }
    for (guint i = 0; i < self->stretches->len; out += stretches[i++].size_bytes)
      memcpy(out, at + stretches[i].offset_bytes, stretches[i].size_bytes);
  }
}

static void clear(SwEncoder *encoder)
{
  g_array_unref(((Npy *)encoder)->stretches);
}

static void add_column(Npy *self, const SwColumn *column)
{
  Stretch stretch = {column->offset_bytes, sw_scalar_info(column->scalar)->size_bytes};
  guint n = self->stretches->len;
  Stretch *last = n > 0 ? &g_array_index(self->stretches, Stretch, n - 1) : NULL;

  self->parent.row_bytes += stretch.size_bytes;
  if (last && last->offset_bytes + last->size_bytes == stretch.offset_bytes)
    last->size_bytes += stretch.size_bytes;
  else
    g_array_append_val(self->stretches, stretch);
}

static void append_type(GString *text, SwScalar scalar)
{
  const SwScalarInfo *info = sw_scalar_info(scalar);
  const char *kind = info->is_float ? "f" : info->is_signed ? "i" : "u";

  g_string_append_printf(text, "'%c%s%u'", info->size_bytes == 1 ? '|' : '<', kind,
                         info->size_bytes);
}

/* As a Python literal in ASCII. */
static void append_name(GString *text, const char *name)
{
  g_string_append_c(text, '\'');
  for (; *name; name = g_utf8_next_char(name)) {
    if (g_ascii_isalnum(*name) || *name == '_')
      g_string_append_c(text, *name);
    else
      g_string_append_printf(text, "\\U%08x", g_utf8_get_char(name));
  }
  g_string_append_c(text, '\'');
}

static void append_fields(GString *text, const Npy *self, const SwTable *table)
{
  g_auto(GStrv) names = sw_export_get_header(table);
  guint first_name = self->schema->kind == SW_TABLE_INDEXED;

  g_string_append(text, self->has_index ? "[('index', '<u8'), " : "[");
  for (guint i = 0; i < self->schema->columns->len; i++) {
    g_string_append(text, i > 0 ? ", (" : "(");
    append_name(text, names[first_name + i]);
    g_string_append(text, ", ");
    append_type(text, get_column(self->schema, i)->scalar);
    g_string_append_c(text, ')');
  }
  g_string_append_c(text, ']');
}

/* A buffer with every row is an ordinary array. */
static gboolean is_plain(const Npy *self)
{
  for (guint i = 1; i < self->schema->columns->len; i++)
    if (get_column(self->schema, i)->scalar != get_column(self->schema, 0)->scalar)
      return FALSE;
  return self->schema->kind == SW_TABLE_INDEXED && !self->has_index;
}

static void append_shape(GString *text, const Npy *self, guint64 n_rows)
{
  const guint64 *shape = self->schema->shape;

  if (!self->has_index && shape[0] > 0 && n_rows % shape[0] == 0 && n_rows / shape[0] == shape[1])
    g_string_append_printf(text, "%" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT ",", shape[1],
                           shape[0]);
  else
    g_string_append_printf(text, "%" G_GUINT64_FORMAT ",", n_rows);
  if (is_plain(self) && self->schema->columns->len > 1)
    g_string_append_printf(text, " %u", self->schema->columns->len);
}

static GString *make_header(const Npy *self, const SwTable *table, guint64 n_rows)
{
  GString *text = g_string_new("{'descr': ");

  if (is_plain(self))
    append_type(text, get_column(self->schema, 0)->scalar);
  else
    append_fields(text, self, table);
  g_string_append(text, ", 'fortran_order': False, 'shape': (");
  append_shape(text, self, n_rows);
  g_string_append(text, "), }");

  /* Version 2 differs only in having four bytes for the header's length. */
  char version[2] = {text->len + ALIGNMENT_BYTES > G_MAXUINT16 ? 2 : 1, 0};
  gsize length_bytes = 2 * (gsize)version[0];
  while ((strlen(MAGIC) + sizeof version + length_bytes + text->len + 1) % ALIGNMENT_BYTES != 0)
    g_string_append_c(text, ' ');
  g_string_append_c(text, '\n');

  guint32 length = (guint32)text->len;
  g_string_prepend_len(text, (const char *)&length, (gssize)length_bytes);
  g_string_prepend_len(text, version, sizeof version);
  return g_string_prepend(text, MAGIC);
}

SwEncoder *sw_npy_encoder_new(const SwTable *table, guint64 n_rows, GError **error)
{
  const SwSchema *schema = sw_table_get_schema(table);

  if (schema->ends_in_list || schema->columns->len == 0) {
    g_set_error(
        error, SW_ERROR, SW_ERROR_INPUT,
        _("The rows of “%s” vary in length, which a .npy file cannot hold; export it as CSV."),
        schema->name);
    return NULL;
  }

  Npy *self = g_new0(Npy, 1);
  self->schema = schema;
  self->has_index = schema->kind == SW_TABLE_INDEXED && !sw_table_is_dense(table);
  self->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
  self->parent = (SwEncoder){.header = make_header(self, table, n_rows),
                             .footer = "",
                             .row_bytes = self->has_index ? sizeof(guint64) : 0,
                             .append = append,
                             .clear = clear};
  for (guint i = 0; i < schema->columns->len; i++)
    add_column(self, get_column(schema, i));
  return &self->parent;
}
