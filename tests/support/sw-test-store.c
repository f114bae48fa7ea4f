#include "sw-test-store.h"

#include "store/sw-slice-log.h"
#include "sw-test.h"

SwTestFolder *sw_test_folder_new(const char *path)
{
  SwTestFolder *self = g_new(SwTestFolder, 1);

  g_assert_cmpint(g_mkdir_with_parents(path, 0700), ==, 0);
  *self = (SwTestFolder){g_strdup(path), sw_manifest_new(), sw_checkpoint_new()};
  self->checkpoint->outcome = SW_OUTCOME_COMPLETE;
  return self;
}

void sw_test_folder_free(SwTestFolder *self)
{
  g_free(self->path);
  sw_manifest_free(self->manifest);
  sw_checkpoint_free(self->checkpoint);
  g_free(self);
}

SwSchema *sw_test_folder_add_table(SwTestFolder *self, const char *name, SwTableKind kind,
                                   const char *columns)
{
  SwSchema *schema = sw_schema_new(name, kind, 0);
  g_auto(GStrv) declarations = g_strsplit(columns, ",", -1);

  for (guint i = 0; declarations[i]; i++) {
    g_auto(GStrv) words = g_strsplit_set(declarations[i], " [", 3);
    SwType type;

    g_assert_true(sw_type_parse(words[0], &type));
    sw_schema_add(schema, words[1], type, schema->row_bytes);
    schema->ends_in_list = words[2] != NULL;
    schema->row_bytes += schema->ends_in_list ? 0 : type.size_bytes;
  }
  g_ptr_array_add(self->manifest->tables, schema);
  self->manifest->default_table = 0;
  return schema;
}

void sw_test_folder_commit(SwTestFolder *self, const SwDataWriter *writer, SwFileKind kind)
{
  SwDataFile file = {sw_data_writer_get_number(writer), kind, sw_data_writer_get_length(writer)};
  GArray *files = self->checkpoint->files;

  if (files->len > 0 && g_array_index(files, SwDataFile, files->len - 1).number == file.number)
    g_array_set_size(files, files->len - 1);
  g_array_append_val(files, file);
}

void sw_test_folder_write_pieces(SwTestFolder *self, guint table, const SwPiece *pieces, gsize n)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(SwDataWriter) writer = sw_data_writer_new(self->path, &error);

  g_assert_no_error(error);
  sw_data_writer_append(writer, table, self->manifest->tables->pdata[table], pieces, n, &error);
  g_assert_no_error(error);
  sw_test_folder_commit(self, writer, SW_FILE_RESULTS);
}

void sw_test_folder_write(SwTestFolder *self, guint table, guint64 first, const void *data,
                          guint64 rows)
{
  const SwSchema *schema = self->manifest->tables->pdata[table];
  guint64 key = GUINT64_TO_BE(first);
  SwPiece piece = {(const guint8 *)&key, sizeof key, rows, data, rows * schema->row_bytes};

  sw_test_folder_write_pieces(self, table, &piece, 1);
}

void sw_test_folder_log(SwTestFolder *self, const SwSlice *slices, gsize n)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(SwSliceLog) log = sw_slice_log_open(self->path, self->checkpoint->slices, &error);

  g_assert_no_error(error);
  sw_slice_log_append(log, slices, n, &error);
  g_assert_no_error(error);
  self->checkpoint->slices += n;
}

void sw_test_folder_save(SwTestFolder *self)
{
  g_autoptr(GError) error = NULL;

  sw_manifest_save(self->manifest, self->path, &error);
  g_assert_no_error(error);
  sw_checkpoint_save(self->checkpoint, self->path, FALSE, &error);
  g_assert_no_error(error);
}

SwTable *sw_test_folder_open(SwTestFolder *self, const char *table)
{
  g_autoptr(GError) error = NULL;

  sw_test_folder_save(self);

  SwTable *opened = sw_table_open(self->path, NULL, table, &error);
  g_assert_no_error(error);
  return opened;
}

static char *get_csv(SwTable *table, GError **error)
{
  SwExportParams params = {.path = sw_test_path("exported.csv")};

  return sw_export(table, &params, error) ? sw_test_read(params.path) : NULL;
}

char *sw_test_folder_get_csv(SwTestFolder *self, const char *table)
{
  g_autoptr(SwTable) opened = sw_test_folder_open(self, table);
  g_autoptr(GError) error = NULL;
  char *text = get_csv(opened, &error);

  g_assert_no_error(error);
  return text;
}

char *sw_test_export_whole(const char *folder, const char *table, GError **error)
{
  g_autoptr(SwTable) opened = sw_table_open(folder, NULL, table, error);

  if (!opened)
    return NULL;
  if (!sw_table_get_partial_note(opened))
    return get_csv(opened, error);
  g_set_error_literal(error, SW_ERROR, SW_ERROR_INPUT, sw_table_get_partial_note(opened));
  return NULL;
}
