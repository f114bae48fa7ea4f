#include "setup/sw-card.h"

#include "widgets/sw-widget.h"

GtkToggleButton *sw_card_new(const char *icon, const char *name, const char *about)
{
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(SW_RESOURCES "setup/sw-card.ui");
  GObject *card = g_object_ref(gtk_builder_get_object(builder, "card"));

  gtk_image_set_from_icon_name(GTK_IMAGE(gtk_builder_get_object(builder, "icon")), icon);
  sw_label_show(GTK_LABEL(gtk_builder_get_object(builder, "name")), name);
  sw_label_show(GTK_LABEL(gtk_builder_get_object(builder, "about")), about);
  g_object_set_data(card, "badges", gtk_builder_get_object(builder, "badges"));
  g_object_force_floating(card);
  return GTK_TOGGLE_BUTTON(card);
}

void sw_card_add_badge(GtkToggleButton *card, const char *text, const char *css_class,
                       const char *tooltip)
{
  GtkWidget *badges = g_object_get_data(G_OBJECT(card), "badges");
  GtkWidget *badge = g_object_new(GTK_TYPE_LABEL, "label", text, "tooltip-text", tooltip,
                                  "ellipsize", PANGO_ELLIPSIZE_END, NULL);

  gtk_widget_add_css_class(badge, "badge");
  if (css_class)
    gtk_widget_add_css_class(badge, css_class);
  gtk_box_append(GTK_BOX(badges), badge);
  gtk_widget_set_visible(badges, TRUE);
}

void sw_cards_append(GtkFlowBox *cards, GtkWidget *card)
{
  gtk_flow_box_append(cards, card);
  gtk_widget_set_focusable(gtk_widget_get_parent(card), FALSE);
}

GtkFlowBox *sw_cards_new(guint most_in_a_line)
{
  GtkFlowBox *cards = g_object_new(GTK_TYPE_FLOW_BOX, "homogeneous", TRUE, "selection-mode",
                                   GTK_SELECTION_NONE, "max-children-per-line", most_in_a_line,
                                   "column-spacing", 10, "row-spacing", 10, NULL);

  gtk_widget_add_css_class(GTK_WIDGET(cards), "bare");
  return cards;
}
