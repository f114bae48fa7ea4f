#pragma once

#include "forms/sw-plain-run.h"

/* Moves a plain job's written buffers between the device and the run folder. */

/* How far a job has come. */
typedef struct {
  guint step;    /* `n_steps` once finished */
  guint64 round; /* so many have ended */
  SwPlainPlace place;
  double fraction;
} SwCursor;

/* Adds the table for the cursor, and for what lies past a counter, as the manifest's last. */
void sw_plain_add_hidden_table(SwManifest *manifest);

/* The most rows that a counter says were appended to a buffer. Fails with SW_ERROR_KERNEL if a
 * counter is past its buffer's capacity. */
gboolean sw_plain_count_appended(const SwPlainRun *run, guint64 *most, GError **error);

/* Writes elements of a buffer to its table. */
gboolean sw_plain_write_rows(const SwPlainRun *run, SwFileKind file, guint buffer, SwInterval rows,
                             GError **error);

guint64 sw_plain_count_saved_bytes(const SwPlainRun *run);

/* Writes a snapshot; with a cursor, one that sw_plain_restore() can go on from. */
gboolean sw_plain_save(const SwPlainRun *run, const SwCursor *cursor, GError **error);
gboolean sw_plain_restore(const SwPlainRun *run, const SwDataFile *snapshot, SwCursor *cursor,
                          GError **error);
