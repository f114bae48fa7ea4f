#include "program/sw-argless.h"

#include "program/sw-lexer.h"

static gboolean is_called(const char *text, SwToken name)
{
  g_autofree char *spelling = sw_token_dup(name);
  SwLexer lexer = sw_lexer_make(text);
  SwToken before = sw_lexer_next(&lexer);

  /* A declaration has its return type or an attribute before the name. */
  for (SwToken token; (token = sw_lexer_next(&lexer)).kind != SW_TOKEN_END; before = token) {
    SwLexer ahead = lexer;

    if (sw_token_is(token, spelling) && sw_token_is(sw_lexer_next(&ahead), "(") &&
        !sw_token_is(before, "void") && !sw_token_is(before, ")"))
      return TRUE;
  }
  return FALSE;
}

char *sw_argless_fill(const char *text)
{
  GString *filled = g_string_new(NULL);
  SwLexer lexer = sw_lexer_make(text);
  const char *copied = text;
  gboolean is_in_kernel_head = FALSE;

  for (SwToken name; (name = sw_lexer_next(&lexer)).kind != SW_TOKEN_END;) {
    SwLexer ahead = lexer;

    is_in_kernel_head = (is_in_kernel_head && !sw_token_is(name, "{") && !sw_token_is(name, ";")) ||
                        sw_token_is(name, "kernel") || sw_token_is(name, "__kernel");
    if (!is_in_kernel_head || name.kind != SW_TOKEN_NAME ||
        !sw_token_is(sw_lexer_next(&ahead), "("))
      continue;

    SwToken inside = sw_lexer_next(&ahead);
    gboolean is_void = sw_token_is(inside, "void");
    if (sw_token_is(is_void ? sw_lexer_next(&ahead) : inside, ")") && !is_called(text, name)) {
      g_string_append_len(filled, copied, inside.start - copied);
      g_string_append(filled, "int " SW_FILLER_PARAM);
      copied = is_void ? inside.end : inside.start;
    }
  }
  return g_string_free(g_string_append(filled, copied), FALSE);
}
