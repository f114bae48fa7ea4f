/* Slicewatch's side of each comparison. VALUE is the type of a record. */

#include "work.h"

struct sw_record {
  VALUE value;
};

#define EMIT(x) sw_emit(item, (sw_record){x})

SW_ITEM void work(sw_item item, ulong index)
{
#if defined SPARSE
  if (is_hit(index))
    EMIT(index);
#elif defined LIST
  LIST(index, EMIT);
#else
  EMIT(index);
#endif
}
