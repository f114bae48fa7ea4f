#pragma once

#include <adwaita.h>

/* For widgets that draw themselves. */

typedef enum {
  SW_HUE_BLUE,
  SW_HUE_PURPLE,
  SW_HUE_GREEN,
  SW_HUE_ORANGE,
  SW_HUE_TEAL,
  SW_HUE_PINK,
  SW_HUE_YELLOW,
  SW_HUE_RED, /* kept for trouble: the hues before it tell devices apart */
} SwHue;

/* A colour of the GNOME palette that reads well in the current style. */
GdkRGBA sw_paint_hue(SwHue hue, float alpha);

/* The widget's text colour. */
GdkRGBA sw_paint_ink(GtkWidget *widget, float alpha);

void sw_paint_source(cairo_t *cr, GdkRGBA color);
void sw_paint_box(GtkSnapshot *snapshot, graphene_rect_t box, float radius, GdkRGBA color);

typedef enum {
  SW_TEXT_BODY,
  SW_TEXT_HEADING,
  SW_TEXT_SMALL,
} SwTextStyle;

/* The text laid out in the widget's font, with figures of equal width. Layouts are remembered, so
 * drawing the same text again is cheap. Use it before asking for another. */
PangoLayout *sw_paint_layout(GtkWidget *widget, const char *text, SwTextStyle style);
graphene_size_t sw_paint_measure(GtkWidget *widget, const char *text, SwTextStyle style);

typedef struct {
  double x;
  double y;         /* of the middle of the text */
  double align;     /* 0: `x` is its left edge; 1: its right edge */
  double max_width; /* 0: any. Longer text ends in an ellipsis */
  SwTextStyle style;
  GdkRGBA color;
} SwTextPlace;

/* Returns the width drawn. */
int sw_paint_text(GtkWidget *widget, GtkSnapshot *snapshot, const char *text, SwTextPlace place);
