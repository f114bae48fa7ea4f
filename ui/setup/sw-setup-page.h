#pragma once

#include <gtk/gtk.h>

#include "model/sw-check.h"

/* Where a run is set up. It begins with the choices of last time, and looks for devices.
 *
 * Signals: "start", when the user asks for the run and nothing stands in its way; and
 * "devices-found". */
#define SW_TYPE_SETUP_PAGE (sw_setup_page_get_type())
G_DECLARE_FINAL_TYPE(SwSetupPage, sw_setup_page, SW, SETUP_PAGE, GtkBox)

SwDraft *sw_setup_page_get_draft(SwSetupPage *self);

/* The "setup" actions, for the window to offer everywhere. */
GActionGroup *sw_setup_page_get_actions(SwSetupPage *self);

/* SwDevice; NULL until they have answered. */
GPtrArray *sw_setup_page_get_devices(SwSetupPage *self);

/* While another run is going, nothing is tried or started. */
void sw_setup_page_set_blocked(SwSetupPage *self, gboolean is_blocked);

/* Shows why the run could not be created. */
void sw_setup_page_report(SwSetupPage *self, const GError *error);

/* Writes the choices into the settings. */
void sw_setup_page_remember(SwSetupPage *self);
