#include "export/sw-cells.h"
#include "export/sw-digits.h"
#include "export/sw-encoder.h"
#include "export/sw-export.h"
#include "store/sw-row.h"

#define NUMBER_BYTES 25 /* -1.2345678901234567e-308 and a separator */
#define SHORT_WORD_BYTES 16

/* A value's text, ready to copy, with a space after it. */
typedef struct {
  guint32 offset; /* in the field's `text` */
  guint32 length;
} Word;

typedef struct {
  const SwColumn *column;
  guint size_bytes;
  gsize widest_bytes;
  Word *words; /* for the values below `n_words` */
  guint n_words;
  GString *text;
  /* For a list: every row is quoted if any label needs it. */
  gboolean is_quoted;
  gboolean has_formulas;
} Field;

typedef struct {
  SwEncoder parent;
  const SwSchema *schema;
  Field *fields;
  guint n_fixed;
} Csv;

static void append_word(Field *self, guint value, guint n_labels, gboolean is_list)
{
  char digits[SW_DIGITS_ROOM];
  guint64 bits = value;

  if (value >= n_labels)
    g_string_append_len(self->text, digits,
                        sw_digits_put(digits, (const guint8 *)&bits, self->column->scalar) -
                            digits);
  else if (is_list)
    sw_cells_append_escaped(self->text, self->column->labels[value]);
  else
    sw_export_append_field(self->text, self->column->labels[value]);
}

static void init_field(Field *self, const SwColumn *column, gboolean is_list)
{
  guint n_labels = sw_cells_count_labels(column);

  self->column = column;
  self->size_bytes = sw_scalar_info(column->scalar)->size_bytes;
  self->n_words = self->size_bytes == 1 && (is_list || n_labels > 0) ? 256 : n_labels;
  self->widest_bytes = self->size_bytes == 1 ? sizeof "-128" : NUMBER_BYTES;
  self->words = g_new(Word, self->n_words);
  self->text = g_string_new(NULL);
  for (guint i = 0; i < self->n_words; i++) {
    gsize offset = self->text->len;

    append_word(self, i, n_labels, is_list);
    g_string_append_c(self->text, ' ');
    self->words[i] = (Word){(guint32)offset, (guint32)(self->text->len - offset)};
    self->widest_bytes = MAX(self->widest_bytes, self->words[i].length);
  }
  g_string_append_printf(self->text, "%*s", SHORT_WORD_BYTES, "");
  for (guint i = 0; i < n_labels && is_list; i++) {
    self->is_quoted |= sw_cells_needs_quotes(column->labels[i]);
    self->has_formulas |= !sw_cells_is_number(column->labels[i]);
  }
}

static inline char *put_word(char *out, const char *text, Word word)
{
  if (G_LIKELY(word.length <= SHORT_WORD_BYTES))
    memcpy(out, text + word.offset, SHORT_WORD_BYTES);
  else
    memcpy(out, text + word.offset, word.length);
  return out + word.length;
}

static inline guint64 load(const guint8 *value, guint size_bytes)
{
  return size_bytes == 1   ? *value
         : size_bytes == 2 ? sw_digits_load(value, 2)
         : size_bytes == 4 ? sw_digits_load(value, 4)
                           : sw_digits_load(value, 8);
}

/* Leaves the place of a separator at the end. */
static inline char *put_value(char *out, const Field *field, const guint8 *value)
{
  if (field->n_words > 0 && load(value, field->size_bytes) < field->n_words)
    return put_word(out, field->text->str, field->words[load(value, field->size_bytes)]);
  return sw_digits_put(out, value, field->column->scalar) + 1;
}

static char *put_values(char *out, const Field *field, const guint8 *values, guint64 n)
{
  const Word *words = field->words;
  const char *text = field->text->str;

  if (field->size_bytes == 1) {
    for (guint64 i = 0; i < n; i++)
      out = put_word(out, text, words[values[i]]);
    return out;
  }
  for (guint64 i = 0; i < n; i++) {
    out = put_value(out, field, values + i * field->size_bytes);
    out[-1] = ' ';
  }
  return out;
}

static char *put_list(char *out, const Field *field, const guint8 *values, guint64 n)
{
  if (field->is_quoted)
    *out++ = '"';

  char *start = out;
  out = put_values(out, field, values, n) - (n > 0);
  *out = '\0';
  if (field->has_formulas && sw_cells_is_formula(start)) {
    memmove(start + 1, start, (gsize)(out++ - start));
    *start = '\'';
  }
  if (field->is_quoted)
    *out++ = '"';
  return out + 1;
}

/* `out` is past the last separator's place. */
static inline char *end_line(const char *start, char *out)
{
  /* Readers skip an empty line, so a lone empty field is quoted. */
  if (G_UNLIKELY(out - start <= 1)) {
    out = (char *)start + 3;
    out[-3] = out[-2] = '"';
  }
  out[-1] = '\r';
  out[0] = '\n';
  return out + 1;
}

static void append(SwEncoder *encoder, const SwRows *rows, GString *text)
{
  const Csv *self = (const Csv *)encoder;
  const Field *fields = self->fields, *list = fields + self->n_fixed;
  const gboolean is_indexed = self->schema->kind == SW_TABLE_INDEXED;
  const gboolean has_list = self->schema->ends_in_list;
  const gsize row_bytes = self->schema->row_bytes, room_bytes = encoder->row_bytes + SW_DIGITS_ROOM;
  const guint8 *at = g_bytes_get_data(rows->bytes, NULL), *end = at + g_bytes_get_size(rows->bytes);
  char *out = text->str + text->len;

  for (guint64 index = rows->first_index, left = rows->rows; left > 0; left--, index++) {
    guint64 n = 0;
    const guint8 *values = has_list ? sw_row_read_length(at + row_bytes, end, &n) : at + row_bytes;
    char *start = out = sw_encoder_reserve(text, out, room_bytes + n * list->widest_bytes);

    if (is_indexed) {
      out = sw_digits_put_unsigned(out, index);
      *out++ = ',';
    }
    for (const Field *field = fields; field < list; field++) {
      out = put_value(out, field, at + field->column->offset_bytes);
      out[-1] = ',';
    }
    if (has_list)
      out = put_list(out, list, values, n);
    out = end_line(start, out);
    at = values + n * list->size_bytes;
  }
  g_string_set_size(text, (gsize)(out - text->str));
}

static void clear(SwEncoder *encoder)
{
  Csv *self = (Csv *)encoder;

  for (guint i = 0; i < self->schema->columns->len; i++) {
    g_free(self->fields[i].words);
    g_string_free(self->fields[i].text, TRUE);
  }
  g_free(self->fields);
}

static GString *make_header(const SwTable *table)
{
  g_auto(GStrv) names = sw_export_get_header(table);
  GString *header = g_string_new(NULL);

  for (guint i = 0; names[i]; i++) {
    if (i > 0)
      g_string_append_c(header, ',');
    sw_export_append_field(header, names[i]);
  }
  return g_string_append(header, header->len > 0 ? "\r\n" : "\"\"\r\n");
}

SwEncoder *sw_csv_encoder_new(const SwTable *table)
{
  const SwSchema *schema = sw_table_get_schema(table);
  Csv *self = g_new0(Csv, 1);

  self->parent = (SwEncoder){.header = make_header(table),
                             .footer = "",
                             .row_bytes = NUMBER_BYTES + sizeof "\"'\"\r\n",
                             .append = append,
                             .clear = clear};
  self->schema = schema;
  self->n_fixed = schema->columns->len - (schema->ends_in_list ? 1 : 0);
  /* Without a list, an empty field stands in its place. */
  self->fields = g_new0(Field, self->n_fixed + 1);
  for (guint i = 0; i < schema->columns->len; i++) {
    Field *field = &self->fields[i];

    init_field(field, &g_array_index(schema->columns, SwColumn, i), i == self->n_fixed);
    if (i < self->n_fixed)
      self->parent.row_bytes += field->widest_bytes;
    else
      self->parent.list_growth = field->widest_bytes / field->size_bytes + 1;
  }
  return &self->parent;
}
