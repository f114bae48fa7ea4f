#pragma once

#include "runner/sw-channel.h"
#include "store/sw-data.h"
#include "store/sw-manifest.h"

/* A runner's writing thread, so that the device is kept busy while the disk is. It writes segments
 * and announces commits in the order given. A failed write is reported and ends the process. */
typedef struct SwOutbox SwOutbox;

/* Lives as long as the process, as must what it is given. */
SwOutbox *sw_outbox_new(SwChannel *channel, const char *folder, const SwManifest *manifest);

/* As sw_worker_write(). Returns the size of the pieces. */
gsize sw_outbox_write(SwOutbox *self, SwFileKind file, guint table, const SwPiece *pieces,
                      gsize n_pieces, GDestroyNotify release, gpointer owner);

/* `snapshot` is SW_FILE_RESULTS if the commit has none. Otherwise it replaces the previous commit's
 * and the files numbered in `taken`. Copies what it is given. */
void sw_outbox_commit(SwOutbox *self, const SwTally *tally, const SwInterval *done, gsize n_done,
                      SwFileKind snapshot, const GArray *taken);

/* Waits until everything has been written and announced. */
void sw_outbox_drain(SwOutbox *self);
