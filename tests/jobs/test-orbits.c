/* The reference is in double precision, and takes other routes where there are any: the energy for
 * the shape of the orbit, and a midpoint rule with small steps for the descent. */

#include <math.h>

#include "sw-test.h"

#define MU 398600.44
#define RADIUS 6378.137
#define RESULT_COLUMNS 5
#define RECORD_COLUMNS 13

typedef struct {
  double s[6];
} State;

static double norm(const double *v)
{
  return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static double get_density(const State *state)
{
  return 1.225 * exp((RADIUS - norm(state->s)) / 7.2);
}

static void describe(const State *state, double figures[4])
{
  const double *r = state->s, *v = state->s + 3;
  double h[] = {r[1] * v[2] - r[2] * v[1], r[2] * v[0] - r[0] * v[2], r[0] * v[1] - r[1] * v[0]};
  double axis = -MU / (norm(v) * norm(v) - 2 * MU / norm(r));

  figures[0] = axis;
  figures[1] = sqrt(MAX(1 - norm(h) * norm(h) / (MU * axis), 0));
  figures[2] = acos(h[2] / norm(h)) * 180 / G_PI;
  figures[3] = axis * (1 - figures[1]) - RADIUS;
}

static State advance(State state, const State *at, double time_s)
{
  double r = norm(at->s), drag = 0.5 * get_density(at) * 1000 * norm(at->s + 3) / 300;

  for (int i = 0; i < 3; i++) {
    state.s[i] += time_s * at->s[i + 3];
    state.s[i + 3] -= time_s * (MU * at->s[i] / (r * r * r) + drag * at->s[i + 3]);
  }
  return state;
}

static void assert_near(double found, double expected)
{
  g_assert_cmpfloat_with_epsilon(found, expected, 0.005 * expected);
}

static void check_descent(State state, const double *record)
{
  double step_s = 0.05, time_s = 0, pressure_pa = 0, heat_j = 0;

  while (norm(state.s) > RADIUS + 20 + 1e-6) {
    State middle = advance(state, &state, step_s / 2), next = advance(state, &middle, step_s);
    double speed_m_s = 1000 * norm(middle.s + 3);

    if (norm(next.s) < RADIUS + 20) {
      step_s /= 2;
      continue;
    }
    state = next;
    time_s += step_s;
    pressure_pa = MAX(pressure_pa, 0.5 * get_density(&middle) * speed_m_s * speed_m_s);
    heat_j += 1.7415e-4 * sqrt(get_density(&middle)) * pow(speed_m_s, 3) * step_s;
  }
  assert_near(record[1], time_s);
  for (int i = 0; i < 6; i++)
    g_assert_cmpfloat_with_epsilon(record[2 + i], state.s[i], i < 3 ? 10 : 0.005);
  assert_near(record[8], 20);
  assert_near(record[9], norm(state.s + 3));
  assert_near(record[10], pressure_pa / 300 / 9.80665);
  assert_near(record[11], pressure_pa / 1e3);
  assert_near(record[12], heat_j / 1e6);
}

/* Anywhere above 150 km on an orbit with this perigee. */
static State draw(double perigee_km)
{
  double perigee = RADIUS + perigee_km, apogee = RADIUS + g_test_rand_double_range(900, 2000);
  double axis = (perigee + apogee) / 2,
         r = g_test_rand_double_range(MAX(perigee, RADIUS + 150), apogee);
  double across = sqrt(MU * perigee * apogee / axis) / r;
  double up =
      sqrt(MAX(MU * (2 / r - 1 / axis) - across * across, 0)) * (g_test_rand_bit() ? 1 : -1);
  double node = g_test_rand_double_range(0, 2 * G_PI), tilt = g_test_rand_double_range(0.05, 3.1);
  State state = {{r * cos(node), r * sin(node), 0, up * cos(node) - across * sin(node) * cos(tilt),
                  up * sin(node) + across * cos(node) * cos(tilt), across * sin(tilt)}};

  for (int i = 0; i < 6; i++)
    state.s[i] = (float)state.s[i];
  return state;
}

static GArray *export_numbers(const char *table)
{
  g_auto(SwTestOutput) output = sw_test_cli("export", "run", "--table", table, "--csv", "-");
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(double));

  sw_assert_status(output, 0);
  for (char *at = strchr(output.out, '\n') + 1; *at; at += strspn(at, ",\r\n")) {
    double number = g_ascii_strtod(at, &at);
    g_array_append_val(numbers, number);
  }
  return numbers;
}

typedef struct {
  guint rows;
  guint first_rare, end_rare, stride;
} Layout;

static void test_against_reference(gconstpointer data)
{
  static const double tolerances[] = {0.02, 2e-6, 1e-4, 0.02};
  const Layout *layout = data;
  g_autofree State *states = g_new(State, layout->rows);
  g_autoptr(GString) csv = g_string_new("x,y,z,vx,vy,vz\n");
  guint rare = 0;

  for (guint row = 0; row < layout->rows; row++) {
    gboolean is_rare =
        row >= layout->first_rare && row < layout->end_rare && row % layout->stride == 0;
    states[row] = draw(g_test_rand_double_range(0, 200) + (is_rare ? -200 : 101));
    for (int i = 0; i < 6; i++)
      g_string_append_printf(csv, "%.9g%c", states[row].s[i], i < 5 ? ',' : '\n');
  }
  sw_test_write("states.csv", csv->str);

  g_auto(SwTestOutput) output =
      sw_test_cli("run", "orbits", "--set", "states=@states.csv", "--dir", "run");
  sw_assert_status(output, 0);
  g_autoptr(GArray) results = export_numbers("results");
  g_autoptr(GArray) records = export_numbers("records");

  g_assert_cmpuint(results->len, ==, layout->rows * RESULT_COLUMNS);
  for (guint row = 0; row < layout->rows; row++) {
    const double *result = &g_array_index(results, double, row *RESULT_COLUMNS);
    double figures[4];

    describe(&states[row], figures);
    for (int i = 0; i < 4; i++)
      g_assert_cmpfloat_with_epsilon(result[1 + i], figures[i], tolerances[i]);
    if (figures[3] >= 100)
      continue;
    g_assert_cmpuint(rare * RECORD_COLUMNS, <, records->len);
    const double *record = &g_array_index(records, double, rare++ *RECORD_COLUMNS);
    g_assert_cmpfloat(record[0], ==, row);
    check_descent(states[row], record);
  }
  g_assert_cmpuint(records->len, ==, rare * RECORD_COLUMNS);
  g_assert_cmpuint(rare, ==, (layout->end_rare - layout->first_rare) / layout->stride);
}

static void test_default_sample(void)
{
  g_auto(SwTestOutput) output = sw_test_cli("run", "orbits", "--dir", "run");

  sw_assert_status(output, 0);
  g_autoptr(GArray) results = export_numbers("results");
  g_autoptr(GArray) records = export_numbers("records");
  guint rare = 0;

  g_assert_cmpuint(results->len, ==, 1000000 * RESULT_COLUMNS);
  for (guint row = 0; row < 1000000; row++)
    if (g_array_index(results, double, row *RESULT_COLUMNS + 4) < 100)
      g_assert_cmpfloat(g_array_index(records, double, rare++ *RECORD_COLUMNS), ==, row);
  g_assert_cmpuint(records->len, ==, rare * RECORD_COLUMNS);
  g_assert_true(rare >= 10 && rare <= 100);
}

int main(int argc, char **argv)
{
  static const Layout none = {3000, 0, 0, 1}, all = {300, 0, 300, 1};
  static const Layout spread = {30000, 0, 30000, 1000}, clustered = {30000, 29900, 30000, 1};

  sw_test_init(&argc, &argv);
  g_test_add_data_func("/orbits/none-rare", &none, test_against_reference);
  g_test_add_data_func("/orbits/all-rare", &all, test_against_reference);
  g_test_add_data_func("/orbits/spread", &spread, test_against_reference);
  g_test_add_data_func("/orbits/clustered", &clustered, test_against_reference);
  g_test_add_func("/orbits/default-sample", test_default_sample);
  return g_test_run();
}
