#include "monitor/sw-tile.h"

#include "widgets/sw-widget.h"

struct _SwTile {
  GtkBox parent;
  GtkLabel *name;
  GtkLabel *value;
  GtkLabel *note;
};

G_DEFINE_FINAL_TYPE(SwTile, sw_tile, GTK_TYPE_BOX)

void sw_tile_take(SwTile *self, const char *name, char *value, char *note)
{
  sw_label_show(self->name, name);
  sw_label_take(self->value, value ? value : g_strdup("—"));
  sw_label_take(self->note, note ? note : g_strdup(""));
}

static void sw_tile_class_init(SwTileClass *klass)
{
  sw_template_load(klass, "monitor/sw-tile.ui");
  sw_template_child(klass, SwTile, name);
  sw_template_child(klass, SwTile, value);
  sw_template_child(klass, SwTile, note);
}

static void sw_tile_init(SwTile *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
