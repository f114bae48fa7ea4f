#include "input/sw-spelling.h"

#define MAX_CELL_BYTES 128
#define MINUS "−"

static gboolean skip(SwCell *rest, const char *prefix)
{
  gsize length = strlen(prefix);

  if (!sw_cell_begins_with(*rest, prefix))
    return FALSE;
  *rest = (SwCell){rest->text + length, rest->length - length};
  return TRUE;
}

static gboolean skip_group_mark(SwCell *rest, char decimal_mark)
{
  static const char *const marks[] = {" ", "'", "’", "\u00a0", "\u202f", "\u2009"};

  if (rest->length == 0 || rest->text[0] == decimal_mark)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(marks); i++)
    if (skip(rest, marks[i]))
      return TRUE;
  return skip(rest, decimal_mark == '.' ? "," : ".");
}

static gsize copy_digits(SwCell *rest, char **to)
{
  gsize count = 0;

  for (; count < rest->length && g_ascii_isdigit(rest->text[count]); count++)
    *(*to)++ = rest->text[count];
  *rest = (SwCell){rest->text + count, rest->length - count};
  return count;
}

static gboolean copy_whole_part(SwCell *rest, char mark, char **to)
{
  const char *first = *to;
  gsize leading = copy_digits(rest, to);

  while (skip_group_mark(rest, mark))
    if (leading == 0 || leading > 3 || *first == '0' || copy_digits(rest, to) != 3)
      return FALSE;
  return TRUE;
}

static SwCell trim_hard_spaces(SwCell cell)
{
  while (skip(&cell, "\u00a0"))
    continue;
  while (cell.length >= 2 && memcmp(cell.text + cell.length - 2, "\u00a0", 2) == 0)
    cell.length -= 2;
  return cell;
}

SwNumberStatus sw_spelling_parse(SwCell cell, char mark, SwScalar scalar, void *value)
{
  char plain[MAX_CELL_BYTES], *end = plain;
  SwCell rest = trim_hard_spaces(cell);

  if (sw_cell_is(rest, "true") || sw_cell_is(rest, "false"))
    return sw_number_from_double(sw_cell_is(rest, "true"), scalar, value);
  if (rest.length > sizeof plain)
    return SW_NUMBER_UNREADABLE;
  if (skip(&rest, "-") || skip(&rest, MINUS))
    *end++ = '-';
  else if (skip(&rest, "+"))
    *end++ = '+';
  if (!copy_whole_part(&rest, mark, &end))
    return SW_NUMBER_UNREADABLE;
  if (skip(&rest, mark == '.' ? "." : ",")) {
    *end++ = '.';
    copy_digits(&rest, &end);
  }
  if (skip(&rest, "D") || skip(&rest, "d"))
    *end++ = 'e';
  memcpy(end, rest.text, rest.length);
  return sw_number_parse(plain, (gsize)(end - plain) + rest.length, scalar, value);
}

char sw_spelling_find_mark(SwCell cell)
{
  double number;
  gboolean with_point = sw_spelling_parse(cell, '.', SW_SCALAR_DOUBLE, &number) == SW_NUMBER_OK;
  gboolean with_comma = sw_spelling_parse(cell, ',', SW_SCALAR_DOUBLE, &number) == SW_NUMBER_OK;

  return with_point == with_comma ? '\0' : with_point ? '.' : ',';
}

gboolean sw_spelling_is_value(SwCell cell)
{
  static const char *const words[] = {"nan",  "inf",  "infinity", "na",   "n/a",
                                      "null", "none", "true",     "false"};

  cell = trim_hard_spaces(cell);
  if (skip(&cell, "-") || skip(&cell, "+") || skip(&cell, MINUS) || skip(&cell, "."))
    if (cell.length == 0 || cell.text[0] == '.')
      return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
    if (sw_cell_is(cell, words[i]))
      return TRUE;
  if (sw_cell_is_error(cell))
    return TRUE;
  /* A title may begin with a year. */
  for (gsize i = 1; i < cell.length; i++)
    if (cell.text[i - 1] == ' ' && g_ascii_isalpha(cell.text[i]))
      return FALSE;
  return cell.length > 0 && g_ascii_isdigit(cell.text[0]);
}
