/* An item function is called once for each index below the size, and emits any number of records.
 * It may be run again for an index, so it writes nothing else. */

/* The fields become the columns of the results. */
struct sw_record {
  ulong start;
  uint steps;
};

/* Finds the numbers whose Collatz sequence is long. */
SW_ITEM void collatz(sw_item item, ulong index, uint least_steps)
{
  uint steps = 0;

  for (ulong n = index; n > 1; steps++)
    n = n % 2 ? 3 * n + 1 : n / 2;
  if (steps >= least_steps)
    sw_emit(item, (sw_record){index, steps});
}
