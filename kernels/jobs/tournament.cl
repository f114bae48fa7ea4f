/* The travelling tournament problem, by simulated annealing of a population of schedules.
 *
 * An item is one chain. Nearly every move is rejected, so the work-items of a group price different
 * moves on one schedule without changing it, and then one accepted move is made. While the chains
 * cool, those that lag copy a better one. Then all restart from the best schedule for a milder
 * reheat, and then all begins again, more slowly. The reader defines TEAMS. */

#ifndef TEAMS
#define TEAMS 4
#endif
#define ROUNDS (2 * TEAMS - 2)

/* Temperatures and weights are in units of the mean distance between two venues. */
#define HOT 0.5f
#define WARM 0.33f
#define COLD 0.17f    /* a short quench follows */
#define WEIGHT 1.1f   /* of a fault; it grows while a chain is stuck with one */
#define PATIENCE 0.7f /* the share of its time for which a cold chain may have faults */

#define FIRST_MOVES (2400 * TEAMS * TEAMS) /* that each chain prices in the first cooling */
#define SLOWDOWN 3.0f                      /* from one cooling to the next */
#define REHEAT_SHARE 0.15f                 /* of the cooling's length */
#define SELECTIONS 80.0f /* in a cooling or reheat; more would end the chains' variety too soon */
#define MEANS 300.0f     /* a running mean spans one in so many parts of it */
#define TEAM_SHARE 0.7f  /* of the moves; the others exchange rounds */

#if TEAMS <= 16
typedef uint set; /* of rounds or of teams */
#else
typedef ulong set;
#endif
#define ONLY(member) ((set)1 << (member))
#define ALL(count) (ONLY(count) - 1)

/* A game, as one team sees it, is twice the rival's number, plus 1 if it is away. */
typedef struct {
  uchar games[TEAMS][ROUNDS];
} schedule;

/* Running means, which tell more of a chain than its last schedule. */
typedef struct {
  float distance, faults, weight;
} form;

struct sw_state {
  schedule now, best;
  ulong key, steps;
  uint stage, selections; /* even stages are coolings, odd ones reheats */
  int best_distance;
  form form;
};

struct sw_record {
  uint round, home, away;
};

/* The schedule, and tables that follow from it. A word of `venues` or `rivals` holds a byte each
 * for the round before, the round itself and the round after. */
typedef struct {
  uint venues[TEAMS][ROUNDS], rivals[TEAMS][ROUNDS];
  int distances[TEAMS][TEAMS];
  int travel[TEAMS], faults[TEAMS];
  uint away[2][TEAMS]; /* the low and high halves of a set of rounds */
  uint winner;         /* the highest bid to make a move */
  uchar round_of[TEAMS][2 * TEAMS];
  schedule now;
} board;
typedef char board_fits_scratch[sizeof(board) <= 24 * TEAMS * TEAMS + 16 ? 1 : -1];

#define BEFORE(word) ((word)&255)
#define AT(word) ((word) >> 8 & 255)
#define AFTER(word) ((word) >> 16)

/* Exchanges two teams in a set of rounds, or two rounds for a set of teams. */
typedef struct {
  uint a, b;
  set where; /* empty if nothing was accepted */
  float cost;
} move;

/* A move is accepted if its change of distance, plus `weight` for each fault, is below `limit`. */
typedef struct {
  float weight, limit;
  uint joins; /* random bits: which cycles are priced together with the next */
} terms;

ulong scramble(ulong x)
{
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9UL;
  x = (x ^ x >> 27) * 0x94d049bb133111ebUL;
  return x ^ x >> 31;
}

void meet(void)
{
#if SW_TEAM > 1
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

uint exchange(uint x, uint a, uint b)
{
  return x == a ? b : x == b ? a : x;
}

uint highest(set members)
{
  return 8 * sizeof(set) - 1 - clz(members);
}

set get_away(__local const board *b, uint team)
{
  return TEAMS <= 16 ? b->away[0][team] : upsample(b->away[1][team], b->away[0][team]);
}

/* Runs of four games at home or away. */
int count_streaks(set away)
{
  set same = ~(away ^ away >> 1);
  return popcount(same & same >> 1 & same >> 2 & ALL(ROUNDS - 3));
}

int detour(__local const board *b, uint before, uint old, uint new, uint after)
{
  return b->distances[before][new] + b->distances[new][after] - b->distances[before][old] -
         b->distances[old][after];
}

int rematches(uint before, uint old, uint new, uint after)
{
  return (before == new) + (new == after) - (before == old) - (old == after);
}

/* What a team travels more if its games in rounds `early` and `late` change places. */
int reorder(__local const board *b, uint team, uint early, uint late)
{
  uint x = b->venues[team][early], y = b->venues[team][late];
  return detour(b, BEFORE(x), AT(x), AT(y), AFTER(x)) +
         detour(b, late == early + 1 ? AT(y) : BEFORE(y), AT(y), AT(x), AFTER(y));
}

/* The same few cheap moves are accepted back and forth all the time, so one that changes more goes
 * first. A move and its reverse rank alike. */
void judge(move *accepted, set where, int distance, int faults, terms t)
{
  float cost = distance + t.weight * faults;

  if (cost < t.limit && fabs(cost) >= fabs(accepted->cost)) {
    accepted->where = where;
    accepted->cost = cost;
  }
}

/* Two rounds' games link the teams into cycles, and any cycle may exchange its two rounds. Walking
 * all of them takes the same time whatever the rounds, so no work-item waits for another. */
move price_rounds(__local const board *b, uint early, uint late, terms t)
{
  move accepted = {early, late, 0, 0};
  set left = ALL(TEAMS), cycle = 0;
  int distance = 0, faults = 0;

  for (uint i = 0, team = TEAMS - 1; i < TEAMS; i++) {
    uint x = b->rivals[team][early], y = b->rivals[team][late];
    set away = get_away(b, team), differ = (away >> early ^ away >> late) & 1;

    distance += reorder(b, team, early, late);
    faults += 2 * (count_streaks(away ^ differ << early ^ differ << late) - count_streaks(away)) +
              rematches(BEFORE(x), AT(x), AT(y), AFTER(x)) +
              rematches(late == early + 1 ? AT(y) : BEFORE(y), AT(y), AT(x), AFTER(y));
    cycle |= ONLY(team);
    left ^= ONLY(team);
    team = AT(i & 1 ? y : x);
    if (!(left & ONLY(team))) {
      judge(&accepted, cycle, distance, faults, t);
      if (t.joins & 3)
        cycle = distance = faults = 0;
      t.joins >>= 2;
      team = highest(left | 1);
    }
  }
  return accepted;
}

/* Likewise for two teams: if p takes q's game in a round, it must give up its own copy of that game
 * in another, and so on round a cycle. One cycle is their two games with each other. */
move price_teams(__local const board *b, uint p, uint q, terms t)
{
  move accepted = {p, q, 0, 0};
  set left = ALL(ROUNDS), cycle = 0, p_away = get_away(b, p), q_away = get_away(b, q);
  int distance = 0, faults = 0, streaks = count_streaks(p_away) + count_streaks(q_away);

  for (uint i = 0, round = ROUNDS - 1; i < ROUNDS; i++) {
    uint x = b->venues[p][round], y = b->venues[q][round];
    uint u = b->rivals[p][round], v = b->rivals[q][round], rival = AT(v);
    uint next = b->round_of[p][2 * (rival == p ? q : rival) + (AT(y) != q)];
    bool before = cycle << 1 & ONLY(round), after = cycle >> 1 & ONLY(round);

    distance += detour(b, before ? exchange(BEFORE(y), p, q) : BEFORE(x), AT(x),
                       exchange(AT(y), p, q), after ? exchange(AFTER(y), p, q) : AFTER(x)) +
                detour(b, before ? exchange(BEFORE(x), p, q) : BEFORE(y), AT(y),
                       exchange(AT(x), p, q), after ? exchange(AFTER(x), p, q) : AFTER(y));
    if (AT(y) == q && rival != p)
      distance += reorder(b, rival, min(round, next), max(round, next));
    faults += rematches(BEFORE(before ? v : u), AT(u), AT(v), AFTER(after ? v : u)) +
              rematches(BEFORE(before ? u : v), AT(v), AT(u), AFTER(after ? u : v));
    cycle |= ONLY(round);
    left ^= ONLY(round);
    round = next;
    if (!(left & ONLY(round))) {
      set differ = (p_away ^ q_away) & cycle;
      int more = count_streaks(p_away ^ differ) + count_streaks(q_away ^ differ) - streaks;
      judge(&accepted, cycle, distance, 2 * (faults + more), t);
      if (t.joins & 3)
        cycle = distance = faults = 0;
      t.joins >>= 2;
      round = highest(left | 1);
    }
  }
  return accepted;
}

void make_move(__local schedule *s, move m, bool of_teams)
{
  for (uint i; m.where; m.where ^= ONLY(i)) {
    i = highest(m.where);
    if (of_teams) {
      uint x = s->games[m.a][i], y = s->games[m.b][i];
      uint x_rival = exchange(x / 2, m.a, m.b), y_rival = exchange(y / 2, m.a, m.b);
      s->games[m.a][i] = 2 * y_rival + y % 2;
      s->games[y_rival][i] = 2 * m.a + 1 - y % 2;
      s->games[m.b][i] = 2 * x_rival + x % 2;
      s->games[x_rival][i] = 2 * m.b + 1 - x % 2;
    } else {
      uint x = s->games[i][m.a];
      s->games[i][m.a] = s->games[i][m.b];
      s->games[i][m.b] = x;
    }
  }
}

/* Brings one team's tables up to date. A streak counts as two faults, as does a rematch, since both
 * its teams count it. */
void tabulate_team(__local board *b, uint team)
{
  uint venues = team << 16, rivals = 255 << 16;
  int travel = 0, faults = 0;
  set away = 0;

  for (uint round = 0; round <= ROUNDS; round++) {
    uint game = round < ROUNDS ? b->now.games[team][round] : 2 * 255;

    venues = venues >> 8 | (game & 1 ? game / 2 : team) << 16;
    rivals = rivals >> 8 | game / 2 << 16;
    travel += b->distances[AT(venues)][AFTER(venues)];
    faults += AT(rivals) == AFTER(rivals);
    away |= (set)(game & 1) << round;
    if (round < ROUNDS)
      b->round_of[team][game] = round;
    if (round > 0) {
      b->venues[team][round - 1] = venues;
      b->rivals[team][round - 1] = rivals;
    }
  }
  b->away[0][team] = away;
  b->away[1][team] = (ulong)away >> 32;
  b->travel[team] = travel;
  b->faults[team] = faults + 2 * count_streaks(away);
}

/* Returns the distance and the faults. */
int2 tabulate(__local board *b, uint member)
{
  int2 total = 0;

  for (uint team = member; team < TEAMS; team += SW_TEAM)
    tabulate_team(b, team);
  meet();
  for (uint team = 0; team < TEAMS; team++)
    total += (int2)(b->travel[team], b->faults[team]);
  return total;
}

/* Each work-item prices a pair of its own, and one accepted move is made. False if there is none.
 */
bool try_moves(__local board *b, uint member, ulong random, bool of_teams, float temperature,
               float weight)
{
  uint count = of_teams ? TEAMS : ROUNDS, x = (random & 0xffff) * count >> 16;
  uint y = (x + 1 + ((random >> 16 & 0xffff) * (count - 1) >> 16)) % count;
  float chance = ((uint)(random >> 40) + 1) * 0x1p-24f;
  terms t = {weight, -temperature * native_log(chance), scramble(random)};
  move m = of_teams ? price_teams(b, x, y, t) : price_rounds(b, min(x, y), max(x, y), t);
  uint bid = m.where ? as_uint(fabs(m.cost) + 1) / SW_TEAM * SW_TEAM + member : 0, winner = bid;

#if SW_TEAM > 1
  if (bid)
    atomic_max(&b->winner, bid);
  meet();
  winner = b->winner;
#endif
  if (bid && bid == winner)
    make_move(&b->now, m, of_teams);
  meet();
  if (bid && bid == winner)
    b->winner = 0;
  return winner;
}

#define COPY(to, from, member)                                                                     \
  for (uint cell = (member); cell < TEAMS * ROUNDS; cell += SW_TEAM)                               \
  (to).games[cell / ROUNDS][cell % ROUNDS] = (from).games[cell / ROUNDS][cell % ROUNDS]

/* The share of a stage that one step is. */
float get_pace(uint stage)
{
  return (float)SW_TEAM / FIRST_MOVES / pown(SLOWDOWN, stage / 2) / (stage % 2 ? REHEAT_SHARE : 1);
}

/* The circle method, with the second half mirroring the first. */
void sw_init(__global sw_state *s, ulong index, __global const int *distances, ulong distance_sum,
             uint scale, ulong seed)
{
  const uint n = TEAMS - 1;

  for (uint round = 0; round < ROUNDS; round++) {
    for (uint k = 0; k < TEAMS / 2; k++) {
      uint p = (round + k) % n, q = k ? (round + n - k) % n : n;
      uint is_away = ((k ? k : round % n) ^ round / n) & 1;
      s->now.games[p][round] = 2 * q + is_away;
      s->now.games[q][round] = 2 * p + !is_away;
    }
  }
  s->key = scramble(scramble(seed) + index);
  s->best_distance = INT_MAX;
}

SW_STEP void tournament(sw_step step, __global sw_state *s, __global const int *distances,
                        ulong distance_sum, uint scale, ulong seed)
{
  __local board *b = (__local board *)sw_scratch(step);
  const bool begins = s->steps * get_pace(s->stage) >= 1;
  const uint member = sw_member(step), stage = s->stage + begins;
  const ulong key = scramble(s->key + stage);
  const float unit = (float)distance_sum / (TEAMS * (TEAMS - 1)), pace = get_pace(stage);
  ulong steps = begins ? 0 : s->steps;
  const uint selections = steps * pace * SELECTIONS;
  __global const sw_state *peer = sw_peer(step, scramble(key - steps)), *best = sw_best(step);
  __global const schedule *start = &s->now;
  int best_distance = s->best_distance;
  form f = s->form;

  if (begins && best) {
    start = &best->best;
    f = (form){best->best_distance, 0, 0};
  } else if (selections != s->selections &&
             peer->form.distance - f.distance < WEIGHT * unit * (f.faults - peer->form.faults)) {
    start = &peer->now;
    f = peer->form;
  }
  COPY(b->now, *start, member);
  for (uint i = member; i < TEAMS * TEAMS; i += SW_TEAM)
    b->distances[i / TEAMS][i % TEAMS] = distances[i];
  if (member == 0)
    b->winner = 0;
  meet();

  for (int2 total = tabulate(b, member); !sw_yield(step); steps++) {
    float progress = min(1.0f, steps * pace), memory = min(1.0f, MEANS * pace);
    float temperature =
        mix(stage % 2 ? WARM : HOT, COLD, progress) * clamp(20 * (1 - progress), 0.3f, 1.0f);
    ulong random = scramble(key + (steps * SW_TEAM + member) * 0x9e3779b97f4a7c15UL);
    bool of_teams = (uint)steps * 0x9e3779b9u * 0x1p-32f < TEAM_SHARE;

    if (total.y == 0 && total.x < best_distance) {
      best_distance = total.x;
      COPY(s->best, b->now, member);
    }
    if (try_moves(b, member, random, of_teams, temperature * unit, f.weight * unit))
      total = tabulate(b, member);
    f.distance += (total.x - f.distance) * memory;
    f.faults += (total.y - f.faults) * memory;
    f.weight =
        clamp(f.weight + ((total.y > 0) - mix(1, PATIENCE, progress)) * 1e-3f, WEIGHT, 100.0f);
  }

  COPY(s->now, b->now, member);
  if (member == 0) {
    s->steps = steps;
    s->stage = stage;
    s->selections = selections;
    s->best_distance = best_distance;
    s->form = f;
  }
  if (best_distance < INT_MAX)
    sw_score(step, (sw_real)best_distance / scale);
}

void sw_report(sw_step step, __global const sw_state *best)
{
  for (uint round = 0; round < ROUNDS; round++)
    for (uint team = 0; team < TEAMS; team++)
      if (best->best.games[team][round] % 2 == 0)
        sw_emit(step, (sw_record){round, team, best->best.games[team][round] / 2});
}
