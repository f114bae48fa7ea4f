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

/* Fails as creating a run of the job on these devices would, but saves and launches nothing.
 * `device_ids` is as in SwRunParams. */
gboolean sw_query_check(const SwJob *job, const char *const *device_ids, GCancellable *cancellable,
                        GError **error);
