/* All that the commands print is UTF-8 whatever the locale, as their exports are. */

#include <math.h>

#include "sw-cli.h"
#include "sw-terminal.h"

#define MAX_COLUMNS 8

char *sw_cli_clean(const char *text)
{
  char *clean = g_utf8_make_valid(text, -1);

  for (char *at = clean; *at; at++)
    if (g_ascii_iscntrl(*at) && *at != '\n' && *at != '\t')
      *at = '?';
  return clean;
}

void sw_cli_say(const char *format, ...)
{
  g_autofree char *text = NULL;
  g_autofree char *clean = NULL;
  va_list arguments;

  va_start(arguments, format);
  text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  clean = sw_cli_clean(text);
  sw_terminal_show(NULL);
  fprintf(stderr, "%s\n", g_strchomp(clean));
}

gboolean sw_cli_is_closed_pipe(const GError *error)
{
  return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE);
}

SwExit sw_cli_fail(const GError *error)
{
  if (sw_cli_is_closed_pipe(error))
    return SW_EXIT_OK;
  sw_cli_say("%s", error->message);
  if (g_error_matches(error, SW_ERROR, SW_ERROR_CANCELLED))
    return SW_EXIT_INTERRUPTED;
  if (g_error_matches(error, SW_ERROR, SW_ERROR_INPUT) ||
      g_error_matches(error, SW_ERROR, SW_ERROR_BUILD))
    return SW_EXIT_USAGE;
  return SW_EXIT_FAILED;
}

void sw_cli_append_word(GString *command, const char *word)
{
  g_autofree char *quoted = g_shell_quote(word);
  gboolean is_plain =
      *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=:,./@")];

  g_string_append_printf(command, " %s", is_plain ? word : quoted);
}

void sw_json_set_text(JsonObject *object, const char *name, const char *text)
{
  g_autofree char *clean = text ? sw_cli_clean(text) : NULL;

  json_object_set_string_member(object, name, clean);
}

void sw_json_set_number(JsonObject *object, const char *name, double number)
{
  if (isfinite(number))
    json_object_set_double_member(object, name, number);
  else
    json_object_set_null_member(object, name);
}

static void print_node(JsonNode *node, FILE *stream)
{
  g_autofree char *text = json_to_string(node, stream == stdout && sw_terminal_is(stream));

  sw_terminal_show(NULL);
  fprintf(stream, "%s\n", text);
  json_node_unref(node);
}

void sw_json_print_object(JsonObject *object, FILE *stream)
{
  print_node(json_node_init_object(json_node_alloc(), object), stream);
}

void sw_json_print_array(JsonArray *array)
{
  print_node(json_node_init_array(json_node_alloc(), array), stdout);
}

GPtrArray *sw_listing_new(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

void sw_listing_add(GPtrArray *listing, ...)
{
  GStrv row = g_new0(char *, MAX_COLUMNS + 1);
  const char *cell;
  va_list cells;

  va_start(cells, listing);
  for (guint i = 0; i < MAX_COLUMNS && (cell = va_arg(cells, const char *)); i++)
    row[i] = sw_cli_clean(cell);
  va_end(cells);
  g_ptr_array_add(listing, row);
}

void sw_listing_print(GPtrArray *listing, const char *indent)
{
  glong widths[MAX_COLUMNS] = {0};

  for (guint r = 0; r < listing->len; r++) {
    GStrv row = listing->pdata[r];
    for (guint i = 0; row[i]; i++)
      widths[i] = MAX(widths[i], g_utf8_strlen(row[i], -1));
  }
  for (guint r = 0; r < listing->len; r++) {
    g_autoptr(GString) line = g_string_new(indent);
    GStrv row = listing->pdata[r];
    for (guint i = 0; row[i]; i++)
      g_string_append_printf(line, "%s%*s", row[i],
                             (int)(widths[i] - g_utf8_strlen(row[i], -1) + 2), "");
    puts(g_strchomp(line->str));
  }
}
