#include "setup/sw-outlook.h"

#include <math.h>

#include "base/sw-size.h"
#include "model/sw-axis.h"
#include "model/sw-words.h"
#include "widgets/sw-widget.h"

struct _SwOutlook {
  GtkBox parent;
  GtkLabel *headline, *detail;
  GtkWidget *show_button, *estimate_button;
};

G_DEFINE_FINAL_TYPE(SwOutlook, sw_outlook, GTK_TYPE_BOX)

/* A brief trial is good for two digits at most. */
static double round_off(double number)
{
  double unit = number > 0 ? pow(10, floor(log10(number)) - 1) : 1;

  return round(number / unit) * unit;
}

static char *describe_cost(const SwEstimate *estimate)
{
  g_autofree char *time = sw_format_duration(round_off(estimate->total_s));
  g_autofree char *disk =
      sw_words_fill(_("%sB"), sw_format_rate(MAX(round_off((double)estimate->disk_bytes), 1000)));

  if (estimate->total_s < 0)
    return g_strdup(_("Runs until it is done or you stop it"));
  if (estimate->total_s < 1)
    return g_strdup_printf(_("Under a second, and about %s of disk"), disk);
  return g_strdup_printf(estimate->is_guess ? _("At a rough guess, %s and %s of disk")
                                            : _("About %s and %s of disk"),
                         time, disk);
}

static char *describe_risk(const SwEstimate *estimate, const SwDevice *device)
{
  g_autofree char *time = sw_format_duration(round_off(estimate->one_launch_s));
  g_autofree char *limit = sw_axis_format_ms(sw_device_get_working_limit_ms(device));

  if (estimate->lacks_room)
    return g_strdup(_("The disk has less room than that. The run will pause before it is full."));
  if (estimate->one_launch_s <= 0 || sw_device_get_working_limit_ms(device) <= 0)
    return g_strdup(_("Estimated from a brief trial"));
  return g_strdup_printf(device->has_limit == SW_ANSWER_YES
                             ? _("As one launch this would take about %s; the limit is %s.")
                             : _("As one launch this would take about %s; the limit may be %s."),
                         time, limit);
}

static void say(SwOutlook *self, char *headline, char *detail)
{
  sw_label_take(self->headline, headline);
  sw_label_take(self->detail, detail);
}

void sw_outlook_show(SwOutlook *self, SwCheck *check, const SwDevice *device, gboolean is_blocked)
{
  gboolean is_known = !is_blocked && device && !sw_check_is_pending(check);
  const GError *error = is_known ? sw_check_get_error(check) : NULL;
  const SwEstimate *estimate = is_known ? sw_check_get_estimate(check) : NULL;

  if (is_blocked)
    say(self, g_strdup(_("Another run is going")),
        g_strdup(_("This one can start when it has ended")));
  else if (!is_known)
    say(self, g_strdup(device ? _("Checking the job…") : _("Looking for devices…")),
        g_strdup(_("You need not wait to start")));
  else if (error)
    say(self, g_strdup(_("The job cannot run yet")), sw_words_error(error));
  else if (estimate)
    say(self, describe_cost(estimate), describe_risk(estimate, device));
  else
    say(self, g_strdup(_("Ready")), g_strdup(_("Your kernel is not run until you ask")));
  sw_widget_set_class(self->headline, "error", error != NULL);
  sw_widget_set_class(self->headline, "warning", estimate && estimate->lacks_room);
  gtk_widget_set_visible(self->show_button, error && error->code <= SW_ERROR_BUILD);
  gtk_widget_set_visible(self->estimate_button, is_known && !error && !estimate);
}

static void sw_outlook_class_init(SwOutlookClass *klass)
{
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_STATUS);
  sw_template_load(klass, "setup/sw-outlook.ui");
  sw_template_child(klass, SwOutlook, headline);
  sw_template_child(klass, SwOutlook, detail);
  sw_template_child(klass, SwOutlook, show_button);
  sw_template_child(klass, SwOutlook, estimate_button);
}

static void sw_outlook_init(SwOutlook *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
