#pragma once

#include <gtk/gtk.h>

#include "model/sw-check.h"

/* The job's source, with the compiler's errors marked on their lines and listed below. */
#define SW_TYPE_EDITOR (sw_editor_get_type())
G_DECLARE_FINAL_TYPE(SwEditor, sw_editor, SW, EDITOR, GtkBox)

GtkWidget *sw_editor_new(SwDraft *draft, SwCheck *check);
