#include "setup/sw-setup-files.h"

#include "widgets/sw-widget.h"

typedef struct {
  void (*then)(SwSetupPage *page, const char *name);
  char *name;
} Sequel;

static const SwJob *get_job(SwSetupPage *page)
{
  return sw_draft_get_choices(sw_setup_page_get_draft(page))->job;
}

static void free_sequel(gpointer data)
{
  g_autofree Sequel *sequel = data;

  g_free(sequel->name);
}

static void go_on(SwSetupPage *page)
{
  Sequel *sequel = g_object_steal_data(G_OBJECT(page), "sequel");

  if (!sequel)
    return;
  sequel->then(page, sequel->name);
  free_sequel(sequel);
}

static void give_up(SwSetupPage *page)
{
  g_object_set_data(G_OBJECT(page), "sequel", NULL);
}

static void on_unsaved_answered(SwSetupPage *page, const char *response)
{
  if (g_str_equal(response, "save"))
    sw_draft_save(sw_setup_page_get_draft(page), NULL);
  else if (g_str_equal(response, "discard"))
    go_on(page);
  else
    give_up(page);
}

void sw_setup_files_settle(SwSetupPage *page, void (*then)(SwSetupPage *page, const char *name),
                           const char *name)
{
  if (!sw_draft_has_unsaved_text(sw_setup_page_get_draft(page))) {
    then(page, name);
    return;
  }

  g_autofree char *file = g_filename_display_basename(sw_job_get(get_job(page), "source"));
  g_autofree char *body = g_strdup_printf(_("“%s” has changes that are not saved."), file);
  AdwMessageDialog *dialog = sw_widget_ask(page, _("Save Changes?"), body);
  Sequel sequel = {then, g_strdup(name)};

  g_object_set_data_full(G_OBJECT(page), "sequel", g_memdup2(&sequel, sizeof sequel), free_sequel);
  adw_message_dialog_add_responses(dialog, "discard", _("_Discard"), "save", _("_Save"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, "save");
  sw_listen(dialog, "response", on_unsaved_answered, page);
  gtk_window_present(GTK_WINDOW(dialog));
}

static void on_saved(SwSetupPage *page)
{
  sw_widget_toast(page, _("Saved"));
  go_on(page);
}

static void on_failed(SwSetupPage *page, const char *why)
{
  give_up(page);
  sw_widget_tell(page, _("Could Not Open or Save the Job"), why);
}

static void open_now(SwSetupPage *page, const char *name)
{
  sw_draft_open(sw_setup_page_get_draft(page), name, NULL);
}

static void open_path(gpointer page, const char *path)
{
  sw_setup_files_settle(page, open_now, path);
}

static void open_job(GSimpleAction *action, GVariant *name, gpointer page)
{
  open_path(page, g_variant_get_bytestring(name));
}

static char *get_folder(SwSetupPage *page)
{
  const char *origin = sw_job_get_origin(get_job(page));

  return g_path_is_absolute(origin) ? g_path_get_dirname(origin) : NULL;
}

static void choose_job(GSimpleAction *action, GVariant *parameter, gpointer page)
{
  g_autofree char *folder = get_folder(page);

  sw_widget_choose_file(page,
                        &(SwFileQuestion){.title = _("Open a Kernel or Job"),
                                          .action = GTK_FILE_CHOOSER_ACTION_OPEN,
                                          .folder = folder,
                                          .filter_name = _("Kernels and Jobs"),
                                          .patterns = (const char *const[]){"*.cl", "*.job", NULL},
                                          .chosen = open_path});
}

static void ask_for_job_name(SwSetupPage *page, const char *title, const char *like,
                             void (*chosen)(gpointer page, const char *path))
{
  g_autofree char *folder = get_folder(page);
  g_autofree char *stem = g_filename_display_basename(like);
  char *ending = strrchr(stem, '.');

  if (ending)
    *ending = '\0';

  g_autofree char *name = g_strconcat(stem, ".job", NULL);
  sw_widget_choose_file(page, &(SwFileQuestion){.title = title,
                                                .action = GTK_FILE_CHOOSER_ACTION_SAVE,
                                                .name = name,
                                                .folder = folder,
                                                .chosen = chosen});
}

static void create_at(gpointer page, const char *path)
{
  sw_draft_create(sw_setup_page_get_draft(page), g_object_get_data(page, "form"), path);
}

static void ask_where_to_create(SwSetupPage *page, const char *form)
{
  g_object_set_data_full(G_OBJECT(page), "form", g_strdup(form), g_free);
  ask_for_job_name(page, _("Name the New Job"), form ? form : sw_job_get_origin(get_job(page)),
                   create_at);
}

static void from_template(GSimpleAction *action, GVariant *form, gpointer page)
{
  sw_setup_files_settle(page, ask_where_to_create, g_variant_get_string(form, NULL));
}

static void copy_builtin(GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ask_where_to_create(page, NULL);
}

static void save_at(gpointer page, const char *path)
{
  sw_draft_save(sw_setup_page_get_draft(page), path);
}

static void save_as(GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ask_for_job_name(page, _("Save Job"), sw_job_get_origin(get_job(page)), save_at);
}

static void save(GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const char *origin = sw_job_get_origin(get_job(page));

  if (sw_document_is_job_path(origin))
    save_at(page, origin);
  else if (sw_draft_has_unsaved_text(sw_setup_page_get_draft(page)))
    save_at(page, NULL);
  else
    save_as(action, parameter, page);
}

static void copy_command(GSimpleAction *action, GVariant *parameter, gpointer page)
{
  SwDraft *draft = sw_setup_page_get_draft(page);
  g_autofree char *command =
      sw_draft_has_unsaved_text(draft) ? NULL : sw_choices_get_command(sw_draft_get_choices(draft));

  if (command)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(page), command);
  sw_widget_toast(page, command ? _("Command line copied")
                                : _("Save first: the command line reads the job from its files"));
}

void sw_setup_files_add_actions(SwSetupPage *page, GActionMap *actions)
{
  static const GActionEntry entries[] = {
      {.name = "open", .activate = choose_job},
      {.name = "open-job", .activate = open_job, .parameter_type = "ay"},
      {.name = "from-template", .activate = from_template, .parameter_type = "s"},
      {.name = "copy-builtin", .activate = copy_builtin},
      {.name = "save", .activate = save},
      {.name = "save-as", .activate = save_as},
      {.name = "copy-command", .activate = copy_command},
  };

  g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), page);
  sw_listen(sw_setup_page_get_draft(page), "saved", on_saved, page);
  sw_listen(sw_setup_page_get_draft(page), "failed", on_failed, page);
}
