#include "input/sw-graph.h"

#define DIGITS "0123456789"

SwGraph *sw_graph_new(void)
{
  SwGraph *self = g_new(SwGraph, 1);

  self->names = g_ptr_array_new();
  self->edges = g_array_new(FALSE, FALSE, sizeof(SwEdge));
  self->text = g_string_chunk_new(65536);
  return self;
}

void sw_graph_free(SwGraph *self)
{
  g_ptr_array_unref(self->names);
  g_array_unref(self->edges);
  g_string_chunk_free(self->text);
  g_free(self);
}

void sw_graph_add_numbered(SwGraph *self, guint32 first, guint32 n_vertices)
{
  for (guint32 i = 0; i < n_vertices; i++) {
    char name[16];

    g_snprintf(name, sizeof name, "%u", first + i);
    g_ptr_array_add(self->names, g_string_chunk_insert(self->text, name));
  }
}

SwGraph *sw_graph_new_grid(guint side)
{
  SwGraph *self = sw_graph_new();

  sw_graph_add_numbered(self, 0, side * side);
  for (guint row = 0, vertex = 0; row < side; row++)
    for (guint column = 0; column < side; column++, vertex++) {
      SwEdge across = {vertex, vertex + 1}, down = {vertex, vertex + side};

      if (column + 1 < side)
        g_array_append_val(self->edges, across);
      if (row + 1 < side)
        g_array_append_val(self->edges, down);
    }
  return self;
}

/* "7.0" is how a data frame writes 7. But "007" is a name, which a user expects to get back. */
void sw_graph_spell_name(GString *name)
{
  gsize sign = name->str[0] == '-', digits = strspn(name->str + sign, DIGITS);

  if (digits > 0 && g_str_equal(name->str + sign + digits, ".0"))
    g_string_truncate(name, sign + digits);
}

typedef struct {
  const char *name;
  const char *digits; /* without leading zeros; NULL unless the name is a whole number */
  gsize n_digits;
  guint32 vertex;
} Entry;

static Entry make_entry(const char *name, guint32 vertex)
{
  const char *digits = name + (*name == '-');

  if (!*digits || digits[strspn(digits, DIGITS)])
    return (Entry){name, NULL, 0, vertex};
  digits += strspn(digits, "0");
  return (Entry){name, digits, strlen(digits), vertex};
}

static int compare_entries(const void *a, const void *b)
{
  const Entry *first = a, *second = b;
  int sign = *first->name == '-' ? -1 : 1, order = 0;

  if (!first->digits != !second->digits)
    return first->digits ? -1 : 1;
  if (first->digits && (*first->name == '-') != (*second->name == '-'))
    return sign;
  if (first->digits && first->n_digits != second->n_digits)
    return first->n_digits < second->n_digits ? -sign : sign;
  if (first->digits)
    order = strcmp(first->digits, second->digits);
  if (order != 0)
    return order < 0 ? -sign : sign;
  return strcmp(first->name, second->name);
}

void sw_graph_sort(SwGraph *self)
{
  guint n = self->names->len;
  g_autofree Entry *entries = g_new(Entry, n + 1);
  g_autofree guint32 *numbers = g_new0(guint32, n + 1);

  for (guint i = 0; i < n; i++)
    entries[i] = make_entry(self->names->pdata[i], i);
  qsort(entries, n, sizeof *entries, compare_entries);
  for (guint i = 0; i < n; i++) {
    self->names->pdata[i] = (gpointer)entries[i].name;
    numbers[entries[i].vertex] = i;
  }
  for (guint i = 0; i < self->edges->len; i++) {
    SwEdge *edge = &g_array_index(self->edges, SwEdge, i);
    *edge = (SwEdge){numbers[edge->from], numbers[edge->to]};
  }
}

guint32 sw_graph_find(const SwGraph *self, const char *name)
{
  g_autoptr(GString) spelt = g_string_new(name);
  guint vertex;

  sw_graph_spell_name(spelt);
  return g_ptr_array_find_with_equal_func(self->names, spelt->str, g_str_equal, &vertex)
             ? vertex
             : SW_GRAPH_NONE;
}

static int compare_vertices(const void *a, const void *b)
{
  guint32 first = *(const guint32 *)a, second = *(const guint32 *)b;

  return (first > second) - (first < second);
}

/* Counts each vertex's edges in `starts`; or, given `targets`, files them down from those ends. */
static void spread_edges(const SwGraph *graph, SwFollow follow, guint32 *starts, guint32 *targets)
{
  for (guint i = 0; i < 2 * graph->edges->len; i++) {
    SwEdge edge = g_array_index(graph->edges, SwEdge, i / 2);

    if (!(follow & (i % 2 ? SW_FOLLOW_BACKWARD : SW_FOLLOW_FORWARD)))
      continue;
    if (i % 2)
      edge = (SwEdge){edge.to, edge.from};
    if (targets)
      targets[--starts[edge.from]] = edge.to;
    else
      starts[edge.from]++;
  }
}

SwAdjacency sw_adjacency_make(const SwGraph *graph, SwFollow follow)
{
  guint32 n = graph->names->len, kept = 0;
  guint32 *starts = g_new0(guint32, n + 1);

  spread_edges(graph, follow, starts, NULL);
  for (guint32 vertex = 0; vertex < n; vertex++)
    starts[vertex + 1] += starts[vertex];

  guint32 *targets = g_new0(guint32, starts[n] + 1);
  spread_edges(graph, follow, starts, targets);
  for (guint32 vertex = 0; vertex < n; vertex++) {
    guint32 first = starts[vertex], end = starts[vertex + 1];

    qsort(targets + first, end - first, sizeof *targets, compare_vertices);
    starts[vertex] = kept;
    for (guint32 i = first; i < end; i++)
      if (targets[i] != vertex && (kept == starts[vertex] || targets[i] != targets[kept - 1]))
        targets[kept++] = targets[i];
  }
  starts[n] = kept;
  return (SwAdjacency){n, starts, targets};
}

void sw_adjacency_clear(SwAdjacency *self)
{
  g_clear_pointer(&self->starts, g_free);
  g_clear_pointer(&self->targets, g_free);
}

guint32 *sw_adjacency_measure(const SwAdjacency *self, guint32 source, guint32 avoided)
{
  guint32 *distances = g_new(guint32, self->n_vertices);
  g_autofree guint32 *queue = g_new(guint32, self->n_vertices);
  guint32 length = 0;

  memset(distances, 0xff, self->n_vertices * sizeof *distances);
  distances[source] = 0;
  queue[length++] = source;
  for (guint32 at = 0; at < length; at++) {
    guint32 vertex = queue[at];

    for (guint32 i = self->starts[vertex]; vertex != avoided && i < self->starts[vertex + 1]; i++) {
      guint32 next = self->targets[i];
      if (distances[next] == SW_GRAPH_NONE) {
        distances[next] = distances[vertex] + 1;
        queue[length++] = next;
      }
    }
  }
  return distances;
}
