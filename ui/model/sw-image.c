#include "model/sw-image.h"

#include <math.h>

#define READ_ROWS 65536
#define SHADES 1024
#define LEAST_LINEAR_PLACE 0.05
#define TYPICAL_PLACE 0.27

/* The rows that a picture shows: at most two each way for a pixel. */
typedef struct {
  const SwSchema *schema;
  guint width;
  guint height;
  double *values; /* NAN where there is none; a colour as 0xBBGGRR */
  gboolean are_colors;
} Samples;

static double read_half(guint16 bits)
{
  int exponent = bits >> 10 & 31;
  double size = exponent == 31  ? INFINITY
                : exponent == 0 ? ldexp(bits & 1023, -24)
                                : ldexp(1024 + (bits & 1023), exponent - 25);

  return bits >> 15 ? -size : size;
}

double sw_column_read(const SwColumn *column, const guint8 *row)
{
  const SwScalarInfo *info = sw_scalar_info(column->scalar);
  guint spare_bits = 64 - 8 * info->size_bytes;
  union {
    guint64 bits;
    float single;
    double real;
  } value = {0};

  memcpy(&value, row + column->offset_bytes, info->size_bytes);
  if (column->scalar == SW_SCALAR_HALF)
    return read_half((guint16)value.bits);
  if (info->is_float)
    return column->scalar == SW_SCALAR_FLOAT ? value.single : value.real;
  return info->is_signed ? (double)((gint64)(value.bits << spare_bits) >> spare_bits)
                         : (double)value.bits;
}

void sw_image_get_color(double place, guint8 rgb[3])
{
  /* Lightness rises all the way, so that it also reads without colour vision. */
  static const guint8 stops[][3] = {{14, 16, 48},    {26, 70, 160},   {53, 132, 228},
                                    {190, 140, 215}, {255, 175, 100}, {255, 250, 205}};
  gsize last = G_N_ELEMENTS(stops) - 1;
  double along = CLAMP(place, 0, 1) * (double)last;
  gsize stop = MIN((gsize)along, last - 1);

  for (int i = 0; i < 3; i++)
    rgb[i] =
        (guint8)(stops[stop][i] + (along - (double)stop) * (stops[stop + 1][i] - stops[stop][i]));
}

static guint64 get_index(const Samples *self, gsize sample)
{
  const guint64 *shape = self->schema->shape;
  guint64 line = sample / self->width;
  guint64 y = (guint64)(((double)line + 0.5) / self->height * (double)shape[1]);
  guint64 x = (guint64)(((double)(sample % self->width) + 0.5) / self->width * (double)shape[0]);

  return y * shape[0] + x;
}

static gboolean read_samples(Samples *self, SwTable *table, GError **error)
{
  const SwColumn *column = &g_array_index(self->schema->columns, SwColumn, 0);
  gsize sample = 0, n_samples = (gsize)self->width * self->height;

  for (guint64 row = 0; row < sw_table_get_n_rows(table) && sample < n_samples;) {
    SwRows rows;

    if (!sw_table_read(table, row, READ_ROWS, &rows, error))
      return FALSE;

    g_autoptr(GBytes) bytes = rows.bytes;
    const guint8 *data = g_bytes_get_data(bytes, NULL);
    guint64 index = 0;
    for (; sample < n_samples && (index = get_index(self, sample)) < rows.first_index + rows.rows;
         sample++) {
      if (index < rows.first_index)
        continue;

      const guint8 *at = data + (index - rows.first_index) * self->schema->row_bytes;
      self->values[sample] =
          self->are_colors ? at[0] | at[1] << 8 | at[2] << 16 : sw_column_read(column, at);
    }
    row = MAX(row + rows.rows, sw_table_is_dense(table) ? index : 0);
  }
  return TRUE;
}

static void choose_scale(SwImage *self, const Samples *samples)
{
  gsize n = (gsize)samples->width * samples->height, known = 0;

  self->low = INFINITY;
  self->high = -INFINITY;
  for (gsize i = 0; i < n; i++)
    if (isfinite(samples->values[i])) {
      self->low = MIN(self->low, samples->values[i]);
      self->high = MAX(self->high, samples->values[i]);
      known++;
    }
  self->has_scale = known > 0;
}

static double bend(double place, double strength)
{
  return strength > 0 ? log1p(place * strength) / log1p(strength) : place;
}

/* How much to bend the scale for a typical value to get a colour of its own; 0 if it has one. */
static double choose_bend(const SwImage *self, const Samples *samples)
{
  double sum = 0, count = 0, strength = 1;

  for (gsize i = 0; i < (gsize)samples->width * samples->height; i += 7)
    if (isfinite(samples->values[i]) && samples->values[i] > self->low) {
      sum += log((samples->values[i] - self->low) / (self->high - self->low));
      count++;
    }
  if (count == 0 || exp(sum / count) > LEAST_LINEAR_PLACE)
    return 0;
  while (strength < 1e30 && bend(exp(sum / count), strength) < TYPICAL_PLACE)
    strength *= 2;
  return strength;
}

static void turn_into_colors(SwImage *self, Samples *samples)
{
  double shades[SHADES];
  double span = self->high > self->low ? self->high - self->low : 1;
  double strength = choose_bend(self, samples);

  self->is_log = strength > 0;
  for (int i = 0; i < SHADES; i++) {
    guint8 rgb[3];

    sw_image_get_color(i / (SHADES - 1.0), rgb);
    shades[i] = rgb[0] | rgb[1] << 8 | rgb[2] << 16;
  }
  for (gsize i = 0; i < (gsize)samples->width * samples->height; i++) {
    double place = bend((samples->values[i] - self->low) / span, strength);

    samples->values[i] = place >= 0 && place <= 1 ? shades[(int)(place * (SHADES - 1))] : NAN;
  }
}

static void blend(const SwImage *self, const Samples *samples, guint x, guint y, guint8 *pixel)
{
  guint sums[4] = {0};

  for (guint corner = 0; corner < 4; corner++) {
    gsize column = (gsize)(2 * x + corner % 2) * samples->width / (2 * (gsize)self->width);
    gsize line = (gsize)(2 * y + corner / 2) * samples->height / (2 * (gsize)self->height);
    double color = samples->values[line * samples->width + column];

    for (guint i = 0; i < 4 && !isnan(color); i++)
      sums[i] += ((guint)color | 0xff000000) >> (8 * i) & 255;
  }
  for (guint i = 0; i < 4; i++)
    pixel[i] = (guint8)(sums[i] / 4);
}

static gboolean holds_colors(const SwSchema *schema)
{
  return (schema->columns->len == 3 || schema->columns->len == 4) && schema->row_bytes <= 4 &&
         g_array_index(schema->columns, SwColumn, 0).scalar == SW_SCALAR_UCHAR;
}

gboolean sw_image_make(SwImage *self, SwTable *table, guint most_width, guint most_height,
                       GError **error)
{
  const SwSchema *schema = sw_table_get_schema(table);
  double scale = MIN(most_width / (double)schema->shape[0], most_height / (double)schema->shape[1]);

  *self = (SwImage){.width = (guint)MAX(round(scale * (double)schema->shape[0]), 1),
                    .height = (guint)MAX(round(scale * (double)schema->shape[1]), 1)};

  Samples samples = {schema, MIN(schema->shape[0], 2 * (guint64)self->width),
                     MIN(schema->shape[1], 2 * (guint64)self->height), NULL, holds_colors(schema)};
  g_autofree double *values = samples.values = g_new0(double, (gsize)samples.width *samples.height);
  for (gsize i = 0; i < (gsize)samples.width * samples.height; i++)
    values[i] = NAN;
  if (!read_samples(&samples, table, error))
    return FALSE;
  if (!samples.are_colors) {
    choose_scale(self, &samples);
    turn_into_colors(self, &samples);
  }

  gsize size_bytes = (gsize)self->width * self->height * 4;
  guint8 *pixels = g_malloc(size_bytes);
  for (guint y = 0; y < self->height; y++)
    for (guint x = 0; x < self->width; x++)
      blend(self, &samples, x, y, pixels + ((gsize)y * self->width + x) * 4);
  self->pixels = g_bytes_new_take(pixels, size_bytes);
  return TRUE;
}

void sw_image_clear(SwImage *self)
{
  g_clear_pointer(&self->pixels, g_bytes_unref);
}
