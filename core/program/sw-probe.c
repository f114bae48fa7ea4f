#include "program/sw-probe.h"

#include "base/sw-embedded.h"

/* As kernels/engine/probe.h writes it. */
typedef struct {
  cl_uint size_bytes;
  cl_uint offset_bytes;
  cl_uint alignment_bytes;
  cl_uint code; /* scalar * 100 + width, or 0 */
  cl_uint is_array;
} RawAnswer;

struct SwProbe {
  GString *body;
  guint n_questions;
  RawAnswer *answers;
};

SwProbe *sw_probe_new(void)
{
  SwProbe *self = g_new0(SwProbe, 1);

  self->body = g_string_new(NULL);
  return self;
}

void sw_probe_free(SwProbe *self)
{
  g_string_free(self->body, TRUE);
  g_free(self->answers);
  g_free(self);
}

guint sw_probe_ask_type(SwProbe *self, const char *condition, const char *type_name)
{
  g_string_append_printf(self->body, "#if %s\nSW_ANSWER(%u, %s, %s, 0, 0)\n#endif\n", condition,
                         self->n_questions, type_name, type_name);
  return self->n_questions++;
}

guint sw_probe_ask_field(SwProbe *self, const char *condition, const char *struct_type,
                         const char *path, guint ranks)
{
  g_autofree char *field = g_strdup_printf("((%s *)0)->%s", struct_type, path);

  g_string_append_printf(self->body, "#if %s\nSW_ANSWER(%u, %s, %s", condition, self->n_questions,
                         field, field);
  for (guint i = 0; i < ranks; i++)
    g_string_append(self->body, "[0]");
  g_string_append_printf(self->body, ", __builtin_offsetof(%s, %s), %d)\n#endif\n", struct_type,
                         path, ranks > 0);
  return self->n_questions++;
}

gboolean sw_probe_is_empty(const SwProbe *self)
{
  return self->n_questions == 0;
}

static gboolean launch(SwProbe *self, const SwCompute *compute, cl_program program, GError **error)
{
  gsize size_bytes = self->n_questions * sizeof(RawAnswer), one = 1;
  cl_int status = CL_SUCCESS;

  self->answers = g_malloc0(size_bytes);
  g_auto(cl_mem) buffer =
      clCreateBuffer(compute->context, CL_MEM_COPY_HOST_PTR, size_bytes, self->answers, &status);
  if (!sw_cl_check(status, "clCreateBuffer", error))
    return FALSE;

  g_auto(cl_kernel) kernel = sw_program_create_kernel(program, SW_PROBE_KERNEL, error);
  return kernel && SW_CL(error, clSetKernelArg, kernel, 0, sizeof buffer, &buffer) &&
         SW_CL(error, clEnqueueNDRangeKernel, compute->queue, kernel, 1, NULL, &one, &one, 0, NULL,
               NULL) &&
         SW_CL(error, clEnqueueReadBuffer, compute->queue, buffer, CL_TRUE, 0, size_bytes,
               self->answers, 0, NULL, NULL);
}

cl_program sw_probe_run(SwProbe *self, const SwCompute *compute, const SwSource *source,
                        const char *prelude, GError **error)
{
  SwBuildParams params = {.prelude = prelude, .options = "-cl-kernel-arg-info", .no_cache = TRUE};

  if (sw_probe_is_empty(self))
    return sw_program_build(compute, source, &params, error);

  /* Part of the source and not an epilogue, because a field's name may be one of its macros. */
  g_autofree char *text =
      g_strdup_printf("%s\nSW_PROBE_BEGIN\n%s}\n", source->text, self->body->str);
  g_autofree char *both = g_strconcat(sw_embedded_get("engine/probe.h"), prelude, NULL);
  params.prelude = both;

  g_auto(cl_program) program =
      sw_program_build(compute, &(SwSource){text, source->options}, &params, error);
  return program && launch(self, compute, program, error) ? g_steal_pointer(&program) : NULL;
}

SwProbeAnswer sw_probe_get_answer(const SwProbe *self, guint question)
{
  RawAnswer raw = self->answers[question];
  SwType bytes = {SW_SCALAR_UCHAR, raw.size_bytes, raw.size_bytes, TRUE};

  return (SwProbeAnswer){
      .is_reached = raw.alignment_bytes > 0,
      .type = raw.code ? sw_type_make(raw.code / 100, raw.code % 100) : bytes,
      .size_bytes = raw.size_bytes,
      .offset_bytes = raw.offset_bytes,
      .alignment_bytes = raw.alignment_bytes,
      .is_array = raw.code && raw.is_array,
  };
}
