#include "base/sw-embedded.h"
#include "program/sw-argless.h"
#include "program/sw-cache.h"
#include "program/sw-row.h"
#include "program/sw-signature.h"

/* An item or step function starts with this many parameters that its form supplies. */
#define LEADING_PARAMS 2

typedef struct {
  const SwCompute *compute;
  const SwSource *source;
  const char *prelude;
  SwSignature *signature;
} Inspection;

static char *get_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what)
{
  char text[1024] = "";

  clGetKernelArgInfo(kernel, index, what, sizeof text - 1, text, NULL);
  return g_utf8_make_valid(text, -1);
}

static char *unrename(const char *name)
{
  return g_utf8_make_valid(name + (g_str_has_prefix(name, SW_RENAMED) ? strlen(SW_RENAMED) : 0),
                           -1);
}

/* Drivers differ on whether they spell out qualifiers and `unsigned`. */
static char *tidy_type_name(const char *reported)
{
  g_autoptr(GRegex) extras = g_regex_new(
      "\\s*\\*.*|\\b(const|volatile|restrict|(__)?(global|constant|local|private))\\b\\s*", 0, 0,
      NULL);
  g_autofree char *name = g_strstrip(g_regex_replace_literal(extras, reported, -1, 0, "", 0, NULL));

  return g_str_has_prefix(name, "unsigned ") ? g_strconcat("u", name + strlen("unsigned "), NULL)
                                             : g_steal_pointer(&name);
}

static SwSpace get_space(cl_kernel kernel, cl_uint index, const char *type_name)
{
  cl_kernel_arg_address_qualifier address = 0;
  cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;

  clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof address, &address,
                     NULL);
  clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);

  /* Only images and pipes have an access qualifier. */
  if (access != CL_KERNEL_ARG_ACCESS_NONE ||
      g_regex_match_simple("^(image\\dd\\w*|sampler|queue)_t$", type_name, 0, 0))
    return SW_SPACE_UNSUPPORTED;
  return address == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? SW_SPACE_GLOBAL
         : address == CL_KERNEL_ARG_ADDRESS_CONSTANT ? SW_SPACE_CONSTANT
         : address == CL_KERNEL_ARG_ADDRESS_LOCAL    ? SW_SPACE_LOCAL
                                                     : SW_SPACE_VALUE;
}

/* Leaves the type's size 0 if only a probe can tell. */
static SwParam *read_param(cl_kernel kernel, cl_uint index)
{
  g_autofree char *name = get_info(kernel, index, CL_KERNEL_ARG_NAME);
  g_autofree char *type_name = get_info(kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  cl_kernel_arg_type_qualifier qualifier = 0;
  SwParam *param = g_new0(SwParam, 1);

  clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifier, &qualifier,
                     NULL);
  param->name = unrename(name);
  param->type_name = tidy_type_name(type_name);
  param->space = get_space(kernel, index, param->type_name);
  param->is_const = param->space == SW_SPACE_VALUE || param->space == SW_SPACE_CONSTANT ||
                    (qualifier & CL_KERNEL_ARG_TYPE_CONST);
  if (param->space == SW_SPACE_UNSUPPORTED || g_str_equal(param->type_name, "void"))
    param->type = sw_type_make(SW_SCALAR_UCHAR, 1);
  else
    sw_type_parse(param->type_name, &param->type);
  return param;
}

static gboolean is_marked(const Inspection *self, const char *mark, const char *name)
{
  if (!strstr(self->prelude, mark))
    return FALSE;

  g_autofree char *escaped = g_regex_escape_string(name, -1);
  g_autofree char *pattern = g_strdup_printf("^%s\\s+void\\s+%s\\s*\\(", mark, escaped);

  return g_regex_match_simple(pattern, self->source->text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static gboolean read_form(const Inspection *self, SwKernelInfo *info, cl_kernel kernel,
                          GError **error)
{
  g_autofree char *first = get_info(kernel, 0, CL_KERNEL_ARG_TYPE_NAME);
  g_autofree char *second = get_info(kernel, 1, CL_KERNEL_ARG_TYPE_NAME);
  g_autofree char *index_type = tidy_type_name(second);
  gboolean is_pointer = strchr(second, '*') != NULL;
  SwType index = sw_type_make(SW_SCALAR_ULONG, 1);

  /* A narrower index would wrap round, unnoticed, in a large job. */
  sw_type_parse(index_type, &index);
  gboolean is_index = *second && !is_pointer && index.width == 1 &&
                      (index.scalar == SW_SCALAR_ULONG || index.scalar == SW_SCALAR_LONG);

  info->form = strstr(first, "sw_item_context")   ? SW_FORM_ITEM
               : strstr(first, "sw_step_context") ? SW_FORM_STEP
                                                  : SW_FORM_PLAIN;
  if (info->form == SW_FORM_ITEM
          ? !is_index
          : info->form == SW_FORM_PLAIN && is_marked(self, "SW_ITEM", info->name))
    return sw_fail(error, SW_ERROR_INPUT, _("“%s” must start with (sw_item item, ulong index)."),
                   info->name);
  if (info->form == SW_FORM_STEP
          ? !is_pointer
          : info->form == SW_FORM_PLAIN && is_marked(self, "SW_STEP", info->name))
    return sw_fail(error, SW_ERROR_INPUT,
                   _("“%s” must start with (sw_step step, __global sw_state *state)."), info->name);
  return TRUE;
}

static gboolean read_kernel(const Inspection *self, SwKernelInfo *info, cl_kernel kernel,
                            GError **error)
{
  cl_device_id device = self->compute->device->handle;
  gsize required[3] = {0}, name_bytes = 0;
  cl_uint n_params = 0;

  if (!SW_CL(error, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof n_params, &n_params,
             NULL) ||
      !SW_CL(error, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
             sizeof required, required, NULL) ||
      (n_params > 0 &&
       !SW_CL(error, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, &name_bytes)))
    return FALSE;
  for (guint i = 0; i < 3; i++)
    info->required_local[i] = required[i];

  if (!read_form(self, info, kernel, error))
    return FALSE;

  g_autofree char *first_name = get_info(kernel, 0, CL_KERNEL_ARG_NAME);
  if (g_str_equal(first_name, SW_FILLER_PARAM))
    return TRUE;
  for (cl_uint i = info->form == SW_FORM_PLAIN ? 0 : LEADING_PARAMS; i < n_params; i++)
    g_ptr_array_add(info->params, read_param(kernel, i));
  return TRUE;
}

static gboolean read_kernels(const Inspection *self, cl_program program, GError **error)
{
  gsize length = 0;

  /* PoCL refuses the question for a program without kernels. */
  clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &length);
  g_autofree char *list = g_malloc0(length + 1);
  clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, length, list, NULL);

  g_auto(GStrv) names = g_strsplit(list, ";", -1);
  for (char **name = names; *name; name++) {
    if (g_str_equal(*name, SW_PROBE_KERNEL))
      continue;

    g_autofree char *own_name = unrename(*name);
    g_auto(cl_kernel) kernel = sw_program_create_kernel(program, *name, error);
    if (!kernel ||
        !read_kernel(self, sw_signature_add_kernel(self->signature, own_name), kernel, error))
      return FALSE;
  }
  return TRUE;
}

/* When a build with a probe fails, the user must hear of their own mistakes and not of its. */
static cl_program run_probe(const Inspection *self, SwProbe *probe, char *text, GError **error)
{
  g_autoptr(GError) cause = NULL;
  SwSource probed = {text, self->source->options};
  cl_program program = sw_probe_run(probe, self->compute, &probed, self->prelude, &cause);

  if (program)
    return program;
  if (cause->code == SW_ERROR_BUILD && !sw_probe_is_empty(probe)) {
    g_autoptr(SwProbe) nothing = sw_probe_new();
    g_auto(cl_program) alone =
        sw_probe_run(nothing, self->compute, self->source, self->prelude, error);

    if (!alone)
      return NULL;
    g_prefix_error(&cause, "%s\n",
                   _("The types of the kernel’s fields or arguments cannot be read."));
  }
  g_propagate_error(error, g_steal_pointer(&cause));
  return NULL;
}

static gboolean describe(const SwRow *row, const char *name, SwTableKind kind, gboolean is_list,
                         SwSchema **schema, GError **error)
{
  if (sw_row_get_size_bytes(row) == 0)
    return TRUE;
  *schema = sw_schema_new(name, kind, sw_row_get_size_bytes(row));
  (*schema)->ends_in_list = is_list;
  return sw_row_describe(row, *schema, error);
}

static gboolean read_kernels_and_structs(const Inspection *self, GError **error)
{
  g_autoptr(SwProbe) probe = sw_probe_new();
  g_autoptr(SwStructs) structs = sw_structs_find(self->source->text);
  g_autoptr(SwRow) record = sw_row_new(probe, structs, "sw_record", TRUE);
  g_autoptr(SwRow) result = sw_row_new(probe, structs, "sw_result", TRUE);
  g_autoptr(SwRow) state = sw_row_new(probe, structs, "sw_state", FALSE);
  g_auto(cl_program) program = run_probe(
      self, probe, sw_probe_is_empty(probe) ? self->source->text : structs->marked_text, error);
  SwSignature *signature = self->signature;

  if (!program)
    return FALSE;
  signature->record_bytes = sw_row_get_size_bytes(record);
  signature->state_bytes = sw_row_get_size_bytes(state);
  return read_kernels(self, program, error) &&
         describe(record, "records", SW_TABLE_RECORDS,
                  sw_source_mentions(self->source, "sw_emit_list"), &signature->record, error) &&
         describe(result, "results", SW_TABLE_INDEXED, FALSE, &signature->result, error);
}

/* The names of typedefs and structs are known only after one build, so they take a second. */
static gboolean read_aliases(const Inspection *self, GError **error)
{
  g_autoptr(SwProbe) probe = sw_probe_new();
  g_autoptr(GPtrArray) asked = g_ptr_array_new();

  for (guint i = 0; i < self->signature->kernels->len; i++) {
    const SwKernelInfo *info = self->signature->kernels->pdata[i];

    for (guint j = 0; j < info->params->len; j++) {
      SwParam *param = info->params->pdata[j];

      if (param->type.size_bytes == 0) {
        sw_probe_ask_type(probe, "1", param->type_name);
        g_ptr_array_add(asked, param);
      }
    }
  }
  if (asked->len == 0)
    return TRUE;

  g_auto(cl_program) program = run_probe(self, probe, self->source->text, error);
  for (guint i = 0; program && i < asked->len; i++) {
    SwProbeAnswer answer = sw_probe_get_answer(probe, i);
    SwParam *param = asked->pdata[i];

    param->type = answer.type;
    if (answer.is_array)
      param->type = (SwType){SW_SCALAR_UCHAR, answer.size_bytes, answer.size_bytes, TRUE};
    if (answer.size_bytes == 0)
      param->space = SW_SPACE_UNSUPPORTED;
  }
  return program != NULL;
}

static char *make_prelude(const SwSource *source)
{
  const char *header = sw_source_mentions(source, "SW_STEP")   ? sw_embedded_get("engine/step.h")
                       : sw_source_mentions(source, "SW_ITEM") ? sw_embedded_get("engine/item.h")
                                                               : "";

  return g_strconcat("#define SW_INSPECT\n", header, NULL);
}

static SwSignature *load_cached(const char *key)
{
  g_autoptr(GBytes) bytes = sw_cache_load(key);

  if (!bytes)
    return NULL;

  g_autoptr(GVariant) variant = g_variant_ref_sink(
      g_variant_new_from_bytes(G_VARIANT_TYPE(SW_SIGNATURE_VARIANT_TYPE), bytes, FALSE));
  return sw_signature_from_variant(variant);
}

SwSignature *sw_signature_inspect_uncached(const SwCompute *compute, const SwSource *source,
                                           GError **error)
{
  g_autofree char *prelude = make_prelude(source);
  g_autoptr(SwSignature) signature = sw_signature_new();
  g_autofree char *text = sw_argless_fill(source->text);
  Inspection self = {compute, &(SwSource){text, source->options}, prelude, signature};

  if (!read_kernels_and_structs(&self, error) || !read_aliases(&self, error))
    return NULL;
  return g_steal_pointer(&signature);
}

SwSignature *sw_signature_inspect(const SwCompute *compute, const SwSource *source, GError **error)
{
  g_autofree char *prelude = make_prelude(source);
  g_autofree char *purpose = g_strconcat(SW_SIGNATURE_VARIANT_TYPE, prelude, NULL);
  g_autofree char *key = sw_program_make_key(compute, source, purpose);
  SwSignature *signature = load_cached(key);

  if (signature || !(signature = sw_signature_inspect_uncached(compute, source, error)))
    return signature;

  g_autoptr(GVariant) variant = g_variant_ref_sink(sw_signature_to_variant(signature));
  g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(variant);
  sw_cache_store(key, bytes);
  return signature;
}
