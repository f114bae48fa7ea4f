#pragma once

#include <gtk/gtk.h>

/* A strip with a message in plain text, and whatever children are added to it after that. */
#define SW_TYPE_BANNER (sw_banner_get_type())
G_DECLARE_FINAL_TYPE(SwBanner, sw_banner, SW, BANNER, GtkBox)

typedef enum {
  SW_TONE_INFO,
  SW_TONE_SUCCESS,
  SW_TONE_WARNING,
  SW_TONE_ERROR,
} SwTone;

/* NULL hides the banner. */
void sw_banner_show(SwBanner *self, SwTone tone, const char *text);
