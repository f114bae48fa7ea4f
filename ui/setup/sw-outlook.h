#pragma once

#include <gtk/gtk.h>

#include "model/sw-check.h"

/* Beside the Start button: what the run would take, or what stands in its way. */
#define SW_TYPE_OUTLOOK (sw_outlook_get_type())
G_DECLARE_FINAL_TYPE(SwOutlook, sw_outlook, SW, OUTLOOK, GtkBox)

/* `device` is NULL until the devices have answered. */
void sw_outlook_show(SwOutlook *self, SwCheck *check, const SwDevice *device, gboolean is_blocked);
