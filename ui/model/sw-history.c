#include "model/sw-history.h"

#include <math.h>

#include "store/sw-slice-log.h"

#define WHOLE_BINS 4096
#define FINEST_BIN_S 0x1p-16 /* every width is a power of two, so that bins nest */
#define BATCH_SLICES 4096

struct SwHistory {
  char *folder;
  SwSummary *whole;
  guint64 n_slices;
};

SwHistory *sw_history_new(const char *folder)
{
  SwHistory *self = g_atomic_rc_box_new0(SwHistory);

  self->folder = g_strdup(folder);
  self->whole = sw_summary_new(0, FINEST_BIN_S, WHOLE_BINS);
  return self;
}

static void clear(gpointer data)
{
  SwHistory *self = data;

  g_free(self->folder);
  sw_summary_free(self->whole);
}

SwHistory *sw_history_ref(SwHistory *self)
{
  return g_atomic_rc_box_acquire(self);
}

void sw_history_unref(SwHistory *self)
{
  g_atomic_rc_box_release_full(self, clear);
}

/* Adds those of the slices from `*next` to `end` that start in [from_s, to_s). */
static gboolean add_from_log(const SwHistory *self, SwSummary *summary, guint64 *next, guint64 end,
                             double from_s, double to_s, GError **error)
{
  g_autofree SwSlice *batch = g_new(SwSlice, BATCH_SLICES);

  while (*next < end) {
    gsize n = MIN(end - *next, BATCH_SLICES);

    if (!sw_slice_log_read(self->folder, *next, batch, n, error))
      return FALSE;
    for (gsize i = 0; i < n; i++) {
      SwBin bin = sw_bin_from_slice(&batch[i], *next + i);

      if (bin.from_s >= from_s && bin.from_s < to_s)
        sw_summary_add(summary, &bin);
    }
    *next += n;
  }
  return TRUE;
}

gboolean sw_history_update(SwHistory *self, guint64 n_slices, GError **error)
{
  return add_from_log(self, self->whole, &self->n_slices, n_slices, 0, INFINITY, error);
}

const SwSummary *sw_history_get_whole(const SwHistory *self)
{
  return self->whole;
}

SwSummary *sw_history_view(const SwHistory *self, double from_s, double to_s, guint bins,
                           GError **error)
{
  const SwSummary *whole = self->whole;
  double width_s = MAX(exp2(ceil(log2((to_s - from_s) / bins))), FINEST_BIN_S);
  guint margin = bins / 4;
  guint capacity = 2 * (bins / 2 + 2 * margin);
  double first_s = MAX(floor(from_s / width_s / margin) - 1, 0) * margin * width_s;
  double last_s = first_s + capacity * width_s;
  g_autoptr(SwSummary) view = sw_summary_new(first_s, width_s, capacity);
  SwBin coarse = {0};

  for (guint i = 0; i < whole->n_bins && i * whole->width_s < last_s; i++)
    for (guint lane = 0; lane < whole->lanes->len; lane++) {
      const SwBin *bin = sw_summary_get(whole, lane, i);

      if (width_s >= whole->width_s || (i + 1) * whole->width_s <= first_s)
        sw_summary_add(view, bin);
      else
        sw_bin_join(&coarse, bin);
    }
  if (coarse.count > 0 &&
      !add_from_log(self, view, &coarse.first_index, coarse.last_index + 1,
                    floor(first_s / whole->width_s) * whole->width_s, last_s, error))
    return NULL;
  return g_steal_pointer(&view);
}
