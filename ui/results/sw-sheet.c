#include "results/sw-sheet.h"

#include <math.h>

#include "base/sw-size.h"
#include "widgets/sw-paint.h"
#include "widgets/sw-widget.h"

#define PADDING 12
#define MEASURED_COLUMNS 100
#define MOST_SLACK 90    /* added to a column where there is room to spare */
#define LONGEST_CELL 400 /* bytes drawn; copying and exporting give them all */

struct _SwSheet {
  GtkWidget parent;
  SwRowCache *rows;
  GtkAdjustment *across; /* in pixels */
  GtkAdjustment *down;   /* likewise: a double counts them exactly */
  GArray *edges;         /* float: the right edge of the row numbers, then of each column */
  float row_height;
  gboolean is_allocating;
};

enum {
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

static gboolean get_border(GtkScrollable *scrollable, GtkBorder *border)
{
  *border = (GtkBorder){.top = (gint16)((SwSheet *)scrollable)->row_height};
  return TRUE;
}

static void init_scrollable(GtkScrollableInterface *interface)
{
  interface->get_border = get_border;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(SwSheet, sw_sheet, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, init_scrollable))

static float get_edge(SwSheet *self, guint number)
{
  return g_array_index(self->edges, float, number);
}

static guint64 get_row_at(SwSheet *self, double y)
{
  return (guint64)MAX((gtk_adjustment_get_value(self->down) + y) / self->row_height - 1, 0);
}

static guint get_page_rows(SwSheet *self)
{
  return (guint)MAX(gtk_adjustment_get_page_size(self->down) / self->row_height, 1);
}

/* The scrolled window has to take part, since its bars may come or go. */
static void lay_out_again(SwSheet *self)
{
  if (!self->is_allocating)
    gtk_widget_queue_resize(GTK_WIDGET(self));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Spaces are widened, since beside figures of equal width a list's would not show. */
static char *prepare_cell(const char *cell)
{
  GString *text = g_string_new_len(cell, (gssize)strnlen(cell, LONGEST_CELL));

  if (cell[text->len])
    g_string_append(text, "…");
  g_string_replace(text, " ", "\u2002", 0);
  return g_string_free(text, FALSE);
}

/* A struct seen as bytes can have thousands of columns, too many to lay out for every frame. */
static float measure_column(SwSheet *self, guint column, float digit_width)
{
  GtkWidget *widget = GTK_WIDGET(self);
  const char *name = sw_row_cache_get_header(self->rows)[column];
  g_autofree char *widest = prepare_cell(sw_row_cache_get_widest(self->rows, column));

  if (column >= MEASURED_COLUMNS)
    return (float)(strlen(widest) + 2) * digit_width;
  return MAX(sw_paint_measure(widget, widest, SW_TEXT_BODY).width + digit_width,
             sw_paint_measure(widget, name, SW_TEXT_HEADING).width);
}

static void lay_out_columns(SwSheet *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  const char *const *header = sw_row_cache_get_header(self->rows);
  g_autofree char *last = sw_format_count(get_row_at(self, gtk_widget_get_height(widget)) + 1);
  graphene_size_t digit = sw_paint_measure(widget, "0", SW_TEXT_BODY);
  float edge = MAX(sw_paint_measure(widget, last, SW_TEXT_SMALL).width, 24) + 2 * PADDING;

  self->row_height = digit.height + 8;
  g_array_set_size(self->edges, 0);
  g_array_append_val(self->edges, edge);
  for (guint i = 0; header[i]; i++) {
    edge += measure_column(self, i, digit.width) + 2 * PADDING;
    g_array_append_val(self->edges, edge);
  }

  guint n_columns = self->edges->len - 1;
  float slack = ((float)gtk_widget_get_width(widget) - edge) / (float)MAX(n_columns, 1);
  for (guint i = 1; i <= n_columns; i++)
    g_array_index(self->edges, float, i) += floorf(CLAMP(slack, 0, MOST_SLACK)) * (float)i;
}

static void configure(GtkAdjustment *adjustment, double length, double page, double step)
{
  gtk_adjustment_configure(adjustment, gtk_adjustment_get_value(adjustment), 0, MAX(length, page),
                           step, page * 0.9, page);
}

static void sw_sheet_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  SwSheet *self = SW_SHEET(widget);

  self->is_allocating = TRUE;
  lay_out_columns(self);
  configure(self->across, get_edge(self, self->edges->len - 1), width, 2 * PADDING);
  configure(self->down, (double)sw_row_cache_get_n_rows(self->rows) * self->row_height,
            MAX((float)height - self->row_height, 1), self->row_height);
  self->is_allocating = FALSE;
  sw_row_cache_look_at(self->rows, get_row_at(self, self->row_height), get_page_rows(self) + 2);
}

/* Numbers stand at the right of their column; lists and names at the left. */
static gboolean is_text(SwSheet *self, guint column)
{
  const SwSchema *schema = sw_table_get_schema(sw_row_cache_get_table(self->rows));
  guint from_end = self->edges->len - 2 - column;

  return (from_end == 0 && schema->ends_in_list) ||
         (from_end < schema->columns->len &&
          g_array_index(schema->columns, SwColumn, schema->columns->len - 1 - from_end).labels);
}

static void draw_cells(SwSheet *self, GtkSnapshot *snapshot, const char *const *cells, double y,
                       SwTextStyle style)
{
  GtkWidget *widget = GTK_WIDGET(self);
  double offset = gtk_adjustment_get_value(self->across);
  SwTextPlace place = {
      .y = y + self->row_height / 2, .style = style, .color = sw_paint_ink(widget, 1)};

  for (guint i = 0; cells && cells[i] && i + 1 < self->edges->len; i++) {
    double left = get_edge(self, i) - offset, right = get_edge(self, i + 1) - offset;

    if (right < 0 || left > gtk_widget_get_width(widget))
      continue;

    g_autofree char *text = prepare_cell(cells[i]);
    place.align = is_text(self, i) ? 0 : 1;
    place.x = is_text(self, i) ? left + PADDING : right - PADDING;
    place.max_width = right - left - 2 * PADDING;
    sw_paint_text(widget, snapshot, text, place);
  }
}

static void draw_row(SwSheet *self, GtkSnapshot *snapshot, guint64 row)
{
  GtkWidget *widget = GTK_WIDGET(self);
  SwInterval selection = sw_row_cache_get_selection(self->rows);
  g_autofree char *number = sw_format_count(row + 1);
  float y =
      (float)round((double)(row + 1) * self->row_height - gtk_adjustment_get_value(self->down));
  graphene_rect_t box =
      GRAPHENE_RECT_INIT(0, y, (float)gtk_widget_get_width(widget), self->row_height);

  if (row >= selection.first && row < selection.end)
    sw_paint_box(snapshot, box, 0, sw_paint_hue(SW_HUE_BLUE, 0.22F));
  else if (row % 2)
    sw_paint_box(snapshot, box, 0, sw_paint_ink(widget, 0.035F));
  if (row == sw_row_cache_get_cursor(self->rows) && gtk_widget_has_focus(widget))
    sw_paint_box(snapshot, GRAPHENE_RECT_INIT(0, y, 3, self->row_height), 0,
                 sw_paint_hue(SW_HUE_BLUE, 1));
  sw_paint_text(widget, snapshot, number,
                (SwTextPlace){get_edge(self, 0) - PADDING - gtk_adjustment_get_value(self->across),
                              y + self->row_height / 2, 1, 0, SW_TEXT_SMALL,
                              sw_paint_ink(widget, 0.55F)});
  draw_cells(self, snapshot, sw_row_cache_get_cells(self->rows, row), y, SW_TEXT_BODY);
}

static void sw_sheet_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  SwSheet *self = SW_SHEET(widget);
  float width = (float)gtk_widget_get_width(widget), height = (float)gtk_widget_get_height(widget);
  guint64 end = MIN(get_row_at(self, height) + 1, sw_row_cache_get_n_rows(self->rows));

  if (!sw_row_cache_get_table(self->rows))
    return;
  draw_cells(self, snapshot, sw_row_cache_get_header(self->rows), 0, SW_TEXT_HEADING);
  sw_paint_box(snapshot, GRAPHENE_RECT_INIT(0, self->row_height - 1, width, 1), 0,
               sw_paint_ink(widget, 0.15F));
  gtk_snapshot_push_clip(snapshot, &GRAPHENE_RECT_INIT(0, self->row_height, width, height));
  for (guint64 row = get_row_at(self, self->row_height); row < end; row++)
    draw_row(self, snapshot, row);
  gtk_snapshot_pop(snapshot);
}

/* A screen reader hears the row under the cursor. */
static void describe_cursor(SwSheet *self)
{
  guint64 row = sw_row_cache_get_cursor(self->rows);
  const char *const *header = sw_row_cache_get_header(self->rows);
  const char *const *cells = sw_row_cache_get_cells(self->rows, row);
  g_autofree char *number = sw_format_count(row + 1);
  g_autoptr(GString) text = g_string_new(NULL);

  g_string_printf(text, _("Results, row %s"), number);
  for (guint i = 0; cells && cells[i]; i++)
    g_string_append_printf(text, ", %s %s", header[i], cells[i]);
  sw_widget_set_label(self, text->str);
}

static void on_rows_changed(SwSheet *self)
{
  if (gtk_widget_has_focus(GTK_WIDGET(self)))
    describe_cursor(self);
  lay_out_again(self);
}

static void reveal_cursor(SwSheet *self)
{
  double top = (double)sw_row_cache_get_cursor(self->rows) * self->row_height;

  gtk_adjustment_clamp_page(self->down, top, top + self->row_height);
}

static gboolean extends(GtkGesture *gesture)
{
  return (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture)) &
          GDK_SHIFT_MASK) != 0;
}

static void on_drag_begin(SwSheet *self, double x, double y, GtkGesture *drag)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (y >= self->row_height)
    sw_row_cache_select(self->rows, get_row_at(self, y), extends(drag));
}

static void on_drag(SwSheet *self, double offset_x, double offset_y, GtkGestureDrag *drag)
{
  double y;

  if (gtk_gesture_drag_get_start_point(drag, NULL, &y) && y >= self->row_height)
    sw_row_cache_select(self->rows, get_row_at(self, y + offset_y), TRUE);
}

static gboolean move_cursor(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  SwSheet *self = SW_SHEET(widget);
  SwInterval selection = sw_row_cache_get_selection(self->rows);
  double rows, pages;
  gboolean keeps_anchor;

  g_variant_get(arguments, "(ddb)", &rows, &pages, &keeps_anchor);
  if (selection.first == selection.end)
    rows = 0;
  rows += (double)sw_row_cache_get_cursor(self->rows) + pages * get_page_rows(self);
  sw_row_cache_select(self->rows, (guint64)CLAMP(rows, 0, 0x1p62), keeps_anchor);
  return TRUE;
}

static gboolean move_across(GtkWidget *widget, GVariant *pixels, gpointer data)
{
  GtkAdjustment *across = SW_SHEET(widget)->across;

  gtk_adjustment_set_value(across, gtk_adjustment_get_value(across) + g_variant_get_int32(pixels));
  return TRUE;
}

static gboolean select_all(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  SwSheet *self = SW_SHEET(widget);

  sw_row_cache_select(self->rows, G_MAXUINT64, FALSE);
  sw_row_cache_select(self->rows, 0, TRUE);
  return TRUE;
}

SwRowCache *sw_sheet_get_rows(SwSheet *self)
{
  return self->rows;
}

static void sw_sheet_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object(value,
                       id == PROP_HADJUSTMENT ? SW_SHEET(object)->across : SW_SHEET(object)->down);
  else
    g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void sw_sheet_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  SwSheet *self = SW_SHEET(object);
  GtkAdjustment **adjustment = id == PROP_HADJUSTMENT ? &self->across : &self->down;

  if ((id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT) && g_value_get_object(value) &&
      g_set_object(adjustment, g_value_get_object(value)))
    sw_listen(*adjustment, "value-changed", lay_out_again, self);
}

static void sw_sheet_finalize(GObject *object)
{
  SwSheet *self = SW_SHEET(object);

  g_object_unref(self->rows);
  g_clear_object(&self->across);
  g_clear_object(&self->down);
  g_array_unref(self->edges);
  G_OBJECT_CLASS(sw_sheet_parent_class)->finalize(object);
}

static void add_bindings(GtkWidgetClass *klass)
{
  static const struct {
    guint key;
    double rows, pages;
  } moves[] = {{GDK_KEY_Up, -1, 0},       {GDK_KEY_Down, 1, 0},     {GDK_KEY_Page_Up, 0, -1},
               {GDK_KEY_Page_Down, 0, 1}, {GDK_KEY_Home, 0, -1e19}, {GDK_KEY_End, 0, 1e19}};
  static const GdkModifierType keys[] = {0, GDK_SHIFT_MASK, GDK_CONTROL_MASK,
                                         GDK_SHIFT_MASK | GDK_CONTROL_MASK};

  for (gsize i = 0; i < G_N_ELEMENTS(moves); i++)
    for (gsize k = 0; k < G_N_ELEMENTS(keys); k++)
      gtk_widget_class_add_binding(klass, moves[i].key, keys[k], move_cursor, "(ddb)",
                                   moves[i].rows, moves[i].pages, (keys[k] & GDK_SHIFT_MASK) != 0);
  gtk_widget_class_add_binding(klass, GDK_KEY_Left, 0, move_across, "i", -60);
  gtk_widget_class_add_binding(klass, GDK_KEY_Right, 0, move_across, "i", 60);
  gtk_widget_class_add_binding(klass, GDK_KEY_a, GDK_CONTROL_MASK, select_all, NULL);
  gtk_widget_class_add_binding_action(klass, GDK_KEY_c, GDK_CONTROL_MASK, "run.copy", NULL);
}

static void sw_sheet_class_init(SwSheetClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  object_class->finalize = sw_sheet_finalize;
  object_class->get_property = sw_sheet_get_property;
  object_class->set_property = sw_sheet_set_property;
  g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  widget_class->snapshot = sw_sheet_snapshot;
  widget_class->size_allocate = sw_sheet_size_allocate;
  gtk_widget_class_set_css_name(widget_class, "sheet");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GRID);
  add_bindings(widget_class);
}

static void sw_sheet_init(SwSheet *self)
{
  GtkGesture *drag = gtk_gesture_drag_new();

  self->rows = g_object_new(SW_TYPE_ROW_CACHE, NULL);
  self->edges = g_array_new(FALSE, FALSE, sizeof(float));
  self->row_height = 26;
  sw_listen(self->rows, "changed", on_rows_changed, self);
  sw_listen(self->rows, "selection-changed", reveal_cursor, self);
  sw_listen(self, "notify::has-focus", on_rows_changed, self);
  sw_listen(drag, "drag-begin", on_drag_begin, self);
  sw_listen(drag, "drag-update", on_drag, self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
  sw_widget_set_label(self, _("Results"));
}
