#include "setup/sw-size-field.h"

#include "model/sw-size-scale.h"
#include "widgets/sw-widget.h"

typedef struct {
  SwSizeScale scale;
  SwField *field;
  GtkRange *slider;
  gboolean is_following;
} Slider;

static void free_slider(gpointer data)
{
  g_autofree Slider *self = data;

  sw_size_scale_clear(&self->scale);
}

static void on_slid(Slider *self)
{
  g_autofree char *text =
      sw_size_scale_get_text(&self->scale, (guint)gtk_range_get_value(self->slider));

  if (!self->is_following)
    sw_field_edit(self->field, text);
}

static void follow_text(Slider *self)
{
  const char *text = sw_field_get_text(self->field);
  g_autofree char *in_full = sw_size_spell_out(text);
  guint stop;

  g_object_set(self->field, "help",
               !in_full                     ? _("Such as 1e6 or 2^32")
               : g_str_equal(in_full, text) ? NULL
                                            : in_full,
               NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->slider), GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT,
                                 in_full ? in_full : "", -1);
  self->is_following = TRUE;
  if (sw_size_scale_find(&self->scale, text, &stop))
    gtk_range_set_value(self->slider, stop);
  self->is_following = FALSE;
}

/* The wheel should scroll the page, not change the size on the way. */
static void ignore_wheel(GtkWidget *slider)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(slider);

  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);

    if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
      gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_NONE);
  }
}

SwField *sw_size_field_new(const SwJob *job)
{
  const char *label = sw_job_get(job, "size-label");
  Slider *self = g_new0(Slider, 1);

  self->scale = sw_size_scale_make(job);
  self->field = g_object_new(SW_TYPE_FIELD, "title", label ? label : _("Size"), NULL);
  g_object_set_data_full(G_OBJECT(self->field), "slider", self, free_slider);

  GtkWidget *slider =
      gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, self->scale.stops->len - 1, 1);
  self->slider = GTK_RANGE(slider);
  g_object_set(slider, "hexpand", TRUE, "round-digits", 0, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_range_set_increments(self->slider, 1, 3);
  sw_widget_set_label(slider, label ? label : _("Size"));
  ignore_wheel(slider);
  sw_field_add_middle(self->field, slider);
  sw_field_set_text(self->field, sw_job_get(job, "size"));
  follow_text(self);
  g_signal_connect_swapped(slider, "value-changed", G_CALLBACK(on_slid), self);
  g_signal_connect_swapped(self->field, "edited", G_CALLBACK(follow_text), self);
  return self->field;
}
