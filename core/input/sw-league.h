#pragma once

#include "input/sw-reader.h"

/* An instance of the travelling tournament problem. */

#define SW_LEAGUE_MIN_TEAMS 4
#define SW_LEAGUE_MAX_TEAMS 32
#define SW_LEAGUE_MAX_STREAK 3

typedef struct {
  guint teams;
  double distances[SW_LEAGUE_MAX_TEAMS][SW_LEAGUE_MAX_TEAMS]; /* from, to */
  GPtrArray *names;                                           /* one for each team, or empty */
} SwLeague;

/* Refuses a number of teams that no schedule here can have. `source` begins the sentence. */
gboolean sw_league_check_teams(guint64 teams, const char *source, GError **error);

/* Reads RobinX XML, and refuses every variant of the problem by name. `name` is the file's. */
gboolean sw_league_read_robinx(SwLeague *self, GBytes *file, const char *name, GError **error);

/* Checks a schedule against the rules and its stated distance, sharing nothing with the kernel. */
gboolean sw_league_check_schedule(const SwBest *best, GError **error);

extern const SwReader sw_league_reader;
