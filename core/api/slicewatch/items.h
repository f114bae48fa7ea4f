/* Running an item function, whose records reach you while it runs, however many they are. */

#pragma once

#include <slicewatch/common.h>

/* For one thread at a time. */
typedef struct SlicewatchItems SlicewatchItems;

/* What some consecutive items gave. Each item's output comes exactly once, but the outputs do not
 * come in order of `first_item`. An item with very many records spreads over several, in order.
 * The pointers are valid until the callback returns. */
typedef struct SlicewatchOutput {
  cl_ulong first_item;
  cl_ulong n_items;
  const void *records; /* struct sw_record: by item, then in order of emission */
  size_t n_records;
  size_t record_bytes;
  const void *results; /* struct sw_result: one for each item, or none */
  size_t n_results;
  size_t result_bytes;
} SlicewatchOutput;

/* Called on the calling thread, with the `data` of the parameters. A return other than 0 cancels
 * the run, and no more output follows. */
typedef int (*SlicewatchReceiver)(const SlicewatchOutput *output, void *data);

/* Builds the SW_ITEM function `function` of `source` for the queue's device, and retains the queue.
 * `options` and `report` may be NULL. `*items` is NULL after a failure. */
SLICEWATCH_API cl_int slicewatch_items_new(SlicewatchItems **items, cl_command_queue queue,
                                           const char *source, const char *function,
                                           const char *options, SlicewatchReport *report);

/* As clSetKernelArg(). Index 0 is the parameter after the item and its index. A buffer is not
 * retained. Returns CL_SUCCESS, CL_INVALID_ARG_INDEX, CL_INVALID_ARG_SIZE or CL_INVALID_ARG_VALUE.
 */
SLICEWATCH_API cl_int slicewatch_items_set_arg(SlicewatchItems *items, cl_uint index, size_t size,
                                               const void *value);

/* Runs the indices from 0 to `count` - 1, after all that is in the queue. */
SLICEWATCH_API cl_int slicewatch_items_run(SlicewatchItems *items, cl_ulong count,
                                           SlicewatchReceiver receive,
                                           const SlicewatchParams *params);

/* Takes NULL. */
SLICEWATCH_API void slicewatch_items_free(SlicewatchItems *items);
