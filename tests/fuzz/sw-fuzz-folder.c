#include <glib/gstdio.h>

#include "export/sw-export.h"
#include "job/sw-plan.h"
#include "store/sw-checksum.h"
#include "store/sw-folder.h"
#include "sw-fuzz.h"

/* The input is these files, each followed by the separator. */
#define SEPARATOR "<next>"
static const char *const files[] = {"manifest",    "checkpoint", "slices",    "data/000001",
                                    "data/000002", "plan",       "source.cl", "inputs/0"};

#define MOST_ROWS 1000

/* Linked in place of the real one, which would turn away nearly every mutation. */
guint64 sw_checksum(const void *data, gsize size_bytes, guint64 seed)
{
  return 0;
}

static void unpack(const char *folder, const guint8 *data, gsize size_bytes)
{
  const guint8 *end = data + size_bytes;

  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    const guint8 *separator = memmem(data, (gsize)(end - data), SEPARATOR, strlen(SEPARATOR));
    g_autofree char *path = g_build_filename(folder, files[i], NULL);
    g_autofree char *parent = g_path_get_dirname(path);

    g_assert_no_errno(g_mkdir_with_parents(parent, 0700));
    g_free(sw_fuzz_write(folder, files[i], data, (gsize)((separator ? separator : end) - data)));
    data = separator ? separator + strlen(SEPARATOR) : end;
  }
}

static gboolean read_table(const char *folder, const char *name)
{
  GError *error = NULL;
  g_autoptr(SwTable) table = sw_table_open(folder, NULL, name, &error);
  gboolean is_exported = FALSE;

  if (!sw_fuzz_check(table != NULL, &error))
    return FALSE;

  g_autoptr(GPtrArray) cells =
      sw_export_get_cells(table, sw_table_get_n_rows(table) / 2, 3, &error);
  sw_fuzz_check(cells != NULL, &error);
  for (SwExportFormat format = SW_EXPORT_CSV; format <= SW_EXPORT_TRACE; format++) {
    SwExportParams params = {"/dev/null", format, .n_rows = MOST_ROWS};
    is_exported |= sw_fuzz_check(sw_export(table, &params, &error), &error);
  }
  return is_exported;
}

gboolean sw_fuzz_folder(const char *scratch, const guint8 *data, gsize size_bytes)
{
  GError *error = NULL;

  unpack(scratch, data, size_bytes);

  g_autoptr(SwRunInfo) info = sw_run_info_load(scratch, &error);
  sw_fuzz_check(info != NULL, &error);
  if (!info)
    return FALSE;

  g_autoptr(SwCheckpoint) verified = sw_checkpoint_load_verified(scratch, &error);
  sw_fuzz_check(verified != NULL, &error);

  g_autoptr(SwPlan) plan = sw_plan_load(scratch, &error);
  gboolean is_taken = sw_fuzz_check(plan != NULL, &error);

  g_auto(GStrv) names = sw_table_list(info->manifest);
  for (char **name = names; *name; name++)
    is_taken &= read_table(scratch, *name);
  return is_taken;
}
