#include "job/sw-planner.h"

static void clear_binding(gpointer data)
{
  SwBinding *binding = data;

  sw_param_clear(&binding->param);
  g_bytes_unref(binding->value);
}

static void free_stage(gpointer data)
{
  SwStage *stage = data;

  g_free(stage->kernel);
  g_array_unref(stage->bindings);
  g_free(stage);
}

static void free_buffer(gpointer data)
{
  SwBuffer *buffer = data;

  g_free(buffer->name);
  g_bytes_unref(buffer->contents);
  g_free(buffer);
}

SwPlan *sw_plan_new_empty(void)
{
  SwPlan *self = g_new0(SwPlan, 1);

  self->stages = g_ptr_array_new_with_free_func(free_stage);
  self->buffers = g_ptr_array_new_with_free_func(free_buffer);
  self->repeat = 1;
  self->flag = self->record_table = self->result_table = -1;
  self->swaps = g_array_new(FALSE, FALSE, sizeof(guint));
  self->settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void sw_plan_free(SwPlan *self)
{
  g_clear_pointer(&self->manifest, sw_manifest_free);
  g_clear_pointer(&self->source, sw_source_free);
  g_ptr_array_unref(self->stages);
  g_ptr_array_unref(self->buffers);
  g_array_unref(self->swaps);
  g_hash_table_unref(self->settings);
  g_free(self->reader);
  g_free(self);
}

SwStage *sw_plan_add_stage(SwPlan *self, const char *kernel)
{
  SwStage *stage = g_new0(SwStage, 1);

  stage->kernel = g_strdup(kernel);
  stage->bindings = g_array_new(FALSE, TRUE, sizeof(SwBinding));
  g_array_set_clear_func(stage->bindings, clear_binding);
  g_ptr_array_add(self->stages, stage);
  return stage;
}

SwBuffer *sw_plan_add_buffer(SwPlan *self, const char *name)
{
  SwBuffer *buffer = g_new0(SwBuffer, 1);

  buffer->name = g_strdup(name);
  buffer->counter = -1;
  g_ptr_array_add(self->buffers, buffer);
  return buffer;
}

void sw_stage_append_macros(const SwStage *self, GString *text)
{
  g_string_append_printf(text, "#define SW_FUNCTION %s\n#define SW_PARAMETERS", self->kernel);
  for (guint i = 0; i < self->bindings->len; i++) {
    const SwParam *param = &g_array_index(self->bindings, SwBinding, i).param;
    const char *space = param->space == SW_SPACE_CONSTANT ? "__constant "
                        : param->space == SW_SPACE_LOCAL  ? "__local "
                        : param->space == SW_SPACE_VALUE  ? ""
                        : param->is_const                 ? "__global const "
                                                          : "__global ";

    g_string_append_printf(text, " , %s%s %ssw_arg%u", space, param->type_name, *space ? "*" : "",
                           i);
  }
  g_string_append(text, "\n#define SW_ARGUMENTS");
  for (guint i = 0; i < self->bindings->len; i++)
    g_string_append_printf(text, " , sw_arg%u", i);
  g_string_append_c(text, '\n');
}
