#include "slicer/sw-item-batch.h"

#define POOLED_BATCHES 3
#define POOLED_STRIPE_BYTES (512 * 1024)

static void destroy(gpointer data)
{
  SwItemBatch *self = data;

  for (guint stream = 0; stream < SW_N_STREAMS; stream++)
    for (guint stripe = 0; stripe < SW_STRIPES; stripe++)
      g_byte_array_unref(self->streams[stream][stripe]);
  g_free(self);
}

GAsyncQueue *sw_item_batch_pool_new(void)
{
  return g_async_queue_new_full(destroy);
}

SwItemBatch *sw_item_batch_new(GAsyncQueue *pool, const SwWindow *window, guint64 position)
{
  SwItemBatch *self = g_async_queue_try_pop(pool);

  if (!self) {
    self = g_new0(SwItemBatch, 1);
    for (guint stream = 0; stream < SW_N_STREAMS; stream++)
      for (guint stripe = 0; stripe < SW_STRIPES; stripe++)
        self->streams[stream][stripe] = g_byte_array_new();
  }
  self->window = *window;
  self->positions = (SwInterval){position, position};
  self->is_unfinished = FALSE;
  self->size_bytes = 0;
  self->pool = g_async_queue_ref(pool);
  return self;
}

static void empty(GByteArray **bytes)
{
  /* Otherwise a burst that moves from stripe to stripe would leave every one of them large. */
  if ((*bytes)->len > POOLED_STRIPE_BYTES) {
    g_byte_array_unref(*bytes);
    *bytes = g_byte_array_new();
  }
  g_byte_array_set_size(*bytes, 0);
}

void sw_item_batch_free(SwItemBatch *self)
{
  g_autoptr(GAsyncQueue) pool = g_steal_pointer(&self->pool);

  if (g_async_queue_length(pool) >= POOLED_BATCHES) {
    destroy(self);
    return;
  }
  for (guint stream = 0; stream < SW_N_STREAMS; stream++)
    for (guint stripe = 0; stripe < SW_STRIPES; stripe++)
      empty(&self->streams[stream][stripe]);
  g_async_queue_push(pool, self);
}

void sw_item_batch_append(SwItemBatch *self, SwStream stream, guint stripe, const void *data,
                          gsize size_bytes)
{
  g_byte_array_append(self->streams[stream][stripe], data, (guint)size_bytes);
  self->size_bytes += size_bytes;
}

SwInterval sw_item_batch_get_items(const SwItemBatch *self, guint stripe)
{
  const SwWindow *window = &self->window;
  SwInterval inside = {self->positions.first - window->positions.first,
                       self->positions.end - window->positions.first};
  SwInterval units = sw_stripes_units(&window->stripes, inside, stripe);

  return (SwInterval){window->first_item + units.first, window->first_item + units.end};
}
