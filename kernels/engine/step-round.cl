/* One round of a step job: sw_refill, sw_advance and, where there are scores, sw_pick. A slice is a
 * few rounds, with no word from the host between them.
 *
 * Tasks stay in their slots. A list of all the slots, live ones first, says which lane runs which;
 * each round writes the next one's list, so that the live tasks are always packed. The structs are
 * mirrored in sw-step-kernel.c and sw-step-task.h. */

#define SW_TASK_FREE 0
#define SW_TASK_LIVE 1
#define SW_TASK_EMPTY 2 /* its lane asked for a split, and got nothing */

typedef struct {
  sw_place place;
  uint splits;
  uint status;
  uint block; /* still open, if `slice` is the current one */
  uint slice;
} sw_task;

typedef struct {
  ulong volume;    /* steps of all lanes together */
  ulong feed_base; /* the position of a fresh item is this plus the number fed before it */
  ulong feed_end;
  uint budget; /* steps of one lane */
  uint lanes;
  uint pool_blocks;
  uint block_bytes;
  uint slice;
  uint serial;
  uint previous; /* into the rounds */
  uint current;
} sw_orders;

typedef struct {
  ulong fed;
  ulong best_rank;
  uint steps[2]; /* low and high word, since 64-bit atomics are optional */
  uint results[2];
  uint weight[2]; /* of the unfinished tasks; a whole item is 2^32 */
  uint serial;
  uint live;
  uint peers;
  uint running;
  uint budget;
  uint survivors;
  uint finished;
  uint deepest;
  uint blocks;
  uint faults;
  uint is_picked;
  uint slice;
} sw_round;

/* It lets a state's fields stay in registers, but would also let them cross a team's barriers. */
#if SW_TEAM == 1
#define SW_RESTRICT restrict
#else
#define SW_RESTRICT
#endif

/* The job's parameters come early, so that no name here hides one of its types. */
#define SW_ALL_PARAMETERS                                                                          \
  __global uchar *sw_pool SW_PARAMETERS, sw_orders orders, __global sw_round *rounds,              \
      __global uint *lists, __global sw_task *tasks, __global uchar *SW_RESTRICT states,           \
      __global const uchar *copies, __global uchar *best, __global ulong *ranks

#define SW_LIST(serial) (lists + (serial) % 2 * SW_SLOTS)
#define SW_STATE(slot) ((__global sw_state *)(states + (slot)*SW_STRIDE))

#define SW_ADD_WIDE(words, value)                                                                  \
  do {                                                                                             \
    ulong sum = (value);                                                                           \
    if (sum > 0) {                                                                                 \
      sum += atomic_add(&(words)[0], (uint)sum);                                                   \
      if (sum >> 32)                                                                               \
        atomic_add(&(words)[1], (uint)(sum >> 32));                                                \
    }                                                                                              \
  } while (0)
#define SW_WIDE(words) upsample((words)[1], (words)[0])

/* The type lets the compiler know that these copies change the state's fields. */
typedef uint4 __attribute__((may_alias)) sw_chunk;
#define SW_CHUNKS (SW_STRIDE / 16)

SW_STEP void sw_call(sw_step sw_self, __global sw_state *sw_own SW_PARAMETERS)
{
  SW_FUNCTION(sw_self, sw_own SW_ARGUMENTS);
}

SW_STEP void sw_start_task(ulong sw_position SW_PARAMETERS, __global sw_task *task,
                           __global sw_state *state)
{
  ulong run = sw_position / SW_RUN_ITEMS;
  ulong item = (run < SW_RUNS ? run * SW_SCATTER % SW_RUNS : run) * SW_RUN_ITEMS +
               sw_position % SW_RUN_ITEMS;

  for (uint i = 0; i < SW_CHUNKS; i++)
    ((__global sw_chunk *)state)[i] = 0;
  sw_init(state, item SW_ARGUMENTS);
  *task = (sw_task){{item}, 0, SW_TASK_LIVE};
}

#if SW_SPLITS
/* In batches, so that a load need not wait for the store before it. */
SW_STEP void sw_copy_state(__global sw_chunk *to, __global const sw_chunk *from)
{
  uint done = 0;

  for (; done + 8 <= SW_CHUNKS; done += 8) {
    uint4 batch[8];
    for (uint i = 0; i < 8; i++)
      batch[i] = from[done + i];
    for (uint i = 0; i < 8; i++)
      to[done + i] = batch[i];
  }
  for (; done < SW_CHUNKS; done++)
    to[done] = from[done];
}

SW_STEP bool sw_split_task(__global sw_task *task, __global sw_state *state,
                           __global sw_task *child, __global sw_state *rest)
{
  sw_place place = task->place;
  uint splits = task->splits;
  bool has_bit = splits < 64 * SW_LABEL_WORDS;

  if (!has_bit && SW_KEEPS_RECORDS)
    return false;
  sw_copy_state((__global sw_chunk *)rest, (__global sw_chunk *)state);
  if (!sw_split(state, rest))
    return false;

  task->splits += has_bit;
  *child = (sw_task){place, task->splits, SW_TASK_LIVE};
  if (has_bit)
    child->place.label[splits / 64] |= 1UL << (63 - splits % 64);
  return true;
}
#endif

/* Gives idle lanes fresh items or else parts of live tasks, and opens the round's accounts. */
__kernel __attribute__((reqd_work_group_size(SW_HELPERS, 1, 1))) void sw_refill(SW_ALL_PARAMETERS)
{
  __global const sw_round *previous = &rounds[orders.previous];
  __global const uint *list = SW_LIST(orders.serial);
  uint lane = (uint)get_global_id(0);
  uint old = previous->survivors;
  uint blocks = previous->slice == orders.slice ? previous->blocks : 0;
  uint lanes = SW_KEEPS_RECORDS && blocks >= orders.pool_blocks ? 0 : orders.lanes;
  uint idle = sub_sat(lanes, old);
  uint fresh = (uint)min((ulong)idle, orders.feed_end - previous->fed);
  uint splits = SW_SPLITS ? min(idle - fresh, old) : 0;

  if (lane < fresh) {
    uint slot = list[old + lane];
    sw_start_task(orders.feed_base + previous->fed + lane SW_ARGUMENTS, &tasks[slot],
                  SW_STATE(slot));
  }
#if SW_SPLITS
  if (lane >= fresh && lane < fresh + splits) {
    uint slot = list[old + lane];
    uint parent = list[(lane + mul_hi(orders.serial * 2654435769u, old)) % old];
    if (!sw_split_task(&tasks[parent], SW_STATE(parent), &tasks[slot], SW_STATE(slot)))
      tasks[slot].status = SW_TASK_EMPTY;
  }
#endif

  if (lane == 0) {
    sw_round round = {previous->fed + fresh, previous->best_rank};

    round.serial = orders.serial;
    round.slice = orders.slice;
    round.live = old + fresh + splits;
    round.peers = old + fresh;
    round.running = min(round.live, lanes);
    round.budget = (uint)clamp(orders.volume / max(round.running, 1u), 1UL, (ulong)orders.budget);
    round.blocks = blocks;
    rounds[orders.current] = round;
  }
}

SW_STEP void sw_open_turn(sw_step step, sw_orders orders, __global sw_round *round,
                          __global const sw_task *task)
{
  step->left = round->budget;
  step->peers = round->peers;
  step->place = &task->place;
  step->pool_count = &round->blocks;
  step->pool_blocks = orders.pool_blocks;
  step->block_bytes = orders.block_bytes;
  if (SW_KEEPS_RECORDS && task->slice == orders.slice) {
    step->block = task->block;
    step->rows = sw_get_block(step)->rows;
    step->used_bytes = sw_get_block(step)->used_bytes;
  }
}

SW_STEP void sw_close_turn(sw_step step, sw_orders orders, __global sw_task *task,
                           __local sw_round *sums, uint budget)
{
  uint steps = max(budget - step->left - step->forfeited, 1u);

  if (SW_KEEPS_RECORDS && step->used_bytes > 0) {
    sw_close_block(step);
    task->place.emitted += step->results;
    task->block = step->block;
    task->slice = orders.slice;
  }
  SW_ADD_WIDE(sums->steps, steps);
  SW_ADD_WIDE(sums->results, step->results);
  atomic_max(&sums->deepest, steps);
  if (step->faults)
    atomic_or(&sums->faults, step->faults);
}

/* Adds a group's sums to the round's. Its counts of tasks become where its own begin. */
SW_STEP void sw_settle_group(__global sw_round *round, __local sw_round *sums)
{
  SW_ADD_WIDE(round->steps, SW_WIDE(sums->steps));
  SW_ADD_WIDE(round->results, SW_WIDE(sums->results));
  SW_ADD_WIDE(round->weight, SW_WIDE(sums->weight));
  atomic_max(&round->deepest, sums->deepest);
  if (sums->faults)
    atomic_or(&round->faults, sums->faults);
  sums->survivors = atomic_add(&round->survivors, sums->survivors);
  sums->finished = atomic_add(&round->finished, sums->finished);
}

/* Gives each running task its turn, and sorts the slots into live and free. */
__kernel __attribute__((reqd_work_group_size(SW_GROUP_LANES * SW_TEAM, 1, 1))) void
sw_advance(SW_ALL_PARAMETERS)
{
  __local uint scratch[SW_GROUP_LANES * SW_SCRATCH_WORDS + 1] __attribute__((aligned(16)));
  __local sw_round sums;
  __global sw_round *round = &rounds[orders.current];
  uint lane = SW_TEAM > 1 ? (uint)get_group_id(0) : (uint)get_global_id(0);
  uint slot = SW_LIST(orders.serial)[lane];
  __global sw_task *task = &tasks[slot];
  /* If the refill was killed, these are an old round's accounts. */
  uint live = round->serial == orders.serial ? round->live : 0;
  uint status = lane < live ? task->status : SW_TASK_FREE;
  bool runs = status == SW_TASK_LIVE && lane < round->running;
  bool keeps_books = SW_TEAM == 1 || get_local_id(0) == 0;
  struct sw_step_context step = {.rank = SW_NO_RANK, .pool = sw_pool, .copies = copies};

  if (get_local_id(0) == 0)
    sums = (sw_round){0};
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  if (runs) {
    step.best = round->best_rank == SW_NO_RANK ? 0 : best;
    step.order = SW_LIST(orders.serial);
    step.scratch = scratch + lane % SW_GROUP_LANES;
    sw_open_turn(&step, orders, round, task);
    sw_call(&step, SW_STATE(slot) SW_ARGUMENTS);
    if (keeps_books)
      sw_close_turn(&step, orders, task, &sums, round->budget);
  }

  bool survives = runs ? step.has_yielded : status == SW_TASK_LIVE;
  bool is_counted = keeps_books && status != SW_TASK_FREE;
  uint turn = is_counted ? atomic_inc(survives ? &sums.survivors : &sums.finished) : 0;

  if (is_counted && survives)
    SW_ADD_WIDE(sums.weight, task->splits <= 32 ? 1UL << (32 - task->splits) : 0);
  if (is_counted && !survives)
    task->status = SW_TASK_FREE;
  if (SW_SCORES && keeps_books)
    ranks[lane] = step.rank;

  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0 && lane < live)
    sw_settle_group(round, &sums);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (is_counted || (keeps_books && lane >= live)) {
    uint next = !is_counted ? lane
                : survives  ? sums.survivors + turn
                            : live - 1 - sums.finished - turn;
    SW_LIST(orders.serial + 1)[next] = slot;
  }
}

#if SW_SCORES
/* One group keeps a copy of the round's best state, if it beats all before, and reports it. */
__kernel __attribute__((reqd_work_group_size(SW_HELPERS, 1, 1))) void sw_pick(SW_ALL_PARAMETERS)
{
  __local ulong least[SW_HELPERS];
  __local uint least_lane[SW_HELPERS];
  __global sw_round *round = &rounds[orders.current];
  uint helper = (uint)get_local_id(0), winner = 0;
  ulong to_beat = round->best_rank, rank = to_beat;

  for (uint lane = helper; lane < round->running; lane += SW_HELPERS) {
    winner = ranks[lane] < rank ? lane : winner;
    rank = min(rank, ranks[lane]);
  }
  least[helper] = rank;
  least_lane[helper] = winner;
  barrier(CLK_LOCAL_MEM_FENCE);

  uint first = 0;
  for (uint i = 1; i < SW_HELPERS; i++)
    first = least[i] < least[first] ? i : first;
  rank = least[first];
  if (rank < to_beat) {
    __global sw_state *state = SW_STATE(SW_LIST(orders.serial)[least_lane[first]]);
    for (uint i = helper; i < SW_CHUNKS; i += SW_HELPERS)
      ((__global sw_chunk *)best)[i] = ((__global sw_chunk *)state)[i];
  }
  barrier(CLK_GLOBAL_MEM_FENCE);

  if (helper > 0)
    return;
#if SW_KEEPS_BEST
  if (rank < to_beat) {
    struct sw_step_context step = {.is_reporting = true, .pool = sw_pool, .best = best};

    step.block_bytes = orders.block_bytes;
    step.used_bytes = sizeof(sw_block);
    sw_report(&step, (__global const sw_state *)best);
    sw_close_block(&step);
    round->blocks = 1;
    round->faults |= step.faults;
  }
#endif
  round->best_rank = rank;
  round->is_picked = 1;
}
#endif
