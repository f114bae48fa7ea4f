#include "program/sw-signature.h"

#define KERNEL_VARIANT_TYPE "(su(ttt)a" SW_PARAM_VARIANT_TYPE ")"

void sw_param_clear(SwParam *self)
{
  g_clear_pointer(&self->name, g_free);
  g_clear_pointer(&self->type_name, g_free);
}

GVariant *sw_param_to_variant(const SwParam *self)
{
  return g_variant_new(SW_PARAM_VARIANT_TYPE, self->name, self->type_name, self->type.scalar,
                       self->type.width, self->type.size_bytes, self->type.is_struct, self->space,
                       self->is_const);
}

gboolean sw_param_from_variant(SwParam *self, GVariant *variant)
{
  g_variant_get(variant, SW_PARAM_VARIANT_TYPE, &self->name, &self->type_name, &self->type.scalar,
                &self->type.width, &self->type.size_bytes, &self->type.is_struct, &self->space,
                &self->is_const);
  return self->type.scalar < SW_N_SCALARS && self->space <= SW_SPACE_UNSUPPORTED;
}

static gboolean check_param(const SwKernelInfo *kernel, const SwParam *param, GError **error)
{
  if (param->space == SW_SPACE_UNSUPPORTED)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("Argument “%s” is of type %s, and only numbers, vectors, structs and buffers "
                     "of them are supported."),
                   param->name, param->type_name);
  if (kernel->form != SW_FORM_PLAIN && param->space == SW_SPACE_LOCAL)
    return sw_fail(error, SW_ERROR_INPUT,
                   kernel->form == SW_FORM_ITEM
                       ? _("Argument “%s” is local memory, which an item function cannot take.")
                       : _("Argument “%s” is local memory, which a step function gets from the "
                           "“scratch” setting instead."),
                   param->name);
  if (kernel->form != SW_FORM_PLAIN && !param->is_const)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("Argument “%s” must be const, because “%s” may be run again and so can give "
                     "results only through the sw_ functions."),
                   param->name, kernel->name);
  return TRUE;
}

gboolean sw_kernel_info_check(const SwKernelInfo *self, GError **error)
{
  for (guint i = 0; i < self->params->len; i++)
    if (!check_param(self, self->params->pdata[i], error))
      return FALSE;
  return TRUE;
}

static void free_param(gpointer param)
{
  sw_param_clear(param);
  g_free(param);
}

static void free_kernel(gpointer data)
{
  SwKernelInfo *info = data;

  g_free(info->name);
  g_ptr_array_unref(info->params);
  g_free(info);
}

SwSignature *sw_signature_new(void)
{
  SwSignature *self = g_new0(SwSignature, 1);

  self->kernels = g_ptr_array_new_with_free_func(free_kernel);
  return self;
}

void sw_signature_free(SwSignature *self)
{
  g_ptr_array_unref(self->kernels);
  g_clear_pointer(&self->record, sw_schema_free);
  g_clear_pointer(&self->result, sw_schema_free);
  g_free(self);
}

SwKernelInfo *sw_signature_add_kernel(SwSignature *self, const char *name)
{
  SwKernelInfo *info = g_new0(SwKernelInfo, 1);

  info->name = g_strdup(name);
  info->params = g_ptr_array_new_with_free_func(free_param);
  g_ptr_array_add(self->kernels, info);
  return info;
}

static GVariant *kernel_to_variant(const SwKernelInfo *info)
{
  GVariantBuilder params;

  g_variant_builder_init(&params, G_VARIANT_TYPE("a" SW_PARAM_VARIANT_TYPE));
  for (guint i = 0; i < info->params->len; i++)
    g_variant_builder_add_value(&params, sw_param_to_variant(info->params->pdata[i]));
  return g_variant_new(KERNEL_VARIANT_TYPE, info->name, info->form, info->required_local[0],
                       info->required_local[1], info->required_local[2], &params);
}

GVariant *sw_signature_to_variant(const SwSignature *self)
{
  GVariantBuilder kernels;

  g_variant_builder_init(&kernels, G_VARIANT_TYPE("a" KERNEL_VARIANT_TYPE));
  for (guint i = 0; i < self->kernels->len; i++)
    g_variant_builder_add_value(&kernels, kernel_to_variant(self->kernels->pdata[i]));
  return g_variant_new("(@a*m@" SW_SCHEMA_VARIANT_TYPE "m@" SW_SCHEMA_VARIANT_TYPE "uu)",
                       g_variant_builder_end(&kernels),
                       self->record ? sw_schema_to_variant(self->record) : NULL,
                       self->result ? sw_schema_to_variant(self->result) : NULL, self->record_bytes,
                       self->state_bytes);
}

static gboolean add_kernel_from_variant(SwSignature *self, GVariant *variant)
{
  SwKernelInfo *info = sw_signature_add_kernel(self, NULL);
  g_autoptr(GVariant) params = NULL;
  gboolean is_possible = TRUE;

  g_variant_get(variant, "(su(ttt)@a*)", &info->name, &info->form, &info->required_local[0],
                &info->required_local[1], &info->required_local[2], &params);
  for (gsize i = 0; i < g_variant_n_children(params); i++) {
    g_autoptr(GVariant) child = g_variant_get_child_value(params, i);
    SwParam *param = g_new0(SwParam, 1);

    is_possible &= sw_param_from_variant(param, child);
    g_ptr_array_add(info->params, param);
  }
  return is_possible && info->form <= SW_FORM_STEP;
}

SwSignature *sw_signature_from_variant(GVariant *variant)
{
  if (!g_variant_is_of_type(variant, G_VARIANT_TYPE(SW_SIGNATURE_VARIANT_TYPE)))
    return NULL;

  g_autoptr(SwSignature) self = sw_signature_new();
  g_autoptr(GVariant) kernels = NULL;
  g_autoptr(GVariant) record = NULL;
  g_autoptr(GVariant) result = NULL;

  g_variant_get(variant, "(@a*m@rm@ruu)", &kernels, &record, &result, &self->record_bytes,
                &self->state_bytes);
  for (gsize i = 0; i < g_variant_n_children(kernels); i++) {
    g_autoptr(GVariant) child = g_variant_get_child_value(kernels, i);

    if (!add_kernel_from_variant(self, child))
      return NULL;
  }
  if ((record && !(self->record = sw_schema_from_variant(record))) ||
      (result && !(self->result = sw_schema_from_variant(result))))
    return NULL;
  return g_steal_pointer(&self);
}
