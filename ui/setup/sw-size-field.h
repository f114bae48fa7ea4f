#pragma once

#include "job/sw-job.h"
#include "widgets/sw-field.h"

/* A field for a job's size, with a logarithmic slider. */
SwField *sw_size_field_new(const SwJob *job);
