#pragma once

#include <gtk/gtk.h>

/* A row of a form: a name, a line of help, a typed value and what is wrong with it, all in plain
 * text. Properties: "title", "help", "placeholder". Signal: "edited", for the user's changes. */
#define SW_TYPE_FIELD (sw_field_get_type())
G_DECLARE_FINAL_TYPE(SwField, sw_field, SW, FIELD, GtkListBoxRow)

/* NULL if there is nothing but white space. */
const char *sw_field_get_text(SwField *self);

/* Neither counts as an edit; both take NULL. */
void sw_field_set_text(SwField *self, const char *text);
void sw_field_set_problem(SwField *self, const char *problem);

/* Sets the text as the user would. */
void sw_field_edit(SwField *self, const char *text);

/* Adds a widget that takes the room between the name and the value. */
void sw_field_add_middle(SwField *self, GtkWidget *widget);

/* Shows a button that puts the path of a file, after an @, into the field. */
void sw_field_offer_files(SwField *self, gboolean offers);
