#include "base/sw-embedded.h"
#include "sw-test-primes.h"

static void test_below_a_hundred_million(void)
{
  g_auto(SwTestOutput) output = sw_test_cli("run", "primes", "--size", "1e8", "--csv", "p.csv");

  sw_assert_status(output, 0);
  sw_assert_contains(output.err, "5,761,455 rows"); /* OEIS A006880 */
  sw_test_check_primes("p.csv", 100000000);
}

static void test_same_bytes_however_sliced(void)
{
  static const char *const settings[][2] = {
      {"--slice-ms", "0.1"}, {"--slice-ms", "500"}, {"--buffer-bytes", "256"}, {"--local", "16"}};

  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
    g_auto(SwTestOutput) output = sw_test_cli("run", "primes", "--size", "300007", "--csv", "p.csv",
                                              settings[i][0], settings[i][1]);
    sw_assert_status(output, 0);
    sw_test_check_primes("p.csv", 300007);
  }
}

/* The least strong pseudoprimes to the first bases (OEIS A014233), then primes on either side of
 * 2^32, and the last before 2^60 and 2^64 (OEIS A014234, A014210). */
static void test_hard_numbers(void)
{
  const char *job = sw_embedded_get("jobs/primes.cl");
  g_autofree char *functions = g_strndup(job, strstr(job, "SW_ITEM") - job);
  g_autofree char *source = g_strconcat(
      functions,
      "__kernel void sift(__global ulong *n) { n += get_global_id(0); *n = is_prime(*n); }\n",
      NULL);

  sw_test_write("sift.cl", source);
  sw_test_write("n.csv", "2047\n1373653\n25326001\n3215031751\n2152302898747\n3474749660383\n"
                         "341550071728321\n3825123056546413051\n"
                         "4294967291\n4294967311\n1152921504606846883\n18446744073709551557\n");
  g_auto(SwTestOutput) output = sw_test_cli("run", "sift.cl", "--kernel", "sift", "--size", "12",
                                            "--set", "n=@n.csv", "--csv", "-");

  sw_assert_status(output, 0);
  sw_assert_contains(output.out, "\n0,0\r\n1,0\r\n2,0\r\n3,0\r\n4,0\r\n5,0\r\n6,0\r\n7,0\r\n"
                                 "8,1\r\n9,1\r\n10,1\r\n11,1\r\n");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/primes/below-a-hundred-million", test_below_a_hundred_million);
  g_test_add_func("/primes/same-bytes-however-sliced", test_same_bytes_however_sliced);
  g_test_add_func("/primes/hard-numbers", test_hard_numbers);
  return g_test_run();
}
