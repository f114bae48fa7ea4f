#include "setup/sw-job-picker.h"

#include "setup/sw-card.h"
#include "widgets/sw-widget.h"

struct _SwJobPicker {
  AdwBin parent;
  SwDraft *draft;
  GPtrArray *cards; /* the last is for the user's own job */
  GtkFlowBox *box;
};

G_DEFINE_FINAL_TYPE(SwJobPicker, sw_job_picker, ADW_TYPE_BIN)

static const char *get_current(SwJobPicker *self)
{
  return sw_job_get_origin(sw_draft_get_choices(self->draft)->job);
}

static const char *get_origin(gpointer card)
{
  return g_object_get_data(card, "origin");
}

static void show_choice(SwJobPicker *self)
{
  for (guint i = 0; i < self->cards->len; i++)
    gtk_toggle_button_set_active(self->cards->pdata[i], g_strcmp0(get_origin(self->cards->pdata[i]),
                                                                  get_current(self)) == 0);
}

static void on_clicked(SwJobPicker *self, GtkToggleButton *card)
{
  show_choice(self);
  if (!get_origin(card))
    gtk_widget_activate_action(GTK_WIDGET(self), "setup.open", NULL);
  else if (!g_str_equal(get_origin(card), get_current(self)))
    gtk_widget_activate_action(GTK_WIDGET(self), "setup.open-job", "^ay", get_origin(card));
}

static void add(SwJobPicker *self, GtkToggleButton *card)
{
  sw_listen(card, "clicked", on_clicked, self);
  sw_cards_append(self->box, GTK_WIDGET(card));
  g_ptr_array_add(self->cards, card);
}

static void add_job(SwJobPicker *self, const SwJob *job)
{
  const char *origin = sw_job_get_origin(job), *about = sw_job_get(job, "description");
  g_autofree char *title = sw_job_dup_title(job);
  g_autofree char *file = g_filename_display_name(origin);
  g_autofree char *icon = g_strdup_printf("sw-job-%s-symbolic",
                                          sw_job_get(job, "icon") ? sw_job_get(job, "icon") : file);
  GtkIconTheme *icons = gtk_icon_theme_get_for_display(gtk_widget_get_display(GTK_WIDGET(self)));
  GtkToggleButton *card =
      sw_card_new(gtk_icon_theme_has_icon(icons, icon) ? icon : "sw-code-symbolic", title,
                  about ? about : file);

  g_object_set_data_full(G_OBJECT(card), "origin", g_strdup(origin), g_free);
  gtk_widget_set_name(GTK_WIDGET(card), file);
  add(self, card);
}

static void on_replaced(SwJobPicker *self)
{
  const SwJob *job = sw_draft_get_choices(self->draft)->job;

  if (g_path_is_absolute(get_current(self))) {
    gtk_flow_box_remove(self->box, g_ptr_array_steal_index(self->cards, self->cards->len - 1));
    add_job(self, job);
  }
  show_choice(self);
}

void sw_job_picker_attach(SwJobPicker *self, SwDraft *draft)
{
  g_auto(GStrv) names = sw_job_list_builtins();

  self->draft = g_object_ref(draft);
  for (char **name = names; *name; name++) {
    g_autoptr(SwJob) job = sw_job_open(*name, NULL);

    add_job(self, job);
  }
  add(self, sw_card_new("sw-code-symbolic", _("Your Own Kernel"),
                        _("Open a .cl or .job file, or drop one on this window")));
  sw_listen(draft, "replaced", on_replaced, self);
  on_replaced(self);
}

static void sw_job_picker_finalize(GObject *object)
{
  g_clear_object(&SW_JOB_PICKER(object)->draft);
  g_ptr_array_unref(SW_JOB_PICKER(object)->cards);
  G_OBJECT_CLASS(sw_job_picker_parent_class)->finalize(object);
}

static void sw_job_picker_class_init(SwJobPickerClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_job_picker_finalize;
}

static void sw_job_picker_init(SwJobPicker *self)
{
  self->cards = g_ptr_array_new();
  self->box = sw_cards_new(3);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->box));
}
