#include <math.h>

#include "base/sw-size.h"
#include "job/sw-formula.h"
#include "job/sw-planner.h"
#include "program/sw-lexer.h"

#define MOST_DEPTH 32
#define MOST_LOOK_UPS 100000

typedef struct {
  SwPlanner *planner;
  const SwStageDraft *stage;
} Scope;

/* 0 to 2 for `base`.x to `base`.z, 3 for `base` alone, and otherwise -1. */
static int find_axis(const char *name, const char *base)
{
  static const char *const endings[] = {".x", ".y", ".z", ""};

  for (int axis = 0; axis < 4 && g_str_has_prefix(name, base); axis++)
    if (g_str_equal(name + strlen(base), endings[axis]))
      return axis;
  return -1;
}

static guint64 measure(const guint64 extent[3], int axis)
{
  return axis < 3 ? extent[axis] : extent[0] * extent[1] * extent[2];
}

static gboolean is_range_name(const char *name)
{
  return find_axis(name, "size") >= 0 || find_axis(name, "local") >= 0 ||
         find_axis(name, "groups") >= 0;
}

static gboolean look_up_range(const SwFormula *formula, const char *name, guint64 *count,
                              GError **error)
{
  const Scope *scope = formula->data;
  int local_axis = find_axis(name, "local"), group_axis = find_axis(name, "groups");

  if (local_axis < 0 && group_axis < 0) {
    if (!sw_planner_settle_size(scope->planner, error))
      return FALSE;
    *count = measure(scope->planner->range.size, find_axis(name, "size"));
    return TRUE;
  }
  if (scope->stage && !sw_planner_settle_range(scope->planner, scope->stage, error))
    return FALSE;

  const SwStage *stage = scope->stage ? scope->stage->stage : NULL;
  if (!stage || stage->local[0] == 0)
    return sw_fail(error, SW_ERROR_INPUT, _("%s uses “%s”, which needs a stated local size."),
                   formula->what, name);

  guint64 groups[3];
  for (guint i = 0; i < 3; i++)
    groups[i] = sw_divide_up(stage->size[i], stage->local[i]);
  *count = local_axis >= 0 ? measure(stage->local, local_axis) : measure(groups, group_axis);
  return TRUE;
}

static gboolean look_up_buffer(const SwFormula *formula, const char *function, const char *name,
                               guint64 *count, GError **error)
{
  static const char *const functions[] = {"count", "rows", "columns", NULL};
  const Scope *scope = formula->data;

  if (!g_strv_contains(functions, function))
    return sw_fail_unknown(error, function, functions, _("%s uses an unknown function “%s”"),
                           formula->what, function);

  const SwBufferDraft *draft = sw_planner_get_buffer(scope->planner, name, formula->what, error);
  if (!draft)
    return FALSE;
  *count = draft->is_absent                 ? 0
           : g_str_equal(function, "count") ? draft->buffer->count
           : g_str_equal(function, "rows")  ? draft->rows
                                            : draft->columns;
  return TRUE;
}

static gboolean look_up_value(const SwFormula *formula, const char *name, SwFigure *figure,
                              GError **error)
{
  const Scope *scope = formula->data;
  const char *text = g_hash_table_lookup(scope->planner->reading.values, name);

  if (!text)
    return sw_fail(error, SW_ERROR_INPUT, _("%s uses “%s”, which has no value."), formula->what,
                   name);

  g_autofree char *what = g_strdup_printf(_("“%s”"), name);
  SwFormula inner = *formula;
  inner.what = what;
  return sw_formula_evaluate(&inner, text, figure, error);
}

static gboolean look_up(const SwFormula *formula, const char *function, const char *name,
                        SwFigure *figure, GError **error)
{
  SwPlanner *self = ((const Scope *)formula->data)->planner;
  guint64 count = 0;
  gboolean is_found;

  if (self->depth == MOST_DEPTH || ++self->look_ups > MOST_LOOK_UPS)
    return sw_fail(error, SW_ERROR_INPUT, _("%s depends on itself, through “%s”."), formula->what,
                   name);

  self->depth++;
  if (function || is_range_name(name)) {
    is_found = function ? look_up_buffer(formula, function, name, &count, error)
                        : look_up_range(formula, name, &count, error);
    *figure = (SwFigure){(gint64)count, (double)count};
  } else {
    is_found = look_up_value(formula, name, figure, error);
  }
  self->depth--;
  return is_found;
}

/* What is no formula is left to the readers of plain numbers, whose errors say more. */
static gboolean is_formula(const SwPlanner *self, const char *text)
{
  return (*text && strpbrk(text + 1, "+-*/)")) || is_range_name(text + (*text == '-')) ||
         g_hash_table_contains(self->reading.values, text + (*text == '-'));
}

gboolean sw_planner_count(SwPlanner *self, const SwStageDraft *stage, const char *text,
                          const char *what, guint64 least, guint64 *count, GError **error)
{
  g_autofree char *typed = g_strstrip(g_strdup(text));
  SwFormula formula = {what, FALSE, look_up, &(Scope){self, stage}};
  SwFigure figure = {0};

  if (!is_formula(self, typed))
    return sw_size_parse(typed, what, least, count, error);
  if (!sw_formula_evaluate(&formula, typed, &figure, error))
    return FALSE;

  g_autofree char *result = g_strdup_printf("%" G_GINT64_FORMAT, figure.whole);
  return sw_size_parse(result, what, least, count, error);
}

gboolean sw_planner_counts(SwPlanner *self, const char *text, const char *what, guint *n,
                           guint64 counts[3], GError **error)
{
  g_auto(GStrv) parts = g_strsplit(*text ? text : " ", ",", 4);
  guint n_parts = g_strv_length(parts);
  guint64 product = 1;

  if (n_parts > 3)
    return sw_fail(error, SW_ERROR_INPUT, _("%s has more than three dimensions."), what);
  for (guint i = 0; i < 3; i++) {
    counts[i] = 1;
    if (i > 0 && i < n_parts && g_regex_match_simple("^0[0-9]{2}$", parts[i], G_REGEX_RAW, 0))
      return sw_fail(error, SW_ERROR_INPUT,
                     _("%s takes commas between dimensions, and none between thousands."), what);
    if (i < n_parts && !sw_planner_count(self, NULL, parts[i], what, 1, &counts[i], error))
      return FALSE;
    if (!g_uint64_checked_mul(&product, product, counts[i]) || product > SW_SIZE_MAX)
      return sw_fail(error, SW_ERROR_INPUT, _("%s must come to at most 2^60 in all."), what);
  }
  *n = n_parts;
  return TRUE;
}

gboolean sw_planner_number(SwPlanner *self, const SwStageDraft *stage, const char *text,
                           const char *name, SwScalar scalar, void *value, GError **error)
{
  g_autofree char *typed = g_strstrip(g_utf8_make_valid(text, -1));
  g_autofree char *what = g_strdup_printf(_("“%s”"), name);
  SwFormula formula = {what, sw_scalar_info(scalar)->is_float, look_up, &(Scope){self, stage}};
  SwNumberStatus status = sw_number_parse(typed, strlen(typed), scalar, value);
  SwFigure figure = {0};

  /* A formula's numbers may also be typed 1M, 2^32 or 0.5f. */
  if (status == SW_NUMBER_UNREADABLE) {
    gboolean tells_why = is_formula(self, typed);

    if (sw_formula_evaluate(&formula, typed, &figure, tells_why ? error : NULL))
      status = !formula.is_real ? sw_number_from_whole((guint64)ABS(figure.whole), figure.whole < 0,
                                                       scalar, value)
               : isfinite(figure.real) ? sw_number_from_double(figure.real, scalar, value)
                                       : SW_NUMBER_OUT_OF_RANGE;
    else if (tells_why)
      return FALSE;
  }
  if (status == SW_NUMBER_OK)
    return TRUE;

  g_autofree char *why = sw_number_explain(status, typed, scalar);
  return sw_fail(error, SW_ERROR_INPUT, _("Argument “%s”: %s"), name, why);
}

/* Leaves out the words of the syntax itself: size.x, rows(, zeros: and so on. */
static void add_mentions(GHashTable *names, const char *text)
{
  SwLexer lexer = sw_lexer_make(sw_is_file_value(text) ? "" : text);

  for (SwToken token; (token = sw_lexer_next(&lexer)).kind != SW_TOKEN_END;) {
    g_autofree char *name = sw_token_dup(token);

    if (token.kind == SW_TOKEN_NAME && !is_range_name(name) && *token.end != '(' &&
        *token.end != ':' && (token.start == text || token.start[-1] != '.'))
      g_hash_table_add(names, g_steal_pointer(&name));
  }
}

/* The names that the job's formulas and settings use. */
static GHashTable *list_mentions(const SwPlanner *self)
{
  static const char *const formula_keys[] = {"size",     "local",   "repeat", "shape",
                                             "per-item", "columns", NULL};
  GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GHashTableIter iter;

  g_hash_table_iter_init(&iter, self->reading.values);
  for (gpointer text; g_hash_table_iter_next(&iter, NULL, &text);)
    add_mentions(names, text);
  add_mentions(names, self->job->own_size ? self->job->own_size : "");
  for (guint i = 0; i < self->job->entries->len; i++) {
    const SwJobEntry *entry = self->job->entries->pdata[i];

    if (entry->key && !g_str_equal(entry->group, SW_GROUP_HELP) &&
        (g_strv_contains(formula_keys, entry->key) || g_str_has_prefix(entry->key, SW_KEY_SET)))
      add_mentions(names, entry->value);
  }
  return names;
}

static void add_param_names(GPtrArray *names, const SwStageDraft *stage)
{
  for (guint i = 0; i < stage->kernel->params->len; i++) {
    char *name = ((SwParam *)stage->kernel->params->pdata[i])->name;

    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
      g_ptr_array_add(names, name);
  }
}

static gboolean check_stage_names(const SwPlanner *self, const SwStageDraft *stage, GError **error)
{
  g_autoptr(GPtrArray) entries = sw_job_list_entries(self->job, stage->group);
  g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(1, NULL, TRUE);

  add_param_names(known, stage);
  for (guint i = 0; i < entries->len; i++) {
    const char *key = ((SwJobEntry *)entries->pdata[i])->key;
    const char *name = g_str_has_prefix(key, SW_KEY_SET) ? key + strlen(SW_KEY_SET) : NULL;

    if (name && !g_strv_contains((const char *const *)known->pdata, name))
      return sw_fail_unknown(error, name, (const char *const *)known->pdata,
                             _("The kernel of [%s] has no argument “%s”"), stage->group, name);
  }
  return TRUE;
}

gboolean sw_planner_check_names(const SwPlanner *self, GError **error)
{
  g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  g_autoptr(GPtrArray) given = sw_list_sorted_keys(self->reading.values);
  g_autoptr(GHashTable) mentions = list_mentions(self);

  for (guint i = 0; i < self->stages->len; i++) {
    const SwStageDraft *stage = &g_array_index(self->stages, SwStageDraft, i);

    if (stage->group && !check_stage_names(self, stage, error))
      return FALSE;
    add_param_names(known, stage);
  }
  for (const SwReaderSetting *setting = self->reader ? self->reader->settings : NULL;
       setting && setting->name; setting++)
    g_ptr_array_add(known, (gpointer)setting->name);
  for (guint i = 0; i < given->len; i++)
    if (g_hash_table_contains(mentions, given->pdata[i]) &&
        !g_ptr_array_find_with_equal_func(known, given->pdata[i], g_str_equal, NULL))
      g_ptr_array_add(known, given->pdata[i]);

  for (guint i = 0; i < given->len; i++)
    if (!g_strv_contains((const char *const *)known->pdata, given->pdata[i]))
      return sw_fail_unknown(error, given->pdata[i], (const char *const *)known->pdata,
                             _("The job has no argument “%s”"), (char *)given->pdata[i]);
  return TRUE;
}
