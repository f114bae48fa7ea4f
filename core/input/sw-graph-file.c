/* Reads a graph from a file. */

#include "input/sw-array.h"
#include "input/sw-graph.h"
#include "input/sw-sheet.h"

#define MATRIX_MARKET "%%MatrixMarket"

typedef struct {
  SwSheet *sheet;
  SwSheetRow row;
  SwGraph *graph;
  GHashTable *numbers; /* name -> vertex + 1 */
  GString *name;
} Loader;

static void clear_loader(Loader *self)
{
  g_clear_pointer(&self->sheet, sw_sheet_free);
  g_clear_pointer(&self->graph, sw_graph_free);
  g_hash_table_unref(self->numbers);
  g_string_free(self->name, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loader, clear_loader)

static gboolean read_row(Loader *self, GError **error)
{
  return sw_sheet_next(self->sheet, &self->row, error);
}

static gboolean is_count(SwCell cell, guint32 *count)
{
  return sw_number_parse(cell.text, cell.length, SW_SCALAR_UINT, count) == SW_NUMBER_OK;
}

static gboolean add_edge(Loader *self, SwEdge edge, GError **error)
{
  if (self->graph->edges->len == SW_GRAPH_MAX_EDGES)
    return sw_sheet_fail(self->sheet, 0, error, _("a graph can have at most %u edges."),
                         SW_GRAPH_MAX_EDGES);
  g_array_append_val(self->graph->edges, edge);
  return TRUE;
}

static gboolean fail_vertices(const Loader *self, GError **error)
{
  return sw_sheet_fail(self->sheet, 0, error, _("a graph can have at most %u vertices."),
                       SW_GRAPH_MAX_VERTICES);
}

/* Files with numbered vertices: a line of counts, and then the edges. */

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
         read_numbered(self, column + 1, &edge.to, error) && add_edge(self, edge, error) &&
         (!is_symmetric || add_edge(self, (SwEdge){edge.to, edge.from}, error));
}

static gboolean read_counts(Loader *self, gsize column, guint32 *n_edges, GError **error)
{
  guint32 n_vertices;

  if (self->row.n_cells < column + 2 || !is_count(self->row.cells[column], &n_vertices) ||
      !is_count(self->row.cells[self->row.n_cells - 1], n_edges))
    return sw_sheet_fail(self->sheet, 0, error, _("expected the numbers of vertices and edges."));
  if (n_vertices > SW_GRAPH_MAX_VERTICES)
    return fail_vertices(self, error);
  for (guint32 i = 1; i <= n_vertices; i++) {
    g_string_printf(self->name, "%u", i);
    g_ptr_array_add(self->graph->names, g_string_chunk_insert(self->graph->text, self->name->str));
  }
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

/* Edge lists: two names a row, and perhaps more columns. A header that is not recognised does no
 * harm, being an edge that joins nothing else. */

static gboolean read_named(Loader *self, gsize column, guint32 *vertex, GError **error)
{
  GPtrArray *names = self->graph->names;

  if (column >= self->row.n_cells || self->row.cells[column].length == 0)
    return sw_sheet_fail(self->sheet, column + 1, error, _("an edge needs two vertices."));
  g_string_truncate(self->name, 0);
  g_string_append_len(self->name, self->row.cells[column].text,
                      (gssize)self->row.cells[column].length);
  sw_graph_spell_name(self->name);

  *vertex = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, self->name->str)) - 1;
  if (*vertex != SW_GRAPH_NONE)
    return TRUE;
  if (!g_utf8_validate_len(self->name->str, self->name->len, NULL))
    return sw_sheet_fail(self->sheet, column + 1, error,
                         _("this is not UTF-8 text; save the file as UTF-8."));
  if (names->len == SW_GRAPH_MAX_VERTICES)
    return fail_vertices(self, error);
  *vertex = names->len;
  g_ptr_array_add(names, g_string_chunk_insert(self->graph->text, self->name->str));
  g_hash_table_insert(self->numbers, names->pdata[*vertex], GUINT_TO_POINTER(names->len));
  return TRUE;
}

static gboolean find_column(const SwSheetRow *row, const char *word, gsize *column)
{
  for (*column = 0; *column < row->n_cells; ++*column)
    if (sw_cell_is(row->cells[*column], word))
      return TRUE;
  return FALSE;
}

/* Finds a header that says where the vertices are. Rows before it are titles. */
static gboolean find_header(Loader *self, gsize columns[2], GError **error)
{
  static const char *const words[][2] = {
      {"source", "target"},      {"from", "to"},     {"src", "dst"},
      {"source", "destination"}, {"node1", "node2"}, {"FromNodeId", "ToNodeId"},
      {"origin", "destination"}, {"src", "dest"},
  };

  for (guint n = 0; n < 8; n++) {
    if (!read_row(self, error))
      return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
      gsize from, to;

      /* "source target" may well be an edge, and as a header it would change nothing. */
      if (find_column(&self->row, words[i][0], &from) &&
          find_column(&self->row, words[i][1], &to) && self->row.n_cells > 2 &&
          (from != 0 || to != 1)) {
        columns[0] = from;
        columns[1] = to;
        return TRUE;
      }
    }
  }
  sw_sheet_rewind(self->sheet);
  return TRUE;
}

/* Programming contests put the numbers of vertices and edges first, which looks like an edge. */
static gboolean check_first_edge(Loader *self, GError **error)
{
  const SwGraph *graph = self->graph;
  SwEdge first = g_array_index(graph->edges, SwEdge, 0);
  guint64 n_vertices = g_ascii_strtoull(graph->names->pdata[first.from], NULL, 10);
  guint uses[2] = {0};

  g_string_printf(self->name, "%u", graph->edges->len - 1);
  if (!g_str_equal(graph->names->pdata[first.to], self->name->str) || first.from == first.to ||
      n_vertices != graph->names->len)
    return TRUE;
  for (guint i = 1; i < graph->edges->len; i++) {
    SwEdge edge = g_array_index(graph->edges, SwEdge, i);
    uses[0] += edge.from == first.from || edge.to == first.from;
    uses[1] += edge.from == first.to || edge.to == first.to;
  }
  if (uses[0] == 0 || uses[1] == 0)
    return TRUE;
  sw_sheet_rewind(self->sheet);
  return read_row(self, error) &&
         sw_sheet_fail(self->sheet, 0, error,
                       _("this may be an edge, or the numbers of vertices and edges; move it down "
                         "or delete it."));
}

/* Between spaces nothing marks a missing cell, so rows of differing length are something else. */
static gboolean check_width(Loader *self, gsize *width, GError **error)
{
  const SwSheetRow *row = &self->row;
  gsize n_cells = row->n_cells > 2 && *row->cells[2].text == '{' ? 2 : row->n_cells;
  gboolean may_be_title = self->graph->edges->len < 1;

  for (gsize i = 2; i < n_cells; i++)
    if (row->cells[i].length > 0 && *row->cells[i].text == '#')
      n_cells = i;
  if (sw_sheet_get_separator(self->sheet) == ' ' && !may_be_title && *width > 0 &&
      n_cells != *width)
    return sw_sheet_fail(self->sheet, 0, error,
                         _("this row has %u cells and the one before it %u; an edge list has one "
                           "edge a row, and quotes around a name with spaces."),
                         (guint)n_cells, (guint)*width);
  *width = may_be_title ? 0 : n_cells;
  return TRUE;
}

static gboolean load_edge_list(Loader *self, GError **error)
{
  gsize columns[2] = {0, 1}, width = 0;

  if (!find_header(self, columns, error))
    return FALSE;
  for (;;) {
    SwEdge edge = {0};

    if (!read_row(self, error))
      return FALSE;
    if (self->row.n_cells == 0)
      break;
    if (self->row.n_cells == 1 && self->graph->edges->len == 0)
      continue;
    if (!read_named(self, columns[0], &edge.from, error) ||
        !read_named(self, columns[1], &edge.to, error) || !check_width(self, &width, error) ||
        !add_edge(self, edge, error))
      return FALSE;
  }

  if (self->graph->edges->len == 0)
    return sw_sheet_fail(self->sheet, 0, error,
                         _("found no edges; each is a row of two vertices."));
  if (!check_first_edge(self, error))
    return FALSE;
  sw_graph_sort(self->graph);
  return TRUE;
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
  return find_dimacs(self) ? load_dimacs(self, error) : load_edge_list(self, error);
}

SwGraph *sw_graph_load(const char *path, GError **error)
{
  g_auto(Loader) self = {
      .sheet = sw_sheet_open(path, error),
      .graph = sw_graph_new(),
      .numbers = g_hash_table_new(g_str_hash, g_str_equal),
      .name = g_string_new(NULL),
  };

  return self.sheet && load(&self, error) ? g_steal_pointer(&self.graph) : NULL;
}
