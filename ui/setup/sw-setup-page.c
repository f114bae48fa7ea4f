#include "setup/sw-setup-page.h"

#include "model/sw-axis.h"
#include "model/sw-settings.h"
#include "model/sw-task.h"
#include "model/sw-words.h"
#include "run/sw-query.h"
#include "setup/sw-device-picker.h"
#include "setup/sw-editor.h"
#include "setup/sw-job-form.h"
#include "setup/sw-job-picker.h"
#include "setup/sw-options.h"
#include "setup/sw-outlook.h"
#include "setup/sw-setup-files.h"
#include "widgets/sw-banner.h"
#include "widgets/sw-widget.h"

struct _SwSetupPage {
  GtkBox parent;
  SwDraft *draft;
  SwCheck *check;
  GSimpleActionGroup *actions;
  GCancellable *cancellable;
  GPtrArray *devices;
  gboolean is_blocked;
  GtkStack *states;
  AdwViewStack *tabs;
  AdwViewStackPage *source_tab;
  AdwBin *editor_slot;
  AdwStatusPage *no_device;
  SwBanner *banner;
  SwDevicePicker *device_picker;
  SwJobPicker *job_picker;
  SwJobForm *form;
  SwOptions *options;
  SwOutlook *outlook;
  GtkLabel *pace_help;
  GtkWidget *switcher;
};

G_DEFINE_FINAL_TYPE(SwSetupPage, sw_setup_page, GTK_TYPE_BOX)

static guint start_signal, devices_signal;

static gboolean has_devices(SwSetupPage *self)
{
  return self->devices && self->devices->len > 0;
}

static void show_pace(SwSetupPage *self, const SwDevice *device)
{
  static const char *const effects[] = {
      [SW_PROFILE_SMOOTH] =
          N_("Slices of %s with rests between them, so that the desktop stays smooth"),
      [SW_PROFILE_BALANCED] = N_("Slices of %s: nearly full speed, and the desktop stays usable"),
      [SW_PROFILE_FULL] = N_("Slices of %s: the fastest, but a display on this device may stutter"),
  };
  const SwChoices *choices = sw_draft_get_choices(self->draft);
  SwPace pace = sw_pace_make(device, choices->profile, choices->slice_ms);

  sw_label_take(self->pace_help,
                sw_words_fill(_(effects[choices->profile]), sw_axis_format_ms(pace.target_ms)));
}

static void refresh(SwSetupPage *self)
{
  const SwDevice *device = sw_device_picker_get_first(self->device_picker);
  g_autofree char *warning = sw_device_picker_dup_warning(self->device_picker);
  const GError *error = sw_check_get_error(self->check);

  sw_banner_show(self->banner, SW_TONE_WARNING, warning);
  if (device)
    show_pace(self, device);
  sw_outlook_show(self->outlook, self->check, device, self->is_blocked);
  adw_view_stack_page_set_title(
      self->source_tab, sw_draft_has_unsaved_text(self->draft) ? _("• S_ource") : _("S_ource"));
  adw_view_stack_page_set_needs_attention(self->source_tab,
                                          g_error_matches(error, SW_ERROR, SW_ERROR_BUILD));
}

/* Trials run only while their outcome can be seen. */
static void update_activity(SwSetupPage *self)
{
  gboolean is_ready = !self->is_blocked && gtk_widget_get_mapped(GTK_WIDGET(self));

  if (!self->check)
    return;
  sw_check_set_active(self->check, is_ready && has_devices(self));
  sw_action_enable(self->actions, "start", is_ready && (!self->devices || has_devices(self)));
  refresh(self);
}

typedef struct {
  GCancellable *cancellable;
  GPtrArray *devices;
  GError *error;
} Search;

static void search(gpointer data)
{
  Search *found = data;

  found->devices = sw_query_devices(found->cancellable, &found->error);
}

static void take_devices(gpointer owner, gpointer data)
{
  SwSetupPage *self = owner;
  Search *found = data;

  g_clear_pointer(&self->devices, g_ptr_array_unref);
  self->devices = found->devices ? g_steal_pointer(&found->devices) : g_ptr_array_new();
  if (found->error) {
    g_autofree char *sentence = sw_words_error(found->error);
    g_autofree char *markup = g_markup_escape_text(sentence, -1);

    adw_status_page_set_description(self->no_device, markup);
  }
  if (has_devices(self))
    sw_device_picker_show(self->device_picker, self->draft, self->devices);
  gtk_stack_set_visible_child_name(self->states, has_devices(self) ? "ready" : "no-device");
  gtk_widget_set_visible(self->switcher, has_devices(self));
  sw_action_enable(self->actions, "find-devices", TRUE);
  update_activity(self);
  g_signal_emit(self, devices_signal, 0);
}

static void free_search(gpointer data)
{
  g_autofree Search *found = data;

  g_object_unref(found->cancellable);
  g_clear_pointer(&found->devices, g_ptr_array_unref);
  g_clear_error(&found->error);
}

static void find_devices(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  static const SwTaskFuncs funcs = {NULL, search, take_devices, free_search};
  SwSetupPage *self = data;
  Search *found = g_new0(Search, 1);

  found->cancellable = g_object_ref(self->cancellable);
  sw_action_enable(self->actions, "find-devices", FALSE);
  sw_task_run(&funcs, self, found);
}

/* The editor is made when it is first wanted, since its language takes long to load. */
static void on_tab_changed(SwSetupPage *self)
{
  if (self->draft && !adw_bin_get_child(self->editor_slot) &&
      adw_view_stack_get_visible_child(self->tabs) == GTK_WIDGET(self->editor_slot))
    adw_bin_set_child(self->editor_slot, sw_editor_new(self->draft, self->check));
}

static void show_mistake(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SwSetupPage *self = data;
  gboolean is_in_source =
      g_error_matches(sw_check_get_error(self->check), SW_ERROR, SW_ERROR_BUILD);

  adw_view_stack_set_visible_child_name(self->tabs, is_in_source ? "source" : "setup");
  if (is_in_source)
    gtk_widget_grab_focus(adw_bin_get_child(self->editor_slot));
  else if (sw_job_form_get_mistake(self->form))
    gtk_widget_grab_focus(sw_job_form_get_mistake(self->form));
}

static void start(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SwSetupPage *self = data;
  GtkWidget *mistake = sw_options_get_mistake(self->options);

  if (mistake) {
    adw_view_stack_set_visible_child_name(self->tabs, "setup");
    gtk_widget_grab_focus(mistake);
    return;
  }
  sw_setup_page_remember(self);
  g_signal_emit(self, start_signal, 0);
}

static void estimate(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  sw_check_allow_launch(SW_SETUP_PAGE(data)->check);
}

static void on_profile_changed(SwSetupPage *self)
{
  sw_draft_get_choices(self->draft)->profile = g_settings_get_enum(sw_settings_get(), "profile");
  sw_draft_note_change(self->draft);
}

static void recall(SwSetupPage *self)
{
  GSettings *settings = sw_settings_get();
  SwChoices *choices = sw_draft_get_choices(self->draft);
  g_autoptr(GVariant) job = g_settings_get_value(settings, "job");
  g_autoptr(GVariant) changes = g_settings_get_value(settings, "job-changes");

  choices->devices = g_settings_get_strv(settings, "devices");
  if (!choices->devices[0])
    g_clear_pointer(&choices->devices, g_strfreev);
  choices->limit_ms = g_settings_get_double(settings, "limit-ms");
  choices->profile = g_settings_get_enum(settings, "profile");
  sw_listen(settings, "changed::profile", on_profile_changed, self);
  sw_draft_open(self->draft, g_variant_get_bytestring(job), changes);
}

void sw_setup_page_remember(SwSetupPage *self)
{
  GSettings *settings = sw_settings_get();
  const SwChoices *choices = sw_draft_get_choices(self->draft);

  g_settings_set_strv(settings, "devices", (const char *const *)choices->devices);
  g_settings_set_double(settings, "limit-ms", choices->limit_ms);
  g_settings_set(settings, "job", "^ay", sw_job_get_origin(choices->job));
  g_settings_set_value(settings, "job-changes", sw_draft_get_changes(self->draft));
}

SwDraft *sw_setup_page_get_draft(SwSetupPage *self)
{
  return self->draft;
}

GActionGroup *sw_setup_page_get_actions(SwSetupPage *self)
{
  return G_ACTION_GROUP(self->actions);
}

GPtrArray *sw_setup_page_get_devices(SwSetupPage *self)
{
  return self->devices;
}

void sw_setup_page_set_blocked(SwSetupPage *self, gboolean is_blocked)
{
  self->is_blocked = is_blocked;
  update_activity(self);
}

void sw_setup_page_report(SwSetupPage *self, const GError *error)
{
  sw_check_report(self->check, error);
  show_mistake(NULL, NULL, self);
}

static void sw_setup_page_dispose(GObject *object)
{
  SwSetupPage *self = SW_SETUP_PAGE(object);

  g_cancellable_cancel(self->cancellable);
  g_clear_object(&self->cancellable);
  g_clear_object(&self->check);
  g_clear_object(&self->draft);
  g_clear_object(&self->actions);
  g_clear_pointer(&self->devices, g_ptr_array_unref);
  G_OBJECT_CLASS(sw_setup_page_parent_class)->dispose(object);
}

static void sw_setup_page_class_init(SwSetupPageClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = sw_setup_page_dispose;
  start_signal = sw_signal_new(klass, "start");
  devices_signal = sw_signal_new(klass, "devices-found");
  g_type_ensure(SW_TYPE_BANNER);
  g_type_ensure(SW_TYPE_DEVICE_PICKER);
  g_type_ensure(SW_TYPE_JOB_PICKER);
  g_type_ensure(SW_TYPE_JOB_FORM);
  g_type_ensure(SW_TYPE_OPTIONS);
  g_type_ensure(SW_TYPE_OUTLOOK);
  sw_template_load(klass, "setup/sw-setup-page.ui");
  sw_template_child(klass, SwSetupPage, states);
  sw_template_child(klass, SwSetupPage, tabs);
  sw_template_child(klass, SwSetupPage, switcher);
  sw_template_child(klass, SwSetupPage, source_tab);
  sw_template_child(klass, SwSetupPage, editor_slot);
  sw_template_child(klass, SwSetupPage, no_device);
  sw_template_child(klass, SwSetupPage, banner);
  sw_template_child(klass, SwSetupPage, device_picker);
  sw_template_child(klass, SwSetupPage, job_picker);
  sw_template_child(klass, SwSetupPage, form);
  sw_template_child(klass, SwSetupPage, options);
  sw_template_child(klass, SwSetupPage, outlook);
  sw_template_child(klass, SwSetupPage, pace_help);
  sw_template_callback(klass, update_activity);
  sw_template_callback(klass, on_tab_changed);
}

static void sw_setup_page_init(SwSetupPage *self)
{
  static const GActionEntry entries[] = {
      {.name = "start", .activate = start},
      {.name = "estimate", .activate = estimate},
      {.name = "show-mistake", .activate = show_mistake},
      {.name = "find-devices", .activate = find_devices},
  };

  gtk_widget_init_template(GTK_WIDGET(self));
  self->cancellable = g_cancellable_new();
  self->draft = g_object_new(SW_TYPE_DRAFT, NULL);
  self->check = sw_check_new(self->draft);
  self->actions = g_simple_action_group_new();
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                  self);
  sw_setup_files_add_actions(self, G_ACTION_MAP(self->actions));
  find_devices(NULL, NULL, self);
  recall(self);
  sw_job_picker_attach(self->job_picker, self->draft);
  sw_job_form_attach(self->form, self->draft, self->check);
  sw_options_attach(self->options, self->draft);
  g_signal_connect_object(self->draft, "changed", G_CALLBACK(refresh), self,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  sw_listen(self->check, "changed", refresh, self);
}
