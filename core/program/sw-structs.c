#include "program/sw-structs.h"

#include "program/sw-lexer.h"

#define MOST_DEPTH 32

typedef struct {
  SwLexer lexer;
  SwToken token;
  const char *copied;
  GString *marked;
  guint n_marks;
  GPtrArray *structs;
} Parser;

static char *read_struct(Parser *self, guint depth);

static void advance(Parser *self)
{
  do
    self->token = sw_lexer_next(&self->lexer);
  while (self->token.kind == SW_TOKEN_DIRECTIVE);
}

static gboolean is_at(const Parser *self, const char *text)
{
  return sw_token_is(self->token, text);
}

static gboolean has_ended(const Parser *self)
{
  return self->token.kind == SW_TOKEN_END;
}

/* Defines a new macro just before the current token. */
static guint place_mark(Parser *self)
{
  g_string_append_len(self->marked, self->copied, self->token.start - self->copied);
  g_string_append_printf(self->marked, "\n#define " SW_REACHED_FORMAT "\n", self->n_marks);
  self->copied = self->token.start;
  return self->n_marks++;
}

static void skip_group(Parser *self, const char *open, const char *close)
{
  int depth = 0;

  do {
    depth += is_at(self, open) - is_at(self, close);
    advance(self);
  } while (depth > 0 && !has_ended(self));
}

static void skip_attributes(Parser *self)
{
  while (is_at(self, "__attribute__")) {
    advance(self);
    skip_group(self, "(", ")");
  }
}

static void clear_field(gpointer data)
{
  SwField *field = data;

  g_free(field->name);
  g_free(field->type_name);
}

/* A declarator's name is the last one before its comma or semicolon, and the type's is the one
 * before the first of those. */
static void read_declaration(Parser *self, GArray *fields, guint depth)
{
  g_autofree char *type_name = NULL;
  g_autofree char *name = NULL;
  guint ranks = 0;

  for (skip_attributes(self); !has_ended(self) && !is_at(self, "}"); skip_attributes(self)) {
    gboolean is_last = is_at(self, ";");

    if (is_at(self, "struct") && depth < MOST_DEPTH) {
      g_clear_pointer(&name, g_free);
      g_free(type_name);
      type_name = read_struct(self, depth + 1);
    } else if (is_at(self, "{")) {
      g_clear_pointer(&name, g_free);
      skip_group(self, "{", "}");
    } else if (is_at(self, "(")) {
      g_clear_pointer(&name, g_free);
      skip_group(self, "(", ")");
    } else if (is_at(self, "[")) {
      skip_group(self, "[", "]");
      ranks++;
    } else {
      if (name && self->token.kind == SW_TOKEN_NAME) {
        g_free(type_name);
        type_name = g_steal_pointer(&name);
      }
      if (self->token.kind == SW_TOKEN_NAME)
        name = sw_token_dup(self->token);
      if (name && (is_last || is_at(self, ","))) {
        SwField field = {g_steal_pointer(&name), g_strdup(type_name), ranks, place_mark(self)};
        g_array_append_val(fields, field);
        ranks = 0;
      }
      advance(self);
      if (is_last)
        return;
    }
  }
}

/* Reads from `struct` to the end of its tag or body, and returns the tag. */
static char *read_struct(Parser *self, guint depth)
{
  char *tag = NULL;

  advance(self);
  skip_attributes(self);
  if (self->token.kind == SW_TOKEN_NAME) {
    tag = sw_token_dup(self->token);
    advance(self);
  }
  if (!is_at(self, "{"))
    return tag;

  SwStruct *found = g_new0(SwStruct, 1);
  found->mark = place_mark(self);
  found->tag = tag ? tag : g_strdup_printf("%u", found->mark);
  found->fields = g_array_new(FALSE, FALSE, sizeof(SwField));
  g_array_set_clear_func(found->fields, clear_field);

  for (advance(self); !has_ended(self) && !is_at(self, "}");)
    read_declaration(self, found->fields, depth);
  advance(self);
  skip_attributes(self);
  if (depth == 0 && self->token.kind == SW_TOKEN_NAME)
    found->alias = sw_token_dup(self->token);
  g_ptr_array_add(self->structs, found);
  return g_strdup(found->tag);
}

static void free_struct(gpointer data)
{
  SwStruct *self = data;

  g_free(self->tag);
  g_free(self->alias);
  g_array_unref(self->fields);
  g_free(self);
}

SwStructs *sw_structs_find(const char *text)
{
  Parser parser = {.lexer = sw_lexer_make(text),
                   .copied = text,
                   .marked = g_string_new(NULL),
                   .structs = g_ptr_array_new_with_free_func(free_struct)};

  for (advance(&parser); !has_ended(&parser);) {
    if (is_at(&parser, "struct"))
      g_free(read_struct(&parser, 0));
    else
      advance(&parser);
  }

  SwStructs *self = g_new0(SwStructs, 1);
  self->structs = parser.structs;
  self->marked_text = g_string_free(g_string_append(parser.marked, parser.copied), FALSE);
  return self;
}

void sw_structs_free(SwStructs *self)
{
  g_ptr_array_unref(self->structs);
  g_free(self->marked_text);
  g_free(self);
}
