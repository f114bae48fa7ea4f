#pragma once

#include "input/sw-array.h"

/* Lays numbers out, one after another, as elements of a type. What the loaders share. */
typedef struct {
  const char *name; /* the file's, for messages */
  SwType type;
  guint scalar_bytes;
  guint64 max_bytes;
  guint8 *data;
  gsize length, room;
  guint component; /* of the next number, within its element */
  guint64 count;   /* of whole elements */
} SwPacker;

SwPacker sw_packer_make(const char *name, SwType type, guint64 max_bytes);
void sw_packer_clear(SwPacker *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwPacker, sw_packer_clear)

/* Forgets the numbers so far. */
void sw_packer_restart(SwPacker *self);

/* Fails if so many bytes are more than the buffer may hold. */
gboolean sw_packer_check_size(const SwPacker *self, guint64 size_bytes, GError **error);

/* Makes room for so many more numbers. */
gboolean sw_packer_reserve(SwPacker *self, guint64 numbers, GError **error);

/* Where the next number goes. */
static inline void *sw_packer_next(SwPacker *self)
{
  guint8 *place = self->data + self->length;

  self->length += self->scalar_bytes;
  if (++self->component == self->type.width) {
    if (self->type.width == 3) {
      memset(place + self->scalar_bytes, 0, self->scalar_bytes);
      self->length += self->scalar_bytes;
    }
    self->component = 0;
    self->count++;
  }
  return place;
}

/* Hands the numbers over, as rows of `columns`. Fails if they are not whole elements. */
gboolean sw_packer_finish(SwPacker *self, guint64 columns, SwArray *array, GError **error);

gboolean sw_npy_load(SwArray *array, GBytes *file, SwPacker *packer, GError **error);
gboolean sw_grid_load(SwArray *array, const char *path, SwPacker *packer, SwArrayNames *names,
                      GError **error);
