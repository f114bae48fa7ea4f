#pragma once

#include <adwaita.h>

#include "model/sw-draft.h"

/* A card for each built-in job and one for the user's own. They act through setup.open-job. */
#define SW_TYPE_JOB_PICKER (sw_job_picker_get_type())
G_DECLARE_FINAL_TYPE(SwJobPicker, sw_job_picker, SW, JOB_PICKER, AdwBin)

void sw_job_picker_attach(SwJobPicker *self, SwDraft *draft);
