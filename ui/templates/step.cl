/* A step function is for items that each take longer than a slice. Its loop counters live in the
 * state, so that it can return at sw_yield() and go on from there in the next slice. */

struct sw_state {
  ulong number;
  ulong divisor;
  ulong sum;
};

/* The fields become the columns of the results. */
struct sw_record {
  ulong perfect;
};

void sw_init(__global sw_state *state, ulong index, ulong first)
{
  state->number = first + index;
  state->divisor = 1;
}

/* Finds the numbers that are the sum of their smaller divisors. */
SW_STEP void perfect(sw_step step, __global sw_state *state, ulong first)
{
  for (; state->divisor <= state->number / 2; state->divisor++) {
    if (sw_yield(step))
      return;
    if (state->number % state->divisor == 0)
      state->sum += state->divisor;
  }
  if (state->sum == state->number)
    sw_emit(step, (sw_record){state->number});
}
