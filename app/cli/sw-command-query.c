/* The commands that ask what there is to run on and to run: `devices` and `jobs`. */

#include "base/sw-size.h"
#include "input/sw-reader.h"
#include "run/sw-query.h"
#include "sw-request.h"

static const char *or_empty(const char *text)
{
  return text ? text : "";
}

/* Takes `value`. */
static void add_fact(GPtrArray *listing, const char *name, char *value, const char *source)
{
  g_autofree char *text =
      source && *source ? g_strdup_printf("%s (%s)", value, source) : g_strdup(value);

  sw_listing_add(listing, name, text, NULL);
  g_free(value);
}

static char *describe_answer(SwAnswer answer)
{
  return g_strdup(answer == SW_ANSWER_YES  ? _("yes")
                  : answer == SW_ANSWER_NO ? _("no")
                                           : _("unknown"));
}

static void print_device(const SwDevice *device, gboolean is_default)
{
  g_autoptr(GPtrArray) listing = sw_listing_new();
  g_autofree char *memory = g_format_size_full(device->memory_bytes, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *buffer = g_format_size_full(device->max_buffer_bytes, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *warning = sw_device_get_warning(device);

  printf("%s  %s%s\n", device->id, device->name, is_default ? _(" (default)") : "");
  add_fact(listing, _("Platform"), g_strdup(device->platform), device->driver_version);
  add_fact(listing, _("Size"),
           g_strdup_printf(_("%u compute units, %s of memory, buffers up to %s"),
                           device->compute_units, memory, buffer),
           NULL);
  add_fact(listing, _("Run-time limit"),
           device->limit_ms > 0 ? sw_format_duration(device->limit_ms / 1000)
                                : describe_answer(device->has_limit),
           device->limit_source);
  add_fact(listing, _("Drives a display"), describe_answer(device->has_display),
           device->display_source);
  if (device->same_as)
    sw_listing_add(listing, _("Same device as"), device->same_as, NULL);
  if (warning)
    sw_listing_add(listing, _("Warning"), warning, NULL);
  sw_listing_print(listing, "  ");
}

SwExit sw_command_devices(const SwCommand *self, GStrv args)
{
  gboolean wants_json = FALSE;
  const GOptionEntry entries[] = {SW_JSON_OPTION(&wants_json), G_OPTION_ENTRY_NULL};
  const GOptionEntry *const all[] = {entries, NULL};
  g_autoptr(GError) error = NULL;
  g_auto(GStrv) operands = sw_command_parse(self, args, all, NULL, &error);
  g_autoptr(GPtrArray) devices = operands ? sw_query_devices(NULL, &error) : NULL;
  g_autofree char *json = devices && wants_json ? sw_device_list_to_json(devices) : NULL;
  const SwDevice *chosen;

  if (!devices)
    return sw_cli_fail(error);
  if (json)
    puts(json);
  /* Having no device is an answer, and its error says what to install. */
  if (!(chosen = sw_device_choose(devices, NULL, &error)))
    sw_cli_say("%s", error->message);
  for (guint i = 0; !json && i < devices->len; i++) {
    if (i > 0)
      putchar('\n');
    print_device(devices->pdata[i], chosen && devices->pdata[i] == chosen);
  }
  return SW_EXIT_OK;
}

static gboolean print_builtins(GError **error)
{
  g_auto(GStrv) names = sw_job_list_builtins();
  g_autoptr(GPtrArray) listing = sw_listing_new();

  for (GStrv name = names; *name; name++) {
    g_autoptr(SwJob) job = sw_job_open(*name, error);
    if (!job)
      return FALSE;
    sw_listing_add(listing, *name, or_empty(sw_job_get(job, "description")), NULL);
  }
  sw_listing_print(listing, "");
  return TRUE;
}

static void add_argument(GPtrArray *listing, const SwJob *job, const char *name, const char *hint,
                         const char *meaning)
{
  const char *value = sw_job_get_value(job, name);
  g_autofree char *option = g_strdup_printf("--set %s=%s", name, value ? value : hint);

  sw_listing_add(listing, option, meaning, sw_job_get_help(job, name), NULL);
}

static void print_kernel(const SwJob *job, const SwKernelInfo *kernel)
{
  static const char *const forms[] = {[SW_FORM_PLAIN] = N_("plain form"),
                                      [SW_FORM_ITEM] = N_("item form"),
                                      [SW_FORM_STEP] = N_("step form")};
  static const struct {
    const char *qualifier, *hint;
  } spaces[] = {
      [SW_SPACE_VALUE] = {"", "VALUE"},
      [SW_SPACE_GLOBAL] = {"__global ", "@FILE|zeros:COUNT"},
      [SW_SPACE_CONSTANT] = {"__constant ", "@FILE"},
      [SW_SPACE_LOCAL] = {"__local ", "local:COUNT"},
      [SW_SPACE_UNSUPPORTED] = {"", N_("(not supported)")},
  };
  g_autoptr(GPtrArray) listing = sw_listing_new();

  printf(_("\nKernel %s (%s)\n"), kernel->name, _(forms[kernel->form]));
  for (guint i = 0; i < kernel->params->len; i++) {
    const SwParam *param = kernel->params->pdata[i];
    gboolean is_input = param->space == SW_SPACE_GLOBAL && param->is_const;
    const char *qualifier = spaces[param->space].qualifier;
    g_autofree char *type = g_strconcat(qualifier, is_input ? "const " : "", param->type_name,
                                        *qualifier ? " *" : "", NULL);
    add_argument(listing, job, param->name, is_input ? "@FILE" : _(spaces[param->space].hint),
                 type);
  }
  sw_listing_print(listing, "  ");
}

static gboolean print_job(const SwJob *job, GError **error)
{
  const char *reader_name = sw_job_get(job, "reader"), *chosen = sw_job_get(job, "kernel");
  const SwReader *reader = reader_name ? sw_reader_find(reader_name) : NULL;
  const char *size = sw_job_get(job, "size"), *description = sw_job_get(job, "description");
  g_autofree char *size_option = g_strconcat("--size ", size ? size : "X[,Y[,Z]]", NULL);
  g_autoptr(GPtrArray) heading = sw_listing_new();
  g_autoptr(GPtrArray) listing = sw_listing_new();
  g_autoptr(SwSignature) signature = NULL;

  /* A reader's settings stand in for its kernel's arguments. */
  if (!reader && !(signature = sw_query_signature(job, NULL, NULL, error)))
    return FALSE;
  sw_listing_add(heading, description ? description : sw_job_get_origin(job), NULL);
  sw_listing_print(heading, "");
  sw_listing_add(listing, size_option, or_empty(sw_job_get(job, "size-label")), NULL);
  for (const SwReaderSetting *setting = reader ? reader->settings : NULL; setting && setting->name;
       setting++)
    add_argument(listing, job, setting->name, setting->is_file ? "@FILE" : "VALUE",
                 _(setting->description));
  sw_listing_print(listing, "  ");
  for (guint i = 0; signature && i < signature->kernels->len; i++) {
    const SwKernelInfo *kernel = signature->kernels->pdata[i];
    if (!chosen || g_str_equal(chosen, kernel->name))
      print_kernel(job, kernel);
  }
  return TRUE;
}

SwExit sw_command_jobs(const SwCommand *self, GStrv args)
{
  g_auto(GStrv) defines = NULL;
  g_auto(GStrv) include_dirs = NULL;
  const GOptionEntry entries[] = {SW_BUILD_OPTIONS(&defines, &include_dirs), G_OPTION_ENTRY_NULL};
  const GOptionEntry *const all[] = {entries, NULL};
  g_autoptr(GError) error = NULL;
  g_auto(GStrv) operands = sw_command_parse(self, args, all, NULL, &error);
  g_autoptr(SwJob) job = NULL;

  if (operands && !*operands)
    return print_builtins(&error) ? SW_EXIT_OK : sw_cli_fail(error);
  if (!operands || !(job = sw_job_open(*operands, &error)))
    return sw_cli_fail(error);
  sw_request_add_build_options(job, defines, include_dirs);
  return print_job(job, &error) ? SW_EXIT_OK : sw_cli_fail(error);
}
