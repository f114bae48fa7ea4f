#include "job/sw-formula.h"

#include "base/sw-size.h"

#define MOST_DEPTH 32

typedef struct {
  const SwFormula *formula;
  const char *text;
  const char *at;
  guint depth;
  GError **error;
} Parser;

static gboolean read_sum(Parser *self, SwFigure *figure);

static gboolean refuse(const Parser *self)
{
  g_autofree char *shown = g_utf8_make_valid(self->text, -1);

  return sw_fail(self->error, SW_ERROR_INPUT,
                 self->formula->is_real ? _("%s must be a number or a formula, not “%s”.")
                                        : _("%s must be a whole number or a formula, not “%s”."),
                 self->formula->what, shown);
}

static char peek(Parser *self)
{
  self->at += strspn(self->at, " \t");
  return *self->at;
}

static gboolean take(Parser *self, char mark)
{
  if (peek(self) != mark)
    return FALSE;
  self->at++;
  return TRUE;
}

/* A name or a number, with the sign of its exponent. */
static char *take_word(Parser *self)
{
  gboolean is_number = g_ascii_isdigit(peek(self)) || *self->at == '.';
  const char *start = self->at;

  while (
      g_ascii_isalnum(*self->at) || (*self->at && strchr("_.^", *self->at)) ||
      (is_number && (*self->at == '+' || *self->at == '-') && g_ascii_tolower(self->at[-1]) == 'e'))
    self->at++;
  return g_strndup(start, (gsize)(self->at - start));
}

static gboolean read_number(const Parser *self, const char *word, SwFigure *figure)
{
  guint64 whole = 0;
  char *end = NULL;

  if (sw_size_parse(word, "", 0, &whole, NULL)) {
    *figure = (SwFigure){(gint64)whole, (double)whole};
    return TRUE;
  }
  *figure = (SwFigure){0, g_ascii_strtod(word, &end)};
  return (self->formula->is_real && end > word && (!*end || g_str_equal(end, "f"))) || refuse(self);
}

static gboolean read_word(Parser *self, SwFigure *figure)
{
  g_autofree char *word = take_word(self);

  if (!g_ascii_isalpha(*word) && *word != '_')
    return read_number(self, word, figure);
  if (!take(self, '('))
    return self->formula->look_up(self->formula, NULL, word, figure, self->error);

  g_autofree char *name = take_word(self);
  if (!take(self, ')'))
    return refuse(self);
  return self->formula->look_up(self->formula, word, name, figure, self->error);
}

static gboolean apply(const Parser *self, char operation, SwFigure *a, SwFigure b)
{
  gboolean overflows = FALSE;

  if (operation == '/' && (self->formula->is_real ? b.real == 0 : b.whole == 0))
    return sw_fail(self->error, SW_ERROR_INPUT, _("%s divides by zero."), self->formula->what);

  if (self->formula->is_real)
    a->real = operation == '+'   ? a->real + b.real
              : operation == '-' ? a->real - b.real
              : operation == '*' ? a->real * b.real
                                 : a->real / b.real;
  else if (operation == '/')
    a->whole /= b.whole;
  else
    overflows = operation == '+'   ? __builtin_add_overflow(a->whole, b.whole, &a->whole)
                : operation == '-' ? __builtin_sub_overflow(a->whole, b.whole, &a->whole)
                                   : __builtin_mul_overflow(a->whole, b.whole, &a->whole);
  if (overflows || a->whole == G_MININT64)
    return sw_fail(self->error, SW_ERROR_INPUT, _("%s is too large."), self->formula->what);
  return TRUE;
}

static gboolean read_factor(Parser *self, SwFigure *figure)
{
  gboolean is_negative = take(self, '-');
  SwFigure value = {0};

  if (!take(self, '(')) {
    if (!read_word(self, &value))
      return FALSE;
  } else if (++self->depth > MOST_DEPTH) {
    return refuse(self);
  } else if (!read_sum(self, &value) || !(take(self, ')') || refuse(self))) {
    return FALSE;
  } else {
    self->depth--;
  }
  *figure = is_negative ? (SwFigure){-value.whole, -value.real} : value;
  return TRUE;
}

static gboolean read_chain(Parser *self, const char *operations,
                           gboolean (*read_operand)(Parser *, SwFigure *), SwFigure *figure)
{
  if (!read_operand(self, figure))
    return FALSE;
  while (peek(self) && strchr(operations, *self->at)) {
    char operation = *self->at++;
    SwFigure operand = {0};

    if (!read_operand(self, &operand) || !apply(self, operation, figure, operand))
      return FALSE;
  }
  return TRUE;
}

static gboolean read_product(Parser *self, SwFigure *figure)
{
  return read_chain(self, "*/", read_factor, figure);
}

static gboolean read_sum(Parser *self, SwFigure *figure)
{
  return read_chain(self, "+-", read_product, figure);
}

gboolean sw_formula_evaluate(const SwFormula *self, const char *text, SwFigure *figure,
                             GError **error)
{
  Parser parser = {self, text, text, 0, error};

  return read_sum(&parser, figure) && (!peek(&parser) || refuse(&parser));
}
