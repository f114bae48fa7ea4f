#include "run/sw-runner.h"

#include <stdio.h>

#include "forms/sw-forms.h"
#include "run/sw-process.h"
#include "sw-config.h"

static const struct {
  gboolean (*settle)(SwPlan *plan, const SwCompute *compute, gboolean is_shared, GError **error);
  gboolean (*run)(SwWorker *worker, GError **error);
} forms[] = {
    [SW_FORM_PLAIN] = {sw_plain_form_settle, sw_plain_form_run},
    [SW_FORM_ITEM] = {sw_item_form_settle, sw_item_form_run},
    [SW_FORM_STEP] = {sw_step_form_settle, sw_step_form_run},
};

/* Nothing here is ever freed: taking a driver down is slow, and after a lost launch may hang. */
typedef struct {
  SwChannel *channel;
  SwInbox *inbox;
  SwMessage request;
  char *folder;
  GStrv device_ids;
  SwJob *job;
  GPtrArray *devices;
  GPtrArray *chosen;
  SwCompute *compute;
  SwPlan *plan;
  SwWorker *worker;
} Runner;

static gboolean read_request(Runner *self, GError **error)
{
  g_autoptr(GBytes) tail = sw_channel_receive(self->channel, &self->request, NULL);
  g_autoptr(GVariant) job = NULL;
  g_autofree char *version = NULL;

  if (!tail)
    return sw_fail(error, SW_ERROR_CANCELLED, _("The run was cancelled."));
  self->inbox = sw_inbox_new(self->channel);

  g_autoptr(GVariant) request =
      g_variant_new_from_bytes(G_VARIANT_TYPE(SW_REQUEST_TYPE), tail, FALSE);
  g_variant_get(request, "(s^ay^asmv)", &version, &self->folder, &self->device_ids, &job);
  if (!g_str_equal(version, SW_VERSION))
    return sw_fail(error, SW_ERROR_DEVICE,
                   _("slicewatch-cli is of another version than this program. If Slicewatch was "
                     "upgraded, start it again."));
  return !job || (self->job = sw_job_from_variant(job, error)) != NULL;
}

/* One physical device is used once, however it is named. */
static void choose(Runner *self, SwDevice *device)
{
  const char *physical = device->same_as ? device->same_as : device->id;

  for (guint i = 0; i < self->chosen->len; i++) {
    const SwDevice *other = self->chosen->pdata[i];
    if (g_str_equal(physical, other->same_as ? other->same_as : other->id))
      return;
  }
  g_ptr_array_add(self->chosen, device);
}

static gboolean choose_devices(Runner *self, GError **error)
{
  self->chosen = g_ptr_array_new();
  for (char **id = self->device_ids; *id || self->chosen->len == 0; id += *id != NULL) {
    gboolean is_all = g_strcmp0(*id, "all") == 0;
    SwDevice *device = sw_device_choose(self->devices, is_all ? NULL : *id, error);

    if (!device)
      return FALSE;
    choose(self, device);
    for (guint i = 0; is_all && i < self->devices->len; i++)
      if (!((SwDevice *)self->devices->pdata[i])->same_as)
        choose(self, self->devices->pdata[i]);
  }
  return TRUE;
}

static void send_devices(Runner *self, GPtrArray *devices)
{
  g_autofree char *json = sw_device_list_to_json(devices);

  sw_channel_send(self->channel, (SwMessage){.kind = SW_MESSAGE_DEVICES}, json, strlen(json));
}

static gboolean inspect(Runner *self, GError **error)
{
  g_autoptr(SwSignature) signature = sw_plan_inspect(self->job, self->compute, error);

  if (signature)
    sw_channel_send_variant(self->channel, (SwMessage){.kind = SW_MESSAGE_SIGNATURE},
                            g_variant_new_variant(sw_signature_to_variant(signature)));
  return signature != NULL;
}

static gboolean check_divisible(const Runner *self, GError **error)
{
  const SwManifest *manifest = self->plan->manifest;

  if (manifest->indivisible && (self->chosen->len > 1 || manifest->n_shards > 1))
    return sw_fail(error, SW_ERROR_INPUT, "%s", manifest->indivisible);
  return TRUE;
}

static gboolean make_plan(Runner *self, GError **error)
{
  const SwOpen *open = &self->request.open;

  if (!(self->plan = sw_plan_new(self->job, self->compute, error)))
    return FALSE;

  SwManifest *manifest = self->plan->manifest;
  manifest->max_results = open->max_results;
  manifest->shard = open->shard;
  manifest->n_shards = MAX(open->n_shards, 1);
  return forms[self->plan->form].settle(self->plan, self->compute,
                                        self->chosen->len > 1 || open->n_shards > 1, error) &&
         check_divisible(self, error);
}

static gboolean check(Runner *self, GError **error)
{
  if (!make_plan(self, error))
    return FALSE;
  sw_channel_send(self->channel, (SwMessage){.kind = SW_MESSAGE_READY}, NULL, 0);
  return TRUE;
}

static gboolean create_run(Runner *self, GError **error)
{
  return make_plan(self, error) && sw_plan_save(self->plan, self->folder, error);
}

static gboolean load_run(Runner *self, GError **error)
{
  return (self->plan = sw_plan_load(self->folder, error)) != NULL &&
         sw_plan_check_device(self->plan, self->compute->device, error) &&
         check_divisible(self, error);
}

static gboolean work(Runner *self, GError **error)
{
  gboolean succeeded;

  sw_channel_send(self->channel, (SwMessage){.kind = SW_MESSAGE_READY}, NULL, 0);
  self->worker = sw_worker_new(self->channel, self->inbox, &self->request.open, self->folder,
                               self->plan, self->compute);
  do
    succeeded = forms[self->plan->form].run(self->worker, error);
  while (succeeded && sw_worker_await_work(self->worker));
  sw_worker_drain(self->worker);
  return succeeded;
}

static gboolean serve(Runner *self, GError **error)
{
  if (!read_request(self, error))
    return FALSE;
  /* Before the driver starts its threads, which inherit it. */
  if (self->request.kind == SW_MESSAGE_OPEN && self->request.open.gives_way)
    sw_process_give_way();

  self->devices = sw_device_discover();
  if (self->request.kind == SW_MESSAGE_LIST_DEVICES) {
    send_devices(self, self->devices);
    return TRUE;
  }
  if (!choose_devices(self, error))
    return FALSE;
  if (self->request.kind == SW_MESSAGE_OPEN)
    send_devices(self, self->chosen);
  if (!(self->compute = sw_compute_new(self->chosen->pdata[0], NULL, error)))
    return FALSE;
  if (self->request.kind == SW_MESSAGE_INSPECT)
    return inspect(self, error);
  if (self->request.kind == SW_MESSAGE_CHECK)
    return check(self, error);
  return (self->job ? create_run(self, error) : load_run(self, error)) && work(self, error);
}

int sw_runner_main(void)
{
  g_autoptr(GError) error = NULL;
  Runner self = {0};

  sw_process_become_runner();
  /* NVIDIA's driver opens 8 work queues by default, which is a fifth of a small job's time. Two for
   * slices and one for transfers are enough. */
  g_setenv("CUDA_DEVICE_MAX_CONNECTIONS", "3", FALSE);
  /* A kernel's printf() goes through this buffer, and a runner ends without flushing it. */
  setvbuf(stdout, NULL, _IOLBF, 0);

  if (!(self.channel = sw_channel_new(SW_CHANNEL_FD, NULL))) {
    g_printerr(_("%s is only for Slicewatch’s own use.\n"), SW_RUNNER_ARGUMENT);
    return 2;
  }
  if (!serve(&self, &error))
    sw_channel_send_failure(self.channel, error);
  fflush(stdout);
  _Exit(error != NULL);
}
