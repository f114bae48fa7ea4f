/* A two-dimensional buffer. It is made in the background at the very size that it is shown in. */

#include <math.h>

#include "base/sw-size.h"
#include "model/sw-image.h"
#include "model/sw-task.h"
#include "model/sw-words.h"
#include "results/sw-views.h"
#include "widgets/sw-paint.h"
#include "widgets/sw-widget.h"

#define KEY_HEIGHT 28
#define KEY_WIDTH 72

G_DECLARE_FINAL_TYPE(SwPicture, sw_picture, SW, PICTURE, GtkWidget)

struct _SwPicture {
  GtkWidget parent;
  SwRowCache *rows;
  SwLoader *loader;
  SwTable *table; /* the one last asked for */
  SwImage image;
  GdkTexture *texture;
};

G_DEFINE_FINAL_TYPE(SwPicture, sw_picture, GTK_TYPE_WIDGET)

typedef struct {
  SwTable *table;
  guint width;
  guint height;
  SwImage image;
} Load;

static gpointer prepare(gpointer owner)
{
  int scale = gtk_widget_get_scale_factor(owner);
  int width = gtk_widget_get_width(owner), height = gtk_widget_get_height(owner) - KEY_HEIGHT;

  if (width <= 0 || height <= 0)
    return NULL;

  Load load = {.table = sw_table_ref(SW_PICTURE(owner)->table),
               .width = width * scale,
               .height = height * scale};
  return g_memdup2(&load, sizeof load);
}

/* The table below the picture tells of a row that cannot be read. */
static void make_image(gpointer data)
{
  Load *load = data;

  sw_image_make(&load->image, load->table, load->width, load->height, NULL);
}

static void take_image(gpointer owner, gpointer data)
{
  SwPicture *self = owner;
  const SwImage *image = &((Load *)data)->image;

  if (!image->pixels)
    return;
  g_clear_object(&self->texture);
  self->texture = gdk_memory_texture_new((int)image->width, (int)image->height,
                                         GDK_MEMORY_R8G8B8A8_PREMULTIPLIED, image->pixels,
                                         (gsize)image->width * 4);
  self->image = *image;
  self->image.pixels = NULL;
  gtk_widget_queue_draw(owner);
}

static void free_load(gpointer data)
{
  g_autofree Load *load = data;

  sw_table_unref(load->table);
  sw_image_clear(&load->image);
}

static void on_rows_changed(SwPicture *self)
{
  SwTable *table = sw_row_cache_get_table(self->rows);

  if (table == self->table)
    return;
  g_clear_pointer(&self->table, sw_table_unref);
  self->table = sw_table_ref(table);
  sw_loader_request(self->loader);
}

static char *format_value(double value)
{
  return value >= 0 && value < 1e15 && value == floor(value) ? sw_format_count((guint64)value)
                                                             : g_strdup_printf("%.4g", value);
}

static void draw_key(SwPicture *self, GtkSnapshot *snapshot, const graphene_rect_t *frame)
{
  GtkWidget *widget = GTK_WIDGET(self);
  const guint64 *shape = sw_table_get_schema(self->table)->shape;
  g_autofree char *size =
      g_strdup_printf("%" G_GUINT64_FORMAT " × %" G_GUINT64_FORMAT, shape[0], shape[1]);
  g_autofree char *low = format_value(self->image.low);
  g_autofree char *high =
      sw_words_fill(self->image.is_log ? _("%s (log)") : "%s", format_value(self->image.high));
  double inset = frame->size.width > 280 ? frame->origin.x : 0;
  SwTextPlace place = {inset,
                       frame->origin.y + frame->size.height + KEY_HEIGHT * 0.6,
                       0,
                       0,
                       SW_TEXT_SMALL,
                       sw_paint_ink(widget, 0.7F)};

  sw_paint_text(widget, snapshot, size, place);
  if (!self->image.has_scale)
    return;
  place.align = 1;
  place.x = gtk_widget_get_width(widget) - inset;
  place.x -= sw_paint_text(widget, snapshot, high, place) + 6 + KEY_WIDTH;
  for (int x = 0; x < KEY_WIDTH; x += 2) {
    guint8 rgb[3];

    sw_image_get_color((double)x / KEY_WIDTH, rgb);
    sw_paint_box(snapshot,
                 GRAPHENE_RECT_INIT((float)round(place.x + x), (float)round(place.y - 4), 2, 8), 0,
                 (GdkRGBA){(float)rgb[0] / 255, (float)rgb[1] / 255, (float)rgb[2] / 255, 1});
  }
  place.x -= 6;
  sw_paint_text(widget, snapshot, low, place);
}

static void sw_picture_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  SwPicture *self = SW_PICTURE(widget);
  float width = (float)gtk_widget_get_width(widget);
  float height = (float)gtk_widget_get_height(widget) - KEY_HEIGHT;

  if (!self->texture)
    return;

  float scale = MIN(width / (float)self->image.width, height / (float)self->image.height);
  graphene_size_t size = {roundf(scale * (float)self->image.width),
                          roundf(scale * (float)self->image.height)};
  graphene_rect_t frame = {{floorf((width - size.width) / 2), floorf((height - size.height) / 2)},
                           size};
  sw_paint_box(snapshot, frame, 0, sw_paint_ink(widget, 0.08F));
  gtk_snapshot_append_texture(snapshot, self->texture, &frame);
  draw_key(self, snapshot, &frame);
}

static void sw_picture_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  sw_loader_request(SW_PICTURE(widget)->loader);
}

GtkWidget *sw_picture_new(SwWatch *watch, SwRowCache *rows)
{
  static const SwTaskFuncs funcs = {prepare, make_image, take_image, free_load};
  const SwSchema *schema = sw_table_get_schema(sw_row_cache_get_table(rows));

  if (schema->shape[0] == 0 || schema->shape[1] == 0 || schema->kind != SW_TABLE_INDEXED ||
      schema->ends_in_list || schema->columns->len == 0)
    return NULL;

  SwPicture *self = g_object_new(sw_picture_get_type(), NULL);
  self->rows = g_object_ref(rows);
  self->loader = sw_loader_new(&funcs, self, 50, 2);
  sw_listen(rows, "changed", on_rows_changed, self);
  on_rows_changed(self);
  return GTK_WIDGET(self);
}

static void sw_picture_finalize(GObject *object)
{
  SwPicture *self = SW_PICTURE(object);

  sw_loader_free(self->loader);
  sw_table_unref(self->table);
  g_object_unref(self->rows);
  g_clear_object(&self->texture);
  G_OBJECT_CLASS(sw_picture_parent_class)->finalize(object);
}

static void sw_picture_class_init(SwPictureClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_picture_finalize;
  GTK_WIDGET_CLASS(klass)->snapshot = sw_picture_snapshot;
  GTK_WIDGET_CLASS(klass)->size_allocate = sw_picture_size_allocate;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "drawing");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void sw_picture_init(SwPicture *self)
{
  sw_widget_set_label(self, _("The buffer as a picture"));
}
