#pragma once

#include "program/sw-source.h"

/* A job as the user describes it: the contents of a .job file. Values are kept as typed, and are
 * checked when the job is planned. Paths are absolute in memory. Not thread safe. */
typedef struct SwJob SwJob;

/* `name` is a built-in's name, FILE.job or FILE.cl. */
SwJob *sw_job_open(const char *name, GError **error);
SwJob *sw_job_copy(const SwJob *self);
void sw_job_free(SwJob *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwJob, sw_job_free)

/* The names of the built-in jobs, `primes` first. */
GStrv sw_job_list_builtins(void);

/* Writes a .job file, with paths relative to it. */
gboolean sw_job_save(const SwJob *self, const char *path, GError **error);

/* For another process; keeps unsaved source text. Returns a floating reference. */
GVariant *sw_job_to_variant(const SwJob *self);
SwJob *sw_job_from_variant(GVariant *variant, GError **error);

/* What sw_job_open() was given, made absolute if it is a path. */
const char *sw_job_get_origin(const SwJob *self);

/* A key of the [job] group: "title", "description", "source", "kernel", "size", "local", "reader",
 * "view" and so on. NULL if unset; setting NULL unsets. */
const char *sw_job_get(const SwJob *self, const char *key);
void sw_job_set(SwJob *self, const char *key, const char *value);

/* An argument, as --set takes it: 7, @FILE, zeros:COUNT or local:COUNT. A relative FILE is taken
 * from the current folder. */
const char *sw_job_get_value(const SwJob *self, const char *name);
void sw_job_set_value(SwJob *self, const char *name, const char *value);
GStrv sw_job_list_values(const SwJob *self);

/* A line on what an argument means, or NULL. */
const char *sw_job_get_help(const SwJob *self, const char *name);

/* Whether a buffer may be left without a value. */
gboolean sw_job_is_optional(const SwJob *self, const char *name);

/* The kernel of each stage; empty for a job without stages. */
GStrv sw_job_list_stage_kernels(const SwJob *self);

/* A definition is NAME or NAME=VALUE, and replaces an earlier one of that name. */
void sw_job_add_define(SwJob *self, const char *definition);
void sw_job_remove_define(SwJob *self, const char *name);
GStrv sw_job_list_defines(const SwJob *self);

void sw_job_add_include_dir(SwJob *self, const char *folder);
void sw_job_clear_include_dirs(SwJob *self);
GStrv sw_job_list_include_dirs(const SwJob *self);

/* If so, "source" is `builtin:NAME.cl`; else it is an absolute path. */
gboolean sw_job_has_builtin_source(const SwJob *self);

/* The main source file's text, and an editor's replacement for it (NULL: back to the file). */
char *sw_job_read_text(const SwJob *self, GError **error);
void sw_job_set_text(SwJob *self, const char *text);
