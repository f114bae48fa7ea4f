#include "results/sw-results.h"

#include "base/sw-size.h"
#include "model/sw-task.h"
#include "model/sw-words.h"
#include "results/sw-sheet.h"
#include "results/sw-views.h"
#include "widgets/sw-widget.h"

/* Opening a table costs more as it grows, and the run should have the machine. */
#define REOPEN_MS 300
#define REOPEN_FACTOR 8

struct _SwResults {
  GtkBox parent;
  SwWatch *watch;
  SwLoader *loader;
  guint64 generation; /* of the run, when the table was last asked for */
  SwRunState state;
  char *problem;
  GtkDropDown *names;
  GtkLabel *count, *note, *empty, *row_problem;
  GtkPaned *panes;
  SwSheet *sheet;
  GtkMenuButton *go_button;
  GtkEditable *row_entry;
};

G_DEFINE_FINAL_TYPE(SwResults, sw_results, GTK_TYPE_BOX)

static guint view_signal;

typedef struct {
  char *folder;
  char *name;
  SwCheckpoint *checkpoint;
  SwTable *table;
  GError *error;
} Load;

SwRowCache *sw_results_get_rows(SwResults *self)
{
  return sw_sheet_get_rows(self->sheet);
}

const char *sw_results_get_table_name(SwResults *self)
{
  GtkStringObject *name = gtk_drop_down_get_selected_item(self->names);

  return name ? gtk_string_object_get_string(name) : NULL;
}

gboolean sw_results_is_wide(SwResults *self)
{
  return gtk_paned_get_start_child(self->panes) ||
         g_strv_length((char **)sw_row_cache_get_header(sw_results_get_rows(self))) > 2;
}

static gpointer prepare(gpointer owner)
{
  SwResults *self = owner;

  if (!self->watch || !sw_results_get_table_name(self))
    return NULL;

  Load load = {.folder = g_strdup(sw_watch_get_progress(self->watch)->folder),
               .name = g_strdup(sw_results_get_table_name(self)),
               .checkpoint = sw_watch_copy_checkpoint(self->watch)};
  return g_memdup2(&load, sizeof load);
}

static void open_table(gpointer data)
{
  Load *load = data;

  load->table = sw_table_open(load->folder, load->checkpoint, load->name, &load->error);
}

static void choose_view(SwResults *self)
{
  static GtkWidget *(*const makers[])(SwWatch *, SwRowCache *) = {sw_picture_new, sw_grid_path_new,
                                                                  sw_schedule_new};
  GtkWidget *view = NULL;

  for (gsize i = 0; !view && i < G_N_ELEMENTS(makers); i++)
    view = makers[i](self->watch, sw_results_get_rows(self));
  if (view) {
    gtk_widget_set_size_request(view, -1, 140);
    gtk_paned_set_start_child(self->panes, view);
    gtk_paned_set_position(self->panes,
                           MAX(gtk_widget_get_height(GTK_WIDGET(self->panes)), 500) * 13 / 20);
  }
  g_signal_emit(self, view_signal, 0);
}

static void show_state(SwResults *self)
{
  SwRowCache *rows = sw_results_get_rows(self);
  SwTable *table = sw_row_cache_get_table(rows);
  guint64 n_rows = sw_row_cache_get_n_rows(rows);
  SwInterval selection = sw_row_cache_get_selection(rows);
  gboolean is_live = self->watch && sw_watch_get_run(self->watch);
  const char *problem = self->problem ? self->problem : sw_row_cache_get_problem(rows);

  if (selection.end - selection.first > 1)
    sw_label_take(self->count,
                  sw_words_fill(_("%s selected"), sw_words_rows(selection.end - selection.first)));
  else
    sw_label_take(self->count, table ? sw_words_rows(n_rows) : g_strdup(""));
  sw_label_show(self->note,
                table && (n_rows > 0 || !is_live) ? sw_table_get_partial_note(table) : NULL);
  sw_label_show(self->empty, problem      ? problem
                             : n_rows > 0 ? NULL
                             : is_live    ? _("Results appear here as they are found")
                             : table      ? _("No rows")
                                          : NULL);
  gtk_widget_set_sensitive(GTK_WIDGET(self->go_button), n_rows > 0);
  gtk_widget_set_visible(GTK_WIDGET(self->names), sw_results_get_table_name(self) != NULL);
}

static void take_table(gpointer owner, gpointer data)
{
  SwResults *self = owner;
  Load *load = data;
  SwRowCache *rows = sw_results_get_rows(self);
  gboolean is_first = !sw_row_cache_get_table(rows);

  /* A run that is going may have replaced a snapshot meanwhile; a newer one follows. */
  sw_set_string(&self->problem,
                load->error && !sw_watch_get_run(self->watch) ? load->error->message : NULL);
  if (load->table)
    sw_row_cache_set_table(rows, load->table, TRUE);
  if (load->table && is_first)
    choose_view(self);
  show_state(self);
}

static void free_load(gpointer data)
{
  g_autofree Load *load = data;

  g_free(load->folder);
  g_free(load->name);
  sw_checkpoint_free(load->checkpoint);
  g_clear_pointer(&load->table, sw_table_unref);
  g_clear_error(&load->error);
}

static void on_table_chosen(SwResults *self)
{
  if (!self->loader)
    return;
  gtk_paned_set_start_child(self->panes, NULL);
  g_clear_pointer(&self->problem, g_free);
  sw_row_cache_set_table(sw_results_get_rows(self), NULL, FALSE);
  sw_loader_restart(self->loader);
}

static void on_progress(SwResults *self)
{
  const SwProgress *progress = sw_watch_get_progress(self->watch);
  const SwManifest *manifest = sw_watch_get_manifest(self->watch);

  if (manifest && !sw_results_get_table_name(self)) {
    g_auto(GStrv) names = sw_table_list(manifest);
    g_autoptr(GtkStringList) list = gtk_string_list_new((const char *const *)names);

    gtk_drop_down_set_model(self->names, G_LIST_MODEL(list));
  } else if (progress->state != self->state) {
    sw_loader_restart(self->loader);
  } else if (progress->generation != self->generation) {
    sw_loader_request(self->loader);
  }
  self->generation = progress->generation;
  self->state = progress->state;
  show_state(self);
}

void sw_results_set_watch(SwResults *self, SwWatch *watch)
{
  if (self->watch)
    g_signal_handlers_disconnect_by_data(self->watch, self);
  gtk_drop_down_set_model(self->names, NULL);
  g_set_object(&self->watch, watch);
  on_table_chosen(self);
  if (watch) {
    sw_listen(watch, "changed", on_progress, self);
    on_progress(self);
  }
}

void sw_results_ask_for_row(SwResults *self)
{
  if (gtk_widget_get_sensitive(GTK_WIDGET(self->go_button)))
    gtk_menu_button_popup(self->go_button);
}

static void on_row_entered(SwResults *self)
{
  SwRowCache *rows = sw_results_get_rows(self);
  g_autoptr(GError) error = NULL;
  guint64 row;

  if (!sw_size_parse(gtk_editable_get_text(self->row_entry), _("The row"), 1, &row, &error)) {
    sw_label_show(self->row_problem, error->message);
  } else if (row > sw_row_cache_get_n_rows(rows)) {
    sw_label_take(self->row_problem, sw_words_fill(_("The table has %s."),
                                                   sw_words_rows(sw_row_cache_get_n_rows(rows))));
  } else {
    sw_label_show(self->row_problem, NULL);
    gtk_menu_button_popdown(self->go_button);
    gtk_widget_grab_focus(GTK_WIDGET(self->sheet));
    sw_row_cache_select(rows, row - 1, FALSE);
  }
}

static gboolean sw_results_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(SW_RESULTS(widget)->sheet));
}

static void sw_results_dispose(GObject *object)
{
  SwResults *self = SW_RESULTS(object);

  g_clear_object(&self->watch);
  g_clear_pointer(&self->loader, sw_loader_free);
  g_clear_pointer(&self->problem, g_free);
  G_OBJECT_CLASS(sw_results_parent_class)->dispose(object);
}

static void sw_results_class_init(SwResultsClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = sw_results_dispose;
  GTK_WIDGET_CLASS(klass)->grab_focus = sw_results_grab_focus;
  view_signal = sw_signal_new(klass, "view-changed");
  g_type_ensure(SW_TYPE_SHEET);
  sw_template_load(klass, "results/sw-results.ui");
  sw_template_child(klass, SwResults, names);
  sw_template_child(klass, SwResults, count);
  sw_template_child(klass, SwResults, note);
  sw_template_child(klass, SwResults, empty);
  sw_template_child(klass, SwResults, panes);
  sw_template_child(klass, SwResults, sheet);
  sw_template_child(klass, SwResults, go_button);
  sw_template_child(klass, SwResults, row_entry);
  sw_template_child(klass, SwResults, row_problem);
  sw_template_callback(klass, on_table_chosen);
  sw_template_callback(klass, on_row_entered);
}

static void sw_results_init(SwResults *self)
{
  static const SwTaskFuncs funcs = {prepare, open_table, take_table, free_load};

  gtk_widget_init_template(GTK_WIDGET(self));
  self->loader = sw_loader_new(&funcs, self, REOPEN_MS, REOPEN_FACTOR);
  sw_listen(sw_results_get_rows(self), "changed", show_state, self);
}
