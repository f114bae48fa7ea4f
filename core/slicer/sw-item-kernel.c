#include "slicer/sw-item-kernel.h"

#include "base/sw-embedded.h"
#include "base/sw-size.h"
#include "slicer/sw-item-haul.h"
#include "slicer/sw-pinned.h"

#define BUFFER_BYTES (32u << 20)
#define SMALL_ITEMS 4096
#define GPU_LOCAL_SIZE 64  /* few work-items wait at the tile's barrier for a slow one */
#define GPU_UNIT_ITEMS 256 /* that any GPU's compute unit holds at once */
#define WARP_ITEMS 32
#define STAGE_BYTES 12288
#define GPU_STAGE_BYTES_EACH 48

/* What is read along with the header, in the hope that it is all there is. */
#define GLANCE_BYTES (256u << 10)

/* These mirror item-tile.cl. */
#define HEADER_BYTES 128

typedef struct {
  guint32 outputs, entries, finished, overflowed, wavered, unused[3];
} Header;

typedef struct {
  cl_mem streams[SW_N_STREAMS]; /* that of the records starts with the directory and the header */
  cl_uint directory_bytes;
  guint64 room_items;
  cl_uint half;
  SwLattice lattice;
  guint32 tiles_per_row;
  guint32 skip;
  guint32 glance_records; /* so many records and entries came with the header */
} Slot;

struct SwItemKernel {
  const SwCompute *compute;
  cl_kernel handle;
  gsize element_bytes[SW_N_STREAMS]; /* 0 for a stream that is not in use */
  cl_uint capacity;
  guint64 most_items; /* that the per-item streams hold */
  guint local_size;
  guint stage_slots;
  guint most_each;
  cl_mem list;
  gsize list_length;
  Slot slots[SW_PIPELINE_SLOTS];
  SwPinned glances;
  SwPinned fetched;
};

static gboolean is_cpu(const SwItemKernel *self)
{
  return self->compute->device->kind == SW_DEVICE_CPU;
}

static void choose_sizes(SwItemKernel *self, const SwItemKernelParams *params, SwPass pass)
{
  const SwDevice *device = self->compute->device;
  gsize output_bytes =
      params->record_bytes && pass != SW_PASS_FIRST ? params->record_bytes : sizeof(cl_ulong);
  gsize buffer_bytes = params->buffer_bytes ? params->buffer_bytes : BUFFER_BYTES;
  gsize row_bytes = params->result_bytes + (pass == SW_PASS_SECOND ? sizeof(cl_uint) : 0);

  self->element_bytes[SW_STREAM_RECORDS] = output_bytes;
  self->element_bytes[SW_STREAM_RESULTS] = params->result_bytes;
  self->element_bytes[SW_STREAM_COUNTS] = row_bytes - params->result_bytes;
  self->capacity = (cl_uint)MAX(MIN(buffer_bytes, 4 * BUFFER_BYTES) / output_bytes, 1);

  /* A CPU runs a group's work-items in turn anyway, and is quickest with no barriers between. */
  self->local_size = params->local_size ? params->local_size
                     : is_cpu(self)     ? 1
                                        : (guint)MIN(GPU_LOCAL_SIZE, device->max_group_size);
  gsize stage_bytes =
      is_cpu(self) ? STAGE_BYTES : MIN(GPU_STAGE_BYTES_EACH * self->local_size, STAGE_BYTES);
  self->stage_slots = (guint)MAX(stage_bytes / (output_bytes + sizeof(cl_uint)), 1);
  /* A GPU's neighbouring work-items should touch neighbouring memory. */
  self->most_each = is_cpu(self) ? 65536 : params->reads_rows || row_bytes ? 4 : 4096;
  self->most_items = (guint64)self->local_size * self->most_each * (SW_MOST_TILES / 2);
  if (row_bytes)
    self->most_items = MIN(self->most_items, BUFFER_BYTES / row_bytes);
}

SwItemKernel *sw_item_kernel_new(const SwCompute *compute, const SwItemKernelParams *params,
                                 SwPass pass, GError **error)
{
  g_autoptr(SwItemKernel) self = g_new0(SwItemKernel, 1);
  cl_int status;

  if (MAX(params->record_bytes, params->result_bytes) > SW_ITEM_MAX_ROW_BYTES) {
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT,
                _("A record or a result can take at most %d bytes, not %u."), SW_ITEM_MAX_ROW_BYTES,
                MAX(params->record_bytes, params->result_bytes));
    return NULL;
  }
  self->compute = compute;
  choose_sizes(self, params, pass);

  g_autofree char *epilogue = g_strdup_printf(
      "#define SW_LOCAL %u\n#define SW_STAGE %u\n#define SW_HAS_RECORD %d\n"
      "#define SW_HAS_RESULT %d\n#define SW_DEFERRING %d\n#define SW_LISTED %d\n%s\n%s",
      self->local_size, self->stage_slots, params->record_bytes > 0, params->result_bytes > 0,
      pass == SW_PASS_FIRST, pass == SW_PASS_SECOND, params->macros,
      sw_embedded_get("engine/item-tile.cl"));
  SwBuildParams build = {.prelude = sw_embedded_get("engine/item.h"),
                         .epilogue = epilogue,
                         .no_cache = params->no_cache};
  g_auto(cl_program) program = sw_program_build(compute, params->source, &build, error);
  if (!program)
    return NULL;

  self->handle = clCreateKernel(program, "sw_run_tile", &status);
  if (!sw_cl_check(status, "clCreateKernel", error) ||
      !sw_pinned_reserve(&self->glances, compute, SW_PIPELINE_SLOTS * GLANCE_BYTES, error))
    return NULL;
  return g_steal_pointer(&self);
}

void sw_item_kernel_free(SwItemKernel *self)
{
  for (guint i = 0; i < SW_PIPELINE_SLOTS; i++) {
    Slot *slot = &self->slots[i];
    for (guint stream = 0; stream < SW_N_STREAMS; stream++)
      g_clear_pointer(&slot->streams[stream], clReleaseMemObject);
  }
  sw_pinned_clear(&self->glances);
  sw_pinned_clear(&self->fetched);
  g_clear_pointer(&self->list, clReleaseMemObject);
  g_clear_pointer(&self->handle, clReleaseKernel);
  g_free(self);
}

cl_kernel sw_item_kernel_get_handle(const SwItemKernel *self)
{
  return self->handle;
}

guint64 sw_item_kernel_get_wave(const SwItemKernel *self)
{
  return (guint64)self->compute->device->compute_units * (is_cpu(self) ? 1 : GPU_UNIT_ITEMS);
}

guint32 sw_item_kernel_get_capacity(const SwItemKernel *self)
{
  return self->capacity;
}

static gboolean allocate(const SwItemKernel *self, cl_mem *memory, gsize size_bytes, GError **error)
{
  cl_int status;

  g_clear_pointer(memory, clReleaseMemObject);
  *memory = clCreateBuffer(self->compute->context, 0, MAX(size_bytes, 16), NULL, &status);
  return sw_cl_check(status, "clCreateBuffer", error);
}

gboolean sw_item_kernel_set_list(SwItemKernel *self, const guint64 *indices, gsize n,
                                 GError **error)
{
  if (n > self->list_length) {
    self->list_length = 2 * n;
    if (!allocate(self, &self->list, self->list_length * sizeof *indices, error))
      return FALSE;
  }
  return SW_CL(error, clEnqueueWriteBuffer, self->compute->queue, self->list, CL_TRUE, 0,
               n * sizeof *indices, indices, 0, NULL, NULL);
}

/* Items for each work-item: many, to spread a tile's fixed cost, while the launch still has plenty
 * of tiles and a tile's records still fit its stage. */
static guint choose_each(const SwItemKernel *self, guint64 items, double density)
{
  const SwDevice *device = self->compute->device;
  /* A tile that turns out far dearer than expected sets its launch's length. So where that could
   * cause a reset or freeze a screen, tiles are kept shorter, at some cost where items differ. */
  gboolean is_exposed =
      sw_device_get_working_limit_ms(device) > 0 || device->has_display == SW_ANSWER_YES;
  double per_unit = is_cpu(self) ? 64 : is_exposed ? 1024 : 96;
  double tiles = device->compute_units * per_unit;
  double each = MIN((double)items / tiles, self->stage_slots / (2 * density + 1e-12));

  /* A power of two, so that it seldom changes: it decides which items run side by side, and so,
   * where cost follows the index's residues, how fast they run. */
  return 1u << (g_bit_storage((guint)CLAMP(each / self->local_size, 1, self->most_each)) - 1);
}

guint64 sw_item_kernel_fit(const SwItemKernel *self, guint64 items, double density)
{
  double by_records = self->capacity / (2 * density + 1e-12);

  items = MIN(items, self->most_items);
  if (by_records < (double)items)
    items = MAX((guint64)by_records, 1);

  guint64 tile_items = (guint64)self->local_size * choose_each(self, items, density);
  items = MIN(items, tile_items * (SW_MOST_TILES / 2));
  /* Whole tiles in every stripe, or at least whole warps, so that few lanes run empty. */
  guint64 grain =
      SW_STRIPES *
      (items >= 4 * tile_items * SW_STRIPES ? tile_items : MIN(self->local_size, WARP_ITEMS));
  return items < grain ? items : items - items % grain;
}

/* A slot starts with little room, which is all that a small job ever needs. */
static gboolean prepare_slot(const SwItemKernel *self, Slot *slot, guint64 items,
                             cl_command_queue queue, GError **error)
{
  static const guint8 zeros[HEADER_BYTES];

  if (items <= slot->room_items)
    return TRUE;
  slot->room_items = items <= SMALL_ITEMS ? SMALL_ITEMS : MAX(self->most_items, items);
  slot->directory_bytes =
      (items <= SMALL_ITEMS ? SMALL_ITEMS : SW_MOST_TILES) * sizeof(SwTileEntry);
  for (guint stream = 0; stream < SW_N_STREAMS; stream++) {
    gsize element_bytes = self->element_bytes[stream];
    gsize size_bytes = stream == SW_STREAM_RECORDS
                           ? slot->directory_bytes + HEADER_BYTES + self->capacity * element_bytes
                           : slot->room_items * element_bytes;
    if (!allocate(self, &slot->streams[stream], size_bytes, error))
      return FALSE;
  }
  return SW_CL(error, clEnqueueWriteBuffer, queue, slot->streams[SW_STREAM_RECORDS], CL_FALSE,
               slot->directory_bytes, sizeof zeros, zeros, 0, NULL, NULL);
}

/* Where the slot's glance has its header. */
static guint8 *get_glance(const SwItemKernel *self, const SwLaunch *launch)
{
  return self->glances.data + launch->slot * GLANCE_BYTES +
         self->slots[launch->slot].glance_records * sizeof(SwTileEntry);
}

static Header *get_header(const SwItemKernel *self, const SwLaunch *launch)
{
  return (Header *)get_glance(self, launch) + self->slots[launch->slot].half;
}

/* Reads so many entries and records, and the header between them, to `header` and around it.
 * Blocks if there is no `event`. */
static gboolean read_store(const SwItemKernel *self, const Slot *slot, cl_command_queue queue,
                           guint32 entries, guint32 records, guint8 *header, cl_event *event,
                           GError **error)
{
  gsize before_bytes = entries * sizeof(SwTileEntry);

  return SW_CL(error, clEnqueueReadBuffer, queue, slot->streams[SW_STREAM_RECORDS], event == NULL,
               slot->directory_bytes - before_bytes,
               before_bytes + HEADER_BYTES + records * self->element_bytes[SW_STREAM_RECORDS],
               header - before_bytes, 0, NULL, event);
}

static guint32 size_glance(const SwItemKernel *self, const Slot *slot, double expected_records)
{
  gsize most = (GLANCE_BYTES - HEADER_BYTES) /
               (sizeof(SwTileEntry) + self->element_bytes[SW_STREAM_RECORDS]);

  most = MIN(most, MIN(self->capacity, slot->directory_bytes / sizeof(SwTileEntry)));
  return expected_records > (double)most ? 0
                                         : (guint32)MIN(2 * expected_records + 64, (double)most);
}

gboolean sw_item_kernel_enqueue(SwItemKernel *self, SwLaunch *launch, const SwLattice *lattice,
                                guint64 first_item, double density, guint32 skip, GError **error)
{
  Slot *slot = &self->slots[launch->slot];
  guint64 items = lattice->rows * lattice->columns;
  cl_ulong first = first_item + lattice->first;
  cl_uint each = MAX(choose_each(self, items, density),
                     (guint)sw_divide_up(items, (guint64)self->local_size * (SW_MOST_TILES / 2)));

  if (!prepare_slot(self, slot, items, launch->queue, error))
    return FALSE;
  slot->half = !slot->half;
  slot->lattice = *lattice;
  slot->tiles_per_row = (guint32)sw_divide_up(lattice->columns, (guint64)self->local_size * each);
  slot->skip = skip;
  slot->glance_records = size_glance(self, slot, density * (double)items);

  const struct {
    gsize size;
    const void *value;
  } arguments[SW_ITEM_FIRST_ARGUMENT] = {
      {sizeof(cl_mem), &slot->streams[SW_STREAM_RECORDS]},
      {sizeof slot->directory_bytes, &slot->directory_bytes},
      {sizeof(cl_mem), &slot->streams[SW_STREAM_RESULTS]},
      {sizeof(cl_mem), &slot->streams[SW_STREAM_COUNTS]},
      {sizeof(cl_mem), &self->list},
      {sizeof first, &first},
      {sizeof(cl_ulong), &lattice->stride},
      {sizeof(cl_ulong), &lattice->columns},
      {sizeof each, &each},
      {sizeof self->capacity, &self->capacity},
      {sizeof skip, &skip},
      {sizeof slot->half, &slot->half},
  };
  for (cl_uint i = 0; i < SW_ITEM_FIRST_ARGUMENT; i++)
    if (!SW_CL(error, clSetKernelArg, self->handle, i, arguments[i].size, arguments[i].value))
      return FALSE;

  size_t global[] = {(size_t)slot->tiles_per_row * self->local_size, lattice->rows};
  size_t local[] = {self->local_size, 1};
  /* Cleared, so that a read that quietly fails cannot pass for a finished launch. */
  *get_header(self, launch) = (Header){0};
  return SW_CL(error, clEnqueueNDRangeKernel, launch->queue, self->handle, 2, NULL, global, local,
               0, NULL, &launch->first) &&
         read_store(self, slot, launch->queue, slot->glance_records, slot->glance_records,
                    get_glance(self, launch), &launch->done, error);
}

gboolean sw_item_kernel_get_tally(const SwItemKernel *self, const SwLaunch *launch,
                                  SwItemTally *tally, GError **error)
{
  const Slot *slot = &self->slots[launch->slot];
  const Header *header = get_header(self, launch);
  guint32 tiles = slot->tiles_per_row * slot->lattice.rows;

  if (header->finished != tiles || header->entries > tiles ||
      (!header->overflowed && header->outputs > self->capacity))
    return sw_fail(error, SW_ERROR_LOST,
                   _("The driver reported success for a launch that finished %u of its %u "
                     "work-groups."),
                   header->finished, tiles);
  if (header->wavered)
    return sw_fail(error, SW_ERROR_KERNEL,
                   _("An item emitted a different number of records when it was run again. An item "
                     "function must depend only on its index and its arguments."));
  tally->overflowed = header->overflowed != 0;
  tally->records = tally->overflowed ? MAX(header->outputs, self->capacity + 1) : header->outputs;
  return TRUE;
}

gboolean sw_item_kernel_fetch(SwItemKernel *self, const SwLaunch *launch, SwItemBatch *batch,
                              GError **error)
{
  const Slot *slot = &self->slots[launch->slot];
  const Header *header = get_header(self, launch);
  guint32 n_records = MIN(header->outputs - slot->skip, self->capacity);
  gboolean is_whole = slot->skip + n_records == header->outputs;
  guint64 n_items = is_whole ? slot->lattice.rows * slot->lattice.columns : 0;
  SwItemHaul haul = {slot->lattice, slot->tiles_per_row, NULL, header->entries,
                     self->element_bytes[SW_STREAM_RECORDS]};
  gsize directory_bytes = header->entries * sizeof(SwTileEntry);
  gsize size_bytes = directory_bytes + HEADER_BYTES;
  guint8 *middle = get_glance(self, launch);
  cl_command_queue queue = self->compute->queue;

  for (guint stream = 0; stream < SW_N_STREAMS; stream++) {
    haul.stream_bytes[stream] =
        self->element_bytes[stream] * (stream == SW_STREAM_RECORDS ? n_records : n_items);
    size_bytes += haul.stream_bytes[stream];
  }

  if (MAX(n_records, header->entries) > slot->glance_records ||
      haul.stream_bytes[SW_STREAM_RESULTS] + haul.stream_bytes[SW_STREAM_COUNTS] > 0) {
    if (!sw_pinned_reserve(&self->fetched, self->compute, MAX(size_bytes, 1 << 20), error))
      return FALSE;
    middle = self->fetched.data + directory_bytes;

    guint8 *at = middle + HEADER_BYTES + haul.stream_bytes[SW_STREAM_RECORDS];
    for (guint stream = SW_STREAM_RESULTS; stream < SW_N_STREAMS; stream++) {
      if (haul.stream_bytes[stream] > 0 &&
          !SW_CL(error, clEnqueueReadBuffer, queue, slot->streams[stream], CL_FALSE, 0,
                 haul.stream_bytes[stream], at, 0, NULL, NULL))
        return FALSE;
      haul.streams[stream] = at;
      at += haul.stream_bytes[stream];
    }
    if (!read_store(self, slot, queue, header->entries, n_records, middle, NULL, error))
      return FALSE;
  }
  haul.entries = (SwTileEntry *)(middle - directory_bytes);
  haul.streams[SW_STREAM_RECORDS] = middle + HEADER_BYTES;
  return sw_item_haul_append(&haul, batch, error);
}
