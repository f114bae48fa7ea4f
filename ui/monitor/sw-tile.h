#pragma once

#include <gtk/gtk.h>

/* A card with one figure, its name above it and a note below. */
#define SW_TYPE_TILE (sw_tile_get_type())
G_DECLARE_FINAL_TYPE(SwTile, sw_tile, SW, TILE, GtkBox)

/* Frees `value` and `note`, either of which may be NULL. */
void sw_tile_take(SwTile *self, const char *name, char *value, char *note);
