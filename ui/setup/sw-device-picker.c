#include "setup/sw-device-picker.h"

#include "model/sw-axis.h"
#include "model/sw-words.h"
#include "setup/sw-card.h"
#include "widgets/sw-widget.h"

typedef struct {
  SwDevice *device; /* with the stated limit */
  GtkToggleButton *card;
  GtkCheckButton *tick;
} Entry;

struct _SwDevicePicker {
  AdwBin parent;
  SwDraft *draft;
  GPtrArray *devices;
  GArray *entries;
  double limit_ms; /* the stated limit that the cards show */
  gboolean is_showing;
};

G_DEFINE_FINAL_TYPE(SwDevicePicker, sw_device_picker, ADW_TYPE_BIN)

static gboolean is_chosen(SwDevicePicker *self, const SwDevice *device)
{
  GStrv ids = sw_draft_get_choices(self->draft)->devices;

  return ids && g_strv_contains((const char *const *)ids, device->id);
}

static void show_choice(SwDevicePicker *self)
{
  self->is_showing = TRUE;
  for (guint i = 0; i < self->entries->len; i++) {
    const Entry *entry = &g_array_index(self->entries, Entry, i);

    gtk_toggle_button_set_active(entry->card, is_chosen(self, entry->device));
    gtk_check_button_set_active(entry->tick, is_chosen(self, entry->device));
  }
  self->is_showing = FALSE;
}

/* `control` is the card or tick that was used, or NULL to keep only what exists. */
static void choose(SwDevicePicker *self, gpointer control)
{
  SwChoices *choices = sw_draft_get_choices(self->draft);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

  if (self->is_showing)
    return;
  for (guint i = 0; i < self->entries->len; i++) {
    const Entry *entry = &g_array_index(self->entries, Entry, i);

    if (GTK_IS_TOGGLE_BUTTON(control) ? control == entry->card
                                      : gtk_check_button_get_active(entry->tick))
      g_strv_builder_add(builder, entry->device->id);
  }

  g_auto(GStrv) ids = g_strv_builder_end(builder);
  if (!ids[0] && !control) {
    g_strv_builder_add(builder, sw_device_choose(self->devices, NULL, NULL)->id);
    g_strfreev(ids);
    ids = g_strv_builder_end(builder);
  }
  if (ids[0] && !(choices->devices &&
                  g_strv_equal((const char *const *)ids, (const char *const *)choices->devices))) {
    g_strfreev(choices->devices);
    choices->devices = g_steal_pointer(&ids);
    sw_draft_note_source_change(self->draft);
  }
  show_choice(self);
}

static void add_badges(GtkToggleButton *card, const SwDevice *device)
{
  g_autofree char *memory = g_format_size(device->memory_bytes);
  g_autofree char *limit = sw_words_fill(_("Limit %s"), sw_axis_format_ms(device->limit_ms));

  sw_card_add_badge(card, memory, NULL, _("Memory"));
  if (device->has_limit == SW_ANSWER_NO)
    sw_card_add_badge(card, _("No limit"), "success", device->limit_source);
  else
    sw_card_add_badge(card, device->has_limit == SW_ANSWER_YES ? limit : _("Limit unknown"),
                      "warning", device->limit_source);
  if (device->has_display == SW_ANSWER_YES)
    sw_card_add_badge(card, _("Drives a display"), "accent", device->display_source);
  else
    sw_card_add_badge(card,
                      device->has_display == SW_ANSWER_NO ? _("No display") : _("Display unknown"),
                      NULL, device->display_source);
}

static GtkWidget *make_card(SwDevicePicker *self, const SwDevice *found)
{
  Entry entry = {sw_device_copy(found), NULL, GTK_CHECK_BUTTON(gtk_check_button_new())};
  g_autofree char *units = g_strdup_printf(
      ngettext("%u compute unit", "%u compute units", found->compute_units), found->compute_units);
  g_autofree char *same =
      sw_words_fill(_("the same device as %s"), g_strdup(found->same_as ? found->same_as : ""));
  g_autofree char *about = g_strjoin(" · ", found->id, found->same_as ? same : units, NULL);
  g_autofree char *details =
      g_strjoin("\n", found->name, found->platform, found->driver_version, NULL);
  g_autofree char *share = sw_words_fill(_("Share the job with %s"), g_strdup(found->id));
  GtkOverlay *overlay = GTK_OVERLAY(gtk_overlay_new());

  if (self->limit_ms > 0)
    sw_device_state_limit(entry.device, self->limit_ms);
  entry.card = sw_card_new(found->kind == SW_DEVICE_CPU ? "sw-cpu-symbolic" : "sw-gpu-symbolic",
                           found->name, about);
  gtk_widget_set_name(GTK_WIDGET(entry.card), found->id);
  gtk_widget_set_tooltip_text(GTK_WIDGET(entry.card), details);
  add_badges(entry.card, entry.device);
  g_object_set(entry.tick, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, "tooltip-text",
               share, "visible", self->devices->len > 1, NULL);
  sw_widget_set_label(entry.tick, share);
  sw_widget_set_class(entry.card, "ticked", self->devices->len > 1);
  sw_listen(entry.card, "clicked", choose, self);
  sw_listen(entry.tick, "toggled", choose, self);
  gtk_overlay_set_child(overlay, GTK_WIDGET(entry.card));
  gtk_overlay_add_overlay(overlay, GTK_WIDGET(entry.tick));
  g_array_append_val(self->entries, entry);
  return GTK_WIDGET(overlay);
}

static void make_cards(SwDevicePicker *self)
{
  self->limit_ms = sw_draft_get_choices(self->draft)->limit_ms;
  GtkFlowBox *cards = sw_cards_new(2);
  g_array_set_size(self->entries, 0);
  for (guint i = 0; i < self->devices->len; i++)
    sw_cards_append(cards, make_card(self, self->devices->pdata[i]));
  show_choice(self);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(cards));
}

static void on_draft_changed(SwDevicePicker *self)
{
  if (self->limit_ms != sw_draft_get_choices(self->draft)->limit_ms)
    make_cards(self);
}

void sw_device_picker_show(SwDevicePicker *self, SwDraft *draft, GPtrArray *devices)
{
  if (g_set_object(&self->draft, draft))
    sw_listen(draft, "changed", on_draft_changed, self);
  g_clear_pointer(&self->devices, g_ptr_array_unref);
  self->devices = g_ptr_array_ref(devices);
  make_cards(self);
  choose(self, NULL);
}

char *sw_device_picker_dup_warning(SwDevicePicker *self)
{
  const SwDevice *gravest = NULL;
  double least_ms = G_MAXDOUBLE;

  for (guint i = 0; i < self->entries->len; i++) {
    const SwDevice *device = g_array_index(self->entries, Entry, i).device;
    double limit_ms = sw_device_get_working_limit_ms(device);

    if (!is_chosen(self, device))
      continue;
    if (limit_ms > 0 && limit_ms < least_ms) {
      least_ms = limit_ms;
      gravest = device;
    } else if (!gravest && device->has_display == SW_ANSWER_YES) {
      gravest = device;
    }
  }
  return gravest ? sw_device_get_warning(gravest) : NULL;
}

const SwDevice *sw_device_picker_get_first(SwDevicePicker *self)
{
  for (guint i = 0; i < self->entries->len; i++)
    if (is_chosen(self, g_array_index(self->entries, Entry, i).device))
      return g_array_index(self->entries, Entry, i).device;
  return NULL;
}

static void clear_entry(gpointer entry)
{
  sw_device_free(((Entry *)entry)->device);
}

static void sw_device_picker_finalize(GObject *object)
{
  SwDevicePicker *self = SW_DEVICE_PICKER(object);

  g_clear_object(&self->draft);
  g_clear_pointer(&self->devices, g_ptr_array_unref);
  g_array_unref(self->entries);
  G_OBJECT_CLASS(sw_device_picker_parent_class)->finalize(object);
}

static void sw_device_picker_class_init(SwDevicePickerClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_device_picker_finalize;
  sw_template_load(klass, "setup/sw-device-picker.ui");
}

static void sw_device_picker_init(SwDevicePicker *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(self->entries, clear_entry);
}
