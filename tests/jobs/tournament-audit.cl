/* Makes random moves on lopsided distances, and counts those whose price was the true change. */

typedef struct job_state job_state;
#include "functions.h"

__kernel void audit(__global uint *exact, uint moves, __global job_state *state)
{
  __local board b;

  job_init(state, 0, 0, 0, 0, 0);
  COPY(b.now, state->now, 0);
  for (uint i = 0; i < TEAMS * TEAMS; i++)
    b.distances[i / TEAMS][i % TEAMS] = i / TEAMS == i % TEAMS ? 0 : scramble(i) % 100;

  int2 before = tabulate(&b, 0);
  for (uint i = 1; i <= moves; i++) {
    uint count = i % 2 ? TEAMS : ROUNDS, x = scramble(3 * i) % count;
    uint y = (x + 1 + scramble(3 * i + 1) % (count - 1)) % count;
    terms t = {10000, INFINITY, scramble(3 * i + 2)};
    move m = i % 2 ? price_teams(&b, x, y, t) : price_rounds(&b, min(x, y), max(x, y), t);

    make_move(&b.now, m, i % 2);
    int2 after = tabulate(&b, 0);
    *exact += m.where && m.cost == after.x - before.x + t.weight * (after.y - before.y);
    before = after;
  }
}
