#include "program/sw-row.h"

#define MOST_DEPTH 4
#define MOST_COLUMNS 16384 /* a spreadsheet's */

typedef struct {
  char *name; /* of its column */
  guint question;
  guint depth; /* the fields of a nested struct follow it, one deeper */
} Member;

struct SwRow {
  SwProbe *probe;
  char *type_name;
  GArray *size_questions; /* one for each definition */
  GArray *members;
};

static void ask_fields(SwRow *self, const SwStructs *structs, const SwStruct *owner,
                       const char *condition, const char *prefix, guint depth)
{
  for (guint i = 0; i < owner->fields->len && self->members->len < MOST_COLUMNS; i++) {
    const SwField *field = &g_array_index(owner->fields, SwField, i);
    g_autofree char *path = g_strconcat(prefix, field->name, NULL);
    g_autofree char *inner_prefix = g_strconcat(path, ".", NULL);
    g_autofree char *reached =
        g_strdup_printf("%s && defined " SW_REACHED_FORMAT, condition, field->mark);
    Member member = {g_strdelimit(g_strdup(path), ".", '_'),
                     sw_probe_ask_field(self->probe, reached, self->type_name, path, field->ranks),
                     depth};

    g_array_append_val(self->members, member);
    if (!field->type_name || field->ranks > 0 || depth == MOST_DEPTH)
      continue;
    for (guint j = 0; j < structs->structs->len; j++) {
      const SwStruct *inner = structs->structs->pdata[j];

      if (inner != owner && (g_str_equal(inner->tag, field->type_name) ||
                             g_strcmp0(inner->alias, field->type_name) == 0))
        ask_fields(self, structs, inner, reached, inner_prefix, depth + 1);
    }
  }
}

static void clear_member(gpointer member)
{
  g_free(((Member *)member)->name);
}

SwRow *sw_row_new(SwProbe *probe, const SwStructs *structs, const char *tag, gboolean has_columns)
{
  SwRow *self = g_new0(SwRow, 1);

  self->probe = probe;
  self->type_name = g_strconcat("struct ", tag, NULL);
  self->size_questions = g_array_new(FALSE, FALSE, sizeof(guint));
  self->members = g_array_new(FALSE, FALSE, sizeof(Member));
  g_array_set_clear_func(self->members, clear_member);

  for (guint i = 0; i < structs->structs->len; i++) {
    const SwStruct *definition = structs->structs->pdata[i];

    if (!g_str_equal(definition->tag, tag))
      continue;

    g_autofree char *reached = g_strdup_printf("defined " SW_REACHED_FORMAT, definition->mark);
    guint question = sw_probe_ask_type(probe, reached, self->type_name);
    g_array_append_val(self->size_questions, question);
    if (has_columns)
      ask_fields(self, structs, definition, reached, "", 0);
  }
  return self;
}

void sw_row_free(SwRow *self)
{
  g_free(self->type_name);
  g_array_unref(self->size_questions);
  g_array_unref(self->members);
  g_free(self);
}

static SwProbeAnswer get_whole(const SwRow *self)
{
  SwProbeAnswer answer = {0};

  for (guint i = 0; i < self->size_questions->len && !answer.is_reached; i++)
    answer = sw_probe_get_answer(self->probe, g_array_index(self->size_questions, guint, i));
  return answer;
}

guint sw_row_get_size_bytes(const SwRow *self)
{
  return get_whole(self).size_bytes;
}

static gboolean is_padding(guint64 from_bytes, guint64 to_bytes, guint alignment_bytes)
{
  return to_bytes < from_bytes + alignment_bytes;
}

/* The members that the compiler reached and that are not split into others. NULL if they leave a
 * gap, which is a field that was declared in a way that sw_structs_find() cannot read. */
static GPtrArray *list_leaves(const SwRow *self)
{
  g_autoptr(GPtrArray) leaves = g_ptr_array_new();
  SwProbeAnswer whole = get_whole(self);
  guint64 end_bytes = 0;

  for (guint i = 0; i < self->members->len; i++) {
    Member *member = &g_array_index(self->members, Member, i);
    SwProbeAnswer answer = sw_probe_get_answer(self->probe, member->question);

    if (!answer.is_reached)
      continue;
    if (member->depth == 0) {
      if (!is_padding(end_bytes, answer.offset_bytes, answer.alignment_bytes))
        return NULL;
      end_bytes = (guint64)answer.offset_bytes + answer.size_bytes;
    }
    if (leaves->len > 0 && ((Member *)leaves->pdata[leaves->len - 1])->depth < member->depth)
      leaves->len--;
    g_ptr_array_add(leaves, member);
  }
  if (leaves->len == 0 || !is_padding(end_bytes, whole.size_bytes, whole.alignment_bytes))
    return NULL;
  return g_steal_pointer(&leaves);
}

static void add_columns(SwSchema *schema, const char *name, SwProbeAnswer answer)
{
  if (!answer.is_array)
    sw_schema_add(schema, name, answer.type, answer.offset_bytes);
  for (guint i = 0; answer.is_array && i < answer.size_bytes / answer.type.size_bytes; i++) {
    g_autofree char *element = g_strdup_printf("%s_%u", name, i);
    sw_schema_add(schema, element, answer.type, answer.offset_bytes + i * answer.type.size_bytes);
  }
}

gboolean sw_row_describe(const SwRow *self, SwSchema *schema, GError **error)
{
  g_autoptr(GPtrArray) leaves = list_leaves(self);

  if (!leaves)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("Every field of “%s” must be declared by name, and not by a macro."),
                   self->type_name);

  for (guint i = 0; i < leaves->len; i++) {
    const Member *member = leaves->pdata[i];
    SwProbeAnswer answer = sw_probe_get_answer(self->probe, member->question);

    if (schema->ends_in_list && i + 1 == leaves->len) {
      if (!answer.is_array || answer.type.width != 1)
        return sw_fail(error, SW_ERROR_INPUT,
                       _("For sw_emit_list(), the last field, “%s”, must be an array of scalars."),
                       member->name);
      answer.is_array = FALSE;
      schema->row_bytes = answer.offset_bytes;
    } else if (schema->columns->len +
                   answer.size_bytes / sw_scalar_info(answer.type.scalar)->size_bytes >
               MOST_COLUMNS) {
      return sw_fail(error, SW_ERROR_INPUT, _("“%s” has more than %d columns."), self->type_name,
                     MOST_COLUMNS);
    }
    add_columns(schema, member->name, answer);
  }
  return TRUE;
}
