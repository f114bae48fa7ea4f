/* Optima are those that the RobinX repository records. The NL instances are not ours to ship: they
 * are read from the folder $SW_TEST_TTP, or from shared/ttp beside the checkout. */

#include <stdio.h>

#include "base/sw-embedded.h"
#include "sw-test-docs.h"

#define MAX_TEAMS 32
#define MAX_ATTEMPTS 200

typedef struct {
  int teams;
  int distances[MAX_TEAMS][MAX_TEAMS];
  const char *const *names; /* or NULL */
} League;

static League make_ring(int teams)
{
  League league = {.teams = teams};

  for (int a = 0; a < teams; a++)
    for (int b = 0; b < teams; b++)
      league.distances[a][b] = MIN(ABS(a - b), teams - ABS(a - b));
  return league;
}

static int find_team(const League *league, const char *name)
{
  int team = 0;

  if (!league->names)
    team = (int)g_ascii_strtoll(name, NULL, 10);
  else
    while (team < league->teams && !g_str_equal(league->names[team], name))
      team++;
  g_assert_cmpint(team, <, league->teams);
  return team;
}

/* Checks every rule, and returns the distance. */
static int measure(const League *league, const char *csv)
{
  g_auto(GStrv) cells = g_strsplit_set(csv, ",\n", -1);
  int teams = league->teams, rounds = 2 * teams - 2, total = 0;
  int round_of[MAX_TEAMS][MAX_TEAMS] = {{0}}, venue[MAX_TEAMS][2 * MAX_TEAMS];
  char pattern[MAX_TEAMS][2 * MAX_TEAMS] = {{0}};

  g_assert_true(g_str_has_prefix(csv, "round,home,away"));
  g_assert_cmpuint(g_strv_length(cells), ==, 3 * teams * (teams - 1) + 4);
  for (GStrv row = cells + 3; **row; row += 3) {
    int round = (int)g_ascii_strtoll(row[0], NULL, 10);
    int home = find_team(league, row[1]), away = find_team(league, g_strchomp(row[2]));
    g_assert_true(round < rounds && !round_of[home][away]);
    round_of[home][away] = round + 1;
    g_assert_true(!round_of[away][home] || ABS(round_of[away][home] - round - 1) > 1);
    pattern[home][round] = 'H';
    pattern[away][round] = 'A';
    venue[home][round + 1] = venue[away][round + 1] = home;
  }
  for (int team = 0; team < teams; team++) {
    g_assert_cmpint(strlen(pattern[team]), ==, rounds);
    g_assert_true(!strstr(pattern[team], "HHHH") && !strstr(pattern[team], "AAAA"));
    venue[team][0] = venue[team][rounds + 1] = team;
    for (int leg = 0; leg <= rounds; leg++)
      total += league->distances[venue[team][leg]][venue[team][leg + 1]];
  }
  return total;
}

/* Runs in short spells, resuming each time, until the distance is at most `goal`. */
static int solve(const League *league, const char *job, const char *option, const char *value,
                 int goal)
{
  int best = G_MAXINT;

  sw_test_remove_tree(sw_test_path("run"));
  for (int i = 0; i < MAX_ATTEMPTS && best > goal; i++) {
    g_auto(SwTestOutput) output =
        i ? sw_test_cli("resume", "run", "--max-time", "0.5", "--csv", "-", "--json")
          : sw_test_cli("run", job, option, value, "--dir", "run", "--max-time", "0.1", "--csv",
                        "-", "--json");
    int distance;

    sw_assert_status(output, 0);
    if (strstr(output.err, "\"score\":null"))
      continue;
    distance = measure(league, output.out);
    g_assert_cmpfloat(g_ascii_strtod(strstr(output.err, "\"score\":") + 8, NULL), ==, distance);
    g_assert_cmpint(distance, <=, best);
    best = distance;
  }
  g_assert_cmpint(best, <=, goal);
  return best;
}

static void test_rings(void)
{
  League four = make_ring(4), six = make_ring(6), most = make_ring(MAX_TEAMS);

  g_assert_cmpint(solve(&four, "tournament", "--size", "4", 20), ==, 20);
  g_assert_cmpint(solve(&six, "tournament", "--size", "6", 64), ==, 64);
  solve(&most, "tournament", "--size", G_STRINGIFY(MAX_TEAMS), G_MAXINT - 1);
}

static void test_named_teams(void)
{
  static const char *const names[] = {"Bern", "Genève", "St. Gallen", "Basel", "Sion", "Thun"};
  g_autoptr(GString) matrix = g_string_new(NULL);
  League league = {.teams = 6, .names = names};

  for (int a = 0; a < 6; a++) {
    g_string_append(matrix, names[a]);
    for (int b = 0; b < 6; b++) {
      league.distances[a][b] = a != b;
      g_string_append_printf(matrix, ";%d%s", a != b, b == 5 ? "\n" : "");
    }
  }
  sw_test_write("con6.csv", matrix->str);
  g_assert_cmpint(solve(&league, "tournament", "--set", "distances=@con6.csv", 43), ==, 43);
}

static char *find_instance(const char *name)
{
  const char *folder = g_getenv("SW_TEST_TTP");
  g_autofree char *path =
      folder ? g_build_filename(folder, name, NULL)
             : g_test_build_filename(G_TEST_DIST, "..", "..", "shared", "ttp", name, NULL);

  return g_canonicalize_filename(path, NULL);
}

/* NL4 and NL6 are the first teams of NL8. */
static void test_national_league(void)
{
  static const char *const names[] = {"ATL", "NYM", "PHI", "MON", "FLA", "PIT"};
  static const int optima[] = {[4] = 8276, [6] = 23916};
  g_autofree char *matrix_path = find_instance("NL8.txt");
  g_autofree char *matrix = NULL;
  League league = {.names = names};
  char *at;

  if (!g_file_get_contents(matrix_path, &matrix, NULL, NULL)) {
    g_test_skip("the NL instances are absent");
    return;
  }
  at = matrix;
  for (int i = 0; i < 64; i++)
    league.distances[i / 8][i % 8] = (int)g_ascii_strtoll(at, &at, 10);
  for (league.teams = 4; league.teams <= 6; league.teams += 2) {
    g_autofree char *path = find_instance(league.teams == 4 ? "NL4.xml" : "NL6.xml");
    g_autofree char *value = g_strconcat("distances=@", path, NULL);
    g_assert_cmpint(solve(&league, "tournament", "--set", value, optima[league.teams]), ==,
                    optima[league.teams]);
  }
}

/* The job as a GPU runs it, with several work-items to a chain. */
static void write_team_job(void)
{
  g_autoptr(GKeyFile) job = g_key_file_new();

  g_key_file_load_from_data(job, sw_embedded_get("jobs/tournament.job"), (gsize)-1, 0, NULL);
  g_key_file_set_integer(job, "step", "team", 4);
  g_key_file_set_integer(job, "step", "cpu-team", 4);
  g_key_file_set_integer(job, "step", "gpu-lanes", 2);
  g_assert_true(g_key_file_save_to_file(job, sw_test_path("teams.job"), NULL));
  sw_test_write("tournament.cl", sw_embedded_get("jobs/tournament.cl"));
}

static void test_teams(void)
{
  League six = make_ring(6);

  write_team_job();
  g_assert_cmpint(solve(&six, "teams.job", "--size", "6", 64), ==, 64);
}

static void test_oclgrind(void)
{
  const char *beside_sanitizer = "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0";
  g_auto(SwTestOutput) output = {0};
  g_autofree char *log = NULL;
  League four = make_ring(4);

  write_team_job();
  output = sw_test_command("env", beside_sanitizer, "oclgrind", "--data-races", "--uniform-writes",
                           "--log", sw_test_path("log"), g_getenv("SLICEWATCH_CLI"), "run",
                           "teams.job", "--size", "4", "--limit-ms", "1e6", "--slice-ms", "100",
                           "--max-time", "2", "--csv", "-", "--json");
  sw_assert_status(output, 0);
  sw_assert_contains(output.err, "Oclgrind");
  log = sw_test_read(sw_test_path("log"));
  g_assert_cmpstr(log, ==, "");
  if (!strstr(output.err, "\"score\":null"))
    measure(&four, output.out);
}

/* A wrong price would only make the search worse, which no other test would notice. */
static void test_prices_are_exact(void)
{
  static const char *const sizes[] = {"-DTEAMS=8", "-DTEAMS=20"};
  const char *job = sw_embedded_get("jobs/tournament.cl");
  g_autofree char *functions = g_strndup(job, strstr(job, "SW_STEP") - job);
  g_autofree char *audit_path =
      g_test_build_filename(G_TEST_DIST, "jobs", "tournament-audit.cl", NULL);
  g_autofree char *audit = sw_test_read(audit_path);
  g_autoptr(GString) renamed = g_string_new(functions);

  g_string_replace(renamed, "sw_", "job_", 0);
  g_string_replace(renamed, "SW_TEAM", "1", 0);
  sw_test_write("functions.h", renamed->str);
  sw_test_write("audit.cl", audit);
  for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_auto(SwTestOutput) output = sw_test_cli(
        "run", "audit.cl", sizes[i], "--size", "1", "--local", "1", "--set", "exact=zeros:1",
        "--set", "moves=5000", "--set", "state=zeros:1", "--table", "exact", "--csv", "-");
    sw_assert_status(output, 0);
    g_assert_cmpstr(output.out, ==, "index,exact\r\n0,5000\r\n");
  }
}

static void test_manual(void)
{
  g_autofree char *output = NULL;

  sw_test_example_write("docs/built-in-jobs.md", "towns.csv");
  output = sw_test_example_run("docs/built-in-jobs.md", "run-tournament");
  sw_assert_contains(output, "round,home,away\n0,");
  sw_assert_contains(output, ",Ayr,Bath\n");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/tournament/rings", test_rings);
  g_test_add_func("/tournament/named-teams", test_named_teams);
  g_test_add_func("/tournament/national-league", test_national_league);
  g_test_add_func("/tournament/teams", test_teams);
  g_test_add_func("/tournament/oclgrind", test_oclgrind);
  g_test_add_func("/tournament/prices-are-exact", test_prices_are_exact);
  g_test_add_func("/tournament/manual", test_manual);
  return g_test_run();
}
