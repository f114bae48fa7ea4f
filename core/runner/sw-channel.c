#include "runner/sw-channel.h"

#define MOST_TAIL_BYTES (256u << 20)

struct SwChannel {
  GSocket *socket;
  GIOStream *stream;
  GMutex sending;
};

SwChannel *sw_channel_new(int fd, GError **error)
{
  GSocket *socket = g_socket_new_from_fd(fd, error);

  if (!socket)
    return NULL;

  SwChannel *self = g_new0(SwChannel, 1);
  self->socket = socket;
  self->stream = G_IO_STREAM(g_socket_connection_factory_create_connection(socket));
  g_mutex_init(&self->sending);
  return self;
}

void sw_channel_free(SwChannel *self)
{
  g_object_unref(self->stream);
  g_object_unref(self->socket);
  g_mutex_clear(&self->sending);
  g_free(self);
}

int sw_channel_get_fd(const SwChannel *self)
{
  return g_socket_get_fd(self->socket);
}

void sw_channel_send(SwChannel *self, SwMessage message, const void *tail, gsize tail_bytes)
{
  GOutputVector parts[] = {{&message, sizeof message}, {tail, tail_bytes}};

  message.tail_bytes = (guint)tail_bytes;
  g_mutex_lock(&self->sending);
  g_output_stream_writev_all(g_io_stream_get_output_stream(self->stream), parts, tail_bytes ? 2 : 1,
                             NULL, NULL, NULL);
  g_mutex_unlock(&self->sending);
}

void sw_channel_send_variant(SwChannel *self, SwMessage message, GVariant *tail)
{
  g_autoptr(GVariant) owned = g_variant_ref_sink(tail);

  sw_channel_send(self, message, g_variant_get_data(owned), g_variant_get_size(owned));
}

void sw_channel_send_failure(SwChannel *self, const GError *error)
{
  SwMessage message = {SW_MESSAGE_FAILED,
                       .code = error->domain == SW_ERROR ? (SwError)error->code : SW_ERROR_STORE};

  sw_channel_send(self, message, error->message, strlen(error->message));
}

static gboolean read_exactly(SwChannel *self, void *data, gsize size_bytes,
                             GCancellable *cancellable)
{
  gsize read_bytes = 0;

  return g_input_stream_read_all(g_io_stream_get_input_stream(self->stream), data, size_bytes,
                                 &read_bytes, cancellable, NULL) &&
         read_bytes == size_bytes;
}

GBytes *sw_channel_receive(SwChannel *self, SwMessage *message, GCancellable *cancellable)
{
  if (!read_exactly(self, message, sizeof *message, cancellable) ||
      message->tail_bytes > MOST_TAIL_BYTES)
    return NULL;

  g_autofree char *tail = g_malloc0(message->tail_bytes + 1);
  if (!read_exactly(self, tail, message->tail_bytes, cancellable))
    return NULL;
  return g_bytes_new_take(g_steal_pointer(&tail), message->tail_bytes);
}

GError *sw_message_get_error(const SwMessage *message, GBytes *tail)
{
  g_autofree char *text = g_utf8_make_valid(g_bytes_get_data(tail, NULL), -1);

  return g_error_new_literal(SW_ERROR, message->code, text);
}
