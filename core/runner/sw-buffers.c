#include "runner/sw-buffers.h"

#define GUARD_BYTES 65536 /* a multiple of every device's alignment for sub-buffers */
#define CHUNK_BYTES (64u << 20)

typedef struct {
  cl_mem memory;
  cl_mem whole; /* with its guard zones, or NULL if it has none */
  gsize size_bytes;
} Buffer;

struct SwBuffers {
  const SwPlan *plan;
  const SwCompute *compute;
  Buffer *buffers;
  guint8 *pattern;
};

/* In parts: to a watchdog, a long fill or copy is a long launch. */
static gboolean fill(const SwBuffers *self, const Buffer *buffer, GBytes *contents, GError **error)
{
  static const guint8 zeros[16];
  cl_command_queue queue = self->compute->queue;

  for (gsize at = 0; at < buffer->size_bytes;) {
    gsize size_bytes = MIN(buffer->size_bytes - at, CHUNK_BYTES);
    gsize pattern_bytes = size_bytes < sizeof zeros ? 1 : sizeof zeros;

    size_bytes -= size_bytes % pattern_bytes;
    if (contents
            ? !SW_CL(error, clEnqueueWriteBuffer, queue, buffer->memory, CL_FALSE, at, size_bytes,
                     (const guint8 *)g_bytes_get_data(contents, NULL) + at, 0, NULL, NULL)
            : !SW_CL(error, clEnqueueFillBuffer, queue, buffer->memory, zeros, pattern_bytes, at,
                     size_bytes, 0, NULL, NULL))
      return FALSE;
    if (!SW_CL(error, clFinish, queue))
      return FALSE;
    at += size_bytes;
  }
  return TRUE;
}

static gsize get_guard_offset(const Buffer *buffer, gboolean after)
{
  return after ? GUARD_BYTES + buffer->size_bytes : 0;
}

static gboolean allocate_guarded(const SwBuffers *self, Buffer *buffer, GError **error)
{
  cl_buffer_region region = {GUARD_BYTES, buffer->size_bytes};
  cl_int status;

  buffer->whole = clCreateBuffer(self->compute->context, CL_MEM_READ_WRITE,
                                 buffer->size_bytes + 2 * GUARD_BYTES, NULL, &status);
  if (!sw_cl_check(status, "clCreateBuffer", error))
    return FALSE;
  for (gboolean after = FALSE; after <= TRUE; after++)
    if (!SW_CL(error, clEnqueueWriteBuffer, self->compute->queue, buffer->whole, CL_TRUE,
               get_guard_offset(buffer, after), GUARD_BYTES, self->pattern, 0, NULL, NULL))
      return FALSE;
  buffer->memory =
      clCreateSubBuffer(buffer->whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  return sw_cl_check(status, "clCreateSubBuffer", error);
}

static gboolean allocate(const SwBuffers *self, Buffer *buffer, const SwBuffer *planned,
                         GError **error)
{
  cl_int status;

  buffer->size_bytes = planned->count * planned->type.size_bytes;
  if (planned->is_written &&
      buffer->size_bytes + 2 * GUARD_BYTES <= self->compute->device->max_buffer_bytes)
    return allocate_guarded(self, buffer, error);
  buffer->memory =
      clCreateBuffer(self->compute->context, CL_MEM_READ_WRITE, buffer->size_bytes, NULL, &status);
  return sw_cl_check(status, "clCreateBuffer", error);
}

SwBuffers *sw_buffers_new(const SwPlan *plan, const SwCompute *compute, GError **error)
{
  g_autoptr(SwBuffers) self = g_new0(SwBuffers, 1);

  self->plan = plan;
  self->compute = compute;
  self->buffers = g_new0(Buffer, plan->buffers->len + 1);
  self->pattern = g_malloc(GUARD_BYTES);
  /* Every word is a float near 0.02, which adding to or scaling would change. */
  for (gsize i = 0; i < GUARD_BYTES; i++)
    self->pattern[i] = i % 4 == 3 ? 0x3c : (guint8)(0xa5 + 0x3b * i);

  for (guint i = 0; i < plan->buffers->len; i++) {
    const SwBuffer *planned = plan->buffers->pdata[i];
    g_autoptr(GError) cause = NULL;

    if (!allocate(self, &self->buffers[i], planned, &cause) ||
        !fill(self, &self->buffers[i], planned->contents, &cause)) {
      g_set_error(error, SW_ERROR, SW_ERROR_DEVICE, _("The device has no room for “%s”. %s"),
                  planned->name, cause->message);
      return NULL;
    }
  }
  return g_steal_pointer(&self);
}

void sw_buffers_free(SwBuffers *self)
{
  for (guint i = 0; i < self->plan->buffers->len; i++) {
    g_clear_pointer(&self->buffers[i].memory, clReleaseMemObject);
    g_clear_pointer(&self->buffers[i].whole, clReleaseMemObject);
  }
  g_free(self->buffers);
  g_free(self->pattern);
  g_free(self);
}

cl_mem sw_buffers_get(const SwBuffers *self, guint index)
{
  return self->buffers[index].memory;
}

void sw_buffers_swap(SwBuffers *self, guint a, guint b)
{
  Buffer kept = self->buffers[a];

  self->buffers[a] = self->buffers[b];
  self->buffers[b] = kept;
}

gboolean sw_buffers_bind(const SwBuffers *self, const SwStage *stage, cl_kernel kernel,
                         guint first_index, guint64 iteration, GError **error)
{
  for (guint i = 0; i < stage->bindings->len; i++) {
    const SwBinding *binding = &g_array_index(stage->bindings, SwBinding, i);
    const void *value = NULL;
    gsize size_bytes = binding->local_bytes;

    if (binding->kind == SW_BIND_VALUE) {
      value = g_bytes_get_data(binding->value, &size_bytes);
    } else if (binding->kind == SW_BIND_BUFFER) {
      value = &self->buffers[binding->buffer].memory;
      size_bytes = sizeof(cl_mem);
    } else if (binding->kind == SW_BIND_ITERATION) {
      value = &iteration; /* its low bytes come first */
      size_bytes = binding->param.type.size_bytes;
    }
    if (!SW_CL(error, clSetKernelArg, kernel, first_index + i, size_bytes, value))
      return FALSE;
  }
  return TRUE;
}

static gboolean check_guard(const SwBuffers *self, guint index, gboolean after, GError **error)
{
  const Buffer *buffer = &self->buffers[index];
  const SwBuffer *planned = self->plan->buffers->pdata[index];
  g_autofree guint8 *found = g_malloc(GUARD_BYTES);

  if (!SW_CL(error, clEnqueueReadBuffer, self->compute->queue, buffer->whole, CL_TRUE,
             get_guard_offset(buffer, after), GUARD_BYTES, found, 0, NULL, NULL))
    return FALSE;
  if (memcmp(found, self->pattern, GUARD_BYTES) == 0)
    return TRUE;
  if (!after)
    return sw_fail(error, SW_ERROR_KERNEL, _("The kernel wrote before the start of “%s”."),
                   planned->name);

  gsize last = GUARD_BYTES - 1;
  while (found[last] == self->pattern[last])
    last--;
  return sw_fail(error, SW_ERROR_KERNEL,
                 _("The kernel wrote past the end of “%s”: it has %llu elements, and element %llu "
                   "was written."),
                 planned->name, (unsigned long long)planned->count,
                 (unsigned long long)(planned->count + last / planned->type.size_bytes));
}

gboolean sw_buffers_check_guards(const SwBuffers *self, GError **error)
{
  for (guint i = 0; i < self->plan->buffers->len; i++)
    if (self->buffers[i].whole &&
        (!check_guard(self, i, TRUE, error) || !check_guard(self, i, FALSE, error)))
      return FALSE;
  return TRUE;
}
