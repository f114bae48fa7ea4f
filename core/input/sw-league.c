/* The reader of the `tournament` job. */

#include "input/sw-league.h"

#include <math.h>

#include "base/sw-size.h"
#include "input/sw-sheet.h"

/* So that the total of any schedule fits in an int. */
#define MAX_DISTANCE 1000000
#define MAX_FILE_NUMBERS (1000 * 1000)

gboolean sw_league_check_teams(guint64 teams, const char *source, GError **error)
{
  g_autofree char *count = sw_format_count(teams);

  if (teams < SW_LEAGUE_MIN_TEAMS || teams > SW_LEAGUE_MAX_TEAMS)
    return sw_fail(error, SW_ERROR_INPUT, _("%s gives %s teams, but a tournament has %d to %d."),
                   source, count, SW_LEAGUE_MIN_TEAMS, SW_LEAGUE_MAX_TEAMS);
  if (teams % 2 != 0)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("%s gives %s teams, an odd number, but every team plays in every round."),
                   source, count);
  return TRUE;
}

static gboolean make_ring(SwLeague *self, guint64 teams, GError **error)
{
  if (!sw_league_check_teams(teams, _("The size"), error))
    return FALSE;
  self->teams = (guint)teams;
  for (guint from = 0; from < teams; from++)
    for (guint to = 0; to < teams; to++)
      self->distances[from][to] = MIN((to + teams - from) % teams, (from + teams - to) % teams);
  return TRUE;
}

static gboolean take_names(SwLeague *self, const SwArrayNames *names, const char *file,
                           GError **error)
{
  const GPtrArray *rows = names->rows, *columns = names->columns;
  const GPtrArray *chosen = rows->len == self->teams ? rows : columns;

  for (guint i = 0; chosen->len == self->teams && i < self->teams; i++) {
    guint column = i;
    /* Headers may abbreviate, but must not list the teams in another order. */
    if (g_ptr_array_find_with_equal_func(names->columns, chosen->pdata[i], g_str_equal, &column) &&
        chosen == rows && column != i)
      return sw_fail(error, SW_ERROR_INPUT, _("%s has “%s” as row %u but as column %u."), file,
                     (const char *)chosen->pdata[i], i + 1, column + 1);
    g_ptr_array_add(self->names, g_strdup(chosen->pdata[i]));
  }
  return TRUE;
}

static gboolean read_matrix(SwLeague *self, const char *path, const char *file, GError **error)
{
  g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
  SwArrayNames names = {.columns = columns, .rows = rows};
  g_auto(SwArray) array = {0};
  const char *numbers;

  if (!sw_array_load_named(&array, path, sw_type_make(SW_SCALAR_DOUBLE, 1),
                           MAX_FILE_NUMBERS * sizeof(double), &names, error))
    return FALSE;
  if (array.rows != array.columns)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("%s has %u rows of %u distances, but the matrix must be square."), file,
                   (guint)array.rows, (guint)array.columns);
  if (!sw_league_check_teams(array.rows, file, error))
    return FALSE;
  self->teams = (guint)array.rows;
  numbers = g_bytes_get_data(array.bytes, NULL);
  for (gsize row = 0, row_bytes = self->teams * sizeof(double); row < self->teams; row++)
    memcpy(self->distances[row], numbers + row * row_bytes, row_bytes);
  return take_names(self, &names, file, error);
}

static gboolean check_values(const SwLeague *self, const char *file, GError **error)
{
  for (guint from = 0; from < self->teams; from++) {
    for (guint to = 0; to < self->teams; to++) {
      double distance = self->distances[from][to];
      if (!(distance >= 0 && distance <= (from == to ? 0 : MAX_DISTANCE)))
        return sw_fail(error, SW_ERROR_INPUT,
                       _("%s: the distance from team %u to team %u (counting from 0) is %.10g, but "
                         "must be %s."),
                       file, from, to, distance, from == to ? "0" : _("from 0 to a million"));
    }
  }
  for (guint i = 0, first; i < self->names->len; i++) {
    const char *name = self->names->pdata[i];
    g_ptr_array_find_with_equal_func(self->names, name, g_str_equal, &first);
    if (first != i || !*name)
      return sw_fail(error, SW_ERROR_INPUT,
                     *name ? _("%s has two teams named “%s”.") : _("%s has a team named “%s”."),
                     file, name);
  }
  return TRUE;
}

static gboolean read_file(SwLeague *self, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_autoptr(GBytes) file = sw_input_map(path, error);
  const char *text;
  gsize length, start = 0;

  if (!file)
    return FALSE;
  text = g_bytes_get_data(file, &length);
  while (start + 1 < length && text[start] && strchr("\xef\xbb\xbf \t\r\n", text[start]))
    start++;
  if (text[start] == '<') {
    g_autoptr(GBytes) xml = g_bytes_new_from_bytes(file, start, length - start);
    return sw_league_read_robinx(self, xml, name, error) && check_values(self, name, error);
  }
  return read_matrix(self, path, name, error) && check_values(self, name, error);
}

/* The kernel adds whole numbers: the least power of ten that makes the distances whole, or else the
 * greatest that keeps them in range. */
static double choose_scale(const SwLeague *self)
{
  for (int places = 0;; places++) {
    double scale = pow(10, places), most = 0;
    gboolean is_whole = TRUE;
    for (guint i = 0; i < self->teams * self->teams; i++) {
      double scaled = scale * self->distances[i / self->teams][i % self->teams];
      is_whole &= fabs(scaled - round(scaled)) <= 1e-12 * scaled;
      most = MAX(most, scaled);
    }
    if (is_whole || 10 * most > MAX_DISTANCE || places == 9)
      return scale;
  }
}

static void hand_over(const SwLeague *self, SwReading *reading)
{
  guint teams = self->teams, cells = teams * teams;
  gint32 *distances = g_new(gint32, cells);
  double scale = choose_scale(self);
  guint64 sum = 0;

  for (guint i = 0; i < cells; i++) {
    distances[i] = (gint32)lround(scale * self->distances[i / teams][i % teams]);
    sum += (guint64)distances[i];
  }
  g_hash_table_insert(reading->arrays, g_strdup("distances"),
                      g_bytes_new_take(distances, cells * sizeof *distances));
  sw_reading_put(reading->defines, "TEAMS", "%u", teams);
  sw_reading_put(reading->values, "distance_sum", "%" G_GUINT64_FORMAT, MAX(sum, 1));
  sw_reading_put(reading->values, "scale", "%.0f", scale);
  sw_reading_put(reading->notes, "scale", "%.0f", scale);
  /* The size of the kernel's `board`, which it checks. */
  sw_reading_put(reading->settings, "scratch", "%u", 24 * cells + 16);
  if (self->names->len > 0) {
    g_ptr_array_add(self->names, NULL);
    g_hash_table_insert(reading->labels, g_strdup("home"), g_strdupv((GStrv)self->names->pdata));
    g_hash_table_insert(reading->labels, g_strdup("away"), g_strdupv((GStrv)self->names->pdata));
  }
}

static gboolean read_league(SwReading *reading, GError **error)
{
  g_autofree char *file = sw_reading_take(reading, "distances");
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  SwLeague league = {.names = names};

  if (file && *file != '@')
    return sw_fail(error, SW_ERROR_INPUT, _("“distances” takes a file, as in distances=@%s."),
                   file);
  if (file ? !read_file(&league, file + 1, error) : !make_ring(&league, reading->size, error))
    return FALSE;
  reading->size = league.teams;
  hand_over(&league, reading);
  return TRUE;
}

static const SwReaderSetting settings[] = {
    {"distances", N_("A square matrix or RobinX XML; without it, teams stand in a ring"), TRUE},
    {"seed", N_("Where the random numbers start"), FALSE},
    {NULL, NULL, FALSE},
};

const SwReader sw_league_reader = {"league", settings, read_league, sw_league_check_schedule};
