/* Drops the parts of a graph that a search for paths would enter in vain. */

#include "input/sw-graph.h"

/* `keeps` has a flag for each vertex. */
static void keep_vertices(SwGraph *self, guint8 *keeps, guint32 *from, guint32 *to)
{
  g_autofree guint32 *numbers = g_new0(guint32, self->names->len);
  guint n_vertices = 0, n_edges = 0;

  keeps[*from] = keeps[*to] = TRUE;
  for (guint i = 0; i < self->names->len; i++)
    if (keeps[i]) {
      self->names->pdata[n_vertices] = self->names->pdata[i];
      numbers[i] = n_vertices++;
    }
  for (guint i = 0; i < self->edges->len; i++) {
    SwEdge edge = g_array_index(self->edges, SwEdge, i);
    if (keeps[edge.from] && keeps[edge.to])
      g_array_index(self->edges, SwEdge, n_edges++) =
          (SwEdge){numbers[edge.from], numbers[edge.to]};
  }
  g_ptr_array_set_size(self->names, (gint)n_vertices);
  g_array_set_size(self->edges, n_edges);
  *from = numbers[*from];
  *to = numbers[*to];
}

static guint32 *measure(const SwGraph *graph, SwFollow follow, guint32 source, guint32 avoided)
{
  g_auto(SwAdjacency) adjacency = sw_adjacency_make(graph, follow);

  return sw_adjacency_measure(&adjacency, source, avoided);
}

static guint8 *find_near(const SwGraph *self, gboolean is_directed, guint32 from, guint32 to,
                         guint64 most_edges)
{
  g_autofree guint32 *before =
      measure(self, is_directed ? SW_FOLLOW_FORWARD : SW_FOLLOW_BOTH, from, to);
  g_autofree guint32 *after =
      measure(self, is_directed ? SW_FOLLOW_BACKWARD : SW_FOLLOW_BOTH, to, from);
  guint8 *keeps = g_malloc0(self->names->len);

  for (guint i = 0; i < self->names->len; i++)
    keeps[i] = (guint64)before[i] + after[i] <= MIN(most_edges, self->names->len);
  return keeps;
}

typedef struct {
  guint32 order; /* of discovery, from 1 */
  guint32 low;   /* the least order that one edge from its subtree reaches */
  guint32 parent;
  guint32 n_tried;
} Visit;

/* A vertex lies on a simple path exactly if it shares a biconnected component with an added edge
 * from `from` to `to`. The search starts along that edge, and leaves out the subtrees that hang on
 * one vertex (Hopcroft and Tarjan). */
static guint8 *find_between(const SwGraph *self, guint32 from, guint32 to)
{
  g_auto(SwAdjacency) adjacency = sw_adjacency_make(self, SW_FOLLOW_BOTH);
  g_autofree Visit *visits = g_new0(Visit, self->names->len);
  g_autofree guint32 *found = g_new0(guint32, self->names->len);
  guint8 *keeps = g_malloc0(self->names->len);
  guint32 n_found = 0;

  visits[from] = (Visit){1, 1, from};
  visits[to] = (Visit){2, 1, from};
  for (guint32 vertex = to; vertex != from;) {
    Visit *visit = &visits[vertex];
    guint32 edge = adjacency.starts[vertex] + visit->n_tried++;

    if (edge == adjacency.starts[vertex + 1]) {
      vertex = visit->parent;
      visits[vertex].low = MIN(visits[vertex].low, visit->low);
    } else if (visits[adjacency.targets[edge]].order > 0) {
      visit->low = MIN(visit->low, visits[adjacency.targets[edge]].order);
    } else {
      visits[adjacency.targets[edge]] = (Visit){n_found + 3, n_found + 3, vertex};
      vertex = found[n_found++] = adjacency.targets[edge];
    }
  }

  keeps[to] = TRUE;
  for (guint32 i = 0; i < n_found; i++) {
    const Visit *visit = &visits[found[i]];
    keeps[found[i]] = keeps[visit->parent] && visit->low < visits[visit->parent].order;
  }
  return keeps;
}

void sw_graph_trim(SwGraph *self, gboolean is_directed, guint32 *from, guint32 *to,
                   guint64 most_edges)
{
  g_autofree guint8 *near = find_near(self, is_directed, *from, *to, most_edges);

  keep_vertices(self, near, from, to);
  if (*from != *to) {
    g_autofree guint8 *between = find_between(self, *from, *to);
    keep_vertices(self, between, from, to);
  }
}
