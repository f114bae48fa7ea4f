#pragma once

#include <adwaita.h>

#include "model/sw-draft.h"

/* A card for each device. Pressing one chooses it alone; ticking adds it to those chosen. */
#define SW_TYPE_DEVICE_PICKER (sw_device_picker_get_type())
G_DECLARE_FINAL_TYPE(SwDevicePicker, sw_device_picker, SW, DEVICE_PICKER, AdwBin)

/* `devices` holds at least one SwDevice. Chosen ids that are not among them are dropped. */
void sw_device_picker_show(SwDevicePicker *self, SwDraft *draft, GPtrArray *devices);

/* What to warn of about the chosen devices, or NULL. The caller frees. */
char *sw_device_picker_dup_warning(SwDevicePicker *self);

/* The first chosen device, with any limit that the user has stated; NULL before there are any. */
const SwDevice *sw_device_picker_get_first(SwDevicePicker *self);
