#pragma once

#include "job/sw-job.h"

/* The stops of a job's size slider: round numbers an equal factor apart, or every whole number of a
 * short range. With several dimensions a stop is the first, and the others keep their proportion.
 */
typedef struct {
  GArray *stops; /* guint64, rising */
  guint dims;
  double proportions[3];
} SwSizeScale;

SwSizeScale sw_size_scale_make(const SwJob *job);
void sw_size_scale_clear(SwSizeScale *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwSizeScale, sw_size_scale_clear)

/* A stop as it would be typed: "200M", "2^32", "4096,2048". The caller frees. */
char *sw_size_scale_get_text(const SwSizeScale *self, guint stop);

/* The stop nearest to a typed size. FALSE if that is not made of plain numbers. */
gboolean sw_size_scale_find(const SwSizeScale *self, const char *text, guint *stop);

/* "200,000,000" or "4,096 × 2,048"; NULL likewise. The caller frees. */
char *sw_size_spell_out(const char *text);
