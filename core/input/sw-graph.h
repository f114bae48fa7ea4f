#pragma once

#include "base/sw-error.h"

#define SW_GRAPH_MAX_EDGES (1u << 27)
#define SW_GRAPH_MAX_VERTICES (1u << 25)
#define SW_GRAPH_NONE G_MAXUINT32

typedef struct {
  guint32 from, to;
} SwEdge;

/* Vertices are numbered in the order of their names: whole numbers by value, and then other names
 * by their bytes. */
typedef struct {
  GPtrArray *names;
  GArray *edges; /* SwEdge, as listed: with any repeats and self-loops */
  GStringChunk *text;
} SwGraph;

SwGraph *sw_graph_new(void);
void sw_graph_free(SwGraph *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwGraph, sw_graph_free)

/* Vertices are named by row from 0, and each edge is listed one way. */
SwGraph *sw_graph_new_grid(guint side);

/* Adds vertices that are named by consecutive numbers. */
void sw_graph_add_numbered(SwGraph *self, guint32 first, guint32 n_vertices);

/* The vertex with this name, or SW_GRAPH_NONE. */
guint32 sw_graph_find(const SwGraph *self, const char *name);

/* Brings a name to the form in which it is kept. */
void sw_graph_spell_name(GString *name);

/* Renumbers the vertices, which were added in any order. */
void sw_graph_sort(SwGraph *self);

/* Each vertex's neighbours, rising, without repeats or the vertex itself. */
typedef struct {
  guint32 n_vertices;
  guint32 *starts; /* one more than there are vertices */
  guint32 *targets;
} SwAdjacency;

typedef enum {
  SW_FOLLOW_FORWARD = 1,
  SW_FOLLOW_BACKWARD = 2,
  SW_FOLLOW_BOTH = SW_FOLLOW_FORWARD | SW_FOLLOW_BACKWARD,
} SwFollow;

SwAdjacency sw_adjacency_make(const SwGraph *graph, SwFollow follow);
void sw_adjacency_clear(SwAdjacency *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwAdjacency, sw_adjacency_clear)

/* Each vertex's distance from `source` without passing through `avoided`, or SW_GRAPH_NONE. */
guint32 *sw_adjacency_measure(const SwAdjacency *self, guint32 source, guint32 avoided);

/* Drops vertices that no simple path of at most `most_edges` from `*from` to `*to` can visit, and
 * renumbers those two, which always stay. */
void sw_graph_trim(SwGraph *self, gboolean is_directed, guint32 *from, guint32 *to,
                   guint64 most_edges);
