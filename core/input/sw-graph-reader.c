/* The `graph` reader: a grid or a graph file, laid out as kernels/jobs/paths.cl takes it. */

#include "base/sw-size.h"
#include "input/sw-graph-file.h"
#include "input/sw-reader.h"

#define MOST_SIDE 64
#define MOST_PATH_VERTICES 4096
#define SET_BITS 64
#define ITEMS 4096

typedef struct {
  SwGraph *graph;
  guint side; /* 0 unless it is a whole grid */
  guint32 from, to;
  gboolean is_directed;
  guint32 longest; /* vertices */
} Search;

static void clear_search(Search *self)
{
  g_clear_pointer(&self->graph, sw_graph_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, clear_search)

static gboolean take_flag(SwReading *reading, const char *name, gboolean *flag, GError **error)
{
  static const char *const yes[] = {"true", "yes", "on", "1", NULL};
  static const char *const no[] = {"false", "no", "off", "0", NULL};
  g_autofree char *text = sw_reading_take(reading, name);
  g_autofree char *word = g_ascii_strdown(text ? text : "no", -1);

  *flag = g_strv_contains(yes, word);
  return *flag || g_strv_contains(no, word) ||
         sw_fail(error, SW_ERROR_INPUT, _("“%s” is either true or false, not “%s”."), name, text);
}

static gboolean take_vertex(const Search *self, SwReading *reading, const char *name,
                            guint32 corner, guint32 *vertex, GError **error)
{
  g_autofree char *text = sw_reading_take(reading, name);

  if (!text && !self->side)
    return sw_fail(error, SW_ERROR_INPUT, _("Set “%s” to the name of a vertex of the graph."),
                   name);
  *vertex = text ? sw_graph_find(self->graph, g_strstrip(text)) : corner;
  return *vertex != SW_GRAPH_NONE ||
         sw_fail(error, SW_ERROR_INPUT, _("“%s” is “%s”, but the graph has no such vertex."), name,
                 text);
}

static gboolean take_graph(Search *self, SwReading *reading, GError **error)
{
  g_autofree char *file = sw_reading_take(reading, "graph");

  if (file && *file != '@')
    return sw_fail(error, SW_ERROR_INPUT, _("“graph” takes a file: write graph=@%s."), file);
  if (!file && (reading->size < 1 || reading->size > MOST_SIDE))
    return sw_fail(error, SW_ERROR_INPUT, _("A grid has from 1 to %d vertices a side."), MOST_SIDE);
  self->side = file ? 0 : (guint)reading->size;
  self->graph = file ? sw_graph_load(file + 1, error) : sw_graph_new_grid(self->side);
  if (!self->graph)
    return FALSE;

  if (file) {
    reading->size = 0;
  } else {
    sw_reading_put(reading->notes, "view", "grid-path");
    sw_reading_put(reading->notes, "grid-size", "%u", self->side);
  }
  return take_vertex(self, reading, "from", 0, &self->from, error) &&
         take_vertex(self, reading, "to", self->graph->names->len - 1, &self->to, error);
}

static gboolean take_length(Search *self, SwReading *reading, GError **error)
{
  g_autofree char *text = sw_reading_take(reading, "max_length");
  guint64 most_edges = SW_SIZE_MAX;

  if (text && !sw_size_parse(text, _("“max_length”"), 1, &most_edges, error))
    return FALSE;
  sw_graph_trim(self->graph, self->is_directed, &self->from, &self->to, most_edges);
  self->longest = (guint32)MIN(most_edges + 1, self->graph->names->len);
  if (self->is_directed || self->graph->names->len != self->side * self->side)
    self->side = 0;
  return self->longest <= MOST_PATH_VERTICES ||
         sw_fail(error, SW_ERROR_INPUT,
                 _("A path here might have %u vertices, and the limit is %d: set “max_length” "
                   "below that."),
                 self->longest, MOST_PATH_VERTICES);
}

static GBytes *lay_out_sets(const SwAdjacency *out, const guint32 *distances)
{
  gsize n = out->n_vertices;
  guint64 *sets = g_new0(guint64, 3 * n);

  for (guint32 vertex = 0; vertex < n; vertex++) {
    for (guint32 i = out->starts[vertex]; i < out->starts[vertex + 1]; i++) {
      sets[vertex] |= G_GUINT64_CONSTANT(1) << out->targets[i];
      sets[n + out->targets[i]] |= G_GUINT64_CONSTANT(1) << vertex;
    }
    for (gsize distance = distances[vertex]; distance < n; distance++)
      sets[2 * n + distance] |= G_GUINT64_CONSTANT(1) << vertex;
  }
  return g_bytes_new_take(sets, 3 * n * sizeof *sets);
}

static GBytes *lay_out_lists(const SwAdjacency *out, const guint32 *distances, const Search *search)
{
  gsize n = out->n_vertices, first = 2 * n + 3, length = first + out->starts[n];
  guint32 *words = g_new(guint32, length);

  for (gsize vertex = 0; vertex <= n; vertex++)
    words[vertex] = (guint32)first + out->starts[vertex];
  for (gsize vertex = 0; vertex < n; vertex++)
    words[n + 1 + vertex] = MIN(distances[vertex], MOST_PATH_VERTICES);
  words[first - 2] = search->from;
  words[first - 1] = search->to;
  memcpy(words + first, out->targets, out->starts[n] * sizeof *words);
  return g_bytes_new_take(words, length * sizeof *words);
}

static void put_graph(const Search *self, SwReading *reading)
{
  g_auto(SwAdjacency) out =
      sw_adjacency_make(self->graph, self->is_directed ? SW_FOLLOW_FORWARD : SW_FOLLOW_BOTH);
  g_auto(SwAdjacency) in =
      sw_adjacency_make(self->graph, self->is_directed ? SW_FOLLOW_BACKWARD : SW_FOLLOW_BOTH);
  g_autofree guint32 *distances = sw_adjacency_measure(&in, self->to, self->from);
  GStrv labels = g_new0(char *, out.n_vertices + 1);

  for (guint32 i = 0; i < out.n_vertices; i++)
    labels[i] = g_strdup(self->graph->names->pdata[i]);
  g_hash_table_insert(reading->labels, g_strdup("path"), labels);
  g_hash_table_insert(reading->arrays, g_strdup("graph"),
                      out.n_vertices <= SET_BITS ? lay_out_sets(&out, distances)
                                                 : lay_out_lists(&out, distances, self));
}

static void put_macros(const Search *self, SwReading *reading)
{
  guint n = self->graph->names->len;
  guint64 first_column = 0;

  sw_reading_put(reading->defines, "VERTICES", "%u", n);
  sw_reading_put(reading->defines, "VERTEX", n <= 256 ? "uchar" : n <= 65536 ? "ushort" : "uint");
  sw_reading_put(reading->defines, "FROM", "%u", self->from);
  sw_reading_put(reading->defines, "TO", "%u", self->to);
  sw_reading_put(reading->defines, "LONGEST", "%u", self->longest);
  sw_reading_put(reading->defines, "ITEMS", "%d", ITEMS);
  sw_reading_put(reading->settings, "items", "%d", ITEMS);
  if (self->side == 0 || n > SET_BITS)
    return;
  for (guint row = 0; row < self->side; row++)
    first_column |= G_GUINT64_CONSTANT(1) << row * self->side;
  sw_reading_put(reading->defines, "SIDE", "%u", self->side);
  sw_reading_put(reading->defines, "FIRST_COLUMN", "%" G_GUINT64_FORMAT "UL", first_column);
}

static gboolean read_graph(SwReading *reading, GError **error)
{
  g_auto(Search) self = {0};
  gboolean counts;

  if (!take_flag(reading, "directed", &self.is_directed, error) ||
      !take_flag(reading, "count_only", &counts, error) || !take_graph(&self, reading, error) ||
      !take_length(&self, reading, error))
    return FALSE;
  if (counts)
    sw_reading_put(reading->settings, "keep", "count");
  sw_reading_put(reading->defines, "COUNT_ONLY", "%d", counts);
  put_graph(&self, reading);
  put_macros(&self, reading);
  return TRUE;
}

static const SwReaderSetting settings[] = {
    {"graph", N_("An edge list, SNAP, DIMACS or Matrix Market file, in place of the grid"), TRUE},
    {"from", N_("The vertex where paths start")},
    {"to", N_("The vertex where paths end")},
    {"directed", N_("true: follow each edge only from its first vertex to its second")},
    {"max_length", N_("The most edges in a path")},
    {"count_only", N_("true: count the paths without storing them")},
    {NULL},
};

const SwReader sw_graph_reader = {"graph", settings, read_graph};
