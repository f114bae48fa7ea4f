#pragma once

#include "input/sw-graph.h"
#include "input/sw-sheet.h"

/* Reads an edge list (CSV, TSV, SNAP), DIMACS or Matrix Market. Errors are SW_ERROR_INPUT. */
SwGraph *sw_graph_load(const char *path, GError **error);

/* For the files that read each kind. Errors name the row of `sheet` that was last read. */
gboolean sw_graph_read_edge_list(SwGraph *self, SwSheet *sheet, GError **error);
gboolean sw_graph_add_edge(SwGraph *self, SwEdge edge, const SwSheet *sheet, GError **error);
gboolean sw_graph_check_vertices(guint32 n_vertices, const SwSheet *sheet, GError **error);
