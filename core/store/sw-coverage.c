#include "store/sw-coverage.h"

#include <math.h>

#include "base/sw-size.h"
#include "base/sw-stripes.h"

static GArray *list_items(const SwManifest *manifest, const GArray *positions)
{
  GArray *items = sw_intervals_new();

  for (guint i = 0; i < positions->len; i++)
    sw_window_list_items(manifest->items, manifest->max_results > 0,
                         g_array_index(positions, SwInterval, i), items);
  return items;
}

GArray *sw_coverage_list_items(const SwManifest *manifest, const SwCheckpoint *checkpoint)
{
  return list_items(manifest, checkpoint->done);
}

static gboolean has_pending(const SwCheckpoint *checkpoint)
{
  for (guint i = 0; i < checkpoint->files->len; i++)
    if (g_array_index(checkpoint->files, SwDataFile, i).kind == SW_FILE_PENDING)
      return TRUE;
  return FALSE;
}

static GArray *list_undone(const SwManifest *manifest, const SwCheckpoint *checkpoint)
{
  GArray *undone = sw_intervals_new();

  sw_intervals_add(undone, sw_manifest_get_share(manifest));
  for (guint i = 0; i < checkpoint->done->len; i++)
    sw_intervals_remove(undone, g_array_index(checkpoint->done, SwInterval, i));
  return undone;
}

guint64 sw_coverage_get_frontier(const SwManifest *manifest, const SwCheckpoint *checkpoint)
{
  if (has_pending(checkpoint))
    return 0;

  g_autoptr(GArray) undone = list_undone(manifest, checkpoint);
  if (!manifest->is_striped)
    return undone->len == 0 ? G_MAXUINT64 : 0;

  g_autoptr(GArray) items = list_items(manifest, undone);
  return items->len == 0 ? G_MAXUINT64 : g_array_index(items, SwInterval, 0).first;
}

gboolean sw_coverage_is_finished(const SwManifest *manifest, const SwCheckpoint *checkpoint)
{
  if (checkpoint->outcome == SW_OUTCOME_COMPLETE)
    return TRUE;
  /* A failure can come after the last commit, as an overrun buffer does. */
  return checkpoint->outcome != SW_OUTCOME_FAILED && manifest->positions > 0 &&
         sw_coverage_get_frontier(manifest, checkpoint) == G_MAXUINT64;
}

static char *describe_items(const SwManifest *manifest, const SwCheckpoint *checkpoint,
                            const char *done_table)
{
  g_autoptr(GArray) items = sw_coverage_list_items(manifest, checkpoint);
  g_autofree char *done = sw_format_count(sw_intervals_count(items, SW_EVERYTHING));
  g_autofree char *all = sw_format_count(manifest->items);

  if (manifest->n_shards > 1)
    return g_strdup_printf(
        _("This is shard %u/%u alone, with %s of %s items done; the table “%s” lists them."),
        manifest->shard, manifest->n_shards, done, all, done_table);
  return g_strdup_printf(_("Only %s of %s items are done; the table “%s” lists them."), done, all,
                         done_table);
}

char *sw_coverage_describe(const SwManifest *manifest, const SwCheckpoint *checkpoint,
                           const char *done_table)
{
  g_autofree char *items = sw_format_count(checkpoint->items);
  double percent = CLAMP(floor(checkpoint->fraction * 1000) / 10, 0, 99.9);

  if (manifest->is_striped)
    return describe_items(manifest, checkpoint, done_table);
  if (manifest->n_shards > 1)
    return g_strdup_printf(sw_coverage_is_finished(manifest, checkpoint)
                               ? _("This is shard %u/%u alone.")
                               : _("This is shard %u/%u alone, and it has not finished."),
                           manifest->shard, manifest->n_shards);
  if (percent > 0)
    return g_strdup_printf(_("These are the results with only about %.1f%% of the work done."),
                           percent);
  return g_strdup_printf(_("These are the results after %s items or steps, with more to do."),
                         items);
}
