#pragma once

#include <gtk/gtk.h>

/* One of several things to choose from, with an icon, a name and a line about it in plain text. */
GtkToggleButton *sw_card_new(const char *icon, const char *name, const char *about);

/* `css_class` and `tooltip` may be NULL. */
void sw_card_add_badge(GtkToggleButton *card, const char *text, const char *css_class,
                       const char *tooltip);

/* A grid of cards, in which the keyboard reaches the cards themselves. */
GtkFlowBox *sw_cards_new(guint most_in_a_line);
void sw_cards_append(GtkFlowBox *cards, GtkWidget *card);
