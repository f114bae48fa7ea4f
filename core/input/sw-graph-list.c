/* Edge lists: two names a row, and perhaps more columns. A title or a header that is not recognised
 * does no harm, being an edge that joins nothing else. Most of this file is about the other tables
 * that would pass for an edge list. */

#include "input/sw-array.h"
#include "input/sw-graph-file.h"

#define MOST_TITLES 8

typedef struct {
  SwSheet *sheet;
  SwSheetRow row;
  guint n_rows; /* read so far */
  SwGraph *graph;
  GHashTable *numbers; /* name -> vertex + 1 */
  GString *name;

  gsize columns[2];
  char *titles[2]; /* of those columns, if there is a header */
  guint header_row;
  gboolean is_matrix; /* so far square, with zeros on its diagonal */

  /* The last change in the number of cells, and how much had been read before it. */
  gsize width;
  guint change_row;
  guint edges_before;
  guint vertices_before;
} List;

static void clear_list(List *self)
{
  g_hash_table_unref(self->numbers);
  g_string_free(self->name, TRUE);
  g_free(self->titles[0]);
  g_free(self->titles[1]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(List, clear_list)

static gboolean read_row(List *self, GError **error)
{
  self->n_rows++;
  return sw_sheet_next(self->sheet, &self->row, error);
}

static gboolean fail_at(List *self, guint row, const char *message, GError **error)
{
  return sw_sheet_seek(self->sheet, row, &self->row, error) &&
         sw_sheet_fail(self->sheet, 0, error, "%s", message);
}

static gboolean find_column(const SwSheetRow *row, const char *word, gsize *column)
{
  for (*column = 0; *column < row->n_cells; ++*column)
    if (sw_cell_is(row->cells[*column], word))
      return TRUE;
  return FALSE;
}

static gboolean is_header(const SwSheetRow *row, gsize columns[2])
{
  static const char *const pairs[][2] = {
      {"source", "target"},      {"from", "to"},     {"src", "dst"},
      {"source", "destination"}, {"node1", "node2"}, {"FromNodeId", "ToNodeId"},
      {"origin", "destination"}, {"src", "dest"},
  };
  static const char *const counters[] = {"", "id", "index", "edge", "edge_id"};

  for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++)
    if (find_column(row, pairs[i][0], &columns[0]) && find_column(row, pairs[i][1], &columns[1]))
      return TRUE;
  for (gsize i = 0; row->n_cells > 2 && i < G_N_ELEMENTS(counters); i++)
    if (sw_cell_is(row->cells[0], counters[i])) {
      columns[0] = 1;
      columns[1] = 2;
      return TRUE;
    }
  return FALSE;
}

/* Stops after a header that says where the vertices are, or else at the start. */
static gboolean find_header(List *self, GError **error)
{
  for (gsize width = 0, columns[2]; self->n_rows < MOST_TITLES; width = self->row.n_cells) {
    if (!read_row(self, error))
      return FALSE;
    if (self->row.n_cells == width && width != 1)
      break;
    if (!is_header(&self->row, columns))
      continue;
    for (gsize i = 0; i < 2; i++) {
      self->columns[i] = columns[i];
      self->titles[i] = sw_cell_copy(self->row.cells[columns[i]]);
    }
    self->header_row = self->n_rows - 1;
    return TRUE;
  }
  self->n_rows = 0;
  sw_sheet_rewind(self->sheet);
  return TRUE;
}

static gboolean read_vertex(List *self, gsize column, guint32 *vertex, GError **error)
{
  GPtrArray *names = self->graph->names;
  SwCell cell = column < self->row.n_cells ? self->row.cells[column] : (SwCell){"", 0};

  if (cell.length == 0 || (*cell.text == '#' && sw_cell_is_error(cell)))
    return sw_sheet_fail(self->sheet, column + 1, error, _("an edge needs two vertices."));
  g_string_truncate(self->name, 0);
  g_string_append_len(self->name, cell.text, (gssize)cell.length);
  sw_graph_spell_name(self->name);

  *vertex = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, self->name->str)) - 1;
  if (*vertex != SW_GRAPH_NONE)
    return TRUE;
  if (!g_utf8_validate_len(cell.text, cell.length, NULL))
    return sw_sheet_fail(self->sheet, column + 1, error,
                         _("this is not UTF-8 text; save the file as UTF-8."));
  *vertex = names->len;
  g_ptr_array_add(names, g_string_chunk_insert(self->graph->text, self->name->str));
  g_hash_table_insert(self->numbers, names->pdata[*vertex], GUINT_TO_POINTER(names->len));
  return sw_graph_check_vertices(names->len, self->sheet, error);
}

static gboolean is_zero(SwCell cell)
{
  double value = 1;

  return sw_number_parse(cell.text, cell.length, SW_SCALAR_DOUBLE, &value) == SW_NUMBER_OK &&
         value == 0;
}

/* NetworkX ends a row with a dictionary, and people with a comment. */
static void note_shape(List *self)
{
  const SwSheetRow *row = &self->row;
  guint n_edges = self->graph->edges->len;
  gsize width = MIN(row->n_cells, 2);

  while (width < row->n_cells && !sw_cell_begins_with(row->cells[width], "{") &&
         !sw_cell_begins_with(row->cells[width], "#"))
    width++;
  if (width != self->width) {
    self->width = width;
    self->change_row = self->n_rows - 1;
    self->edges_before = n_edges;
    self->vertices_before = self->graph->names->len;
  }
  self->is_matrix = self->is_matrix && n_edges < width && is_zero(row->cells[n_edges]);
}

static gboolean read_edge(List *self, GError **error)
{
  const SwCell *cells = self->row.cells;
  gboolean has_arrow =
      self->row.n_cells > 2 && self->columns[1] == 1 &&
      (sw_cell_is(cells[1], "->") || sw_cell_is(cells[1], "--") || sw_cell_is(cells[1], "-"));
  SwEdge edge = {0};

  note_shape(self);
  return read_vertex(self, self->columns[0], &edge.from, error) &&
         read_vertex(self, has_arrow ? 2 : self->columns[1], &edge.to, error) &&
         sw_graph_add_edge(self->graph, edge, self->sheet, error);
}

/* Between spaces nothing marks a missing cell, so only titles may be of another length. */
static gboolean is_ragged(const List *self)
{
  const GArray *edges = self->graph->edges;

  if (sw_sheet_get_separator(self->sheet) != ' ' || self->edges_before == 0)
    return FALSE;
  for (guint i = self->edges_before; i < edges->len; i++) {
    SwEdge edge = g_array_index(edges, SwEdge, i);
    if (MIN(edge.from, edge.to) < self->vertices_before)
      return TRUE;
  }
  return self->edges_before > MOST_TITLES;
}

/* Programming contests put the numbers of vertices and edges first. That only matters if both are
 * also vertices. */
static gboolean may_start_with_counts(const List *self)
{
  const GArray *edges = self->graph->edges;
  g_autofree char *n_vertices = g_strdup_printf("%u", self->graph->names->len);
  g_autofree char *n_edges = g_strdup_printf("%u", edges->len - 1);
  guint uses = 0;

  if (self->titles[0] || g_array_index(edges, SwEdge, 0).to != 1 ||
      !g_str_equal(self->graph->names->pdata[0], n_vertices) ||
      !g_str_equal(self->graph->names->pdata[1], n_edges))
    return FALSE;
  for (guint i = 1; i < edges->len; i++) {
    SwEdge edge = g_array_index(edges, SwEdge, i);
    uses |= (edge.from < 2 ? 1U << edge.from : 0) | (edge.to < 2 ? 1U << edge.to : 0);
  }
  return uses == 3;
}

static gboolean check_list(List *self, GError **error)
{
  if (self->graph->edges->len == 0)
    return fail_at(self, 0, _("found no edges; each is a row of two vertices."), error);
  if (self->titles[0] && (g_hash_table_contains(self->numbers, self->titles[0]) ||
                          g_hash_table_contains(self->numbers, self->titles[1])))
    return fail_at(
        self, self->header_row,
        _("this may be a header or an edge, since its words are also vertices; move it down or delete it."),
        error);
  if (self->is_matrix && self->width == self->graph->edges->len && self->width > 2)
    return fail_at(self, 0, _("this looks like an adjacency matrix; list one edge a row instead."),
                   error);
  if (is_ragged(self))
    return fail_at(
        self, self->change_row,
        _("this row and the one before differ in length; an edge list has one edge a row, and quotes around a name with spaces."),
        error);
  return !may_start_with_counts(self) ||
         fail_at(
             self, 0,
             _("this may be an edge, or the numbers of vertices and edges; move it down or delete it."),
             error);
}

gboolean sw_graph_read_edge_list(SwGraph *self, SwSheet *sheet, GError **error)
{
  g_auto(List) list = {
      .sheet = sheet,
      .graph = self,
      .numbers = g_hash_table_new(g_str_hash, g_str_equal),
      .name = g_string_new(NULL),
      .columns = {0, 1},
      .is_matrix = TRUE,
  };

  if (!find_header(&list, error))
    return FALSE;
  do {
    if (!read_row(&list, error))
      return FALSE;
    if (list.row.n_cells > (self->edges->len == 0) && !read_edge(&list, error))
      return FALSE;
  } while (list.row.n_cells > 0);

  if (!check_list(&list, error))
    return FALSE;
  sw_graph_sort(self);
  return TRUE;
}
