#include "program/sw-program.h"

#include "program/sw-cache.h"
#include "program/sw-includes.h"
#include "program/sw-lexer.h"
#include "sw-config.h"

/* Asked for a binary, PoCL first compiles every kernel, whether or not it will ever run. Past this
 * many, its own slower cache is the better bargain. */
#define MOST_KERNELS_TO_COMPILE 8

/* Appends a pragma for each macro that the source defines or undefines, but for those in SW_. */
static void append_macro_pragmas(GString *out, const char *text, const char *pragma)
{
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  SwLexer lexer = sw_lexer_make(text);

  for (SwToken token; (token = sw_lexer_next(&lexer)).kind != SW_TOKEN_END;) {
    if (token.kind != SW_TOKEN_DIRECTIVE)
      continue;

    SwLexer words = sw_lexer_enter(token);
    SwToken word = sw_lexer_next(&words), name = sw_lexer_next(&words);

    if ((sw_token_is(word, "define") || sw_token_is(word, "undef")) && name.kind == SW_TOKEN_NAME &&
        strncmp(name.start, "SW_", 3) != 0 && g_hash_table_add(names, sw_token_dup(name)))
      g_string_append_printf(out, "#pragma %s(\"%.*s\")\n", pragma, (int)(name.end - name.start),
                             name.start);
  }
}

static SwSource *assemble(const SwSource *source, const SwBuildParams *params)
{
  SwSource *whole = g_new0(SwSource, 1);
  GString *text = g_string_new(NULL);

  if (params->prelude) {
    sw_append_line_mark(text, 1, "<prelude>");
    g_string_append_printf(text, "%s\n", params->prelude);
  }
  /* Saved and restored rather than undefined, since drivers define built-in functions as macros. */
  if (params->epilogue)
    append_macro_pragmas(text, source->text, "push_macro");
  g_string_append_printf(text, "%s\n", source->text);
  if (params->epilogue) {
    append_macro_pragmas(text, source->text, "pop_macro");
    sw_append_line_mark(text, 1, "<epilogue>");
    g_string_append_printf(text, "%s\n", params->epilogue);
  }
  whole->text = g_string_free(text, FALSE);

  /* Nobody sees the warnings of a build that succeeds, yet drivers print a count of them. */
  whole->options = g_strjoin(" ", strstr(source->options, "-Werror") ? "" : "-w", source->options,
                             params->options, NULL);
  g_strstrip(whole->options);
  return whole;
}

char *sw_program_make_key(const SwCompute *compute, const SwSource *source, const char *purpose)
{
  const SwDevice *device = compute->device;
  char version[256] = "";

  /* PoCL names the processor's instruction set only here. */
  clGetDeviceInfo(device->handle, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);

  const char *parts[] = {SW_VERSION,   purpose, device->platform, device->driver_version,
                         device->name, version, source->options,  source->text};
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
    g_checksum_update(checksum, (const guchar *)parts[i], (gssize)strlen(parts[i]) + 1);
  return g_strdup(g_checksum_get_string(checksum));
}

static cl_program load_binary(const SwCompute *compute, const char *key, const char *options)
{
  g_autoptr(GBytes) binary = sw_cache_load(key);
  const cl_device_id *device = &compute->device->handle;
  gsize length = 0;

  if (!binary)
    return NULL;

  const guchar *data = g_bytes_get_data(binary, &length);
  g_auto(cl_program) program =
      clCreateProgramWithBinary(compute->context, 1, device, &length, &data, NULL, NULL);

  if (!program || clBuildProgram(program, 1, device, options, NULL, NULL) != CL_SUCCESS)
    return NULL;
  return g_steal_pointer(&program);
}

static void store_binary(const SwCompute *compute, cl_program program, const char *key)
{
  cl_uint n_devices = 0;
  gsize length = 0, n_kernels = 0;
  guchar *data = NULL;

  clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof n_kernels, &n_kernels, NULL);
  if (compute->device->compiles_at_launch && n_kernels > MOST_KERNELS_TO_COMPILE)
    return;

  /* Drivers disagree on how binaries are listed when only some of the devices were built for. */
  clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof n_devices, &n_devices, NULL);
  if (n_devices == 1)
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof length, &length, NULL);
  if (length == 0)
    return;

  data = g_malloc(length);
  g_autoptr(GBytes) binary = g_bytes_new_take(data, length);
  if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data, &data, NULL) == CL_SUCCESS)
    sw_cache_store(key, binary);
}

static void report_failure(cl_program program, cl_device_id device, const char *text,
                           GError **error)
{
  gsize length = 0;

  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);

  g_autofree char *log = g_malloc0(length + 1);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, length, log, NULL);

  g_autofree char *tidied = sw_diagnostics_tidy(log, text);
  g_set_error(error, SW_ERROR, SW_ERROR_BUILD, "%s\n%s", _("The kernel does not compile."), tidied);
}

static cl_program compile(const SwCompute *compute, const SwSource *whole, GError **error)
{
  cl_device_id device = compute->device->handle;
  const char *text = whole->text;
  cl_int status = CL_SUCCESS;
  g_auto(cl_program) program = clCreateProgramWithSource(compute->context, 1, &text, NULL, &status);

  if (!sw_cl_check(status, "clCreateProgramWithSource", error))
    return NULL;

  status = clBuildProgram(program, 1, &device, whole->options, NULL, NULL);
  /* NVIDIA answers a link error, such as a call to an undefined function, with the second. */
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY)
    report_failure(program, device, text, error);
  else if (sw_cl_check(status, "clBuildProgram", error))
    return g_steal_pointer(&program);
  return NULL;
}

cl_program sw_program_build(const SwCompute *compute, const SwSource *source,
                            const SwBuildParams *params, GError **error)
{
  g_autoptr(SwSource) whole = assemble(source, params);

  if (params->no_cache)
    return compile(compute, whole, error);

  g_autofree char *key = sw_program_make_key(compute, whole, "binary");
  cl_program program = load_binary(compute, key, whole->options);

  if (!program && (program = compile(compute, whole, error)))
    store_binary(compute, program, key);
  return program;
}

cl_kernel sw_program_create_kernel(cl_program program, const char *name, GError **error)
{
  g_autofree char *renamed = g_strconcat(SW_RENAMED, name, NULL);
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(program, name, &status);

  if (status == CL_INVALID_KERNEL_NAME)
    kernel = clCreateKernel(program, renamed, &status);
  return sw_cl_check(status, "clCreateKernel", error) ? kernel : NULL;
}
