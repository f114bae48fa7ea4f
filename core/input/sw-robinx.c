/* RobinX instances of the travelling tournament problem. The format also describes many other
 * problems, so anything that is not known to belong to this one is refused. */

#include <math.h>

#include "input/sw-league.h"

#define MAX_FILE_BYTES (16 << 20)

typedef struct {
  SwLeague *league;
  const char *file;
  char *names[SW_LEAGUE_MAX_TEAMS];
  GPtrArray *memberships; /* each team's groups, as GStrv */
  GPtrArray *scopes;      /* the groups that each rule is for */
  guint64 teams, slots, longest_gap;
  gboolean limits_home, limits_away, bars_rematch;
} Robinx;

typedef struct {
  const char *name;
  const char **keys, **values;
} Element;

static const char *get(const Element *element, const char *key)
{
  for (gsize i = 0; element->keys[i]; i++)
    if (g_str_equal(element->keys[i], key))
      return element->values[i];
  return "";
}

static gboolean has(const Element *element, const char *key, const char *value)
{
  return g_str_equal(get(element, key), value);
}

static gboolean get_number(const Element *element, const char *key, SwScalar scalar, void *value,
                           GError **error)
{
  const char *text = get(element, key);

  return sw_number_parse(text, strlen(text), scalar, value) == SW_NUMBER_OK ||
         sw_fail(error, SW_ERROR_INPUT, _("<%s> has %s=\"%.40s\", which is no fitting number."),
                 element->name, key, text);
}

static gboolean refuse_variant(const char *what, GError **error)
{
  return sw_fail(error, SW_ERROR_INPUT,
                 _("only the plain travelling tournament problem is solved, but this one has %s."),
                 what);
}

static gboolean read_distance(Robinx *self, const Element *element, GError **error)
{
  guint32 from, to;
  double distance, *place;

  if (!get_number(element, "team1", SW_SCALAR_UINT, &from, error) ||
      !get_number(element, "team2", SW_SCALAR_UINT, &to, error) ||
      !get_number(element, "dist", SW_SCALAR_DOUBLE, &distance, error))
    return FALSE;
  if (MAX(from, to) >= SW_LEAGUE_MAX_TEAMS) /* refused once the teams are counted */
    return TRUE;
  place = &self->league->distances[from][to];
  if (!isnan(*place) && *place != distance)
    return sw_fail(error, SW_ERROR_INPUT, _("there are two distances from team %u to team %u."),
                   from, to);
  *place = distance;
  return TRUE;
}

static gboolean read_team(Robinx *self, const Element *element, GError **error)
{
  guint32 id;

  if (!get_number(element, "id", SW_SCALAR_UINT, &id, error))
    return FALSE;
  self->teams++;
  g_ptr_array_add(self->memberships, g_strsplit(get(element, "teamGroups"), ";", -1));
  if (id < SW_LEAGUE_MAX_TEAMS && !self->names[id])
    self->names[id] = *get(element, "name") ? g_utf8_make_valid(get(element, "name"), -1)
                                            : g_strdup_printf("%u", id);
  return TRUE;
}

static gboolean read_rule(Robinx *self, const Element *element, GError **error)
{
  gboolean is_hard = has(element, "type", "HARD");
  g_autofree char *what = NULL;
  guint64 gap = G_MAXUINT64;

  if (is_hard && g_str_equal(element->name, "CA3") && has(element, "intp", "4") &&
      has(element, "max", "3") && (has(element, "min", "0") || has(element, "min", "")) &&
      (has(element, "mode1", "H") || has(element, "mode1", "A"))) {
    *(has(element, "mode1", "H") ? &self->limits_home : &self->limits_away) = TRUE;
    g_ptr_array_add(self->scopes, g_strdup(get(element, "teamGroups1")));
    g_ptr_array_add(self->scopes, g_strdup(get(element, "teamGroups2")));
    return TRUE;
  }
  if (is_hard && g_str_equal(element->name, "SE1") && has(element, "min", "1")) {
    self->bars_rematch = TRUE;
    g_ptr_array_add(self->scopes, g_strdup(get(element, "teamGroups")));
    if (*get(element, "max") && !get_number(element, "max", SW_SCALAR_ULONG, &gap, error))
      return FALSE;
    self->longest_gap = MIN(self->longest_gap, gap);
    return TRUE;
  }
  what = g_strdup_printf(_("another %.20s rule"), element->name);
  return refuse_variant(what, error);
}

static const char *get_ancestor(GMarkupParseContext *context, guint generations)
{
  const GSList *stack = g_markup_parse_context_get_element_stack(context);
  const char *name = g_slist_nth_data((GSList *)stack, generations);

  return name ? name : "";
}

static void on_element(GMarkupParseContext *context, const char *name, const char **keys,
                       const char **values, gpointer data, GError **error)
{
  Robinx *self = data;
  const Element element = {name, keys, values};
  const char *parent = get_ancestor(context, 1);

  if (!*parent && !g_str_equal(name, "Instance"))
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT,
                _("a RobinX instance begins with <Instance>, not <%.40s>."), name);
  else if (g_str_equal(parent, "Distances"))
    read_distance(self, &element, error);
  else if (g_str_equal(parent, "Teams"))
    read_team(self, &element, error);
  else if (g_str_equal(parent, "Slots"))
    self->slots++;
  else if (g_str_equal(parent, "AdditionalGames"))
    refuse_variant(_("additional games"), error);
  else if (g_str_equal(get_ancestor(context, 2), "Constraints"))
    read_rule(self, &element, error);
}

static void on_text(GMarkupParseContext *context, const char *text, gsize length, gpointer data,
                    GError **error)
{
  /* The first row that fits decides. A NULL value fits any. */
  static const struct {
    const char *element, *value, *variant;
  } rows[] = {
      {"numberRoundRobin", "2", NULL},
      {"numberRoundRobin", NULL, N_("another number of round robins than two")},
      {"compactness", "C", NULL},
      {"compactness", NULL, N_("relaxed rounds, in which teams may rest")},
      {"Objective", "TR", NULL},
      {"Objective", NULL, N_("another objective than travel")},
      {"gameMode", "NP", NULL},
      {"gameMode", "NULL", NULL},
      {"gameMode", "M", N_("a mirrored schedule (gameMode M)")},
      {"gameMode", "P", N_("a phased schedule (gameMode P)")},
      {"gameMode", NULL, N_("a symmetry between its halves (gameMode)")},
  };
  g_autofree char *value = g_strstrip(g_strndup(text, length));

  for (gsize i = 0; *value && i < G_N_ELEMENTS(rows); i++) {
    if (g_str_equal(rows[i].element, get_ancestor(context, 0)) &&
        (!rows[i].value || g_str_equal(rows[i].value, value))) {
      if (rows[i].variant)
        refuse_variant(_(rows[i].variant), error);
      return;
    }
  }
}

static gboolean parse(Robinx *self, GBytes *file, GError **error)
{
  static const GMarkupParser parser = {.start_element = on_element, .text = on_text};
  g_autoptr(GMarkupParseContext) context =
      g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, self, NULL);
  g_autoptr(GError) cause = NULL;
  g_autofree char *why = NULL;
  gsize length;
  const char *text = g_bytes_get_data(file, &length);
  int line;

  if (length > MAX_FILE_BYTES)
    return sw_fail(error, SW_ERROR_INPUT, _("%s is over 16 MB, too long for a RobinX instance."),
                   self->file);
  if (g_markup_parse_context_parse(context, text, (gssize)length, &cause) &&
      g_markup_parse_context_end_parse(context, &cause))
    return TRUE;
  g_markup_parse_context_get_position(context, &line, NULL);
  if (cause->domain != SW_ERROR)
    return sw_fail(error, SW_ERROR_INPUT, _("%s, line %d: this is not well-formed XML in UTF-8."),
                   self->file, line);
  why = g_utf8_make_valid(cause->message, -1); /* a quoted name may be cut within a character */
  return sw_fail(error, SW_ERROR_INPUT, _("%s, line %d: %s"), self->file, line, why);
}

static const char *find_variant(const Robinx *self)
{
  if (!self->limits_home || !self->limits_away)
    return _("no limit of three on home or on away games in a row (CA3)");
  if (!self->bars_rematch)
    return _("no rule against rematches (SE1)");
  if (self->longest_gap < 2 * self->teams - 4)
    return _("a limit on the rounds between two teams' games (SE1)");
  if (self->slots > 0 && self->slots != 2 * self->teams - 2)
    return _("another number of rounds");
  for (guint i = 0; i < self->scopes->len; i++)
    for (guint team = 0; team < self->teams; team++)
      if (!g_strv_contains(self->memberships->pdata[team], self->scopes->pdata[i]))
        return _("a rule that is not for a group of all teams");
  return NULL;
}

static gboolean finish(Robinx *self, GError **error)
{
  SwLeague *league = self->league;

  if (!sw_league_check_teams(self->teams, self->file, error))
    return FALSE;
  if (find_variant(self)) {
    refuse_variant(find_variant(self), error);
    g_prefix_error(error, "%s: ", self->file);
    return FALSE;
  }
  league->teams = (guint)self->teams;
  for (guint from = 0; from < league->teams; from++) {
    if (!self->names[from])
      return sw_fail(error, SW_ERROR_INPUT, _("%s has no team with the id %u."), self->file, from);
    g_ptr_array_add(league->names, g_steal_pointer(&self->names[from]));
    if (isnan(league->distances[from][from]))
      league->distances[from][from] = 0;
    for (guint to = 0; to < league->teams; to++)
      if (isnan(league->distances[from][to]))
        return sw_fail(error, SW_ERROR_INPUT, _("%s has no distance from team %u to team %u."),
                       self->file, from, to);
  }
  return TRUE;
}

gboolean sw_league_read_robinx(SwLeague *self, GBytes *file, const char *name, GError **error)
{
  g_autoptr(GPtrArray) memberships = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
  g_autoptr(GPtrArray) scopes = g_ptr_array_new_with_free_func(g_free);
  Robinx robinx = {
      .league = self,
      .file = name,
      .memberships = memberships,
      .scopes = scopes,
      .longest_gap = G_MAXUINT64,
  };
  gboolean is_read;

  for (guint from = 0; from < SW_LEAGUE_MAX_TEAMS; from++)
    for (guint to = 0; to < SW_LEAGUE_MAX_TEAMS; to++)
      self->distances[from][to] = NAN;
  is_read = parse(&robinx, file, error) && finish(&robinx, error);
  for (guint id = 0; id < SW_LEAGUE_MAX_TEAMS; id++)
    g_free(robinx.names[id]);
  return is_read;
}
