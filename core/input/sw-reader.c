#include "input/sw-reader.h"

#include "input/sw-league.h"

static const SwReader *const readers[] = {
    &sw_graph_reader,
    &sw_league_reader,
    NULL,
};

const SwReader *sw_reader_find(const char *name)
{
  for (const SwReader *const *reader = readers; *reader; reader++)
    if (g_str_equal((*reader)->name, name))
      return *reader;
  return NULL;
}

char *sw_reading_take(SwReading *self, const char *name)
{
  char *text = g_strdup(g_hash_table_lookup(self->values, name));

  g_hash_table_remove(self->values, name);
  return text;
}

void sw_reading_put(GHashTable *table, const char *name, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_hash_table_insert(table, g_strdup(name), g_strdup_vprintf(format, arguments));
  va_end(arguments);
}
