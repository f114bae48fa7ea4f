#pragma once

#include "base/sw-error.h"
#include "base/sw-type.h"

/* A buffer's contents, laid out as the device wants them. */
typedef struct {
  GBytes *bytes;
  guint64 count;   /* elements of the type that was asked for */
  guint64 rows;    /* of the table or array in the file; `count` if it has no shape */
  guint64 columns; /* numbers in a row */
} SwArray;

/* Loads a .npy, a raw .bin, or a table of numbers in text, as elements of `type`. Fails quickly if
 * they would take more than `max_bytes`. Errors are SW_ERROR_INPUT, and name the file and place. */
gboolean sw_array_load(SwArray *self, const char *path, SwType type, guint64 max_bytes,
                       GError **error);
void sw_array_clear(SwArray *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwArray, sw_array_clear)

/* What a text table calls its columns and rows. Any field may be NULL. */
typedef struct {
  /* If a header has all of these names, in either case and perhaps with a unit in brackets, only
   * those columns are read, in this order. Ends with NULL. */
  const char *const *wanted;
  /* The names found are added to these, as allocated strings. With `rows`, a row may begin with a
   * name. */
  GPtrArray *columns;
  GPtrArray *rows;
} SwArrayNames;

gboolean sw_array_load_named(SwArray *self, const char *path, SwType type, guint64 max_bytes,
                             SwArrayNames *names, GError **error);

typedef enum {
  SW_NUMBER_OK,
  SW_NUMBER_UNREADABLE,
  SW_NUMBER_NOT_WHOLE,
  SW_NUMBER_OUT_OF_RANGE,
} SwNumberStatus;

/* Reads one number with a decimal point, in any locale, and stores it at `value` as `scalar`. */
SwNumberStatus sw_number_parse(const char *text, gsize length, SwScalar scalar, void *value);

/* Store a number as `scalar`, which for sw_number_from_whole() is an integer type. */
SwNumberStatus sw_number_from_double(double number, SwScalar scalar, void *value);
SwNumberStatus sw_number_from_whole(guint64 magnitude, gboolean is_negative, SwScalar scalar,
                                    void *value);

/* A sentence on why the value `shown` was refused. */
char *sw_number_explain(SwNumberStatus status, const char *shown, SwScalar scalar);
