#include "api/sw-api-program.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define FIRST_LINE "#line 1\n"

gboolean sw_api_read_range(SwRange *range, cl_uint dims, const size_t *offset, const size_t *global,
                           const size_t *local, GError **error)
{
  if (dims < 1 || dims > 3 || !global)
    return sw_fail(error, SW_ERROR_INPUT, _("A range needs a size in 1, 2 or 3 dimensions."));

  *range = (SwRange){dims, {1, 1, 1}, {1, 1, 1}, {0}};
  for (guint d = 0; d < dims; d++) {
    range->size[d] = global[d];
    range->local[d] = local ? local[d] : 0;
    range->offset[d] = offset ? offset[d] : 0;
    if (local && local[d] == 0)
      return sw_fail(error, SW_ERROR_INPUT, _("A local size cannot be 0."));
    if (range->offset[d] > G_MAXSIZE - global[d])
      return sw_fail(error, SW_ERROR_INPUT, _("The offset and the size add up to too much."));
  }
  return TRUE;
}

/* Empty for a program that was not created from source. */
static char *get_source(cl_program program)
{
  size_t length = 0;

  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &length);

  char *text = g_malloc0(length + 1);
  if (length > 0)
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, length, text, NULL);
  return text;
}

static char *get_options(cl_program program, cl_device_id device)
{
  size_t length = 0;

  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, 0, NULL, &length);

  char *text = g_malloc0(length + 1);
  if (length > 0)
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, length, text, NULL);
  return text;
}

/* The caller's own text, or NULL if this is not one of our programs. */
static const char *skip_prelude(const char *text, SwRange *fixed)
{
  const char *rest = sw_plain_prelude_parse(text, fixed);

  return rest && g_str_has_prefix(rest, FIRST_LINE) ? rest + strlen(FIRST_LINE) : NULL;
}

/* The driver reads included files, so anything might be in them. */
static void look(SwSight *sight, const char *text)
{
  SwSource source = {.text = (char *)text};
  SwSight seen = sw_sight_make(&source);
  gboolean includes = sw_source_mentions(&source, "include");

  sight->sees_groups = sight->sees_groups || seen.sees_groups || includes;
  sight->sees_range = sight->sees_range || seen.sees_range || includes;
}

gboolean sw_api_program_read(SwApiProgram *self, cl_kernel kernel, cl_device_id device,
                             GError **error)
{
  cl_program program;

  if (!kernel ||
      clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL) != CL_SUCCESS)
    return sw_fail(error, SW_ERROR_INPUT, _("The kernel is not valid."));

  g_autofree char *text = get_source(program);
  const char *own = skip_prelude(text, &self->fixed);
  if (!own)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The kernel’s program was not built by slicewatch_build_program()."));

  /* Quotes and paths in options are not the strings and comments that they look like. */
  g_autofree char *options = g_strdelimit(get_options(program, device), "\"'/", ' ');
  self->sight = (SwSight){0};
  look(&self->sight, own);
  look(&self->sight, options);
  return TRUE;
}

static cl_int read_fixed(SwRange *range, const SlicewatchRange *given)
{
  guint64 groups[3];

  if (!sw_api_read_range(range, given->dims, given->offset, given->global, given->local, NULL))
    return CL_INVALID_VALUE;
  for (guint d = 0; d < 3; d++) {
    if (range->local[d] > range->size[d])
      return CL_INVALID_VALUE;
    groups[d] = range->size[d] / range->local[d];
  }
  return sw_extent_count(groups) <= SW_RANGE_MAX_GROUPS ? CL_SUCCESS : CL_INVALID_VALUE;
}

typedef struct {
  cl_context context;
  cl_uint n_devices;
  const cl_device_id *devices;
  const char *options;
} Build;

/* `*program` is set even if the build fails, unless no program could be created. */
static cl_int build(const Build *self, const char **parts, cl_uint n_parts, cl_program *program)
{
  cl_int status;

  *program = clCreateProgramWithSource(self->context, n_parts, parts, NULL, &status);
  return status != CL_SUCCESS
             ? status
             : clBuildProgram(*program, self->n_devices, self->devices, self->options, NULL, NULL);
}

static cl_int build_sliceable(const Build *self, const char *own, const SwRange *fixed,
                              cl_program *program)
{
  g_autofree char *prelude = sw_plain_prelude_new(fixed, FALSE);
  const char *parts[] = {prelude, FIRST_LINE, own};
  cl_int status = build(self, parts, G_N_ELEMENTS(parts), program);
  g_auto(cl_program) bare = NULL;

  /* NVIDIA's log ignores #line, so an error of the caller's own is shown on their text alone. */
  if (status == CL_BUILD_PROGRAM_FAILURE && build(self, &own, 1, &bare) == status) {
    clReleaseProgram(*program);
    *program = g_steal_pointer(&bare);
  }
  return status;
}

cl_int slicewatch_build_program(cl_program *program, cl_uint n_devices, const cl_device_id *devices,
                                const char *options, const SlicewatchRange *only_range)
{
  Build how = {NULL, n_devices, devices, options};
  SwRange range, earlier;
  cl_int status = only_range ? read_fixed(&range, only_range) : CL_SUCCESS;

  if (!program || !*program)
    return CL_INVALID_PROGRAM;
  if (status == CL_SUCCESS)
    status = clGetProgramInfo(*program, CL_PROGRAM_CONTEXT, sizeof how.context, &how.context, NULL);
  if (status != CL_SUCCESS)
    return status;

  g_autofree char *text = get_source(*program);
  if (!*text)
    return CL_INVALID_OPERATION;

  /* A program may be built again, and a byte-order mark is only allowed at the very start. */
  const char *own = skip_prelude(text, &earlier);
  if (!own)
    own = g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;

  cl_program built = NULL;
  status = build_sliceable(&how, own, only_range ? &range : NULL, &built);
  if (built) {
    clReleaseProgram(*program);
    *program = built;
  }
  return status;
}
