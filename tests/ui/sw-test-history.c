#include "sw-test-history.h"

#include <math.h>

#include "store/sw-folder.h"
#include "store/sw-slice-log.h"

#define BATCH 4096

SwSlice sw_test_get_slice(guint64 index)
{
  return (SwSlice){.start_s = (double)index * 0.002,
                   .items = 1000,
                   .results = 3,
                   .score = NAN,
                   .time_ms = 2 + (float)(index * 2654435761U % 1000) / 1000,
                   .work_ms = 2,
                   .target_ms = 2.5F};
}

void sw_test_make_history(const char *folder, guint64 n_slices, guint64 spike)
{
  g_autoptr(SwFolderLock) lock = sw_folder_create(folder, "history", NULL);
  g_autoptr(SwManifest) manifest = sw_manifest_new();
  g_autoptr(SwCheckpoint) checkpoint = sw_checkpoint_new();
  g_autoptr(SwSliceLog) log = sw_slice_log_open(folder, 0, NULL);
  g_autofree SwSlice *batch = g_new(SwSlice, BATCH);

  for (guint64 first = 0; first < n_slices; first += BATCH) {
    gsize n = MIN(n_slices - first, BATCH);

    for (gsize i = 0; i < n; i++)
      batch[i] = sw_test_get_slice(first + i);
    if (spike > 0 && spike >= first && spike < first + n) {
      batch[spike - first].time_ms = 400;
      batch[spike - first].flags = SW_SLICE_OVERFLOW;
    }
    g_assert_true(sw_slice_log_append(log, batch, n, NULL));
  }
  manifest->title = g_strdup("History");
  manifest->description = g_strdup("made up");
  manifest->fingerprint = g_strdup("");
  checkpoint->outcome = SW_OUTCOME_COMPLETE;
  checkpoint->slices = n_slices;
  checkpoint->items = 1000 * n_slices;
  checkpoint->results = 3 * n_slices;
  g_ptr_array_add(checkpoint->devices, g_strdup("No device"));
  g_assert_true(sw_manifest_save(manifest, folder, NULL));
  g_assert_true(sw_checkpoint_save(checkpoint, folder, FALSE, NULL));
}
