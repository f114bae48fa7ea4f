#include "widgets/sw-widget.h"

void sw_label_show(GtkLabel *label, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);

  if (strcmp(gtk_label_get_label(label), valid) != 0)
    gtk_label_set_text(label, valid);
  gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

void sw_label_take(GtkLabel *label, char *text)
{
  sw_label_show(label, text);
  g_free(text);
}

void sw_widget_set_class(gpointer widget, const char *css_class, gboolean has_it)
{
  if (has_it)
    gtk_widget_add_css_class(widget, css_class);
  else
    gtk_widget_remove_css_class(widget, css_class);
}

void sw_widget_set_label(gpointer widget, const char *accessible_label)
{
  gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, accessible_label, -1);
}

void sw_widget_empty(gpointer container)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child(container));)
    if (GTK_IS_LIST_BOX(container))
      gtk_list_box_remove(container, child);
    else if (GTK_IS_FLOW_BOX(container))
      gtk_flow_box_remove(container, child);
    else
      gtk_box_remove(container, child);
}

void sw_widget_toast(gpointer widget, const char *text)
{
  GtkWidget *window = gtk_widget_get_ancestor(widget, ADW_TYPE_APPLICATION_WINDOW);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);

  if (window)
    adw_toast_overlay_add_toast(
        ADW_TOAST_OVERLAY(adw_application_window_get_content(ADW_APPLICATION_WINDOW(window))),
        adw_toast_new(markup));
}

void sw_action_enable(gpointer map, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(map, name)), enabled);
}

static void detach(GtkWindow *dialog)
{
  gtk_window_set_transient_for(dialog, NULL);
}

AdwMessageDialog *sw_widget_ask(gpointer widget, const char *heading, const char *body)
{
  g_autofree char *valid = g_utf8_make_valid(body, -1);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
      adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(widget)), heading, valid));

  gtk_window_set_destroy_with_parent(GTK_WINDOW(dialog), TRUE);
  adw_message_dialog_add_response(dialog, "cancel", _("_Cancel"));
  adw_message_dialog_set_close_response(dialog, "cancel");
  /* The answer may close the window, and GTK 4.8 would leave the dialog pointing to it. */
  g_signal_connect(dialog, "response", G_CALLBACK(detach), NULL);
  return dialog;
}

void sw_widget_tell(gpointer widget, const char *heading, const char *body)
{
  AdwMessageDialog *dialog = sw_widget_ask(widget, heading, body);

  adw_message_dialog_set_response_label(dialog, "cancel", _("_Close"));
  gtk_window_present(GTK_WINDOW(dialog));
}

static void on_file_chosen(GtkWidget *widget, int response, GtkFileChooser *chooser)
{
  g_autoptr(GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
  void (*chosen)(gpointer, const char *) = g_object_get_data(G_OBJECT(chooser), "chosen");

  if (file && g_file_peek_path(file))
    chosen(widget, g_file_peek_path(file));
  else if (file)
    sw_widget_toast(widget, _("Only files on this computer can be used"));
  g_object_set_data(G_OBJECT(widget), "chooser", NULL);
}

static void add_filter(GtkFileChooser *chooser, const char *name, const char *const *patterns)
{
  g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();

  gtk_file_filter_set_name(filter, name);
  for (; *patterns; patterns++)
    gtk_file_filter_add_pattern(filter, *patterns);
  gtk_file_chooser_add_filter(chooser, filter);
}

void sw_widget_choose_file(gpointer widget, const SwFileQuestion *question)
{
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
      question->title, GTK_WINDOW(gtk_widget_get_root(widget)), question->action, NULL, NULL);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);

  if (question->patterns) {
    add_filter(chooser, question->filter_name, question->patterns);
    add_filter(chooser, _("All Files"), (const char *const[]){"*", NULL});
  }
  if (question->folder && *question->folder) {
    g_autoptr(GFile) folder = g_file_new_for_path(question->folder);

    gtk_file_chooser_set_current_folder(chooser, folder, NULL);
  }
  if (question->name)
    gtk_file_chooser_set_current_name(chooser, question->name);

  /* GTK keeps no reference to a native dialog. */
  g_object_set_data_full(widget, "chooser", dialog, g_object_unref);
  g_object_set_data(G_OBJECT(dialog), "chosen", question->chosen);
  sw_listen(dialog, "response", on_file_chosen, widget);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
