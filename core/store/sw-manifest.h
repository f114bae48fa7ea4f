#pragma once

#include "base/sw-error.h"
#include "base/sw-intervals.h"
#include "base/sw-schema.h"
#include "store/sw-sealed.h"

/* What a run is. Written once, when the run is created. */
typedef struct {
  char *title;
  char *description; /* of the size and main settings, in a line */
  char *fingerprint; /* of the source, values and inputs: equal for the shards of one job */
  gint64 created_s;  /* Unix time */
  GPtrArray *tables; /* SwSchema; a table's number is its place here */
  int default_table; /* or -1 if the user has to name one */
  GHashTable *notes; /* name -> text, such as "view" */

  /* Work is handed out, and recorded as done, in positions: see sw-stripes.h for an item job. */
  guint64 items;       /* in the whole job; 0 if not known in advance */
  guint64 positions;   /* in the whole job */
  gboolean is_striped; /* positions are those of sw_window_find(items, max_results > 0) */
  char *indivisible;   /* why devices or shards cannot share the job, as a sentence; or NULL */
  guint64 max_results; /* 0: no limit. The default table shows no more rows than this */
  guint shard;
  guint n_shards; /* 1 for a whole run */
} SwManifest;

/* Created now, with no tables, no default table and one shard. It owns all that it points to. */
SwManifest *sw_manifest_new(void);
void sw_manifest_free(SwManifest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwManifest, sw_manifest_free)

gboolean sw_manifest_save(const SwManifest *self, const char *folder, GError **error);
SwManifest *sw_manifest_load(const char *folder, GError **error);

/* Fails with SW_ERROR_INPUT if `folder` is no run folder at all. */
gboolean sw_manifest_check_exists(const char *folder, GError **error);

/* The positions of this run's shard. */
SwInterval sw_manifest_get_share(const SwManifest *self);
