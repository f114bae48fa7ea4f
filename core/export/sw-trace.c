#include <json-glib/json-glib.h>
#include <math.h>

#include "base/sw-slice.h"
#include "export/sw-digits.h"
#include "export/sw-encoder.h"

/* The Trace Event Format's complete events: a process for each device, times in microseconds.
 * Events of one thread have to nest, so launches that overlap go on different threads. */

#define MOST_TRACKS 32
#define FIRST_THREAD 100000 /* above every process */
#define EVENT_BYTES 640     /* a slice and both marks */
#define LATEST_NS 4e18

typedef struct {
  guint64 end_ns[MOST_TRACKS];
} Lane;

typedef struct {
  SwEncoder parent;
  GArray *lanes;
} Trace;

static guint64 to_ns(double ns)
{
  return ns > 0 ? (guint64)llround(MIN(ns, LATEST_NS)) : 0;
}

static guint take_track(Trace *self, guint device, guint64 start_ns, guint64 end_ns)
{
  if (device >= self->lanes->len)
    g_array_set_size(self->lanes, device + 1);

  Lane *lane = &g_array_index(self->lanes, Lane, device);
  guint track = 0;

  while (track + 1 < MOST_TRACKS && lane->end_ns[track] > start_ns)
    track++;
  lane->end_ns[track] = MAX(lane->end_ns[track], end_ns);
  return track;
}

static char *put_count(char *out, const char *key, guint64 count)
{
  return sw_digits_put_unsigned(g_stpcpy(out, key), count);
}

static char *put_microseconds(char *out, const char *key, guint64 ns)
{
  char *point = put_count(out, key, ns / 1000);

  out = sw_digits_put_unsigned(point, 1000 + ns % 1000);
  *point = '.';
  return out;
}

static char *put_real(char *out, const char *key, const void *value, SwScalar scalar)
{
  double number = scalar == SW_SCALAR_FLOAT ? *(const float *)value : *(const double *)value;

  /* JSON has no word for the others. */
  return isfinite(number) ? sw_digits_put(g_stpcpy(out, key), value, scalar) : out;
}

static char *put_slice(Trace *self, char *out, const SwSlice *slice, guint64 index)
{
  guint64 start_ns = to_ns(slice->start_s * 1e9), length_ns = to_ns(slice->time_ms * 1e6);
  guint track = take_track(self, slice->device, start_ns, start_ns + length_ns);

  out = put_count(out, ",\n{\"ph\":\"X\",\"cat\":\"slice\",\"name\":\"stage ", slice->stage);
  out = g_stpcpy(out, slice->flags & SW_SLICE_OVERFLOW ? " overflow" : "");
  out = put_count(out, "\",\"pid\":", slice->device + 1);
  /* Viewers take a thread's number to be unique across processes. */
  out = put_count(out, ",\"tid\":", FIRST_THREAD + slice->device * MOST_TRACKS + track);
  out = put_microseconds(out, ",\"ts\":", start_ns);
  out = put_microseconds(out, ",\"dur\":", length_ns);
  out = put_count(out, ",\"args\":{\"index\":", index);
  out = put_count(out, ",\"items\":", slice->items);
  out = put_count(out, ",\"results\":", slice->results);
  out = put_real(out, ",\"work_ms\":", &slice->work_ms, SW_SCALAR_FLOAT);
  out = put_real(out, ",\"target_ms\":", &slice->target_ms, SW_SCALAR_FLOAT);
  out = put_real(out, ",\"score\":", &slice->score, SW_SCALAR_DOUBLE);
  return g_stpcpy(out, "}}");
}

static char *put_mark(char *out, const SwSlice *slice, const char *name)
{
  out = g_stpcpy(g_stpcpy(out, ",\n{\"ph\":\"i\",\"s\":\"p\",\"cat\":\"run\",\"name\":\""), name);
  out = put_count(out, "\",\"pid\":", slice->device + 1);
  return g_stpcpy(put_microseconds(out, ",\"ts\":", to_ns(slice->start_s * 1e9)), "}");
}

static void append(SwEncoder *encoder, const SwRows *rows, GString *text)
{
  const SwSlice *slices = g_bytes_get_data(rows->bytes, NULL);
  char *out = text->str + text->len;

  for (guint64 i = 0; i < rows->rows; i++) {
    out = sw_encoder_reserve(text, out, EVENT_BYTES + SW_DIGITS_ROOM);
    if (slices[i].flags & SW_SLICE_RESTART)
      out = put_mark(out, &slices[i], "restart");
    if (slices[i].flags & SW_SLICE_CHECKPOINT)
      out = put_mark(out, &slices[i], "checkpoint");
    out = put_slice((Trace *)encoder, out, &slices[i], rows->first_index + i);
  }
  g_string_set_size(text, (gsize)(out - text->str));
}

static void clear(SwEncoder *encoder)
{
  g_array_unref(((Trace *)encoder)->lanes);
}

static void name_process(GString *text, guint pid, const char *name)
{
  g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), name);
  g_autofree char *quoted = json_to_string(node, FALSE);

  g_string_append_printf(
      text, "%s{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%u,\"args\":{\"name\":%s}}",
      pid > 1 ? ",\n" : "", pid, quoted);
}

static GString *make_header(const SwSchema *schema)
{
  GString *text = g_string_new("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n");
  GStrv devices = NULL;

  for (guint i = 0; i < schema->columns->len; i++)
    if (g_str_equal(g_array_index(schema->columns, SwColumn, i).name, "device"))
      devices = g_array_index(schema->columns, SwColumn, i).labels;
  if (!devices || !devices[0])
    name_process(text, 1, "Slicewatch");
  for (guint i = 0; devices && devices[i]; i++)
    name_process(text, i + 1, devices[i]);
  return text;
}

SwEncoder *sw_trace_encoder_new(const SwTable *table, GError **error)
{
  if (!sw_table_is_slice_log(table)) {
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT,
                _("Only the slice log can be exported as a trace."));
    return NULL;
  }

  Trace *self = g_new0(Trace, 1);
  self->lanes = g_array_new(FALSE, TRUE, sizeof(Lane));
  self->parent = (SwEncoder){.header = make_header(sw_table_get_schema(table)),
                             .footer = "\n]}\n",
                             .row_bytes = EVENT_BYTES,
                             .keeps_state = TRUE,
                             .append = append,
                             .clear = clear};
  return &self->parent;
}
