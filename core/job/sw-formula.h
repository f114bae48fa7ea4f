#pragma once

#include "base/sw-error.h"

/* Arithmetic in a job's values: numbers, names, function(NAME), + - * / and parentheses. */

/* A whole formula uses only `whole`, and its / rounds towards zero; a real one only `real`. */
typedef struct {
  gint64 whole;
  double real;
} SwFigure;

typedef struct SwFormula SwFormula;
struct SwFormula {
  const char *what; /* starts an error's sentence, such as "The size" */
  gboolean is_real;
  /* `function` is NULL for a bare name. */
  gboolean (*look_up)(const SwFormula *formula, const char *function, const char *name,
                      SwFigure *figure, GError **error);
  gpointer data;
};

gboolean sw_formula_evaluate(const SwFormula *self, const char *text, SwFigure *figure,
                             GError **error);
