#include "device/sw-device.h"

#include "base/sw-size.h"

static char *describe_limit(const SwDevice *self, const char *limit)
{
  switch (self->kind == SW_DEVICE_CPU ? SW_ANSWER_UNKNOWN : self->has_display) {
  case SW_ANSWER_YES:
    return g_strdup_printf(_("%s drives a display, and a launch longer than %s may be stopped."),
                           self->name, limit);
  case SW_ANSWER_NO:
    return g_strdup_printf(
        _("%s has no monitor, but is still limited: a launch longer than %s may be stopped."),
        self->name, limit);
  default:
    return g_strdup_printf(_("%s has a run-time limit: a launch longer than %s may be stopped."),
                           self->name, limit);
  }
}

static char *describe_assumed_limit(const SwDevice *self, const char *limit)
{
  if (self->has_display == SW_ANSWER_YES)
    return g_strdup_printf(
        _("%s drives a display and may have a run-time limit, so one of %s is assumed."),
        self->name, limit);
  return g_strdup_printf(_("%s may have a run-time limit, so one of %s is assumed."), self->name,
                         limit);
}

char *sw_device_get_warning(const SwDevice *self)
{
  double limit_ms = sw_device_get_working_limit_ms(self);
  if (limit_ms <= 0) {
    if (self->has_display != SW_ANSWER_YES)
      return NULL;
    return g_strdup_printf(_("%s has no run-time limit, but a long launch can freeze the display "
                             "it drives. Slicewatch keeps every launch short."),
                           self->name);
  }

  g_autofree char *limit = sw_format_duration(limit_ms / 1000);
  g_autofree char *fact = self->has_limit == SW_ANSWER_YES ? describe_limit(self, limit)
                                                           : describe_assumed_limit(self, limit);
  return g_strjoin(" ", fact, _("Slicewatch cuts the job into launches far shorter than that."),
                   NULL);
}
