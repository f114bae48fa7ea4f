#include "model/sw-size-scale.h"

#include <math.h>

#include "base/sw-size.h"

#define SHORT_RANGE 64

/* Returns how many there are, or 0. */
static guint read_numbers(const char *text, guint64 numbers[3])
{
  g_auto(GStrv) parts = g_strsplit(text ? text : "", ",", 4);
  guint n = g_strv_length(parts);

  for (guint i = 0; i < n; i++)
    if (n > 3 || !sw_size_parse(parts[i], "", 1, &numbers[i], NULL))
      return 0;
  return n;
}

static gboolean is_power_of_two(guint64 number)
{
  return (number & (number - 1)) == 0;
}

static guint64 get_next_round(guint64 number)
{
  guint64 decade = 1;

  while (decade <= number / 10)
    decade *= 10;
  return decade * (number < 2 * decade ? 2 : number < 5 * decade ? 5 : 10);
}

SwSizeScale sw_size_scale_make(const SwJob *job)
{
  static const guint64 usual_ranges[][2] = {{1000, 1000000000000}, {64, 65536}, {8, 2048}};
  SwSizeScale self = {g_array_new(FALSE, FALSE, sizeof(guint64)), 0, {1, 1, 1}};
  guint64 size[3] = {1000, 1, 1}, range[3], step[3];

  self.dims = read_numbers(sw_job_get(job, "size"), size);
  for (guint i = 1; i < self.dims; i++)
    self.proportions[i] = (double)size[i] / (double)size[0];
  self.dims = MAX(self.dims, 1);
  if (read_numbers(sw_job_get(job, "size-range"), range) != 2 || range[0] >= range[1])
    memcpy(range, usual_ranges[self.dims - 1], sizeof usual_ranges[0]);
  if (read_numbers(sw_job_get(job, "size-step"), step) != 1)
    step[0] = 1;

  gboolean is_short = (range[1] - range[0]) / step[0] <= SHORT_RANGE;
  gboolean doubles = self.dims > 1 || is_power_of_two(size[0]) || sw_job_get(job, "local");
  for (guint64 stop = is_short ? range[0] : 1; stop <= range[1]; stop = is_short ? stop + step[0]
                                                                        : doubles
                                                                            ? 2 * stop
                                                                            : get_next_round(stop))
    if (stop >= range[0])
      g_array_append_val(self.stops, stop);
  if (self.stops->len < 2)
    g_array_append_vals(g_array_set_size(self.stops, 0), range, 2);
  return self;
}

void sw_size_scale_clear(SwSizeScale *self)
{
  g_clear_pointer(&self->stops, g_array_unref);
}

static void append_number(GString *text, guint64 number)
{
  const char *unit = " kMGT";

  if (number > 65536 && is_power_of_two(number)) {
    g_string_append_printf(text, "2^%.0f", log2((double)number));
    return;
  }
  for (; number % 1000 == 0 && unit[1]; unit++)
    number /= 1000;
  g_string_append_printf(text, "%" G_GUINT64_FORMAT "%.*s", number, *unit != ' ', unit);
}

char *sw_size_scale_get_text(const SwSizeScale *self, guint stop)
{
  guint64 first = g_array_index(self->stops, guint64, stop);
  GString *text = g_string_new(NULL);

  append_number(text, first);
  for (guint i = 1; i < self->dims; i++)
    append_number(g_string_append_c(text, ','),
                  (guint64)CLAMP(round((double)first * self->proportions[i]), 1, 0x1p60));
  return g_string_free(text, FALSE);
}

gboolean sw_size_scale_find(const SwSizeScale *self, const char *text, guint *stop)
{
  const guint64 *stops = (const guint64 *)self->stops->data;
  guint64 size[3];

  if (read_numbers(text, size) == 0)
    return FALSE;
  *stop = 0;
  while (*stop + 1 < self->stops->len &&
         (double)size[0] > sqrt((double)stops[*stop] * (double)stops[*stop + 1]))
    ++*stop;
  return TRUE;
}

char *sw_size_spell_out(const char *text)
{
  guint64 size[3];
  guint dims = read_numbers(text, size);
  GString *words = g_string_new(NULL);

  for (guint i = 0; i < dims; i++) {
    g_autofree char *count = sw_format_count(size[i]);

    g_string_append_printf(words, "%s%s", i > 0 ? " × " : "", count);
  }
  return g_string_free(words, dims == 0);
}
