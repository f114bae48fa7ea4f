#pragma once

#include "job/sw-job.h"
#include "program/sw-signature.h"

/* Questions that need an OpenCL driver, answered by a short-lived runner process so that the caller
 * never loads one. They block; `cancellable` may be NULL. */

/* As sw_device_discover(). */
GPtrArray *sw_query_devices(GCancellable *cancellable, GError **error);

/* As sw_plan_inspect(). `device_id` NULL is the default device. */
SwSignature *sw_query_signature(const SwJob *job, const char *device_id, GCancellable *cancellable,
                                GError **error);
