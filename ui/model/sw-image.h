#pragma once

#include "store/sw-table.h"

/* A table whose schema has a shape, drawn as a picture. Rows of three or four bytes are colours;
 * otherwise the first column goes through a colour scale. What is not done yet is transparent. */
typedef struct {
  guint width;
  guint height;
  GBytes *pixels; /* premultiplied R, G, B, A bytes */
  gboolean has_scale;
  gboolean is_log; /* nearly all values lie at the low end, where a linear scale would hide them */
  double low;
  double high;
} SwImage;

/* The largest picture of the table's proportions that fits. Waits on the disk. */
gboolean sw_image_make(SwImage *self, SwTable *table, guint most_width, guint most_height,
                       GError **error);
void sw_image_clear(SwImage *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwImage, sw_image_clear)

/* The colour at a place from 0 to 1 on the scale. */
void sw_image_get_color(double place, guint8 rgb[3]);

/* One column of a stored row. */
double sw_column_read(const SwColumn *column, const guint8 *row);
