/* Item i walks the numbers below `span` >> i % 8, and emits lists for one in `every`. */

struct sw_state {
  uint item, at, end, peels;
  struct sw_record {
    uint item;
    uint number;
    ushort values[140];
  } record;
};

void sw_init(__global sw_state *s, ulong index, uint span, uint every, uint peels, uint fault)
{
  s->item = index;
  s->end = span >> index % 8;
  s->peels = peels;
}

/* Peeling one number at a time uses up a task's label. */
bool sw_split(__global sw_state *s, __global sw_state *rest)
{
  if (s->end - s->at < 2)
    return false;
  rest->at = s->end = s->peels ? s->end - 1 : s->at + (s->end - s->at) / 2;
  return true;
}

SW_STEP void ranges(sw_step step, __global sw_state *s, uint span, uint every, uint peels,
                    uint fault)
{
  for (; s->at < s->end && !sw_yield(step); s->at++) {
    uint hash = (s->at * 2654435761u + s->item * 40503u) >> 8;

    for (uint copy = 0; hash % every == 0 && copy <= (fault == 1 ? 16 : hash / every % 3); copy++) {
      uint length = hash % 7 == 0 ? 125 + hash % 16 : (hash + copy) % 5;

      s->record.item = s->item;
      s->record.number = s->at;
      for (uint i = 0; i < length; i++)
        s->record.values[i] = hash + i;
      sw_emit_list(step, &s->record, fault == 2 ? 141 : length);
    }
  }
}
