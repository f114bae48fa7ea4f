#include "results/sw-row-cache.h"

#include "export/sw-export.h"
#include "model/sw-object.h"
#include "model/sw-task.h"

struct _SwRowCache {
  GObject parent;
  SwTable *table;
  SwLoader *loader;
  GStrv header;
  GStrv widest;
  char *problem;
  guint64 sight_row;
  guint sight_rows;
  guint64 first_row; /* of `rows` */
  GPtrArray *rows;
  gboolean has_selection;
  guint64 anchor;
  guint64 cursor;
};

G_DEFINE_FINAL_TYPE(SwRowCache, sw_row_cache, G_TYPE_OBJECT)

static guint changed_signal, selection_signal;

typedef struct {
  SwTable *table;
  guint64 first_row;
  guint n_rows;
  GPtrArray *rows;
  GError *error;
} Load;

/* Two screens on each side come along, so that scrolling seldom waits. */
static gpointer prepare(gpointer owner)
{
  SwRowCache *self = owner;
  guint64 n_rows = sw_row_cache_get_n_rows(self);
  guint64 margin = 2 * (guint64)self->sight_rows;
  guint64 first = MIN(self->sight_row - MIN(self->sight_row, margin), n_rows);
  guint64 end = MIN(self->sight_row + self->sight_rows + margin, n_rows);

  if (first == end)
    return NULL;

  Load load = {.table = sw_table_ref(self->table), .first_row = first, .n_rows = end - first};
  return g_memdup2(&load, sizeof load);
}

static void read_rows(gpointer data)
{
  Load *load = data;

  load->rows = sw_export_get_cells(load->table, load->first_row, load->n_rows, &load->error);
}

static void take_rows(gpointer owner, gpointer data)
{
  SwRowCache *self = owner;
  Load *load = data;

  sw_set_string(&self->problem, load->error ? load->error->message : NULL);
  g_clear_pointer(&self->rows, g_ptr_array_unref);
  self->rows = g_steal_pointer(&load->rows);
  self->first_row = load->first_row;
  for (guint row = 0; self->rows && row < self->rows->len; row++) {
    const char *const *cells = self->rows->pdata[row];

    for (guint i = 0; cells[i] && self->widest[i]; i++)
      if (strlen(cells[i]) > strlen(self->widest[i]))
        sw_set_string(&self->widest[i], cells[i]);
  }
  g_signal_emit(self, changed_signal, 0);
}

static void free_load(gpointer data)
{
  g_autofree Load *load = data;

  sw_table_unref(load->table);
  g_clear_pointer(&load->rows, g_ptr_array_unref);
  g_clear_error(&load->error);
}

static void forget(SwRowCache *self)
{
  g_clear_pointer(&self->header, g_strfreev);
  g_clear_pointer(&self->widest, g_strfreev);
  g_clear_pointer(&self->problem, g_free);
  g_clear_pointer(&self->rows, g_ptr_array_unref);
  self->has_selection = FALSE;
  self->cursor = 0;
}

void sw_row_cache_set_table(SwRowCache *self, SwTable *table, gboolean continues)
{
  continues = continues && table && self->table;
  g_clear_pointer(&self->table, sw_table_unref);
  self->table = table ? sw_table_ref(table) : NULL;
  if (continues) {
    sw_loader_request(self->loader);
  } else {
    forget(self);
    self->header = table ? sw_export_get_header(table) : g_new0(char *, 1);
    self->widest = g_strdupv(self->header);
    sw_loader_restart(self->loader);
  }
  g_signal_emit(self, changed_signal, 0);
}

SwTable *sw_row_cache_get_table(SwRowCache *self)
{
  return self->table;
}

guint64 sw_row_cache_get_n_rows(SwRowCache *self)
{
  return self->table ? sw_table_get_n_rows(self->table) : 0;
}

const char *const *sw_row_cache_get_header(SwRowCache *self)
{
  return (const char *const *)self->header;
}

const char *sw_row_cache_get_widest(SwRowCache *self, guint column)
{
  return self->widest[column];
}

const char *sw_row_cache_get_problem(SwRowCache *self)
{
  return self->problem;
}

void sw_row_cache_look_at(SwRowCache *self, guint64 first_row, guint n_rows)
{
  if (first_row == self->sight_row && n_rows == self->sight_rows)
    return;
  self->sight_row = first_row;
  self->sight_rows = n_rows;
  sw_loader_request(self->loader);
}

const char *const *sw_row_cache_get_cells(SwRowCache *self, guint64 row)
{
  if (!self->rows || row < self->first_row || row - self->first_row >= self->rows->len)
    return NULL;
  return self->rows->pdata[row - self->first_row];
}

void sw_row_cache_select(SwRowCache *self, guint64 row, gboolean extends)
{
  guint64 n_rows = sw_row_cache_get_n_rows(self);

  if (n_rows == 0)
    return;
  self->cursor = MIN(row, n_rows - 1);
  if (!extends || !self->has_selection)
    self->anchor = self->cursor;
  self->has_selection = TRUE;
  g_signal_emit(self, selection_signal, 0);
  g_signal_emit(self, changed_signal, 0);
}

guint64 sw_row_cache_get_cursor(SwRowCache *self)
{
  return self->cursor;
}

SwInterval sw_row_cache_get_selection(SwRowCache *self)
{
  guint64 n_rows = self->has_selection ? sw_row_cache_get_n_rows(self) : 0;

  return (SwInterval){MIN(MIN(self->anchor, self->cursor), n_rows),
                      MIN(MAX(self->anchor, self->cursor) + 1, n_rows)};
}

static void sw_row_cache_finalize(GObject *object)
{
  SwRowCache *self = SW_ROW_CACHE(object);

  forget(self);
  g_clear_pointer(&self->table, sw_table_unref);
  sw_loader_free(self->loader);
  G_OBJECT_CLASS(sw_row_cache_parent_class)->finalize(object);
}

static void sw_row_cache_class_init(SwRowCacheClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_row_cache_finalize;
  changed_signal = sw_signal_new(klass, "changed");
  selection_signal = sw_signal_new(klass, "selection-changed");
}

static void sw_row_cache_init(SwRowCache *self)
{
  static const SwTaskFuncs funcs = {prepare, read_rows, take_rows, free_load};

  self->loader = sw_loader_new(&funcs, self, 10, 0);
  sw_row_cache_set_table(self, NULL, FALSE);
}
