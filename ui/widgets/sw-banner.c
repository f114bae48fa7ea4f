#include "widgets/sw-banner.h"

#include "widgets/sw-widget.h"

struct _SwBanner {
  GtkBox parent;
  GtkImage *icon;
  GtkLabel *message;
};

G_DEFINE_FINAL_TYPE(SwBanner, sw_banner, GTK_TYPE_BOX)

void sw_banner_show(SwBanner *self, SwTone tone, const char *text)
{
  static const struct {
    const char *css_class;
    const char *icon;
  } tones[] = {
      [SW_TONE_INFO] = {"tone-info", "dialog-information-symbolic"},
      [SW_TONE_SUCCESS] = {"tone-success", "object-select-symbolic"},
      [SW_TONE_WARNING] = {"tone-warning", "dialog-warning-symbolic"},
      [SW_TONE_ERROR] = {"tone-error", "dialog-error-symbolic"},
  };

  if (!gtk_widget_has_css_class(GTK_WIDGET(self), tones[tone].css_class)) {
    for (gsize i = 0; i < G_N_ELEMENTS(tones); i++)
      sw_widget_set_class(self, tones[i].css_class, i == tone);
    gtk_image_set_from_icon_name(self->icon, tones[tone].icon);
  }
  sw_label_show(self->message, text);
  gtk_widget_set_visible(GTK_WIDGET(self), text != NULL);
}

static void sw_banner_class_init(SwBannerClass *klass)
{
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "notice");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_ALERT);
  sw_template_load(klass, "widgets/sw-banner.ui");
  sw_template_child(klass, SwBanner, icon);
  sw_template_child(klass, SwBanner, message);
}

static void sw_banner_init(SwBanner *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
