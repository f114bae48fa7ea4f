#include "setup/sw-job-form.h"

#include "input/sw-reader.h"
#include "model/sw-words.h"
#include "setup/sw-size-field.h"
#include "widgets/sw-widget.h"

struct _SwJobForm {
  AdwBin parent;
  SwDraft *draft;
  SwCheck *check;
  GtkListBox *list;
  SwField *size, *local;
  AdwComboRow *kernels;
  GPtrArray *arguments; /* SwField, named after their values */
  GPtrArray *earlier;   /* while they are made again: those not yet taken over */
  SwField *mistake;
  gboolean is_listing;
};

G_DEFINE_FINAL_TYPE(SwJobForm, sw_job_form, ADW_TYPE_BIN)

static SwJob *get_job(SwJobForm *self)
{
  return sw_draft_get_choices(self->draft)->job;
}

static void on_edited(SwJobForm *self, SwField *field)
{
  const char *name = gtk_widget_get_name(GTK_WIDGET(field)), *text = sw_field_get_text(field);

  if (field == self->size || field == self->local)
    sw_job_set(get_job(self), name,
               text ? text : sw_job_get(sw_draft_get_choices(self->draft)->original, name));
  else
    sw_job_set_value(get_job(self), name, text);
  sw_draft_note_change(self->draft);
}

static SwField *name_field(SwJobForm *self, SwField *field, const char *name)
{
  gtk_widget_set_name(GTK_WIDGET(field), name);
  sw_listen(field, "edited", on_edited, self);
  return g_object_ref_sink(field);
}

static gboolean has_name(gconstpointer field, gconstpointer name)
{
  return g_str_equal(gtk_widget_get_name((GtkWidget *)field), name);
}

/* The field that the argument had before the kernel was built again, since the user may be typing
 * in it; or else a new one. */
static SwField *take_field(SwJobForm *self, const char *name)
{
  guint place;

  if (g_ptr_array_find_with_equal_func(self->earlier, name, has_name, &place))
    return g_ptr_array_steal_index(self->earlier, place);
  return name_field(self, g_object_new(SW_TYPE_FIELD, "title", name, NULL), name);
}

static void add_argument(SwJobForm *self, const char *name, const char *help, const char *example,
                         gboolean takes_file)
{
  const SwJob *job = get_job(self);
  const char *value = sw_job_get_value(job, name), *own_help = sw_job_get_help(job, name);
  const char *given = sw_job_get_value(sw_draft_get_choices(self->draft)->original, name);

  if (g_ptr_array_find_with_equal_func(self->arguments, name, has_name, NULL))
    return;
  /* A built-in's buffers and sums are its own business. */
  if (sw_job_has_builtin_source(job) && given && g_ascii_isalpha(given[0]) && strpbrk(given, ":("))
    return;

  SwField *field = take_field(self, name);
  g_object_set(field, "help", own_help ? own_help : help, "placeholder",
               sw_job_is_optional(job, name) ? _("Optional") : example, NULL);
  if (!sw_field_get_text(field))
    sw_field_set_text(field, value);
  sw_field_offer_files(field, takes_file || (value && value[0] == '@'));
  g_ptr_array_add(self->arguments, field);
}

static void add_parameter(SwJobForm *self, const SwParam *param)
{
  gboolean is_buffer = param->space == SW_SPACE_GLOBAL || param->space == SW_SPACE_CONSTANT;
  const char *kind = "%s", *example = NULL;

  if (is_buffer) {
    kind = param->is_const ? _("A buffer of %s, only read") : _("A buffer of %s");
    example = param->is_const ? _("@FILE") : _("zeros:COUNT or @FILE");
  } else if (param->space == SW_SPACE_LOCAL) {
    kind = _("Local memory for %s");
    example = _("local:COUNT");
  } else if (param->type.is_struct) {
    example = _("@FILE");
  } else if (param->type.width > 1) {
    example = _("X,Y,…");
  }

  g_autofree char *help = sw_words_fill(kind, g_strdup(param->type_name));
  add_argument(self, param->name, help, example, is_buffer || param->type.is_struct);
}

/* Returns the chosen kernel, or NULL. */
static const SwKernelInfo *list_kernels(SwJobForm *self, const SwSignature *signature)
{
  const char *chosen = sw_job_get(get_job(self), "kernel");
  guint n_kernels = signature ? signature->kernels->len : 0, place = 0;
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);

  for (guint i = 0; i < n_kernels; i++) {
    const SwKernelInfo *kernel = signature->kernels->pdata[i];

    gtk_string_list_append(names, kernel->name);
    if (g_strcmp0(kernel->name, chosen) == 0)
      place = i;
  }
  self->is_listing = TRUE;
  adw_combo_row_set_model(self->kernels, G_LIST_MODEL(names));
  adw_combo_row_set_selected(self->kernels, place);
  self->is_listing = FALSE;
  gtk_widget_set_visible(GTK_WIDGET(self->kernels), n_kernels > 1);
  if (n_kernels == 0)
    return NULL;
  if (n_kernels > 1 || chosen)
    sw_job_set(get_job(self), "kernel", gtk_string_list_get_string(names, place));
  return signature->kernels->pdata[place];
}

static void add_arguments(SwJobForm *self, const SwKernelInfo *kernel)
{
  const SwJob *job = get_job(self);
  const char *reader_name = sw_job_get(job, "reader");
  const SwReader *reader = reader_name ? sw_reader_find(reader_name) : NULL;
  g_auto(GStrv) names = sw_job_list_values(job);

  /* A reader supplies the kernel's parameters from its own settings. */
  for (const SwReaderSetting *setting = reader ? reader->settings : NULL; setting && setting->name;
       setting++)
    add_argument(self, setting->name, _(setting->description), _("Optional"), setting->is_file);
  for (guint i = 0; kernel && !reader && i < kernel->params->len; i++)
    add_parameter(self, kernel->params->pdata[i]);
  for (char **name = names; *name; name++)
    add_argument(self, *name, NULL, NULL, FALSE);
}

static void place_arguments(SwJobForm *self)
{
  int first = gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(self->local)) + 1;

  for (guint i = 0; i < self->earlier->len; i++)
    gtk_list_box_remove(self->list, self->earlier->pdata[i]);
  for (guint i = 0; i < self->arguments->len; i++) {
    GtkWidget *field = self->arguments->pdata[i];

    if (gtk_widget_get_focus_child(GTK_WIDGET(self->list)) == field)
      continue;
    if (gtk_widget_get_parent(field))
      gtk_list_box_remove(self->list, field);
    gtk_list_box_insert(self->list, field, first + (int)i);
  }
}

static void clear_mistake(SwJobForm *self)
{
  if (self->mistake)
    sw_field_set_problem(g_steal_pointer(&self->mistake), NULL);
}

static void fill(SwJobForm *self)
{
  const SwJob *job = get_job(self);
  g_auto(GStrv) stages = sw_job_list_stage_kernels(job);
  const SwKernelInfo *kernel =
      list_kernels(self, stages[0] ? NULL : sw_check_get_signature(self->check));

  clear_mistake(self);
  gtk_widget_set_visible(GTK_WIDGET(self->local), kernel && kernel->form == SW_FORM_PLAIN &&
                                                      !sw_job_has_builtin_source(job));
  self->earlier = self->arguments;
  self->arguments = g_ptr_array_new_with_free_func(g_object_unref);
  add_arguments(self, kernel);
  place_arguments(self);
  g_clear_pointer(&self->earlier, g_ptr_array_unref);
}

/* Another kernel takes other arguments, and one left over would be refused. */
static void on_kernel_chosen(SwJobForm *self)
{
  if (self->is_listing)
    return;

  const SwSignature *signature = sw_check_get_signature(self->check);
  const SwKernelInfo *kernel = signature->kernels->pdata[adw_combo_row_get_selected(self->kernels)];
  g_auto(GStrv) names = sw_job_list_values(get_job(self));

  for (char **name = names; *name; name++) {
    gboolean is_used = sw_job_get_value(sw_draft_get_choices(self->draft)->original, *name) != NULL;

    for (guint i = 0; i < kernel->params->len; i++)
      is_used |= g_str_equal(((const SwParam *)kernel->params->pdata[i])->name, *name);
    if (!is_used)
      sw_job_set_value(get_job(self), *name, NULL);
  }
  sw_job_set(get_job(self), "kernel", kernel->name);
  sw_draft_note_source_change(self->draft);
}

static void on_replaced(SwJobForm *self)
{
  g_autoptr(SwField) size = name_field(self, sw_size_field_new(get_job(self)), "size");

  clear_mistake(self);
  for (guint i = 0; i < self->arguments->len; i++)
    gtk_list_box_remove(self->list, self->arguments->pdata[i]);
  g_ptr_array_set_size(self->arguments, 0);
  if (self->size)
    gtk_list_box_remove(self->list, GTK_WIDGET(self->size));
  self->size = size;
  gtk_list_box_prepend(self->list, GTK_WIDGET(size));
  sw_field_set_text(self->local, sw_job_get(get_job(self), "local"));
  fill(self);
}

/* Errors name an argument in quotes, and begin with the size if they are about that. */
static SwField *find_mistake(SwJobForm *self, const GError *error)
{
  const char *earliest = NULL;
  SwField *field = NULL;

  if (!error || error->code != SW_ERROR_INPUT)
    return NULL;
  if (g_str_has_prefix(error->message, _("The size")))
    return self->size;
  if (g_str_has_prefix(error->message, _("The local size")))
    return self->local;
  for (guint i = 0; i < self->arguments->len; i++) {
    const char *text = sw_field_get_text(self->arguments->pdata[i]);
    g_autofree char *quoted =
        g_strdup_printf(_("“%s”"), gtk_widget_get_name(self->arguments->pdata[i]));
    g_autofree char *file = text && text[0] == '@' ? g_path_get_basename(text + 1) : NULL;
    const char *at = strstr(error->message, quoted);

    if (!at && file)
      at = strstr(error->message, file);
    if (at && (!earliest || at < earliest)) {
      earliest = at;
      field = self->arguments->pdata[i];
    }
  }
  return field;
}

static void show_mistake(SwJobForm *self)
{
  const GError *error = sw_check_get_error(self->check);
  SwField *mistake = find_mistake(self, error);

  if (self->mistake && self->mistake != mistake)
    sw_field_set_problem(self->mistake, NULL);
  if (mistake)
    sw_field_set_problem(mistake, error->message);
  self->mistake = mistake;
}

GtkWidget *sw_job_form_get_mistake(SwJobForm *self)
{
  return GTK_WIDGET(self->mistake);
}

void sw_job_form_attach(SwJobForm *self, SwDraft *draft, SwCheck *check)
{
  self->draft = g_object_ref(draft);
  self->check = g_object_ref(check);
  sw_listen(draft, "replaced", on_replaced, self);
  sw_listen(check, "signature-changed", fill, self);
  sw_listen(check, "changed", show_mistake, self);
  on_replaced(self);
}

static void sw_job_form_finalize(GObject *object)
{
  SwJobForm *self = SW_JOB_FORM(object);

  g_clear_object(&self->draft);
  g_clear_object(&self->check);
  g_ptr_array_unref(self->arguments);
  G_OBJECT_CLASS(sw_job_form_parent_class)->finalize(object);
}

static void sw_job_form_class_init(SwJobFormClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_job_form_finalize;
  g_type_ensure(SW_TYPE_FIELD);
  sw_template_load(klass, "setup/sw-job-form.ui");
  sw_template_child(klass, SwJobForm, list);
  sw_template_child(klass, SwJobForm, kernels);
  sw_template_child(klass, SwJobForm, local);
  sw_template_callback(klass, on_kernel_chosen);
  sw_template_callback(klass, on_edited);
}

static void sw_job_form_init(SwJobForm *self)
{
  self->arguments = g_ptr_array_new_with_free_func(g_object_unref);
  gtk_widget_init_template(GTK_WIDGET(self));
}
