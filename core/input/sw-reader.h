#pragma once

#include "input/sw-array.h"

/* A reader turns a job's settings (such as a graph file and two vertex names) into what its kernel
 * takes. A job file asks for one with `reader=NAME`. It runs before the kernel is built.
 * The tables own their keys and values. */

typedef struct {
  guint64 size;        /* the job's size, or 0 */
  GHashTable *values;  /* name -> text, as typed. The reader removes, adds and rewrites them */
  GHashTable *arrays;  /* out: parameter name -> GBytes, already in the parameter's type */
  GHashTable *defines; /* out: macro name -> text */
  GHashTable *labels;  /* out: column name -> GStrv */
  GHashTable *notes;   /* out: name -> text; kept in the run's manifest, for the window's views */
  /* A step job's [step] group, key -> text, which the reader may add to and rewrite. */
  GHashTable *settings;
} SwReading;

/* What a step job reports as its best so far. */
typedef struct {
  GHashTable *arrays; /* the job's input buffers: parameter name -> GBytes */
  GHashTable *notes;
  double score;
  const void *rows; /* each a struct sw_record */
  guint64 n_rows;
} SwBest;

typedef struct {
  const char *name;
  const char *description;
  gboolean is_file;
} SwReaderSetting;

typedef struct {
  const char *name;
  const SwReaderSetting *settings; /* what the user may set; ends with a NULL name */
  gboolean (*read)(SwReading *reading, GError **error);
  /* Checks a best result before it is stored; failing with SW_ERROR_KERNEL ends the run. May be
   * NULL. */
  gboolean (*check_best)(const SwBest *best, GError **error);
} SwReader;

extern const SwReader sw_graph_reader;

/* NULL if there is none of that name. */
const SwReader *sw_reader_find(const char *name);

/* Removes a setting from `values`, so that it is not taken for a kernel's argument. NULL if it was
 * not set; the caller frees. */
char *sw_reading_take(SwReading *self, const char *name);

/* Sets `name` in one of a reading's tables of text. */
void sw_reading_put(GHashTable *table, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
