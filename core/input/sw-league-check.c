#include <math.h>

#include "input/sw-league.h"

#define MAX_ROUNDS (2 * SW_LEAGUE_MAX_TEAMS - 2)

/* The kernel's record. */
typedef struct {
  guint32 round, home, away;
} Game;

typedef struct {
  guint teams, rounds;
  const Game *games[SW_LEAGUE_MAX_TEAMS][MAX_ROUNDS];
} Calendar;

/* These return the rule that is broken, or NULL. */

static const char *fill(Calendar *self, const Game *games, guint64 n_games)
{
  gboolean has_hosted[SW_LEAGUE_MAX_TEAMS][SW_LEAGUE_MAX_TEAMS] = {{0}};

  if (self->teams > SW_LEAGUE_MAX_TEAMS || n_games != (guint64)self->teams * (self->teams - 1))
    return _("it has the wrong number of games");
  for (const Game *game = games; game < games + n_games; game++) {
    if (game->round >= self->rounds || game->home >= self->teams || game->away >= self->teams ||
        game->home == game->away)
      return _("it has an impossible game");
    if (self->games[game->home][game->round] || self->games[game->away][game->round])
      return _("a team plays twice in one round");
    if (has_hosted[game->home][game->away]++)
      return _("two teams meet twice at one venue");
    self->games[game->home][game->round] = self->games[game->away][game->round] = game;
  }
  return NULL;
}

static const char *follow_team(const Calendar *self, guint team, const gint32 *distances,
                               gint64 *total)
{
  guint place = team, streak = 0;

  for (guint round = 0; round < self->rounds; round++) {
    const Game *game = self->games[team][round],
               *last = round ? self->games[team][round - 1] : NULL;
    if (!game)
      return _("a team has no game in some round");
    streak = last && (last->home == team) == (game->home == team) ? streak + 1 : 1;
    if (streak > SW_LEAGUE_MAX_STREAK)
      return _("a team has more than three home or away games in a row");
    if (last && last->home == game->away && last->away == game->home)
      return _("two teams meet in two rounds running");
    *total += distances[place * self->teams + game->home];
    place = game->home;
  }
  *total += distances[place * self->teams + team];
  return NULL;
}

gboolean sw_league_check_schedule(const SwBest *best, GError **error)
{
  gsize size_bytes;
  const gint32 *distances =
      g_bytes_get_data(g_hash_table_lookup(best->arrays, "distances"), &size_bytes);
  double scale = g_ascii_strtod(g_hash_table_lookup(best->notes, "scale"), NULL);
  guint teams = (guint)lround(sqrt((double)size_bytes / sizeof *distances));
  Calendar calendar = {.teams = teams, .rounds = 2 * teams - 2};
  const char *fault = fill(&calendar, best->rows, best->n_rows);
  gint64 total = 0;

  for (guint team = 0; team < teams && !fault; team++)
    fault = follow_team(&calendar, team, distances, &total);
  /* A device without doubles states its score as a float, whose division may be 2.5 ulp off. */
  if (!fault && !(fabs(best->score * scale - (double)total) <= 5e-7 * (double)total))
    fault = _("its distance is not the one stated");
  return !fault || sw_fail(error, SW_ERROR_KERNEL,
                           _("The device reported a schedule that is wrong: %s."), fault);
}
