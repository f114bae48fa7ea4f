#pragma once

#include "model/sw-draft.h"
#include "model/sw-trial.h"
#include "program/sw-signature.h"

/* Follows a draft: compiles it, looks for mistakes and estimates its run. It launches a built-in
 * kernel unasked, but never a user's: opening a file, or typing half a loop, must run nothing.
 *
 * Signals: "changed", and "signature-changed". */
#define SW_TYPE_CHECK (sw_check_get_type())
G_DECLARE_FINAL_TYPE(SwCheck, sw_check, SW, CHECK, GObject)

/* It starts out inactive. */
SwCheck *sw_check_new(SwDraft *draft);

/* While it is not active it leaves the devices alone. */
void sw_check_set_active(SwCheck *self, gboolean is_active);

/* Lets trials launch the source as it is now. */
void sw_check_allow_launch(SwCheck *self);

/* Takes a mistake that was found by starting the run. */
void sw_check_report(SwCheck *self, const GError *error);

gboolean sw_check_is_pending(SwCheck *self);

/* Each of these may be NULL. */
const SwSignature *sw_check_get_signature(SwCheck *self);
const GError *sw_check_get_error(SwCheck *self);
const SwEstimate *sw_check_get_estimate(SwCheck *self);
