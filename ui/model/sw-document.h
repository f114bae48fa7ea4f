#pragma once

#include "job/sw-job.h"

/* A job's files. These calls wait on the disk. */

typedef struct {
  SwJob *job;
  char *text; /* of its source */
} SwDocument;

gboolean sw_document_open(SwDocument *self, const char *name, GError **error);
void sw_document_clear(SwDocument *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwDocument, sw_document_clear)

/* Writes the job to `path`, and its text to a new .cl file of the same name, which it then uses. */
gboolean sw_document_create(SwDocument *self, const char *path, GError **error);

/* The same for the template of a form: "plain", "item" or "step". */
gboolean sw_document_create_from_template(SwDocument *self, const char *form, const char *path,
                                          GError **error);

/* Writes the text to the job's source, unless that no longer holds `*last_seen`: then it fails and
 * updates `*last_seen`, so that a second try replaces the file. */
gboolean sw_document_save_source(const SwDocument *self, char **last_seen, GError **error);

gboolean sw_document_is_job_path(const char *path);

/* Adds .job to a path that the user chose without it. Fails if that is a file's name, since the
 * user has not agreed to replace it. */
gboolean sw_document_complete_path(char **path, GError **error);
