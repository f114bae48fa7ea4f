#pragma once

#include <adwaita.h>

#include "model/sw-check.h"

/* The job's size, kernel and arguments, with each mistake beside its field. */
#define SW_TYPE_JOB_FORM (sw_job_form_get_type())
G_DECLARE_FINAL_TYPE(SwJobForm, sw_job_form, SW, JOB_FORM, AdwBin)

void sw_job_form_attach(SwJobForm *self, SwDraft *draft, SwCheck *check);

/* The field that the check's error is about, or NULL. */
GtkWidget *sw_job_form_get_mistake(SwJobForm *self);
