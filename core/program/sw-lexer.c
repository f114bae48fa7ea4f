#include "program/sw-lexer.h"

SwLexer sw_lexer_make(const char *text)
{
  return (SwLexer){text, text + strlen(text), FALSE};
}

SwLexer sw_lexer_enter(SwToken directive)
{
  return (SwLexer){directive.start + 1, directive.end, TRUE};
}

static gboolean is_name_char(char c)
{
  return g_ascii_isalnum(c) || c == '_';
}

/* The length of a backslash that joins two lines, or 0. Compilers allow blanks after it. */
static gsize splice_length(const char *at)
{
  gsize blanks = *at == '\\' ? strspn(at + 1, " \t") : 0;

  return *at == '\\' && at[1 + blanks] == '\n' ? blanks + 2 : 0;
}

/* Stops at a newline that ends a logical line. */
static void skip_blanks(SwLexer *self)
{
  while (self->at < self->end && *self->at != '\n') {
    if (self->at[0] == '/' && self->at[1] == '*') {
      const char *close = g_strstr_len(self->at + 2, self->end - self->at - 2, "*/");
      self->at = close ? close + 2 : self->end;
    } else if (self->at[0] == '/' && self->at[1] == '/') {
      while (self->at < self->end && *self->at != '\n')
        self->at += MAX(splice_length(self->at), 1);
    } else if (splice_length(self->at) || strchr(" \t\r\f\v", *self->at)) {
      self->at += MAX(splice_length(self->at), 1);
    } else {
      return;
    }
  }
}

/* An apostrophe in prose under `#if 0` has no partner, so a literal also ends with its line. */
static void skip_quoted(SwLexer *self)
{
  char quote = *self->at++;

  while (self->at < self->end && *self->at != '\n' && *self->at != quote)
    self->at += *self->at == '\\' && self->at + 1 < self->end ? 2 : 1;
  self->at += self->at < self->end && *self->at == quote;
}

static SwTokenKind skip_token(SwLexer *self)
{
  gboolean is_number = g_ascii_isdigit(*self->at);

  if (*self->at == '"' || *self->at == '\'') {
    skip_quoted(self);
    return SW_TOKEN_LITERAL;
  }
  if (!is_name_char(*self->at)) {
    self->at++;
    return SW_TOKEN_MARK;
  }
  while (self->at < self->end && (is_name_char(*self->at) || (is_number && *self->at == '.')))
    self->at++;
  return is_number ? SW_TOKEN_LITERAL : SW_TOKEN_NAME;
}

SwToken sw_lexer_next(SwLexer *self)
{
  for (skip_blanks(self); self->at < self->end && *self->at == '\n'; skip_blanks(self)) {
    self->at++;
    self->is_mid_line = FALSE;
  }

  SwToken token = {SW_TOKEN_END, self->at, self->at};
  if (self->at >= self->end)
    return token;

  if (*self->at == '#' && !self->is_mid_line) {
    token.kind = SW_TOKEN_DIRECTIVE;
    for (; self->at < self->end && *self->at != '\n'; skip_blanks(self))
      skip_token(self);
  } else {
    token.kind = skip_token(self);
  }
  self->is_mid_line = TRUE;
  token.end = self->at;
  return token;
}

gboolean sw_token_is(SwToken token, const char *text)
{
  gsize length = (gsize)(token.end - token.start);

  return strncmp(token.start, text, length) == 0 && !text[length];
}

char *sw_token_dup(SwToken token)
{
  return g_strndup(token.start, (gsize)(token.end - token.start));
}

gboolean sw_is_identifier(const char *text)
{
  SwLexer lexer = sw_lexer_make(text);
  SwToken token = sw_lexer_next(&lexer);

  return token.kind == SW_TOKEN_NAME && token.start == text && !*token.end;
}
