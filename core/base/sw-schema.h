#pragma once

#include "base/sw-type.h"

/* What a table's rows look like. Values are little-endian. */

typedef struct {
  char *name;
  SwScalar scalar;
  guint offset_bytes;
  GStrv labels; /* if set, the value v is shown as labels[v] */
} SwColumn;

typedef enum {
  SW_TABLE_RECORDS, /* rows in the order of their pieces' keys */
  SW_TABLE_INDEXED, /* a buffer or per-item results: shown with a leading `index` column */
  SW_TABLE_BEST,    /* only the rows of the one piece with the least key */
  SW_TABLE_COUNT,   /* stores nothing: its one row is the run's number of results */
  SW_TABLE_HIDDEN,  /* engine state, never shown */
} SwTableKind;

typedef struct {
  char *name;
  SwTableKind kind;
  guint row_bytes; /* of the fixed part */
  GArray *columns; /* SwColumn */
  /* If TRUE the last column is a list, shown with spaces between its values. It is stored after
   * the fixed part, as its length in LEB128 and then the values. */
  gboolean ends_in_list;
  guint64 shape[2]; /* width and height, where the rows form a picture; else zeros */
} SwSchema;

SwSchema *sw_schema_new(const char *name, SwTableKind kind, guint row_bytes);
void sw_schema_free(SwSchema *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwSchema, sw_schema_free)

/* Adds the columns of one value: `name` for a scalar; name_x to name_w for up to four components;
 * else name_0 and onwards. */
void sw_schema_add(SwSchema *self, const char *name, SwType type, guint offset_bytes);

#define SW_SCHEMA_VARIANT_TYPE "(suuba(suuas)tt)"

/* Returns a floating reference. */
GVariant *sw_schema_to_variant(const SwSchema *self);

/* NULL if the variant describes no possible schema. */
SwSchema *sw_schema_from_variant(GVariant *variant);
