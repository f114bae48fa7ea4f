/* Opening and deleting the folders of runs. */

#include "model/sw-task.h"
#include "model/sw-words.h"
#include "sw-window-private.h"
#include "widgets/sw-widget.h"

typedef struct {
  GStrv paths;
  guint opening;
  gboolean is_file;
  SwRunInfo *info;
  GError *error;
} Errand;

static void free_errand(gpointer data)
{
  g_autofree Errand *errand = data;

  g_strfreev(errand->paths);
  g_clear_pointer(&errand->info, sw_run_info_free);
  g_clear_error(&errand->error);
}

static gboolean is_in(SwWatch *watch, const char *folder)
{
  return watch && g_strcmp0(sw_watch_get_progress(watch)->folder, folder) == 0;
}

static void look_at(gpointer data)
{
  Errand *errand = data;

  errand->is_file = !g_file_test(errand->paths[0], G_FILE_TEST_IS_DIR);
  if (!errand->is_file)
    errand->info = sw_run_info_load(errand->paths[0], &errand->error);
}

static void ask_to_delete(SwWindow *self, GStrv folders, const char *heading, const char *body);

static void finish_opening(gpointer owner, gpointer data)
{
  SwWindow *self = owner;
  Errand *errand = data;
  g_autofree char *usual = sw_folder_get_runs_path();
  g_autofree char *parent = g_path_get_dirname(errand->paths[0]);

  if (errand->opening != self->opening)
    return;
  if (errand->is_file) {
    sw_window_show(self, NULL);
    gtk_widget_activate_action(GTK_WIDGET(self), "setup.open-job", "^ay", errand->paths[0]);
  } else if (errand->info) {
    g_autoptr(SwWatch) watch = is_in(self->live, errand->info->path) ? g_object_ref(self->live)
                                                                     : sw_watch_open(errand->info);

    sw_run_list_add_folder(self->run_list, errand->info->path);
    sw_window_show(self, watch);
  } else if (g_str_equal(parent, usual)) {
    sw_run_list_select(self->run_list, sw_window_get_shown(self));
    ask_to_delete(self, g_strdupv(errand->paths), _("Could Not Open the Run"),
                  errand->error->message);
  } else {
    sw_widget_tell(self, _("Could Not Open the Run"), errand->error->message);
  }
}

void sw_window_open(SwWindow *self, const char *path)
{
  static const SwTaskFuncs funcs = {NULL, look_at, finish_opening, free_errand};
  Errand *errand = g_new0(Errand, 1);

  errand->paths = g_new0(char *, 2);
  errand->paths[0] = g_strdup(path);
  errand->opening = ++self->opening;
  sw_task_run(&funcs, self, errand);
}

static void show_run(GSimpleAction *action, GVariant *folder, gpointer data)
{
  sw_window_open(data, g_variant_get_bytestring(folder));
}

static void open_path(gpointer window, const char *path)
{
  sw_window_open(window, path);
}

static void choose_run(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  sw_widget_choose_file(data, &(SwFileQuestion){.title = _("Open a Run’s Folder"),
                                                .action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                                .chosen = open_path});
}

static void delete_folders(gpointer data)
{
  Errand *errand = data;

  for (char **path = errand->paths; *path; path++) {
    GError **error = errand->error ? NULL : &errand->error;
    g_autoptr(SwFolderLock) lock = sw_folder_lock(*path, error);

    if (lock)
      sw_folder_delete(lock, error);
  }
}

static void finish_deleting(gpointer owner, gpointer data)
{
  const Errand *errand = data;

  sw_run_list_reload(SW_WINDOW(owner)->run_list);
  if (errand->error)
    sw_widget_tell(owner, _("Could Not Delete a Run"), errand->error->message);
}

static void on_delete_agreed(SwWindow *self, const char *response, GObject *dialog)
{
  static const SwTaskFuncs funcs = {NULL, delete_folders, finish_deleting, free_errand};
  Errand *errand = g_new0(Errand, 1);

  errand->paths = g_object_steal_data(dialog, "folders");
  for (char **path = errand->paths; *path; path++)
    if (is_in(sw_window_get_shown(self), *path))
      sw_window_show(self, NULL);
  sw_task_run(&funcs, self, errand);
}

/* Takes `folders`. */
static void ask_to_delete(SwWindow *self, GStrv folders, const char *heading, const char *body)
{
  AdwMessageDialog *dialog = sw_widget_ask(self, heading, body);

  g_object_set_data_full(G_OBJECT(dialog), "folders", folders, (GDestroyNotify)g_strfreev);
  adw_message_dialog_add_response(dialog, "delete", _("_Delete"));
  adw_message_dialog_set_response_appearance(dialog, "delete", ADW_RESPONSE_DESTRUCTIVE);
  sw_listen(dialog, "response::delete", on_delete_agreed, self);
  gtk_window_present(GTK_WINDOW(dialog));
}

static char *describe_loss(guint64 disk_bytes)
{
  return sw_words_fill(_("This frees %s and cannot be undone. Files that you exported are kept."),
                       g_format_size(disk_bytes));
}

static void delete_run(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const SwProgress *progress = sw_watch_get_progress(sw_window_get_shown(data));
  g_autofree char *body = describe_loss(progress->disk_bytes);

  ask_to_delete(data, g_strdupv((char *[]){progress->folder, NULL}), _("Delete This Run?"), body);
}

static void delete_finished(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  guint64 disk_bytes;
  g_auto(GStrv) folders = sw_run_list_dup_finished(SW_WINDOW(data)->run_list, &disk_bytes);
  guint n = g_strv_length(folders);
  g_autofree char *body = describe_loss(disk_bytes);
  g_autofree char *heading =
      g_strdup_printf(ngettext("Delete %u Finished Run?", "Delete %u Finished Runs?", n), n);

  if (n > 0)
    ask_to_delete(data, g_steal_pointer(&folders), heading, body);
  else
    sw_widget_toast(data, _("No run has finished"));
}

void sw_window_init_folders(SwWindow *self)
{
  static const GActionEntry entries[] = {
      {.name = "show-run", .activate = show_run, .parameter_type = "ay"},
      {.name = "open-run", .activate = choose_run},
      {.name = "delete-run", .activate = delete_run},
      {.name = "delete-finished", .activate = delete_finished},
  };

  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
}
