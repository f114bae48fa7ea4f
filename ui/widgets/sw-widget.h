#pragma once

#include <adwaita.h>

#include "base/sw-error.h"
#include "model/sw-object.h"
#include "model/sw-resources.h"

/* Shorthands for composite widgets. */

#define sw_template_load(klass, path)                                                              \
  gtk_widget_class_set_template_from_resource(GTK_WIDGET_CLASS(klass), SW_RESOURCES path)
#define sw_template_child(klass, Type, name)                                                       \
  gtk_widget_class_bind_template_child(GTK_WIDGET_CLASS(klass), Type, name)
#define sw_template_callback(klass, name)                                                          \
  gtk_widget_class_bind_template_callback(GTK_WIDGET_CLASS(klass), name)

/* Sets plain text, and hides the label if that is NULL. Text that is already there costs nothing.
 */
void sw_label_show(GtkLabel *label, const char *text);

/* The same, and frees the text. */
void sw_label_take(GtkLabel *label, char *text);

void sw_widget_set_class(gpointer widget, const char *css_class, gboolean has_it);
void sw_widget_set_label(gpointer widget, const char *accessible_label);

/* Removes every child of a GtkBox, GtkListBox or GtkFlowBox. */
void sw_widget_empty(gpointer container);

/* Shows plain text in the toast overlay around `widget`. */
void sw_widget_toast(gpointer widget, const char *text);

void sw_action_enable(gpointer map, const char *name, gboolean enabled);

/* A dialog over the widget's window with a "cancel" response. The caller adds others, and shows
 * it. Its texts are plain. */
AdwMessageDialog *sw_widget_ask(gpointer widget, const char *heading, const char *body);

/* Shows such a dialog that only says something. */
void sw_widget_tell(gpointer widget, const char *heading, const char *body);

typedef struct {
  const char *title;
  GtkFileChooserAction action;
  const char *name;   /* to save under; may be NULL */
  const char *folder; /* to start in; may be NULL */
  const char *filter_name;
  const char *const *patterns; /* NULL: any file */
  /* Not called if the user cancels or the widget is gone. */
  void (*chosen)(gpointer widget, const char *path);
} SwFileQuestion;

void sw_widget_choose_file(gpointer widget, const SwFileQuestion *question);
