#pragma once

#include <glib.h>

/* Splits OpenCL C into tokens, without preprocessing it. Comments and spliced lines are skipped. */

typedef enum {
  SW_TOKEN_END,
  SW_TOKEN_NAME,
  SW_TOKEN_LITERAL,   /* a number, a string or a character */
  SW_TOKEN_MARK,      /* one character of punctuation */
  SW_TOKEN_DIRECTIVE, /* from its # to the end of its last line, without the newline */
} SwTokenKind;

typedef struct {
  SwTokenKind kind;
  const char *start;
  const char *end;
} SwToken;

typedef struct {
  const char *at;
  const char *end;
  gboolean is_mid_line;
} SwLexer;

/* `text` must outlive the lexer and its tokens. */
SwLexer sw_lexer_make(const char *text);
SwToken sw_lexer_next(SwLexer *self);

/* A lexer for what follows a directive's #. */
SwLexer sw_lexer_enter(SwToken directive);

gboolean sw_token_is(SwToken token, const char *text);
char *sw_token_dup(SwToken token);

/* Whether all of `text` is one C identifier. */
gboolean sw_is_identifier(const char *text);
