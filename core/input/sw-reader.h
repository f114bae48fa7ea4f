#pragma once

#include "input/sw-array.h"

/* A reader turns a job's settings (such as a graph file and two vertex names) into what its kernel
 * takes. A job file asks for one with `reader=NAME`. It runs before the kernel is built. */

typedef struct {
  guint64 size;        /* the job's size, or 0 */
  GHashTable *values;  /* name -> text, as typed. The reader removes, adds and rewrites them */
  GHashTable *arrays;  /* out: parameter name -> GBytes, already in the parameter's type */
  GHashTable *defines; /* out: macro name -> text */
  GHashTable *labels;  /* out: column name -> GStrv */
  GHashTable *notes;   /* out: name -> text; kept in the run's manifest, for the window's views */
} SwReading;

typedef struct {
  const char *name;
  const char *description;
  gboolean is_file;
} SwReaderSetting;

typedef struct {
  const char *name;
  const SwReaderSetting *settings; /* what the user may set; ends with a NULL name */
  gboolean (*read)(SwReading *reading, GError **error);
} SwReader;

/* NULL if there is none of that name. */
const SwReader *sw_reader_find(const char *name);
