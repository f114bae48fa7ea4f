/* Graph files as people have them, and the trimming of a graph. */

#include "input/sw-graph-file.h"
#include "sw-test.h"

/* "a>b,c b>" */
static char *describe(const SwGraph *graph)
{
  g_auto(SwAdjacency) out = sw_adjacency_make(graph, SW_FOLLOW_FORWARD);
  GString *text = g_string_new(NULL);

  for (guint vertex = 0; vertex < out.n_vertices; vertex++) {
    g_string_append_printf(text, "%s%s>", vertex ? " " : "", (char *)graph->names->pdata[vertex]);
    for (guint i = out.starts[vertex]; i < out.starts[vertex + 1]; i++)
      g_string_append_printf(text, "%s%s", i > out.starts[vertex] ? "," : "",
                             (char *)graph->names->pdata[out.targets[i]]);
  }
  return g_string_free(text, FALSE);
}

static void test_formats(void)
{
  static const char *const cases[][2] = {
      {"10 9\n9 100\n10 9\n9 9\n", "9>100 10>9 100>"},
      {"# Directed graph\n# FromNodeId\tToNodeId\n30\t1412\r\n3\t30\r\n", "3>30 30>1412 1412>"},
      {"\xef\xbb\xbf"
       "b;a;0,5\nNew York;b;1\n",
       "New York>b a> b>a"},
      {"Roads\n\n\"x, y\",z\nz,\"x, y\"\n", "x, y>z z>x, y"},
      {"Edges of 2024,,\nid,target,source\n1,a,b\n2,c,a\n", "a>c b>a c>"},
      {"target,source\n1,2\n", "1> 2>1"},
      {"source a\nsource target\n", "a> source>a,target target>"},
      {",left,right\n0,a,b\n", "a>b b>"},
      {"a -> b\nb -- c\n", "a>b b>c c>"},
      {"My own graph\n1 2\n", "1>2 2> My>own own>"},
      {"1.0,2.0\n2,007\n-3,-20\nx,7\n", "-20> -3>-20 1>2 2>007 007> 7> x>7"},
      {"99999999999999999999999 5\n", "5> 99999999999999999999999>5"},
      {"0 1 {'weight': 3}\n1 2 {}\n2 0 # back\n", "0>1 1>2 2>0"},
      {"c it's a \"graph\"\np edge 4 2\ne 1 2\nc more, and more\ne 3 2\n", "1>2 2> 3>2 4>"},
      {"p sp 2 2\na 1 2 70\na 2 1 70\n", "1>2 2>1"},
      {"p tw 2 1\n2 1\n", "1> 2>1"},
      {"c d\np c\n", "c>d d> p>c"},
      {"%%MatrixMarket matrix coordinate pattern symmetric\n% x\n3 3 1\n2 1\n", "1>2 2>1 3>"},
      {"%%MatrixMarket matrix coordinate real general\n2 2 1\n2 1 0.5\n", "1> 2>1"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SwGraph) graph = sw_graph_load(sw_test_write("graph.txt", cases[i][0]), &error);

    g_assert_no_error(error);

    g_autofree char *text = describe(graph);
    g_assert_cmpstr(text, ==, cases[i][1]);
  }
}

static void test_refusals(void)
{
  static const char *const cases[][2] = {
      {"", "is empty"},
      {"# nothing\n", "no edges"},
      {"1,2\n3\n4,5\n", "line 2, column 2: an edge needs two"},
      {"1,2\n,3\n", "line 2, column 1"},
      {"Z\xfcrich,Bern\n", "UTF-8"},
      {"1 2 3\n2 3\n3 1 2 4\n", "one edge a row"},
      {"Boston Salem\nSalem Albany\nAlbany New York\n", "line 3"},
      {"Albany New York\nBoston Salem\nSalem Albany\n", "one edge a row"},
      {"0,1,1\n1,0,0\n1,0,0\n", "adjacency matrix"},
      {"source,target\nsource,a\n", "line 1: this may be a header"},
      {"1,2\n#N/A,3\n", "line 2, column 1"},
      {"4 3\n1 2\n2 3\n2 4\n", "line 1: this may be an edge"},
      {"p edge 3 3\ne 1 2\n", "after 1 of its 3 edges"},
      {"p edge 3 1\ne 1 4\n", "line 2, column 3: expected a vertex from 1 to 3"},
      {"p edge 4000000000 1\n", "at most"},
      {"%%MatrixMarket matrix array real general\n2 2\n1\n", "coordinate"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;

    g_assert_null(sw_graph_load(sw_test_write("graph.txt", cases[i][0]), &error));
    g_assert_error(error, SW_ERROR, SW_ERROR_INPUT);
    sw_assert_contains(error->message, cases[i][1]);
  }
}

/* The vertices of all the simple paths that go on from `vertex`, as bits. */
static guint cover(const SwAdjacency *out, guint vertex, guint to, guint visited, guint edges_left)
{
  guint covered = 0;

  visited |= 1U << vertex;
  if (vertex == to)
    return visited;
  for (guint i = out->starts[vertex]; edges_left > 0 && i < out->starts[vertex + 1]; i++)
    if (!(visited >> out->targets[i] & 1))
      covered |= cover(out, out->targets[i], to, visited, edges_left - 1);
  return covered;
}

/* Trimming is exact for an undirected graph without a limit, and else never drops too much. */
static void test_trim(void)
{
  for (guint round = 0; round < 3000; round++) {
    g_autoptr(SwGraph) graph = sw_graph_new_grid(4);
    guint32 from = g_test_rand_int_range(0, 16), to = g_test_rand_int_range(0, 16);
    guint most_edges = round % 3 == 1 ? g_test_rand_int_range(1, 8) : 16, kept = 0;
    gboolean is_directed = round % 3 == 2;

    g_array_set_size(graph->edges, g_test_rand_int_range(0, 30));
    for (guint i = 0; i < graph->edges->len; i++)
      g_array_index(graph->edges, SwEdge, i) =
          (SwEdge){g_test_rand_int_range(0, 16), g_test_rand_int_range(0, 16)};

    g_auto(SwAdjacency) out =
        sw_adjacency_make(graph, is_directed ? SW_FOLLOW_FORWARD : SW_FOLLOW_BOTH);
    guint needed = cover(&out, from, to, 0, most_edges) | 1U << from | 1U << to;
    const char *from_name = graph->names->pdata[from], *to_name = graph->names->pdata[to];

    sw_graph_trim(graph, is_directed, &from, &to, most_edges);
    for (guint i = 0; i < graph->names->len; i++)
      kept |= 1U << g_ascii_strtoull(graph->names->pdata[i], NULL, 10);
    g_assert_cmphex(round % 3 == 0 ? kept : kept & needed, ==, needed);
    g_assert_cmpstr(graph->names->pdata[from], ==, from_name);
    g_assert_cmpstr(graph->names->pdata[to], ==, to_name);
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/graph/formats", test_formats);
  g_test_add_func("/graph/refusals", test_refusals);
  g_test_add_func("/graph/trim", test_trim);
  return g_test_run();
}
