#pragma once

#include <gtk/gtk.h>

#include "model/sw-draft.h"

/* The choices that most runs leave alone: slice time, limits and compiler options. */
#define SW_TYPE_OPTIONS (sw_options_get_type())
G_DECLARE_FINAL_TYPE(SwOptions, sw_options, SW, OPTIONS, GtkBox)

void sw_options_attach(SwOptions *self, SwDraft *draft);

/* The first field that cannot be read, or NULL. */
GtkWidget *sw_options_get_mistake(SwOptions *self);
