/* The manual's examples, the man pages and the completion. */

#include "sw-test-docs.h"
#include "sw-test-primes.h"

#define PAGE "docs/cli.md"

static char *find_source(const char *path)
{
  return g_test_build_filename(G_TEST_DIST, "..", path, NULL);
}

static void test_examples(void)
{
  g_autofree char *first = sw_test_example_run(PAGE, "first-run");
  g_autofree char *resumed = sw_test_example_run(PAGE, "stop-and-resume");
  g_autofree char *own = NULL;
  g_autofree char *trace = NULL;
  g_autofree char *array = NULL;

  g_assert_cmpstr(first, ==, "prime\n2\n3\n");
  sw_test_check_primes("primes.csv", 1000000);
  g_assert_cmpstr(resumed, ==, "prime\n2\n3\n");
  g_assert_false(g_file_test(sw_test_path("my-run"), G_FILE_TEST_EXISTS));

  sw_test_example_write(PAGE, "scale.cl");
  own = sw_test_example_run(PAGE, "own-kernel");
  sw_assert_contains(own, "Kernel scale (plain form)");
  sw_assert_contains(own, "--set in=@FILE ");
  sw_assert_contains(own, "index,out\n0,0.5\n1,1.0\n2,1.5\n");

  g_free(sw_test_example_run(PAGE, "several-tables"));
  trace = sw_test_read(sw_test_path("slices.json"));
  array = sw_test_read(sw_test_path("primes.npy"));
  sw_assert_contains(trace, "traceEvents");
  sw_assert_contains(array + 10, "(168,)");
}

static void test_inputs_example(void)
{
  g_autofree char *expected = sw_test_example("docs/inputs.md", "read-table-output");
  g_autofree char *output = NULL;

  sw_test_example_write("docs/inputs.md", "points.csv");
  sw_test_example_write("docs/inputs.md", "copy.cl");
  output = sw_test_example_run("docs/inputs.md", "read-table");
  g_assert_cmpstr(output, ==, expected);
}

/* What bash offers for the last word of the line, one on each line. */
static char *complete(const char *line)
{
  static const char driver[] =
      ". \"$0\"; IFS=' ' read -ra COMP_WORDS <<<\"cli $1\"; [[ $1 == *' ' ]] && COMP_WORDS+=('')\n"
      "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
      "_slicewatch_cli \"$SLICEWATCH_CLI\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
      "printf '%s\\n' \"${COMPREPLY[@]}\"";
  g_autofree char *script = find_source("data/slicewatch-cli.bash");
  g_auto(SwTestOutput) output = sw_test_command("bash", "-c", driver, script, line);

  g_assert_cmpstr(output.err, ==, "");
  return g_strchomp(g_steal_pointer(&output.out));
}

static void test_completion(void)
{
  static const char *const cases[][2] = {
      {"ru", "run\nruns"},
      {"run pri", "primes\nprism.cl"},
      {"run primes --ma", "--max-results\n--max-time"},
      {"resume x --ma", "--max-time"},
      {"run primes --profile sm", "smooth"},
      {"run primes --device cpu", "cpu0"},
      {"run primes --size ", ""},
      {"export pri", ""},
      {"run x --set a = @print", "@print out.csv"},
  };

  sw_test_write("prism.cl", "");
  sw_test_write("print out.csv", "");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *offered = complete(cases[i][0]);
    g_assert_cmpstr(offered, ==, cases[i][1]);
  }
}

static char *render(const char *page)
{
  g_autofree char *path = find_source(page);
  g_auto(SwTestOutput) output =
      sw_test_command("env", "MANWIDTH=200", "LC_ALL=C", "man", "--warnings", "-l", path);

  g_assert_cmpstr(output.err, ==, "");
  return g_steal_pointer(&output.out);
}

static void test_every_option_is_documented(void)
{
  g_autofree char *man = g_find_program_in_path("man");
  g_autofree char *path = find_source(PAGE);
  g_autofree char *manual = sw_test_read(path);
  g_autofree char *page = man ? render("data/man/slicewatch-cli.1") : NULL;
  g_autofree char *listed = complete(" ");
  g_auto(GStrv) commands = g_strsplit(listed, "\n", -1);

  if (!man) {
    g_test_skip("man is not installed");
    return;
  }
  g_free(render("data/man/slicewatch.1"));
  g_assert_cmpuint(g_strv_length(commands), >=, 10);
  for (GStrv command = commands; *command; command++) {
    g_autofree char *line = g_strconcat(*command, " --", NULL);
    g_autofree char *offered = complete(line);
    g_auto(GStrv) options = g_strsplit(offered, "\n", -1);
    sw_assert_contains(page, *command);
    for (GStrv option = options; *option; option++) {
      sw_assert_contains(page, *option);
      sw_assert_contains(manual, *option);
    }
  }
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/manual/examples", test_examples);
  g_test_add_func("/manual/inputs-example", test_inputs_example);
  g_test_add_func("/manual/completion", test_completion);
  g_test_add_func("/manual/every-option-is-documented", test_every_option_is_documented);
  return g_test_run();
}
