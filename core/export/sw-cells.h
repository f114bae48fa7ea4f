#pragma once

#include "base/sw-schema.h"

/* What a value is shown as, wherever it is shown. */

/* Columns that are not whole numbers have no labels, whatever the schema says. */
guint sw_cells_count_labels(const SwColumn *column);

/* Whether a spreadsheet would take the text for a formula. */
gboolean sw_cells_is_formula(const char *text);

/* Whether the text is only a decimal number, which is harmless even if it starts with a sign. */
gboolean sw_cells_is_number(const char *text);

gboolean sw_cells_needs_quotes(const char *text);

/* Appends `text` with its quotation marks doubled. */
void sw_cells_append_escaped(GString *out, const char *text);
