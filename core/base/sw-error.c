#include "base/sw-error.h"

GQuark sw_error_quark(void)
{
  return g_quark_from_static_string("slicewatch-error");
}
