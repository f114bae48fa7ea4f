#include "sw-test-numpy.h"

const char *sw_test_find_numpy(void)
{
  /* A virtual environment on the PATH does not see the distribution's packages. */
  static const char *const pythons[] = {"python3", "/usr/bin/python3"};

  for (gsize i = 0; i < G_N_ELEMENTS(pythons); i++) {
    g_auto(SwTestOutput) output = sw_test_command("env", pythons[i], "-c", "import numpy");
    if (output.status == 0)
      return pythons[i];
  }
  if (g_test_get_path() && *g_test_get_path())
    g_test_skip("NumPy is not installed");
  return NULL;
}
