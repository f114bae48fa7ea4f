/* The path in the selected row, on a square grid whose vertices are numbered by row from 0. */

#include <math.h>

#include "base/sw-size.h"
#include "results/sw-views.h"
#include "widgets/sw-paint.h"
#include "widgets/sw-widget.h"

#define CAPTION_HEIGHT 28
#define LARGEST_SIDE 256
#define NUMBERED_PITCH 34 /* vertices at least this far apart have room for their numbers */

G_DECLARE_FINAL_TYPE(SwGridPath, sw_grid_path, SW, GRID_PATH, GtkWidget)

struct _SwGridPath {
  GtkWidget parent;
  SwRowCache *rows;
  guint side;
  guint64 row;
  char *path; /* of that row, which may since have scrolled out of the cache */
};

G_DEFINE_FINAL_TYPE(SwGridPath, sw_grid_path, GTK_TYPE_WIDGET)

typedef struct {
  guint side;
  double left, top, pitch;
} Grid;

static graphene_point_t locate(const Grid *grid, guint64 vertex)
{
  guint64 line = vertex / grid->side;

  return GRAPHENE_POINT_INIT((float)(grid->left + grid->pitch * (double)(vertex % grid->side)),
                             (float)(grid->top + grid->pitch * (double)line));
}

static void add_dot(cairo_t *cr, graphene_point_t at, double radius)
{
  cairo_new_sub_path(cr);
  cairo_arc(cr, at.x, at.y, radius, 0, 2 * G_PI);
}

static void draw_grid(GtkWidget *widget, cairo_t *cr, const Grid *grid)
{
  double length = grid->pitch * (grid->side - 1);

  for (guint i = 0; i < grid->side; i++) {
    cairo_rectangle(cr, grid->left, grid->top + i * grid->pitch, length + 1, 1);
    cairo_rectangle(cr, grid->left + i * grid->pitch, grid->top, 1, length + 1);
  }
  sw_paint_source(cr, sw_paint_ink(widget, 0.16F));
  cairo_fill(cr);
}

static void draw_path(cairo_t *cr, const Grid *grid, const GArray *vertices)
{
  double width = CLAMP(grid->pitch / 8, 1.5, 7);
  double radius = grid->pitch >= NUMBERED_PITCH ? 11 : width;

  for (guint i = 0; i < vertices->len; i++) {
    graphene_point_t at = locate(grid, g_array_index(vertices, guint64, i));

    cairo_line_to(cr, at.x, at.y);
  }
  cairo_set_line_width(cr, width);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  sw_paint_source(cr, sw_paint_hue(SW_HUE_BLUE, 1));
  cairo_stroke(cr);
  for (guint i = 0; i < vertices->len; i++) {
    SwHue hue = i == 0 ? SW_HUE_GREEN : i + 1 == vertices->len ? SW_HUE_ORANGE : SW_HUE_BLUE;

    add_dot(cr, locate(grid, g_array_index(vertices, guint64, i)), radius);
    sw_paint_source(cr, sw_paint_hue(hue, 1));
    cairo_fill(cr);
  }
}

static void draw_numbers(GtkWidget *widget, GtkSnapshot *snapshot, const Grid *grid,
                         const GArray *vertices)
{
  float shade = adw_style_manager_get_dark(adw_style_manager_get_default()) ? 0 : 1;

  for (guint i = 0; i < vertices->len; i++) {
    guint64 vertex = g_array_index(vertices, guint64, i);
    graphene_point_t at = locate(grid, vertex);
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, vertex);

    sw_paint_text(widget, snapshot, number,
                  (SwTextPlace){at.x, at.y, 0.5, 0, SW_TEXT_SMALL, {shade, shade, shade, 1}});
  }
}

static GArray *list_vertices(SwGridPath *self)
{
  GArray *vertices = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_auto(GStrv) names = g_strsplit(self->path ? self->path : "", " ", -1);
  guint64 vertex;

  for (char **name = names; *name; name++)
    if (g_ascii_string_to_unsigned(*name, 10, 0, self->side * self->side - 1, &vertex, NULL))
      g_array_append_val(vertices, vertex);
  return vertices;
}

static void sw_grid_path_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  SwGridPath *self = SW_GRID_PATH(widget);
  g_autoptr(GArray) vertices = list_vertices(self);
  double width = gtk_widget_get_width(widget),
         height = gtk_widget_get_height(widget) - CAPTION_HEIGHT;
  double pitch = MAX(floor((MIN(width, height) - 28) / (self->side - 1)), 1);
  double length = pitch * (self->side - 1);
  Grid grid = {self->side, round((width - length) / 2), round((height - length) / 2), pitch};
  cairo_t *cr =
      gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height));

  draw_grid(widget, cr, &grid);
  draw_path(cr, &grid, vertices);
  cairo_destroy(cr);
  if (vertices->len == 0)
    return;
  if (pitch >= NUMBERED_PITCH)
    draw_numbers(widget, snapshot, &grid, vertices);

  g_autofree char *row = sw_format_count(self->row + 1);
  g_autofree char *caption = g_strdup_printf(
      ngettext("Row %s: %u step", "Row %s: %u steps", vertices->len - 1), row, vertices->len - 1);
  sw_paint_text(widget, snapshot, caption,
                (SwTextPlace){width / 2, height + CAPTION_HEIGHT * 0.6, 0.5, 0, SW_TEXT_SMALL,
                              sw_paint_ink(widget, 0.7F)});
}

static void on_rows_changed(SwGridPath *self)
{
  guint64 row = sw_row_cache_get_cursor(self->rows);
  const char *const *cells = sw_row_cache_get_cells(self->rows, row);

  if (!cells ||
      (!sw_set_string(&self->path, cells[g_strv_length((char **)cells) - 1]) && row == self->row))
    return;
  self->row = row;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

GtkWidget *sw_grid_path_new(SwWatch *watch, SwRowCache *rows)
{
  const char *size = sw_watch_get_note(watch, "grid-size");
  guint64 side;

  if (g_strcmp0(sw_watch_get_note(watch, "view"), "grid-path") != 0 || !size ||
      !g_ascii_string_to_unsigned(size, 10, 2, LARGEST_SIDE, &side, NULL) ||
      !sw_table_get_schema(sw_row_cache_get_table(rows))->ends_in_list)
    return NULL;

  SwGridPath *self = g_object_new(sw_grid_path_get_type(), NULL);
  self->rows = g_object_ref(rows);
  self->side = (guint)side;
  sw_listen(rows, "changed", on_rows_changed, self);
  return GTK_WIDGET(self);
}

static void sw_grid_path_finalize(GObject *object)
{
  g_object_unref(SW_GRID_PATH(object)->rows);
  g_free(SW_GRID_PATH(object)->path);
  G_OBJECT_CLASS(sw_grid_path_parent_class)->finalize(object);
}

static void sw_grid_path_class_init(SwGridPathClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_grid_path_finalize;
  GTK_WIDGET_CLASS(klass)->snapshot = sw_grid_path_snapshot;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "drawing");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void sw_grid_path_init(SwGridPath *self)
{
  sw_widget_set_label(self, _("The selected path on its grid"));
}
