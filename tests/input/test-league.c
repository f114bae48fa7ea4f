#include "input/sw-league.h"
#include "sw-test.h"

#define RULE(side)                                                                                 \
  "<CA3 intp='4' max='3' min='0' mode1='" side                                                     \
  "' mode2='GAMES' teamGroups1='0' teamGroups2='0' type='HARD'/>"

typedef SwReading Reading;

static void reading_clear(Reading *self)
{
  GHashTable *tables[] = {self->values, self->arrays, self->defines,
                          self->labels, self->notes,  self->settings};

  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
    g_hash_table_unref(tables[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

static GHashTable *new_table(gpointer free_value)
{
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static Reading read_text(const char *text, GError **error)
{
  Reading reading = {
      .values = new_table(g_free),
      .arrays = new_table(g_bytes_unref),
      .defines = new_table(g_free),
      .labels = new_table(g_strfreev),
      .notes = new_table(g_free),
      .settings = new_table(g_free),
  };

  sw_reading_put(reading.values, "distances", "@%s", sw_test_write("league", text));
  sw_league_reader.read(&reading, error);
  return reading;
}

/* Four teams on a line, with `old` replaced by `new`. */
static char *make_xml(const char *old, const char *new)
{
  GString *xml = g_string_new("\xef\xbb\xbf<?xml version='1.0'?>\n<Instance><Structure><Format>"
                              "<numberRoundRobin>2</numberRoundRobin><compactness>C</compactness>"
                              "</Format></Structure>\n<Data><Distances>");

  for (int i = 15; i >= 0; i--)
    g_string_append_printf(xml, "<distance dist='%d' team1='%d' team2='%d'/>", ABS(i / 4 - i % 4),
                           i / 4, i % 4);
  g_string_append(xml, "</Distances></Data><Resources><Teams>");
  for (int id = 3; id >= 0; id--)
    g_string_append_printf(xml, "<team id='%d' name='%c' teamGroups='0;1'/>", id, 'A' + id);
  g_string_append(xml, "</Teams></Resources><Constraints><CapacityConstraints>" RULE("H")
                           RULE("A") "</CapacityConstraints><SeparationConstraints>"
                                     "<SE1 max='6' min='1' teamGroups='0' type='HARD'/>"
                                     "</SeparationConstraints></Constraints></Instance>");
  g_assert_cmpuint(g_string_replace(xml, old, new, 1), ==, 1);
  return g_string_free(xml, FALSE);
}

static void expect(const char *text, const char *names, const char *scale)
{
  static const gint32 line[] = {0, 1, 2, 3, 1, 0, 1, 2, 2, 1, 0, 1, 3, 2, 1, 0};
  g_autoptr(GBytes) expected = g_bytes_new_static(line, sizeof line);
  g_autoptr(GError) error = NULL;
  g_auto(Reading) reading = read_text(text, &error);
  GStrv labels = g_hash_table_lookup(reading.labels, "away");
  g_autofree char *joined = labels ? g_strjoinv("", labels) : NULL;

  g_assert_no_error(error);
  g_assert_true(g_bytes_equal(g_hash_table_lookup(reading.arrays, "distances"), expected));
  g_assert_cmpstr(g_hash_table_lookup(reading.values, "scale"), ==, scale);
  g_assert_cmpstr(joined, ==, names);
}

static void test_forms(void)
{
  g_autofree char *xml = make_xml("<distance dist='0' team1='2' team2='2'/>", "<!-- implied -->");

  expect(xml, "ABCD", "1");
  expect("0 1 2 3\n1 0 1 2\n2 1 0 1\n3 2 1 0\n", NULL, "1");
  expect("0;0,1;0,2;0,3\n0,1;0;0,1;0,2\n0,2;0,1;0;0,1\n0,3;0,2;0,1;0\n", NULL, "10");
  expect("A,B,C,D\n0,1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0\n", "ABCD", "1");
  expect(",A,B,C,D\nA,0,1,2,3\nB,1,0,1,2\nC,2,1,0,1\nD,3,2,1,0\n", "ABCD", "1");
  expect("km,A,B,C,D\nA,0,1,2,3\nB,1,0,1,2\nC,2,1,0,1\nD,3,2,1,0\n", "ABCD", "1");
  expect("  A B C D\nA 0 1 2 3\nB 1 0 1 2\nC 2 1 0 1\nD 3 2 1 0\n", "ABCD", "1");
}

static void expect_refusal(const char *text, const char *part)
{
  g_autoptr(GError) error = NULL;
  g_auto(Reading) reading = read_text(text, &error);

  g_assert_error(error, SW_ERROR, SW_ERROR_INPUT);
  sw_assert_contains(error->message, part);
  g_assert_cmpuint(g_hash_table_size(reading.arrays), ==, 0);
}

static void test_bad_matrices(void)
{
  static const char *const cases[][2] = {
      {"0 1 1 1 1\n1 0 1 1 1\n1 1 0 1 1\n1 1 1 0 1\n1 1 1 1 0\n", "5 teams, an odd number"},
      {"0 1\n1 0\n", "a tournament has 4 to 32"},
      {"0 1 2 3\n1 0 1\n2 1 0 1\n3 2 1 0\n", "line 2, column 4: the rows are ragged"},
      {"0 1 2 3\n1 0 1 2\n2 1 0 1\n", "must be square"},
      {"0 1 2 3\n1 0 1 2\n2 1 0 -1\n3 2 1 0\n", "from team 2 to team 3"},
      {"0 1 2 3\n1 0 1 2\n2 1 0 nan\n3 2 1 0\n", "from team 2 to team 3"},
      {"0 1 2 3\n1 9 1 2\n2 1 0 1\n3 2 1 0\n", "is 9, but must be 0"},
      {"A 0 1 2 3\nB 1 0 1 2\nA 2 1 0 1\nD 3 2 1 0\n", "two teams named “A”"},
      {"B A C D\nA 0 1 2 3\nB 1 0 1 2\nC 2 1 0 1\nD 3 2 1 0\n", "“A” as row 1 but as column 2"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    expect_refusal(cases[i][0], cases[i][1]);
}

static void test_variants(void)
{
  static const char *const cases[][3] = {
      {"</Format>", "<gameMode>M</gameMode></Format>",
       "line 2: only the plain travelling tournament problem is solved, but this one has a mirrored"},
      {">C<", ">R<", "relaxed"},
      {">2<", ">1<", "round robins"},
      {"max='3'", "max='2'", "another CA3 rule"},
      {"HARD", "SOFT", "another CA3 rule"},
      {"<SE1", "<BR1/><SE1", "another BR1 rule"},
      {RULE("A"), "", "no limit of three"},
      {"max='6'", "max='3'", "a limit on the rounds between"},
      {"'0;1'", "'1'", "not for a group of all teams"},
      {"<distance dist='2' team1='0' team2='2'/>", "", "no distance from team 0 to team 2"},
      {"team1='0' team2='2'", "team1='0' team2='3'", "two distances"},
      {"dist='2'", "dist='far'", "far"},
      {"id='2'", "id='1'", "no team with the id 2"},
      {"<team id='3' name='D' teamGroups='0;1'/>", "", "3 teams"},
      {"</Instance>", "", "not well-formed"},
      {"<Instance>", "<Solution>", "not <Solution>"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *xml = make_xml(cases[i][0], cases[i][1]);
    expect_refusal(xml, cases[i][2]);
  }
}

/* `games` has three digits for each: round, home and away. */
static void check(const char *matrix, const char *games, double score, const char *fault)
{
  g_auto(Reading) reading = read_text(matrix, NULL);
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GError) error = NULL;

  for (; *games; games++) {
    guint32 digit = (guint32)g_ascii_digit_value(*games);
    if (*games != ' ')
      g_array_append_val(rows, digit);
  }
  sw_league_check_schedule(
      &(SwBest){reading.arrays, reading.notes, score, rows->data, rows->len / 3}, &error);
  sw_assert_contains(error ? error->message : "none", fault);
}

static void test_schedule_check(void)
{
  const char *four = "0 1 1 1\n1 0 1 1\n1 1 0 1\n1 1 1 0\n";
  const char *six =
      "0 1 1 1 1 1\n1 0 1 1 1 1\n1 1 0 1 1 1\n1 1 1 0 1 1\n1 1 1 1 0 1\n1 1 1 1 1 0\n";

  /* Twelve away games, in 1 + 2 + 1 + 1 trips that each end with a leg home. */
  check(four, "001 023 102 113 203 212 310 332 420 431 530 521", 17, "none");
  check(four, "001 023 102 113 203 212 310 332 420 431 530 521", 18, "not the one stated");
  check(four, "001 023 102 113 203 212 310 332 420 431 530", 17, "number of games");
  check(four, "001 023 102 113 203 212 310 332 420 431 530 621", 17, "impossible game");
  check(four, "001 023 102 113 203 212 310 332 420 431 530 421", 17, "twice in one round");
  check(four, "001 023 102 113 203 212 310 332 420 431 530 512", 17, "twice at one venue");
  check(four, "001 023 102 113 203 212 510 532 420 431 330 321", 17, "two rounds running");
  check(six,
        "005 014 023 104 135 112 203 224 215 302 313 345 401 425 434 "
        "550 541 532 640 653 621 730 742 751 820 831 854 910 952 943",
        0, "more than three");
}

int main(int argc, char **argv)
{
  sw_test_init(&argc, &argv);
  g_test_add_func("/league/forms", test_forms);
  g_test_add_func("/league/bad-matrices", test_bad_matrices);
  g_test_add_func("/league/variants", test_variants);
  g_test_add_func("/league/schedule-check", test_schedule_check);
  return g_test_run();
}
