/* Every simple path from FROM to TO with at most LONGEST vertices, by a depth-first search that
 * tries lower vertices first. The `graph` reader defines the macros and lays out the graph. */

struct sw_record {
  VERTEX path[LONGEST];
};

/* A fork is a place on the path with the choices that are still to be tried there. */
#if VERTICES <= 64
/* Sets of vertices are bits. The graph holds each vertex's successors, then its predecessors, then
 * for each distance the vertices that are no further than that from TO. */
typedef __global const ulong *Graph;
typedef struct {
  ulong choices, visited;
} __attribute__((aligned(16))) Fork;

#define FIRST_FORK ((Fork){1UL << FROM, 0})
#define COUNT(fork) popcount((fork).choices)
#define DEPTH(fork) popcount((fork).visited)

uint take_lowest(ulong *set)
{
  uint vertex = 63 - clz(*set & -*set);
  *set &= *set - 1;
  return vertex;
}

uint take_choice(Fork *fork, Graph graph)
{
  return take_lowest(&fork->choices);
}

Fork take_later_half(Fork *fork)
{
  Fork later = *fork;
  for (uint n = COUNT(later) / 2; n > 0; n--)
    take_lowest(&later.choices);
  fork->choices ^= later.choices;
  return later;
}

/* Floods back from TO, to find the choices that the path has not cut off from it. */
ulong find_open(Fork fork, Graph graph)
{
  ulong dry = ~fork.visited & ~(1UL << TO);

  for (ulong front = 1UL << TO; front && fork.choices & dry;) {
#ifdef SIDE
    ulong along = (front & ~FIRST_COLUMN) >> 1 | (front << 1 & ~FIRST_COLUMN);
    front = (along | front << SIDE | front >> SIDE) & dry & ~0UL >> (64 - VERTICES);
#else
    front |= graph[VERTICES + take_lowest(&front)] & dry;
#endif
    dry &= ~front;
  }
  return fork.choices & ~dry;
}

Fork enter(Fork fork, uint vertex, __global const VERTEX *path, Graph graph)
{
  fork.visited |= 1UL << vertex;
  fork.choices = graph[vertex] & ~fork.visited;
  if (LONGEST < VERTICES)
    fork.choices &= graph[2 * VERTICES + LONGEST - 1 - DEPTH(fork)];
  if (COUNT(fork) > 1)
    fork.choices = find_open(fork, graph);
  return fork;
}
#else
/* The graph holds where each vertex's successors start, and the last one's end; then each vertex's
 * distance from TO; then FROM and TO; then the successors. */
typedef __global const uint *Graph;
typedef struct {
  uint next, end, depth;
} Fork;

#define FIRST_FORK ((Fork){2 * VERTICES + 1, 2 * VERTICES + 2, 0})
#define COUNT(fork) ((fork).end - (fork).next)
#define DEPTH(fork) ((fork).depth)

uint take_choice(Fork *fork, Graph graph)
{
  return graph[fork->next++];
}

Fork take_later_half(Fork *fork)
{
  Fork later = *fork;
  later.next = fork->end = fork->next + COUNT(later) / 2;
  return later;
}

Fork enter(Fork fork, uint vertex, __global const VERTEX *path, Graph graph)
{
  bool is_open = fork.depth + graph[VERTICES + 1 + vertex] < LONGEST;
  for (uint i = 0; is_open && i < fork.depth; i++)
    is_open = path[i] != vertex;
  /* With one edge left there is no need to look through a hub's neighbours. */
  if (is_open && fork.depth + 2 == LONGEST)
    return (Fork){2 * VERTICES + 2, 2 * VERTICES + 3, fork.depth + 1};
  return (Fork){graph[vertex], graph[vertex + is_open], fork.depth + 1};
}
#endif

struct sw_state {
  uint n_forks;
  sw_record found;
  Fork forks[LONGEST];
};

/* Each bit of the index picks one half of a fork's choices. */
void sw_init(__global sw_state *s, ulong index, Graph graph)
{
  Fork fork = FIRST_FORK;
  ulong bit = ITEMS / 2;

  for (uint moves = 0; bit > 0 && COUNT(fork) > 0 && moves < 256; moves++) {
    Fork next = fork;
    if (COUNT(fork) > 1) {
      next = take_later_half(&fork);
      fork = index & bit ? next : fork;
      index &= ~bit;
      bit /= 2;
    } else {
      uint vertex = s->found.path[DEPTH(fork)] = take_choice(&next, graph);
      if (vertex == TO)
        break;
      fork = enter(fork, vertex, s->found.path, graph);
    }
  }
  /* Of the items that got here with bits to spare, the first does the work. */
  s->forks[0] = fork;
  s->n_forks = index == 0 && COUNT(fork) > 0;
}

/* The later choices of the earliest fork are the last of the work, and the most. */
bool sw_split(__global sw_state *s, __global sw_state *rest)
{
  Fork first = s->forks[0];

  if (s->n_forks == 0 || (s->n_forks == 1 && COUNT(first) == 1))
    return false;
  rest->forks[0] = take_later_half(&first);
  rest->n_forks = 1;
  s->forks[0] = first;
  if (COUNT(first) == 0) {
    s->n_forks--;
    for (uint i = 0; i < s->n_forks; i++)
      s->forks[i] = s->forks[i + 1];
  }
  return true;
}

SW_STEP void paths(sw_step step, __global sw_state *s, Graph graph)
{
  uint n_forks = s->n_forks;
  Fork fork = {0};

  while ((COUNT(fork) > 0 || n_forks > 0) && !sw_yield(step)) {
    if (COUNT(fork) == 0)
      fork = s->forks[--n_forks];

    uint vertex = take_choice(&fork, graph);
    if (!COUNT_ONLY || VERTICES > 64)
      s->found.path[DEPTH(fork)] = vertex;
    if (COUNT(fork) > 0)
      s->forks[n_forks++] = fork;
    if (vertex == TO)
      sw_emit_list(step, &s->found, DEPTH(fork) + 1);
    fork = vertex == TO ? (Fork){0} : enter(fork, vertex, s->found.path, graph);
  }
  if (COUNT(fork) > 0)
    s->forks[n_forks++] = fork;
  s->n_forks = n_forks;
}
