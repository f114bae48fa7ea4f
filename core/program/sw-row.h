#pragma once

#include "base/sw-schema.h"
#include "program/sw-probe.h"
#include "program/sw-structs.h"

/* Finds the columns of one of the structs that the forms know, such as `struct sw_record`. */
typedef struct SwRow SwRow;

/* Puts its questions to `probe`, which must outlive it and run on the structs' marked text. */
SwRow *sw_row_new(SwProbe *probe, const SwStructs *structs, const char *tag, gboolean has_columns);
void sw_row_free(SwRow *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwRow, sw_row_free)

/* After the probe has run. 0 if the source does not define the struct. */
guint sw_row_get_size_bytes(const SwRow *self);

/* Adds the columns to `schema`. If that ends in a list, the last field is the list. */
gboolean sw_row_describe(const SwRow *self, SwSchema *schema, GError **error);
