/* Emits a pattern that test-slicer.c also works out, and so can check record by record. */

struct sw_record {
  ulong index;
  uint turn;
};

struct sw_result {
  uint early;
  uint late;
};

SW_ITEM void pattern(sw_item item, ulong index, uint period, uint burst, ulong giant,
                     uint giant_records)
{
  uint hash = (uint)(index * 0x9e3779b97f4a7c15UL >> 32);
  uint count = index == giant ? giant_records : hash % period == 0 ? 1 + hash / period % burst : 0;

  sw_write(item, (sw_result){hash, 0});
  if (count == 0)
    return;
  sw_emit(item, (sw_record){index, 0});
  if (hash & 0x100) {
    /* DEFER */
    sw_write(item, (sw_result){hash, count});
  }
  for (uint turn = 1; turn < count; turn++)
    sw_emit(item, (sw_record){index, turn});
}
