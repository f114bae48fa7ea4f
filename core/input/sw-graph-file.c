/* Tells the kinds of graph file apart, and reads those with numbered vertices. */

#include "input/sw-graph-file.h"

#include "input/sw-array.h"

#define MATRIX_MARKET "%%MatrixMarket"

typedef struct {
  SwSheet *sheet;
  SwSheetRow row;
  SwGraph *graph;
} Loader;

static gboolean read_row(Loader *self, GError **error)
{
  return sw_sheet_next(self->sheet, &self->row, error);
}

static gboolean is_count(SwCell cell, guint32 *count)
{
  return sw_number_parse(cell.text, cell.length, SW_SCALAR_UINT, count) == SW_NUMBER_OK;
}

gboolean sw_graph_add_edge(SwGraph *self, SwEdge edge, const SwSheet *sheet, GError **error)
{
  if (self->edges->len == SW_GRAPH_MAX_EDGES)
    return sw_sheet_fail(sheet, 0, error, _("a graph can have at most %u edges."),
                         SW_GRAPH_MAX_EDGES);
  g_array_append_val(self->edges, edge);
  return TRUE;
}

gboolean sw_graph_check_vertices(guint32 n_vertices, const SwSheet *sheet, GError **error)
{
  return n_vertices <= SW_GRAPH_MAX_VERTICES ||
         sw_sheet_fail(sheet, 0, error, _("a graph can have at most %u vertices."),
                       SW_GRAPH_MAX_VERTICES);
}

static gboolean read_numbered(Loader *self, gsize column, guint32 *vertex, GError **error)
{
  if (column >= self->row.n_cells || !is_count(self->row.cells[column], vertex) || *vertex < 1 ||
      *vertex > self->graph->names->len)
    return sw_sheet_fail(self->sheet, column + 1, error, _("expected a vertex from 1 to %u."),
                         self->graph->names->len);
  --*vertex;
  return TRUE;
}

static gboolean read_numbered_edge(Loader *self, gsize column, gboolean is_symmetric,
                                   GError **error)
{
  SwEdge edge = {0};

  return read_numbered(self, column, &edge.from, error) &&
         read_numbered(self, column + 1, &edge.to, error) &&
         sw_graph_add_edge(self->graph, edge, self->sheet, error) &&
         (!is_symmetric ||
          sw_graph_add_edge(self->graph, (SwEdge){edge.to, edge.from}, self->sheet, error));
}

static gboolean read_counts(Loader *self, gsize column, guint32 *n_edges, GError **error)
{
  guint32 n_vertices;

  if (self->row.n_cells < column + 2 || !is_count(self->row.cells[column], &n_vertices) ||
      !is_count(self->row.cells[self->row.n_cells - 1], n_edges))
    return sw_sheet_fail(self->sheet, 0, error, _("expected the numbers of vertices and edges."));
  if (!sw_graph_check_vertices(n_vertices, self->sheet, error))
    return FALSE;
  sw_graph_add_numbered(self->graph, 1, n_vertices);
  return TRUE;
}

static gboolean fail_short(const Loader *self, guint32 n_listed, guint32 n_edges, GError **error)
{
  return sw_sheet_fail(self->sheet, 0, error, _("the file ends after %u of its %u edges."),
                       n_listed, n_edges);
}

static gboolean load_dimacs(Loader *self, GError **error)
{
  guint32 n_edges = 0;

  if (!read_counts(self, 2, &n_edges, error))
    return FALSE;
  while (read_row(self, error)) {
    guint32 n_listed = self->graph->edges->len;

    /* Some published files count each edge twice. */
    if (self->row.n_cells == 0)
      return n_listed >= n_edges || 2 * n_listed == n_edges ||
             fail_short(self, n_listed, n_edges, error);

    SwCell kind = self->row.cells[0];
    if (sw_cell_is(kind, "c") || sw_cell_is(kind, "n"))
      continue;
    if (!read_numbered_edge(self, sw_cell_is(kind, "e") || sw_cell_is(kind, "a"), FALSE, error))
      return FALSE;
  }
  return FALSE;
}

static gboolean load_matrix_market(Loader *self, const char *banner, GError **error)
{
  gboolean is_symmetric = !strstr(banner, "general");
  guint32 n_edges = 0, n_rows = 0, n_columns = 0;

  if (!read_row(self, error))
    return FALSE;
  if (self->row.n_cells != 3 || !is_count(self->row.cells[0], &n_rows) ||
      !is_count(self->row.cells[1], &n_columns) || n_rows != n_columns)
    return sw_sheet_fail(self->sheet, 0, error,
                         _("a graph is a square matrix in the coordinate format."));
  if (!read_counts(self, 0, &n_edges, error))
    return FALSE;
  for (guint32 n_listed = 0; read_row(self, error); n_listed++) {
    if (self->row.n_cells == 0)
      return n_listed >= n_edges || fail_short(self, n_listed, n_edges, error);
    if (!read_numbered_edge(self, 0, is_symmetric, error))
      return FALSE;
  }
  return FALSE;
}

/* Stops at DIMACS's `p` line, if nothing but its comments come before one. */
static gboolean find_dimacs(Loader *self)
{
  char separator = sw_sheet_get_separator(self->sheet);
  guint32 count;

  sw_sheet_set_separator(self->sheet, ' ');
  while (read_row(self, NULL) && self->row.n_cells > 0) {
    const SwCell *cells = self->row.cells;

    if (sw_cell_is(cells[0], "p") && self->row.n_cells == 4 && is_count(cells[2], &count))
      return TRUE;
    if (!sw_cell_is(cells[0], "c"))
      break;
  }
  sw_sheet_set_separator(self->sheet, separator);
  sw_sheet_rewind(self->sheet);
  return FALSE;
}

static gboolean load(Loader *self, GError **error)
{
  SwCell text = sw_sheet_get_text(self->sheet);
  g_autofree char *banner = g_strndup(text.text, MIN(text.length, 100));

  banner[strcspn(banner, "\r\n")] = '\0';
  if (g_str_has_prefix(banner, MATRIX_MARKET)) {
    g_autofree char *words = g_ascii_strdown(banner, -1);
    sw_sheet_set_separator(self->sheet, ' ');
    return load_matrix_market(self, words, error);
  }
  return find_dimacs(self) ? load_dimacs(self, error)
                           : sw_graph_read_edge_list(self->graph, self->sheet, error);
}

SwGraph *sw_graph_load(const char *path, GError **error)
{
  g_autoptr(SwSheet) sheet = sw_sheet_open(path, error);
  g_autoptr(SwGraph) graph = sw_graph_new();

  return sheet && load(&(Loader){sheet, .graph = graph}, error) ? g_steal_pointer(&graph) : NULL;
}
