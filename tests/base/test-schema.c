#include "base/sw-schema.h"

#include "sw-test.h"

static SwSchema *copy(const SwSchema *schema)
{
  g_autoptr(GVariant) variant = g_variant_ref_sink(sw_schema_to_variant(schema));

  return sw_schema_from_variant(variant);
}

static void test_columns(void)
{
  g_autoptr(SwSchema) schema = sw_schema_new("table", SW_TABLE_RECORDS, 48);
  SwType type;

  g_assert_false(sw_type_parse("float5", &type));
  g_assert_true(sw_type_parse("float3", &type));
  g_assert_cmpuint(type.size_bytes, ==, 16);
  sw_schema_add(schema, "at", type, 16);
  sw_schema_add(schema, "tag", sw_type_make(SW_SCALAR_USHORT, 8), 32);

  g_autoptr(SwSchema) read = copy(schema);
  const SwColumn *columns = (const SwColumn *)read->columns->data;
  g_assert_cmpuint(read->columns->len, ==, 11);
  g_assert_cmpstr(columns[2].name, ==, "at_z");
  g_assert_cmpuint(columns[2].offset_bytes, ==, 24);
  g_assert_cmpstr(columns[10].name, ==, "tag_7");
  g_assert_cmpuint(columns[10].offset_bytes, ==, 46);
  g_assert_null(columns[10].labels);
}

static void test_column_outside_row(void)
{
  g_autoptr(SwSchema) schema = sw_schema_new("table", SW_TABLE_RECORDS, 8);

  sw_schema_add(schema, "value", sw_type_make(SW_SCALAR_LONG, 1), 1);
  g_assert_null(copy(schema));
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/schema/columns", test_columns);
  g_test_add_func("/schema/column-outside-row", test_column_outside_row);
  return g_test_run();
}
