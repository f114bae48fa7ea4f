#pragma once

#include "store/sw-checkpoint.h"

/* Saves checkpoints on a thread of its own, so that waiting for the disk holds nothing up, and
 * deletes the data files that no checkpoint needs any more. For one thread to use. */
typedef struct SwSaver SwSaver;

/* `loaded` is the checkpoint that the run starts from. `wake` is cancelled when a save ends. */
SwSaver *sw_saver_new(const char *folder, const SwCheckpoint *loaded, GCancellable *wake);
void sw_saver_free(SwSaver *self);

/* Whether a save is under way. If the last one failed, sets `error`, once. */
gboolean sw_saver_is_busy(SwSaver *self, GError **error);

/* Starts saving a copy. No save may be under way. */
void sw_saver_start(SwSaver *self, const SwCheckpoint *checkpoint);

/* Saves now, and waits. */
gboolean sw_saver_save(SwSaver *self, const SwCheckpoint *checkpoint, gboolean durable,
                       GError **error);

/* A snapshot has been replaced. It is deleted a little later, once no saved checkpoint lists it. */
void sw_saver_retire(SwSaver *self, guint32 number);

/* With no runner alive: gives back the room taken by everything that neither `checkpoint` nor a
 * saved one lists. */
void sw_saver_tidy(SwSaver *self, const SwCheckpoint *checkpoint);
