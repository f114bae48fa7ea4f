#include "sw-run-list.h"

#include "model/sw-task.h"
#include "model/sw-words.h"
#include "sw-run-row.h"
#include "widgets/sw-widget.h"

/* Rows are made so many at a time, as the list is scrolled. */
#define ROWS_AT_A_TIME 20

struct _SwRunList {
  GtkBox parent;
  SwLoader *loader;
  GPtrArray *outside; /* folders */
  GPtrArray *runs;    /* SwRunInfo */
  GHashTable *rows;   /* folder -> SwRunRow */
  guint most_rows;
  SwWatch *live;
  SwWatch *selected;
  gboolean is_live_listed;
  GtkListBox *new_list, *list;
  GtkWidget *heading, *footer;
  GtkLabel *total;
};

G_DEFINE_FINAL_TYPE(SwRunList, sw_run_list, GTK_TYPE_BOX)

typedef struct {
  GStrv outside;
  GPtrArray *runs;
} Load;

static SwRunRow *find_row(SwRunList *self, SwWatch *watch)
{
  const char *folder = watch ? sw_watch_get_progress(watch)->folder : NULL;

  return folder ? g_hash_table_lookup(self->rows, folder) : NULL;
}

static void show_selection(SwRunList *self)
{
  gtk_list_box_select_row(self->list, GTK_LIST_BOX_ROW(find_row(self, self->selected)));
  gtk_list_box_select_row(self->new_list,
                          self->selected ? NULL : gtk_list_box_get_row_at_index(self->new_list, 0));
}

static void follow_live(SwRunList *self)
{
  const SwProgress *progress = self->live ? sw_watch_get_progress(self->live) : NULL;
  guint64 disk_bytes = 0;

  for (guint i = 0; i < self->runs->len; i++) {
    const SwRunInfo *info = self->runs->pdata[i];

    disk_bytes += progress && g_strcmp0(progress->folder, info->path) == 0 ? progress->disk_bytes
                                                                           : info->disk_bytes;
  }
  sw_label_take(self->total, sw_words_fill(_("%s on disk"), g_format_size(disk_bytes)));
  if (find_row(self, self->live))
    sw_run_row_show_progress(find_row(self, self->live), progress);
  if (progress && progress->folder && !self->is_live_listed) {
    self->is_live_listed = TRUE;
    sw_run_list_reload(self);
  }
}

/* Rows that are still wanted are kept, and with them the keyboard's place. */
static void show_runs(SwRunList *self)
{
  g_autoptr(GHashTable) earlier = self->rows;
  GHashTableIter gone;

  self->rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < MIN(self->runs->len, self->most_rows); i++) {
    const SwRunInfo *info = self->runs->pdata[i];
    GtkWidget *row = g_hash_table_lookup(earlier, info->path);

    if (!g_hash_table_remove(earlier, info->path)) {
      row = g_object_new(SW_TYPE_RUN_ROW, NULL);
      gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "^ay", info->path);
      gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.show-run");
      gtk_list_box_insert(self->list, row, (int)i);
    }
    sw_run_row_show_info(SW_RUN_ROW(row), info);
    g_hash_table_insert(self->rows, g_strdup(info->path), row);
  }
  g_hash_table_iter_init(&gone, earlier);
  for (gpointer row; g_hash_table_iter_next(&gone, NULL, &row);)
    gtk_list_box_remove(self->list, row);
  gtk_widget_set_visible(self->heading, self->runs->len > 0);
  gtk_widget_set_visible(self->footer, self->runs->len > 0);
  follow_live(self);
  show_selection(self);
}

static void on_edge_reached(SwRunList *self, GtkPositionType edge)
{
  if (edge == GTK_POS_BOTTOM && self->most_rows < self->runs->len) {
    self->most_rows += ROWS_AT_A_TIME;
    show_runs(self);
  }
}

static gpointer prepare(gpointer owner)
{
  Load load = {g_strdupv((char **)SW_RUN_LIST(owner)->outside->pdata), NULL};

  return g_memdup2(&load, sizeof load);
}

static gboolean has_path(gconstpointer info, gconstpointer path)
{
  return g_str_equal(((const SwRunInfo *)info)->path, path);
}

static void list_runs(gpointer data)
{
  Load *load = data;

  load->runs = sw_folder_list_runs();
  for (guint i = 0; load->outside[i]; i++) {
    const char *path = load->outside[i];
    SwRunInfo *info = g_ptr_array_find_with_equal_func(load->runs, path, has_path, NULL)
                          ? NULL
                          : sw_run_info_load(path, NULL);

    if (info)
      g_ptr_array_insert(load->runs, 0, info);
  }
}

static void take_runs(gpointer owner, gpointer data)
{
  SwRunList *self = owner;

  g_ptr_array_unref(self->runs);
  self->runs = g_ptr_array_ref(((Load *)data)->runs);
  show_runs(self);
}

static void free_load(gpointer data)
{
  g_autofree Load *load = data;

  g_strfreev(load->outside);
  g_ptr_array_unref(load->runs);
}

void sw_run_list_reload(SwRunList *self)
{
  sw_loader_request(self->loader);
}

void sw_run_list_add_folder(SwRunList *self, const char *folder)
{
  g_autofree char *usual = sw_folder_get_runs_path();
  g_autofree char *parent = g_path_get_dirname(folder);

  if (g_str_equal(usual, parent) ||
      g_ptr_array_find_with_equal_func(self->outside, folder, g_str_equal, NULL))
    return;
  g_ptr_array_add(self->outside, g_strdup(folder));
  sw_run_list_reload(self);
}

void sw_run_list_set_live(SwRunList *self, SwWatch *watch)
{
  if (self->live)
    g_signal_handlers_disconnect_by_data(self->live, self);
  g_set_object(&self->live, watch);
  self->is_live_listed = FALSE;
  if (watch)
    sw_listen(watch, "changed", follow_live, self);
  else
    sw_run_list_reload(self);
}

void sw_run_list_select(SwRunList *self, SwWatch *watch)
{
  g_set_object(&self->selected, watch);
  show_selection(self);
}

GStrv sw_run_list_dup_finished(SwRunList *self, guint64 *disk_bytes)
{
  g_autoptr(GStrvBuilder) folders = g_strv_builder_new();

  *disk_bytes = 0;
  for (guint i = 0; i < self->runs->len; i++) {
    const SwRunInfo *info = self->runs->pdata[i];

    if (info->checkpoint->outcome == SW_OUTCOME_STOPPED || info->is_running ||
        g_ptr_array_find_with_equal_func(self->outside, info->path, g_str_equal, NULL))
      continue;
    g_strv_builder_add(folders, info->path);
    *disk_bytes += info->disk_bytes;
  }
  return g_strv_builder_end(folders);
}

static void sw_run_list_finalize(GObject *object)
{
  SwRunList *self = SW_RUN_LIST(object);

  sw_loader_free(self->loader);
  g_ptr_array_unref(self->outside);
  g_ptr_array_unref(self->runs);
  g_hash_table_unref(self->rows);
  g_clear_object(&self->live);
  g_clear_object(&self->selected);
  G_OBJECT_CLASS(sw_run_list_parent_class)->finalize(object);
}

static void sw_run_list_class_init(SwRunListClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_run_list_finalize;
  sw_template_load(klass, "sw-run-list.ui");
  sw_template_child(klass, SwRunList, new_list);
  sw_template_child(klass, SwRunList, list);
  sw_template_child(klass, SwRunList, heading);
  sw_template_child(klass, SwRunList, footer);
  sw_template_child(klass, SwRunList, total);
  sw_template_callback(klass, on_edge_reached);
}

static void sw_run_list_init(SwRunList *self)
{
  static const SwTaskFuncs funcs = {prepare, list_runs, take_runs, free_load};

  gtk_widget_init_template(GTK_WIDGET(self));
  self->loader = sw_loader_new(&funcs, self, 100, 1);
  self->outside = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  self->runs = g_ptr_array_new();
  self->rows = g_hash_table_new(g_str_hash, g_str_equal);
  self->most_rows = 2 * ROWS_AT_A_TIME;
  show_selection(self);
  sw_run_list_reload(self);
}
