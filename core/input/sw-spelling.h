#pragma once

#include "input/sw-array.h"
#include "input/sw-sheet.h"

/* Numbers as spreadsheets and people write them: 1,234.5 or 1.234,5 or 1 234,5; with a typographic
 * minus or Fortran's D exponent; TRUE and FALSE. */

/* `mark` is the decimal mark, '.' or ','. The other may only part groups of three digits. */
SwNumberStatus sw_spelling_parse(SwCell cell, char mark, SwScalar scalar, void *value);

/* The one decimal mark with which the cell is a number; 0 if it is with both, or with neither. */
char sw_spelling_find_mark(SwCell cell);

/* Whether the cell is meant as a value, if perhaps a mistyped or missing one, and not as a name. */
gboolean sw_spelling_is_value(SwCell cell);
