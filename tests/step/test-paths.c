/* `paths` against the published counts, and against a plain depth-first search. */

#include "sw-step-test.h"

#define MOST_VERTICES 320

typedef struct {
  guint n_vertices, to, most_edges;
  guint scale; /* a vertex's name is its number times this */
  gboolean edges[MOST_VERTICES][MOST_VERTICES];
  gboolean is_visited[MOST_VERTICES];
  GString *path, *csv;
  guint rows;
} Search;

static void visit(Search *self, guint vertex, guint n_edges)
{
  gsize length = self->path->len;

  g_string_append_printf(self->path, n_edges ? " %u" : "%u", vertex * self->scale);
  self->is_visited[vertex] = TRUE;
  if (vertex == self->to) {
    g_string_append_printf(self->csv, "%s\r\n", self->path->str);
    self->rows++;
  }
  for (guint next = 0; vertex != self->to && n_edges < self->most_edges && next < self->n_vertices;
       next++)
    if (self->edges[vertex][next] && !self->is_visited[next])
      visit(self, next, n_edges + 1);
  self->is_visited[vertex] = FALSE;
  g_string_truncate(self->path, length);
}

static void compare(Search *self, guint from, const char *options)
{
  g_autoptr(GString) path = self->path = g_string_new(NULL);
  g_autoptr(GString) expected = self->csv = g_string_new("path\r\n");
  g_autofree char *csv = sw_step_test_run(NULL, "run paths --csv - %s", options);

  visit(self, from, 0);
  g_test_message("%u paths", self->rows);
  sw_step_test_compare(csv, expected->str);
}

static void test_a007764(void)
{
  static const char *const counts[] = {"1", "2", "12", "184", "8512", "1262816", "575780564"};

  for (guint side = 1; side <= (g_test_slow() ? 7 : 6); side++) {
    g_autofree char *expected = g_strdup_printf("count\r\n%s\r\n", counts[side - 1]);
    g_autofree char *count =
        sw_step_test_run(NULL, "run paths --size %u --set count_only=true --csv -", side);
    g_assert_cmpstr(count, ==, expected);
  }
}

static void check_grid(guint side, guint from, guint to, guint most_edges, const char *options)
{
  g_autofree Search *self = g_new0(Search, 1);

  self->n_vertices = side * side;
  self->to = to;
  self->most_edges = most_edges;
  self->scale = 1;
  for (guint a = 0; a < side * side; a++)
    for (guint b = a; b < side * side; b++)
      self->edges[a][b] = self->edges[b][a] = b == a + side || (b == a + 1 && b % side > 0);
  compare(self, from, options);
  g_assert_cmpuint(self->rows, >, 0);
}

static void test_grids(void)
{
  check_grid(5, 0, 24, G_MAXUINT, "--size 5");
  check_grid(5, 13, 6, G_MAXUINT, "--size 5 --set from=13 --set to=6");
  check_grid(8, 0, 63, 16, "--size 8 --set max_length=16");
  check_grid(9, 0, 80, 16, "--size 9 --set max_length=16");
}

typedef struct {
  guint n_vertices, n_chords, most_edges;
  gboolean is_directed;
} Shape;

/* A ring in random order keeps every vertex on some path; the chords may repeat edges or loop. */
static void test_random(gconstpointer data)
{
  const Shape *shape = data;
  guint n = shape->n_vertices, ring[MOST_VERTICES] = {0};
  g_autofree Search *self = g_new0(Search, 1);
  g_autoptr(GString) file = g_string_new("# FromNodeId\tToNodeId\n");

  for (guint i = 0; i < n; i++) {
    guint other = g_test_rand_int_range(0, (gint)i + 1);
    ring[i] = ring[other];
    ring[other] = i;
  }
  self->n_vertices = n;
  self->to = ring[shape->is_directed ? n - 1 : n / 2];
  self->most_edges = shape->most_edges ? shape->most_edges : n;
  self->scale = 997;
  for (guint i = 0; i < n + shape->n_chords; i++) {
    guint a = ring[i < n ? i : (guint)g_test_rand_int_range(0, (gint)n)];
    guint b = ring[i < n ? (i + 1) % n : (guint)g_test_rand_int_range(0, (gint)n)];

    self->edges[a][b] = TRUE;
    self->edges[b][a] |= !shape->is_directed;
    g_string_append_printf(file, "%u\t%u\n", a * self->scale, b * self->scale);
  }
  sw_test_write("graph.txt", file->str);

  g_autofree char *options = g_strdup_printf(
      "--set graph=@graph.txt --set from=%u --set to=%u --set directed=%d --set max_length=%u",
      ring[0] * self->scale, self->to * self->scale, shape->is_directed, self->most_edges);
  compare(self, ring[0], options);
  g_assert_cmpuint(self->rows, >, 1);
}

static void test_no_path(void)
{
  sw_test_write("apart.csv", "a,b\nc,d\n");

  g_autofree char *csv =
      sw_step_test_run(NULL, "run paths --set graph=@apart.csv --set from=a --set to=d --csv -");
  g_assert_cmpstr(csv, ==, "path\r\n");
}

static void test_refusals(void)
{
  static const char *const cases[][2] = {
      {"--size 65", "from 1 to 64 vertices"},
      {"--set to=36", "no such vertex"},
      {"--set graph=@pair.csv --set from=a", "Set “to”"},
      {"--set graph=pair.csv", "graph=@pair.csv"},
      {"--set graph=@absent.csv", "absent.csv"},
      {"--set directed=maybe", "true or false"},
      {"--set max_length=-1", "max_length"},
      {"--set max_lenght=9", "max_length"},
  };

  sw_test_write("pair.csv", "a,b\n");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(SwTestOutput) output = sw_step_test_try(NULL, "run paths %s", cases[i][0]);
    sw_assert_status(output, 2);
    sw_assert_contains(output.err, cases[i][1]);
  }
}

static void test_manual(void)
{
  g_autofree char *output = sw_test_example_run("docs/built-in-jobs.md", "run-paths");
  g_autofree char *expected = sw_test_example("docs/built-in-jobs.md", "paths-output");

  g_assert_cmpstr(output, ==, expected);
}

int main(int argc, char **argv)
{
  static const Shape shapes[] = {
      {10, 50}, {64, 18}, {30, 40, 0, TRUE}, {50, 60, 8}, {100, 14}, {120, 400, 7, TRUE}, {300, 9},
  };

  sw_test_init(&argc, &argv);
  g_test_add_func("/paths/a007764", test_a007764);
  g_test_add_func("/paths/grids", test_grids);
  for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) {
    g_autofree char *name = g_strdup_printf("/paths/random/%u", shapes[i].n_vertices);
    g_test_add_data_func(name, &shapes[i], test_random);
  }
  g_test_add_func("/paths/no-path", test_no_path);
  g_test_add_func("/paths/refusals", test_refusals);
  g_test_add_func("/paths/manual", test_manual);
  return g_test_run();
}
