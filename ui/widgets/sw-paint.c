#include "widgets/sw-paint.h"

#include <math.h>

#define REMEMBERED_LAYOUTS 1024

GdkRGBA sw_paint_hue(SwHue hue, float alpha)
{
  static const guint32 light_and_dark[][2] = {
      [SW_HUE_BLUE] = {0x1c71d8, 0x78aeed},   [SW_HUE_PURPLE] = {0x9141ac, 0xdc8add},
      [SW_HUE_GREEN] = {0x26a269, 0x57e389},  [SW_HUE_ORANGE] = {0xe66100, 0xffa348},
      [SW_HUE_TEAL] = {0x2190a4, 0x7bdff4},   [SW_HUE_PINK] = {0xd56199, 0xffa0d8},
      [SW_HUE_YELLOW] = {0xc88800, 0xf8e45c}, [SW_HUE_RED] = {0xc01c28, 0xff7b63},
  };
  guint32 rgb = light_and_dark[hue][adw_style_manager_get_dark(adw_style_manager_get_default())];

  return (GdkRGBA){(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 255) / 255,
                   (float)(rgb & 255) / 255, alpha};
}

GdkRGBA sw_paint_ink(GtkWidget *widget, float alpha)
{
  GdkRGBA color;

  gtk_style_context_get_color(gtk_widget_get_style_context(widget), &color);
  color.alpha *= alpha;
  return color;
}

void sw_paint_source(cairo_t *cr, GdkRGBA color)
{
  gdk_cairo_set_source_rgba(cr, &color);
}

void sw_paint_box(GtkSnapshot *snapshot, graphene_rect_t box, float radius, GdkRGBA color)
{
  GskRoundedRect outline;

  if (radius > 0)
    gtk_snapshot_push_rounded_clip(snapshot,
                                   gsk_rounded_rect_init_from_rect(&outline, &box, radius));
  gtk_snapshot_append_color(snapshot, &color, &box);
  if (radius > 0)
    gtk_snapshot_pop(snapshot);
}

static PangoLayout *make_layout(GtkWidget *widget, const char *text, SwTextStyle style)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  PangoLayout *layout = gtk_widget_create_pango_layout(widget, valid);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

  pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
  if (style == SW_TEXT_HEADING)
    pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
  if (style == SW_TEXT_SMALL)
    pango_attr_list_insert(attributes, pango_attr_scale_new(0.82));
  pango_layout_set_attributes(layout, attributes);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  return layout;
}

PangoLayout *sw_paint_layout(GtkWidget *widget, const char *text, SwTextStyle style)
{
  GHashTable *layouts = g_object_get_data(G_OBJECT(widget), "sw-layouts");
  g_autofree char *key = g_strdup_printf("%u%s", style, text);

  if (!layouts || g_hash_table_size(layouts) > REMEMBERED_LAYOUTS) {
    layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    g_object_set_data_full(G_OBJECT(widget), "sw-layouts", layouts,
                           (GDestroyNotify)g_hash_table_unref);
  }

  PangoLayout *layout = g_hash_table_lookup(layouts, key);
  if (!layout) {
    layout = make_layout(widget, text, style);
    g_hash_table_insert(layouts, g_steal_pointer(&key), layout);
  }
  return layout;
}

graphene_size_t sw_paint_measure(GtkWidget *widget, const char *text, SwTextStyle style)
{
  PangoLayout *layout = sw_paint_layout(widget, text, style);
  int width, height;

  pango_layout_set_width(layout, -1);
  pango_layout_get_pixel_size(layout, &width, &height);
  return GRAPHENE_SIZE_INIT((float)width, (float)height);
}

int sw_paint_text(GtkWidget *widget, GtkSnapshot *snapshot, const char *text, SwTextPlace place)
{
  PangoLayout *layout = sw_paint_layout(widget, text, place.style);
  int width, height;

  pango_layout_set_width(layout, place.max_width > 0 ? (int)place.max_width * PANGO_SCALE : -1);
  pango_layout_get_pixel_size(layout, &width, &height);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT((float)round(place.x - place.align * width),
                                                        (float)round(place.y - height / 2.0)));
  gtk_snapshot_append_layout(snapshot, layout, &place.color);
  gtk_snapshot_restore(snapshot);
  return width;
}
