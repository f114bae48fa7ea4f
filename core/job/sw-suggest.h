#pragma once

#include "base/sw-error.h"

/* Fails with SW_ERROR_INPUT. The message is the formatted clause, then the one of `known` that
 * `typed` was likely meant to be or else a list of them, then the sentence's end. Always FALSE. */
gboolean sw_fail_unknown(GError **error, const char *typed, const char *const *known,
                         const char *format, ...) G_GNUC_PRINTF(4, 5);
