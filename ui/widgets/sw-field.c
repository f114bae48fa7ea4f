#include "widgets/sw-field.h"

#include "widgets/sw-widget.h"

struct _SwField {
  GtkListBoxRow parent;
  GtkBox *line;
  GtkWidget *labels, *file_button;
  GtkLabel *title, *help, *problem;
  GtkEntry *entry;
  gboolean is_setting;
};

G_DEFINE_FINAL_TYPE(SwField, sw_field, GTK_TYPE_LIST_BOX_ROW)

enum {
  PROP_TITLE = 1,
  PROP_HELP,
  PROP_PLACEHOLDER
};

static guint edited_signal;

const char *sw_field_get_text(SwField *self)
{
  const char *text = gtk_editable_get_text(GTK_EDITABLE(self->entry));

  return text[strspn(text, " \t")] ? text : NULL;
}

void sw_field_set_text(SwField *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);

  self->is_setting = TRUE;
  gtk_editable_set_text(GTK_EDITABLE(self->entry), valid);
  if (valid[0] == '@') /* the end of a path says most */
    gtk_editable_set_position(GTK_EDITABLE(self->entry), -1);
  self->is_setting = FALSE;
}

void sw_field_edit(SwField *self, const char *text)
{
  sw_field_set_text(self, text);
  g_signal_emit(self, edited_signal, 0);
}

void sw_field_set_problem(SwField *self, const char *problem)
{
  sw_label_show(self->problem, problem);
  sw_widget_set_class(self->entry, "error", problem != NULL);
  gtk_accessible_update_state(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                              problem ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                              -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 gtk_label_get_text(problem ? self->problem : self->help), -1);
}

static void on_changed(SwField *self)
{
  if (!self->is_setting)
    g_signal_emit(self, edited_signal, 0);
}

void sw_field_add_middle(SwField *self, GtkWidget *widget)
{
  /* The help line must not move a slider that is being dragged. */
  g_object_set(self->labels, "hexpand", FALSE, "width-request", 160, NULL);
  g_object_set(self->help, "wrap", FALSE, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1,
               NULL);
  gtk_box_insert_child_after(self->line, widget, self->labels);
}

static void on_file_chosen(gpointer widget, const char *path)
{
  g_autofree char *value = g_strconcat("@", path, NULL);

  sw_field_edit(widget, value);
}

static void choose_file(SwField *self)
{
  sw_widget_choose_file(self, &(SwFileQuestion){.title = gtk_label_get_text(self->title),
                                                .action = GTK_FILE_CHOOSER_ACTION_OPEN,
                                                .chosen = on_file_chosen});
}

void sw_field_offer_files(SwField *self, gboolean offers)
{
  gtk_widget_set_visible(self->file_button, offers);
}

static gboolean sw_field_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(SW_FIELD(widget)->entry));
}

static void sw_field_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  SwField *self = SW_FIELD(object);

  if (id == PROP_PLACEHOLDER)
    gtk_entry_set_placeholder_text(self->entry, g_value_get_string(value));
  else
    sw_label_show(id == PROP_TITLE ? self->title : self->help, g_value_get_string(value));
}

static void sw_field_class_init(SwFieldClass *klass)
{
  static const char *const properties[] = {
      [PROP_TITLE] = "title", [PROP_HELP] = "help", [PROP_PLACEHOLDER] = "placeholder"};

  G_OBJECT_CLASS(klass)->set_property = sw_field_set_property;
  GTK_WIDGET_CLASS(klass)->grab_focus = sw_field_grab_focus;
  for (guint id = PROP_TITLE; id < G_N_ELEMENTS(properties); id++)
    g_object_class_install_property(G_OBJECT_CLASS(klass), id,
                                    g_param_spec_string(properties[id], NULL, NULL, NULL,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  edited_signal = sw_signal_new(klass, "edited");
  sw_template_load(klass, "widgets/sw-field.ui");
  sw_template_child(klass, SwField, line);
  sw_template_child(klass, SwField, file_button);
  sw_template_child(klass, SwField, labels);
  sw_template_child(klass, SwField, title);
  sw_template_child(klass, SwField, help);
  sw_template_child(klass, SwField, problem);
  sw_template_child(klass, SwField, entry);
  sw_template_callback(klass, on_changed);
  sw_template_callback(klass, choose_file);
}

static void sw_field_init(SwField *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
