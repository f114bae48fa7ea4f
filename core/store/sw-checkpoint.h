#pragma once

#include "base/sw-error.h"
#include "base/sw-intervals.h"

typedef enum {
  SW_FILE_RESULTS,  /* only ever appended to */
  SW_FILE_SNAPSHOT, /* written once: buffers or states, which a later snapshot replaces */
  SW_FILE_PENDING,  /* a snapshot that holds unfinished work */
} SwFileKind;

typedef struct {
  guint32 number; /* see sw_data_path() */
  SwFileKind kind;
  guint64 length_bytes; /* what lies past this does not count */
} SwDataFile;

typedef enum {
  SW_OUTCOME_STOPPED, /* also a run that is still going, or whose process was killed */
  SW_OUTCOME_COMPLETE,
  SW_OUTCOME_FAILED,
} SwOutcome;

/* How far a run has come: which bytes of which data files are good. */
typedef struct {
  SwOutcome outcome;
  char *message;      /* why it failed or stopped, or NULL */
  GArray *files;      /* SwDataFile */
  GArray *done;       /* SwInterval: positions finished, or taken into a pending snapshot */
  GPtrArray *devices; /* the names of the devices that have run slices */
  double fraction;    /* of this shard's work; negative if unknown */
  guint64 items;
  guint64 results;
  guint64 slices;
  double score; /* the least reported, or NAN */
  double longest_slice_ms;
  double wall_s;
  guint restarts;
  char *damage; /* not saved: the sentence that says why loading fell back to this one, or NULL */
} SwCheckpoint;

SwCheckpoint *sw_checkpoint_new(void);
SwCheckpoint *sw_checkpoint_copy(const SwCheckpoint *self);
void sw_checkpoint_free(SwCheckpoint *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwCheckpoint, sw_checkpoint_free)

/* Writes then renames, keeping the previous checkpoint. If `durable`, the data files and the
 * checkpoint reach the disk first. */
gboolean sw_checkpoint_save(const SwCheckpoint *self, const char *folder, gboolean durable,
                            GError **error);

/* The newest checkpoint that is intact and whose files are all there at their length; an empty one
 * for a run that never saved any. */
SwCheckpoint *sw_checkpoint_load(const char *folder, GError **error);

/* For resuming: the same, but also reads every data file, and falls back past damage: if need be
 * to the start of the run. `slices` is lowered to what the slice log still holds. */
SwCheckpoint *sw_checkpoint_load_verified(const char *folder, GError **error);
