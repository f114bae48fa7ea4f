#pragma once

#include "base/sw-slice.h"
#include "export/sw-export.h"
#include "store/sw-data.h"

/* A run folder made by hand, with no device. Any failure fails the test. */
typedef struct {
  char *path;
  SwManifest *manifest;
  SwCheckpoint *checkpoint; /* complete, until the test says otherwise */
} SwTestFolder;

SwTestFolder *sw_test_folder_new(const char *path);
void sw_test_folder_free(SwTestFolder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwTestFolder, sw_test_folder_free)

/* Adds a table whose rows are packed `columns`, such as "ulong id,float3 place,uchar path[]"; the
 * brackets make a list. The first table is the default. The manifest owns what is returned. */
SwSchema *sw_test_folder_add_table(SwTestFolder *self, const char *name, SwTableKind kind,
                                   const char *columns);

/* Lists the writer's file in the checkpoint at its present length. */
void sw_test_folder_commit(SwTestFolder *self, const SwDataWriter *writer, SwFileKind kind);

/* Commits a new file that holds one piece of fixed-size rows, with `first` as its key. */
void sw_test_folder_write(SwTestFolder *self, guint table, guint64 first, const void *data,
                          guint64 rows);

/* The same for any pieces. */
void sw_test_folder_write_pieces(SwTestFolder *self, guint table, const SwPiece *pieces, gsize n);

void sw_test_folder_log(SwTestFolder *self, const SwSlice *slices, gsize n);
void sw_test_folder_save(SwTestFolder *self);

/* These save first. */
SwTable *sw_test_folder_open(SwTestFolder *self, const char *table);
char *sw_test_folder_get_csv(SwTestFolder *self, const char *table);

/* A saved run's table as CSV, or NULL. A table that is partial is an SW_ERROR_INPUT. */
char *sw_test_export_whole(const char *folder, const char *table, GError **error);

/* Checks an error's code and that its message has `part`, then clears it. */
#define sw_assert_failure(error, code, part)                                                       \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_error(error, SW_ERROR, code);                                                         \
    sw_assert_contains((error)->message, part);                                                    \
    g_clear_error(&(error));                                                                       \
  }                                                                                                \
  G_STMT_END
