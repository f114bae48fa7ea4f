#pragma once

#include "model/sw-choices.h"
#include "model/sw-document.h"

/* The job that is being set up, with its source as it is being edited.
 *
 * Signals: "replaced", for another job; "source-changed", when what is compiled differs; "changed",
 * after either of these or any other choice; "saved"; and "failed", with a sentence, when a file
 * could not be opened or saved. */
#define SW_TYPE_DRAFT (sw_draft_get_type())
G_DECLARE_FINAL_TYPE(SwDraft, sw_draft, SW, DRAFT, GObject)

/* Whoever changes them then calls one of the next two. */
SwChoices *sw_draft_get_choices(SwDraft *self);
void sw_draft_note_change(SwDraft *self);
void sw_draft_note_source_change(SwDraft *self);

const char *sw_draft_get_text(SwDraft *self);
void sw_draft_set_text(SwDraft *self, const char *text);
gboolean sw_draft_has_unsaved_text(SwDraft *self);

/* The rest work in the background. */

/* `changes` is what sw_draft_get_changes() gave, or NULL. With them, failing is not reported. */
void sw_draft_open(SwDraft *self, const char *name, GVariant *changes);

/* The size and values that differ from the job's file, as a floating a{ss}. */
GVariant *sw_draft_get_changes(SwDraft *self);

/* Makes a .job file and a .cl file from a form's template, or for NULL from this job. */
void sw_draft_create(SwDraft *self, const char *form, const char *path);

/* Saves the source if it was edited, and the job if `job_path` is not NULL. */
void sw_draft_save(SwDraft *self, const char *job_path);

/* Takes in what another program wrote to the source, unless it has been edited here. */
void sw_draft_reload(SwDraft *self);
