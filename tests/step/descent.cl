/* Chains that lower a level by one for each step, down to -500. A chain goes on from the lowest
 * level that it can see, and reaches the floor only once it has seen a peer and a best state. Its
 * marks pass through the scratch, and have to come back unharmed. */

#define MARKS 6

struct sw_state {
  int level;
  uint is_harmed;
  uchar marks[MARKS];
};

struct sw_record {
  int level;
  uint mark;
};

void sw_init(__global sw_state *s, ulong index)
{
  s->level = 1000;
  for (uint i = 0; i < MARKS; i++)
    s->marks[i] = index + i;
}

void meet(void)
{
  if (SW_TEAM > 1)
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

SW_STEP void descent(sw_step step, __global sw_state *s)
{
  __global const sw_state *peer = sw_peer(step, s->marks[0] * 7u), *best = sw_best(step);
  bool has_seen = best && peer->marks[1] == (uchar)(peer->marks[0] + 1);
  int level = min(min(s->level, peer->level), best ? best->level : 1000);

  for (uint i = sw_member(step); i < MARKS; i += SW_TEAM)
    sw_scratch_byte(step, i) = s->marks[i];
  while (!sw_yield(step)) {
    level = max(level - 1, has_seen ? -500 : 0);
    meet();
  }
  if (sw_member(step) > 0)
    return;
  for (uint i = 0; i < MARKS; i++)
    s->is_harmed |= (sw_scratch_byte(step, i) != s->marks[i]) | peer->is_harmed;
  s->level = level;
  sw_score(step, level / 4.0f);
}

void sw_report(sw_step step, __global const sw_state *best)
{
  for (uint i = 0; i < 3; i++)
    sw_emit(step, (sw_record){best->level,
                              (uchar)(best->marks[i] - best->marks[0]) + 100 * best->is_harmed});
}
