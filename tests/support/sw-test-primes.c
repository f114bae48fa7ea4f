#include "sw-test-primes.h"

void sw_test_check_primes(const char *name, gsize size)
{
  g_autofree char *text = sw_test_read(sw_test_path(name));
  g_autofree guint8 *is_composite = g_malloc0(size);
  const char *at = text + strlen("prime\r\n");

  g_assert_true(g_str_has_prefix(text, "prime\r\n"));
  for (gsize n = 2; n < size; n++) {
    char row[32];
    gsize length;

    if (is_composite[n])
      continue;
    for (gsize multiple = n * n; multiple < size; multiple += n)
      is_composite[multiple] = TRUE;
    length = (gsize)g_snprintf(row, sizeof row, "%zu\r\n", n);
    if (strncmp(at, row, length) != 0)
      g_error("%s has “%.20s” where %zu belongs", name, at, n);
    at += length;
  }
  g_assert_cmpstr(at, ==, "");
}
