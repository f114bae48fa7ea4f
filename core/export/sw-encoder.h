#pragma once

#include "store/sw-table.h"

/* Turns a table's rows into one file format. Each format embeds this at the start of its own
 * struct. The table must outlive it. */
typedef struct SwEncoder SwEncoder;

struct SwEncoder {
  GString *header;
  const char *footer;
  gsize row_bytes;      /* the most that a row becomes, its list apart */
  gsize list_growth;    /* the most that a stored byte of a list becomes */
  gboolean keeps_state; /* rows have to come in order; otherwise `append` is thread safe */
  void (*append)(SwEncoder *self, const SwRows *rows, GString *out);
  void (*clear)(SwEncoder *self);
};

SwEncoder *sw_csv_encoder_new(const SwTable *table);

/* For `n_rows` of the table's rows. */
SwEncoder *sw_npy_encoder_new(const SwTable *table, guint64 n_rows, GError **error);
SwEncoder *sw_trace_encoder_new(const SwTable *table, GError **error);

static inline void sw_encoder_free(SwEncoder *self)
{
  self->clear(self);
  g_string_free(self->header, TRUE);
  g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwEncoder, sw_encoder_free)

/* Makes room for `size_bytes` after `at`, which is in `out`, and returns where `at` now is. */
static inline char *sw_encoder_reserve(GString *out, char *at, gsize size_bytes)
{
  gsize used_bytes = (gsize)(at - out->str);

  if (G_UNLIKELY(used_bytes + size_bytes >= out->allocated_len))
    g_string_set_size(out, used_bytes + size_bytes);
  return out->str + used_bytes;
}
