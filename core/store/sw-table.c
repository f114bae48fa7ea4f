#include "store/sw-table.h"

#include "store/sw-coverage.h"
#include "store/sw-index.h"
#include "store/sw-slice-log.h"

#define RUN_PREFIX "run-"
#define SPAN_ROWS 4096

/* Tables that are not the manifest's. */
enum {
  NO_TABLE = -1,
  SLICES = -2,
  DONE = -3
};

struct SwTable {
  SwSchema *schema;
  guint64 n_rows;
  char *partial_note;
  gboolean has_its_share;
  /* The rows come from one of these. */
  SwIndex *index;
  GBytes *bytes;
  char *log_folder;
};

static gboolean is_shown(const SwManifest *manifest, int table)
{
  return ((const SwSchema *)manifest->tables->pdata[table])->kind != SW_TABLE_HIDDEN;
}

static int find_own(const SwManifest *manifest, const char *name)
{
  for (int i = 0; i < (int)manifest->tables->len; i++)
    if (is_shown(manifest, i) && g_str_equal(((SwSchema *)manifest->tables->pdata[i])->name, name))
      return i;
  return NO_TABLE;
}

/* The job's own names come first. No name in a kernel has a hyphen, so the long ones are free. */
static const char *get_listed_name(const SwManifest *manifest, const char *long_name)
{
  const char *short_name = long_name + strlen(RUN_PREFIX);

  return find_own(manifest, short_name) == NO_TABLE ? short_name : long_name;
}

GStrv sw_table_list(const SwManifest *manifest)
{
  GPtrArray *names = g_ptr_array_new();

  for (int i = 0; i < (int)manifest->tables->len; i++)
    if (is_shown(manifest, i))
      g_ptr_array_insert(names, i == manifest->default_table ? 0 : -1,
                         g_strdup(((SwSchema *)manifest->tables->pdata[i])->name));
  if (manifest->is_striped)
    g_ptr_array_add(names, g_strdup(get_listed_name(manifest, SW_DONE_TABLE)));
  g_ptr_array_add(names, g_strdup(get_listed_name(manifest, SW_SLICES_TABLE)));
  g_ptr_array_add(names, NULL);
  return (GStrv)g_ptr_array_free(names, FALSE);
}

static int find(const SwManifest *manifest, const char *name)
{
  if (!name)
    return manifest->default_table;
  if (find_own(manifest, name) != NO_TABLE)
    return find_own(manifest, name);
  if (g_str_has_prefix(name, RUN_PREFIX))
    name += strlen(RUN_PREFIX);
  if (g_str_equal(name, "slices"))
    return SLICES;
  return manifest->is_striped && g_str_equal(name, "done") ? DONE : NO_TABLE;
}

gboolean sw_table_check_name(const SwManifest *manifest, const char *name, GError **error)
{
  if (find(manifest, name) != NO_TABLE)
    return TRUE;

  g_auto(GStrv) names = sw_table_list(manifest);
  g_autofree char *list = g_strjoinv(", ", names);
  g_autofree char *typed = name ? g_utf8_make_valid(name, -1) : NULL;

  if (!name)
    return sw_fail(error, SW_ERROR_INPUT, _("The run has no default table, so name one of: %s."),
                   list);
  return sw_fail(error, SW_ERROR_INPUT, _("The run has no table “%s”; its tables are: %s."), typed,
                 list);
}

static void add_column(SwSchema *schema, const char *name, SwScalar scalar, guint offset_bytes,
                       GStrv labels)
{
  SwColumn column = {g_strdup(name), scalar, offset_bytes, labels};

  g_array_append_val(schema->columns, column);
}

static GStrv name_flags(void)
{
  static const char *const names[] = {"overflow", "checkpoint", "restart"};
  guint n_labels = 1u << G_N_ELEMENTS(names);
  GStrv labels = g_new0(char *, n_labels + 1);

  for (guint flags = 0; flags < n_labels; flags++) {
    GString *label = g_string_new(NULL);

    for (guint bit = 0; bit < G_N_ELEMENTS(names); bit++)
      if (flags >> bit & 1)
        g_string_append_printf(label, "%s%s", label->len ? " " : "", names[bit]);
    labels[flags] = g_string_free(label, FALSE);
  }
  return labels;
}

static void open_slices(SwTable *self, const char *folder, const SwManifest *manifest,
                        const SwCheckpoint *checkpoint)
{
  SwSchema *schema =
      sw_schema_new(get_listed_name(manifest, SW_SLICES_TABLE), SW_TABLE_INDEXED, sizeof(SwSlice));
  GStrv devices = g_new0(char *, checkpoint->devices->len + 1);

  for (guint i = 0; i < checkpoint->devices->len; i++)
    devices[i] = g_strdup(checkpoint->devices->pdata[i]);
  add_column(schema, "start_s", SW_SCALAR_DOUBLE, offsetof(SwSlice, start_s), NULL);
  add_column(schema, "time_ms", SW_SCALAR_FLOAT, offsetof(SwSlice, time_ms), NULL);
  add_column(schema, "work_ms", SW_SCALAR_FLOAT, offsetof(SwSlice, work_ms), NULL);
  add_column(schema, "target_ms", SW_SCALAR_FLOAT, offsetof(SwSlice, target_ms), NULL);
  add_column(schema, "items", SW_SCALAR_ULONG, offsetof(SwSlice, items), NULL);
  add_column(schema, "results", SW_SCALAR_ULONG, offsetof(SwSlice, results), NULL);
  add_column(schema, "score", SW_SCALAR_DOUBLE, offsetof(SwSlice, score), NULL);
  add_column(schema, "stage", SW_SCALAR_UCHAR, offsetof(SwSlice, stage), NULL);
  add_column(schema, "lane", SW_SCALAR_USHORT, offsetof(SwSlice, device), NULL);
  add_column(schema, "device", SW_SCALAR_USHORT, offsetof(SwSlice, device), devices);
  add_column(schema, "events", SW_SCALAR_UCHAR, offsetof(SwSlice, flags), name_flags());
  self->schema = schema;
  self->n_rows = checkpoint->slices;
  self->log_folder = g_strdup(folder);
}

static void open_done(SwTable *self, const SwManifest *manifest, const SwCheckpoint *checkpoint)
{
  g_autoptr(GArray) items = sw_coverage_list_items(manifest, checkpoint);

  for (guint i = 0; i < items->len; i++)
    g_array_index(items, SwInterval, i).end--;
  self->schema =
      sw_schema_new(get_listed_name(manifest, SW_DONE_TABLE), SW_TABLE_RECORDS, sizeof(SwInterval));
  add_column(self->schema, "first_item", SW_SCALAR_ULONG, offsetof(SwInterval, first), NULL);
  add_column(self->schema, "last_item", SW_SCALAR_ULONG, offsetof(SwInterval, end), NULL);
  self->n_rows = items->len;
  self->bytes = g_bytes_new(items->data, items->len * sizeof(SwInterval));
}

static void open_count(SwTable *self, const SwCheckpoint *checkpoint)
{
  g_autoptr(SwSchema) stated = self->schema;
  const GArray *columns = stated->columns;

  self->schema = sw_schema_new(stated->name, SW_TABLE_COUNT, sizeof checkpoint->results);
  add_column(self->schema, columns->len == 1 ? g_array_index(columns, SwColumn, 0).name : "count",
             SW_SCALAR_ULONG, 0, NULL);
  self->n_rows = 1;
  self->bytes = g_bytes_new(&checkpoint->results, sizeof checkpoint->results);
}

/* Takes the table's schema out of the manifest. */
static gboolean open_own(SwTable *self, const char *folder, SwManifest *manifest,
                         const SwCheckpoint *checkpoint, int table, GError **error)
{
  guint64 limit = table == manifest->default_table ? manifest->max_results : 0;
  const char *done_table = get_listed_name(manifest, SW_DONE_TABLE);
  gboolean is_whole = sw_coverage_is_finished(manifest, checkpoint);

  self->schema = g_ptr_array_steal_index(manifest->tables, (guint)table);
  if (self->schema->kind == SW_TABLE_COUNT) {
    open_count(self, checkpoint);
  } else {
    guint64 frontier = limit > 0 ? sw_coverage_get_frontier(manifest, checkpoint) : 0;

    self->index = sw_index_new(folder, checkpoint, (guint)table, self->schema, frontier, error);
    if (!self->index)
      return FALSE;

    SwIndexTotals totals = sw_index_get_totals(self->index);
    self->n_rows = limit > 0 ? MIN(totals.n_rows, limit) : totals.n_rows;
    is_whole |= limit > 0 && manifest->is_striped && totals.rows_before >= limit;
  }
  self->has_its_share = is_whole;
  if (!is_whole && manifest->n_shards == 1 && self->schema->kind == SW_TABLE_BEST)
    self->partial_note = g_strdup(_("This is the best found so far, and the search could go on."));
  else if (!is_whole || manifest->n_shards > 1)
    self->partial_note = sw_coverage_describe(manifest, checkpoint, done_table);
  return TRUE;
}

static SwCheckpoint *load_undamaged(const char *folder, GError **error)
{
  g_autoptr(SwCheckpoint) checkpoint = sw_checkpoint_load(folder, error);

  if (!checkpoint || !checkpoint->damage || checkpoint->outcome == SW_OUTCOME_COMPLETE)
    return g_steal_pointer(&checkpoint);
  g_set_error(error, SW_ERROR, SW_ERROR_CORRUPT, _("%s Resuming the run redoes what was lost."),
              checkpoint->damage);
  return NULL;
}

SwTable *sw_table_open(const char *folder, const SwCheckpoint *checkpoint, const char *name,
                       GError **error)
{
  g_autoptr(SwManifest) manifest = sw_manifest_load(folder, error);

  if (!manifest || !sw_table_check_name(manifest, name, error))
    return NULL;

  g_autoptr(SwCheckpoint) saved = checkpoint ? NULL : load_undamaged(folder, error);
  if (!checkpoint && !(checkpoint = saved))
    return NULL;

  g_autoptr(SwTable) self = g_atomic_rc_box_new0(SwTable);
  int table = find(manifest, name);

  if (table == SLICES)
    open_slices(self, folder, manifest, checkpoint);
  else if (table == DONE)
    open_done(self, manifest, checkpoint);
  else if (!open_own(self, folder, manifest, checkpoint, table, error))
    return NULL;
  return g_steal_pointer(&self);
}

SwTable *sw_table_ref(SwTable *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void clear(gpointer data)
{
  SwTable *self = data;

  g_clear_pointer(&self->index, sw_index_free);
  g_clear_pointer(&self->bytes, g_bytes_unref);
  g_free(self->log_folder);
  g_free(self->partial_note);
  sw_schema_free(self->schema);
}

void sw_table_unref(SwTable *self)
{
  g_atomic_rc_box_release_full(self, clear);
}

const SwSchema *sw_table_get_schema(const SwTable *self)
{
  return self->schema;
}

guint64 sw_table_get_n_rows(const SwTable *self)
{
  return self->n_rows;
}

gboolean sw_table_is_slice_log(const SwTable *self)
{
  return self->log_folder != NULL;
}

gboolean sw_table_is_dense(const SwTable *self)
{
  return !self->index || sw_index_get_totals(self->index).is_dense;
}

gboolean sw_table_has_its_share(const SwTable *self)
{
  return self->has_its_share || !self->partial_note;
}

const char *sw_table_get_partial_note(const SwTable *self)
{
  return self->partial_note;
}

static gboolean limit_rows(const SwTable *self, guint64 first_row, guint64 *most, GError **error)
{
  if (first_row >= self->n_rows)
    return sw_fail(error, SW_ERROR_INPUT, _("The table “%s” has no such row."), self->schema->name);
  *most = CLAMP(*most, 1, self->n_rows - first_row);
  if (!self->index)
    *most = MIN(*most, SPAN_ROWS);
  return TRUE;
}

guint64 sw_table_measure_span(SwTable *self, guint64 first_row, guint64 most, GError **error)
{
  if (!limit_rows(self, first_row, &most, error))
    return 0;
  return self->index ? sw_index_measure_span(self->index, first_row, most, error) : most;
}

gboolean sw_table_read(SwTable *self, guint64 first_row, guint64 most, SwRows *rows, GError **error)
{
  gsize row_bytes = self->schema->row_bytes;

  if (!limit_rows(self, first_row, &most, error))
    return FALSE;
  if (self->index)
    return sw_index_read(self->index, first_row, most, rows, error);
  if (self->bytes) {
    *rows = (SwRows){g_bytes_new_from_bytes(self->bytes, first_row * row_bytes, most * row_bytes),
                     most, first_row};
    return TRUE;
  }

  g_autofree SwSlice *slices = g_new(SwSlice, most);
  if (!sw_slice_log_read(self->log_folder, first_row, slices, most, error))
    return FALSE;
  *rows = (SwRows){g_bytes_new_take(g_steal_pointer(&slices), most * row_bytes), most, first_row};
  return TRUE;
}
