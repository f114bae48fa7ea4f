/* Runs `primes` through the CLI into a pipe, checks every row against a sieve, and reports the
 * memory taken beyond that of a tiny run, which is mostly the driver's.
 *
 *   bench-primes [SIZE] */

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/sw-size.h"
#include "sw-test.h"

#define BLOCK 262144 /* odd numbers that are sieved at a time */

static guint64 read_number(FILE *csv)
{
  guint64 number = 0;

  for (int c; (c = getc_unlocked(csv)) != '\n' && c != EOF;)
    if (g_ascii_isdigit(c))
      number = 10 * number + (guint64)(c - '0');
  return number;
}

static void cross_out(guint8 *is_composite, guint64 first, guint64 prime)
{
  guint64 multiple = MAX(prime, sw_divide_up(first, prime) | 1) * prime;

  for (guint64 at = (multiple - first) / 2; at < BLOCK; at += prime)
    is_composite[at] = TRUE;
}

static guint64 check(FILE *csv, guint64 size)
{
  static guint8 is_composite[BLOCK];
  g_autoptr(GArray) factors = g_array_new(FALSE, FALSE, sizeof(guint64));
  guint64 count = 1;

  read_number(csv);
  g_assert_cmpuint(read_number(csv), ==, 2);
  for (guint64 first = 3; first < size; first += 2 * BLOCK) {
    memset(is_composite, 0, sizeof is_composite);
    for (guint i = 0; i < factors->len; i++)
      cross_out(is_composite, first, g_array_index(factors, guint64, i));
    for (guint64 n = first; n < MIN(first + 2 * BLOCK, size); n += 2) {
      if (is_composite[(n - first) / 2])
        continue;
      if (n <= size / n) {
        g_array_append_val(factors, n);
        cross_out(is_composite, first, n);
      }
      g_assert_cmpuint(read_number(csv), ==, n);
      count++;
    }
  }
  g_assert_cmpint(getc(csv), ==, EOF);
  return count;
}

/* Returns the peak memory of the larger of the CLI and its runner, in MB. */
static double run(const char *size_text)
{
  const char *device = g_getenv("SW_TEST_DEVICE");
  const char *command[] = {
      g_getenv("SLICEWATCH_CLI"), "run",  "primes", "--size", size_text, "--csv", "-",
      device ? "--device" : NULL, device, NULL};
  struct rusage usage;
  guint64 size = 0;
  GPid child;
  int out, status;

  g_assert_true(sw_size_parse(size_text, "The size", 3, &size, NULL));
  g_assert_true(g_spawn_async_with_pipes(NULL, (char **)command, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                         NULL, NULL, &child, NULL, &out, NULL, NULL));
  FILE *csv = fdopen(out, "r");
  guint64 count = check(csv, size);
  fclose(csv);
  g_assert_cmpint(wait4(child, &status, 0, &usage), ==, child);
  g_assert_cmpint(status, ==, 0);
  printf("%" G_GUINT64_FORMAT " primes below %s equal a sieve's; peak memory %.0f MB\n", count,
         size_text, (double)usage.ru_maxrss / 1e3);
  return (double)usage.ru_maxrss / 1e3;
}

int main(int argc, char **argv)
{
  const char *size = argc > 1 ? argv[1] : "1e8";

  argc = 1;
  sw_test_init(&argc, &argv);
  /* The first run also holds the compiler. */
  run("1000");
  double tiny_mb = run("1000");
  printf("%.0f MB more than a tiny run\n", run(size) - tiny_mb);
  return 0;
}
