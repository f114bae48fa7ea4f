#include "run/sw-query.h"

#include "run/sw-process.h"

/* The tail of the runner's one answer. */
static GBytes *ask(SwMessageKind question, const char *const *ids, const SwJob *job,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr(SwProcess) process =
      sw_process_start((SwMessage){.kind = question}, NULL, ids, job, error);
  SwMessage answer;

  if (!process)
    return NULL;

  g_autoptr(GBytes) tail = sw_channel_receive(process->channel, &answer, cancellable);
  if (tail && answer.kind != SW_MESSAGE_FAILED)
    return g_steal_pointer(&tail);
  if (tail)
    g_propagate_error(error, sw_message_get_error(&answer, tail));
  else if (g_cancellable_is_cancelled(cancellable))
    g_set_error(error, SW_ERROR, SW_ERROR_CANCELLED, _("The question was cancelled."));
  else
    g_set_error(error, SW_ERROR, SW_ERROR_DEVICE, _("The OpenCL driver crashed."));
  return NULL;
}

GPtrArray *sw_query_devices(GCancellable *cancellable, GError **error)
{
  g_autoptr(GBytes) json = ask(SW_MESSAGE_LIST_DEVICES, NULL, NULL, cancellable, error);

  return json ? sw_device_list_from_json(g_bytes_get_data(json, NULL), error) : NULL;
}

SwSignature *sw_query_signature(const SwJob *job, const char *device_id, GCancellable *cancellable,
                                GError **error)
{
  const char *ids[] = {device_id, NULL};
  g_autoptr(GBytes) tail = ask(SW_MESSAGE_INSPECT, ids, job, cancellable, error);

  if (!tail)
    return NULL;

  g_autoptr(GVariant) boxed = g_variant_new_from_bytes(G_VARIANT_TYPE_VARIANT, tail, FALSE);
  g_autoptr(GVariant) variant = g_variant_get_variant(boxed);
  SwSignature *signature = sw_signature_from_variant(variant);
  if (!signature)
    g_set_error(error, SW_ERROR, SW_ERROR_DEVICE, _("The OpenCL driver crashed."));
  return signature;
}

gboolean sw_query_check(const SwJob *job, const char *const *device_ids, GCancellable *cancellable,
                        GError **error)
{
  g_autoptr(GBytes) tail = ask(SW_MESSAGE_CHECK, device_ids, job, cancellable, error);

  return tail != NULL;
}
