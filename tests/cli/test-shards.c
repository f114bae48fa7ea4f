#include "sw-test-docs.h"
#include "sw-test-primes.h"

#define PAGE "docs/clusters.md"

static void run_script(const char *script)
{
  g_auto(SwTestOutput) output = sw_test_command("sh", "-ec", script);

  sw_assert_status(output, 0);
}

static gboolean has_mpirun(void)
{
  g_autofree char *path = g_find_program_in_path("mpirun");

  if (!path)
    g_test_skip("mpirun is not installed");
  return path != NULL;
}

static void test_by_hand(void)
{
  static const char *const wrong[][2] = {
      {"part-0", "part-0"}, {"part-0", "other"}, {"part-0", NULL}};
  g_auto(SwTestOutput) other = sw_test_cli("run", "primes", "--size", "999", "--shard", "1/2",
                                           "--dir", "other", "--csv", "other-{shard}.csv");

  g_free(sw_test_example_run(PAGE, "by-hand"));
  sw_test_check_primes("primes.csv", 1000000);
  sw_assert_contains(other.err, "other-1.csv is partial");
  for (gsize i = 0; i < G_N_ELEMENTS(wrong); i++) {
    g_auto(SwTestOutput) output = sw_test_cli("merge", "bad", wrong[i][0], wrong[i][1]);
    sw_assert_status(output, 2);
    sw_assert_contains(output.err, wrong[i][1] ? wrong[i][1] : "missing");
    g_assert_false(g_file_test(sw_test_path("bad"), G_FILE_TEST_EXISTS));
  }
}

static SwTestOutput run_under(const char *variables, const char *option, const char *value)
{
  g_auto(GStrv) env = g_strsplit(variables, " ", -1);

  return sw_test_cli_with((const char *const *)env,
                          (const char *const[]){"run", "primes", "--size", "999", "--shard", "auto",
                                                option, value, NULL});
}

#define ARRAY(id, count, least, most, step)                                                        \
  "SLURM_ARRAY_TASK_ID=" #id " SLURM_ARRAY_TASK_COUNT=" #count " SLURM_ARRAY_TASK_MIN=" #least     \
  " SLURM_ARRAY_TASK_MAX=" #most " SLURM_ARRAY_TASK_STEP=" #step

static void test_auto(void)
{
  static const char *const found[][3] = {
      {"PMI_RANK=1 PMI_SIZE=3", "part-1", " 1/3 "},
      {"SLURM_PROCID=2 SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=4", "part-2", " 2/4 "},
      {"SLURM_PROCID=0 SLURM_NTASKS=2 OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=6", "part-5",
       " 5/6 "},
      {ARRAY(7, 4, 1, 7, 2), "part-3", " 3/4 "},
      {ARRAY(3, 4, 0, 3, 1) " SLURM_PROCID=1 SLURM_NTASKS=2", "part-7", " 7/8 "},
  };
  static const char *const refused[][2] = {
      {"NO_LAUNCHER=1", "neither started this process"},
      {"PMI_RANK=3 PMI_SIZE=3", "PMI_RANK=3"},
      {ARRAY(1, 3, 0, 9, 1), "evenly spaced"},
      {"PMI_RANK=0 PMI_SIZE=3", "Every shard would write p.csv"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(found); i++) {
    g_auto(SwTestOutput) output = run_under(found[i][0], "--dir", "part-{shard}");
    g_auto(SwTestOutput) listed = sw_test_cli("runs", found[i][1]);
    sw_assert_status(output, 0);
    sw_assert_contains(listed.out, found[i][2]);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
    g_auto(SwTestOutput) output = run_under(refused[i][0], "--csv", "p.csv");
    sw_assert_status(output, 2);
    sw_assert_contains(output.err, refused[i][1]);
  }
}

/* Slurm is played by the variables that its manual promises. The second round is a requeue. */
static void test_sbatch_script(void)
{
  sw_test_example_write(PAGE, "primes.sbatch");
  run_script("PATH=$(dirname \"$SLICEWATCH_CLI\"):$PATH\n"
             "srun() { SLURM_PROCID=0 SLURM_NTASKS=1 SLURM_STEP_NUM_TASKS=1 \"$@\"; }\n"
             "export " ARRAY(0, 4, 0, 3,
                             1) "\n"
                                "for SLURM_ARRAY_TASK_ID in 0 1 2 3 1; do . ./primes.sbatch; done\n"
                                "slicewatch-cli merge whole part-*\n"
                                "slicewatch-cli export whole --csv primes.csv\n");
  sw_test_check_primes("primes.csv", 1000000);
}

static void test_mpi_example(void)
{
  if (!has_mpirun())
    return;
  g_free(sw_test_example_run(PAGE, "mpi"));
  sw_test_check_primes("primes.csv", 1000000);
}

static void test_mpi_rank_is_killed(void)
{
  g_autofree char *script = g_test_build_filename(G_TEST_DIST, "cli", "kill-a-rank.sh", NULL);
  g_auto(SwTestOutput) output = {0};

  if (!has_mpirun())
    return;
  output = sw_test_command("sh", script);
  sw_assert_status(output, 0);
  sw_test_check_primes("merged.csv", 10000000);
}

int main(int argc, char **argv)
{
  /* CI runs as root, on fewer cores than there are ranks. */
  g_setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", TRUE);
  g_setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", TRUE);
  g_setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", TRUE);
  g_setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", TRUE);
  sw_test_init(&argc, &argv);
  g_test_add_func("/shards/by-hand", test_by_hand);
  g_test_add_func("/shards/auto", test_auto);
  g_test_add_func("/shards/sbatch-script", test_sbatch_script);
  g_test_add_func("/shards/mpi-example", test_mpi_example);
  g_test_add_func("/shards/mpi-rank-is-killed", test_mpi_rank_is_killed);
  return g_test_run();
}
