#pragma once

#include "job/sw-job.h"
#include "program/sw-path.h"

#define SW_JOB_VERSION "1"
#define SW_GROUP_JOB "job"
#define SW_GROUP_DEFINES "defines"
#define SW_GROUP_VALUES "values"
#define SW_GROUP_HELP "help"
#define SW_GROUP_STEP "step"
#define SW_GROUP_BUFFER "buffer " /* and its name */
#define SW_GROUP_STAGE "stage "   /* likewise */
#define SW_KEY_SET "set."         /* in a stage, before a parameter's name */
#define SW_BUILTIN_PREFIX "builtin:"

typedef struct {
  char *group;
  char *key;     /* NULL in the entry for the group's own heading */
  char *value;   /* NULL in a heading */
  char *comment; /* above it in the file, or NULL */
} SwJobEntry;

struct SwJob {
  char *origin;
  GPtrArray *entries;      /* SwJobEntry, in the order of the file */
  GHashTable *index;       /* the same entries, by group and key */
  GPtrArray *include_dirs; /* absolute */
  char *own_size;          /* the size that the file gave, or NULL */
  char *text;              /* an editor's, or NULL */
};

SwJob *sw_job_new(const char *origin);

const char *sw_job_lookup(const SwJob *self, const char *group, const char *key);

/* Replaces or appends an entry. Borrowed. */
SwJobEntry *sw_job_put(SwJob *self, const char *group, const char *key, const char *value);

/* The entries of a group, without its heading. The caller frees the array. */
GPtrArray *sw_job_list_entries(const SwJob *self, const char *group);

/* The groups whose names start with `prefix`, in order. */
GStrv sw_job_list_groups(const SwJob *self, const char *prefix);

/* Adds the contents of a job file. `folder` roots its paths, and is NULL for a built-in. */
gboolean sw_job_parse(SwJob *self, const char *text, const char *folder, GError **error);

/* `extra_defines` (name -> text) may be NULL. */
SwSource *sw_job_make_source(const SwJob *self, GHashTable *extra_defines, GError **error);

/* The keys of a table of strings, sorted. The caller frees the array. */
GPtrArray *sw_list_sorted_keys(GHashTable *table);

/* For sorting an array of strings. */
int sw_compare_names(gconstpointer a, gconstpointer b);
