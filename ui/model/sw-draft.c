#include "model/sw-draft.h"

#include "model/sw-object.h"
#include "model/sw-task.h"

/* Among the changes, beside the names of values, which cannot hold a space. */
#define SIZE_KEY "the size"

struct _SwDraft {
  GObject parent;
  SwChoices choices;
  char *text;
  char *saved_text;
  guint turn; /* rises with each job asked for: work for an earlier one is dropped */
};

G_DEFINE_FINAL_TYPE(SwDraft, sw_draft, G_TYPE_OBJECT)

static guint replaced_signal, source_signal, changed_signal, saved_signal, failed_signal;

typedef struct {
  guint turn;
  SwDocument document;
  char *path;
  char *form;
  char *saved_text;
  GVariant *changes;
  GError *error;
} Errand;

static void free_errand(gpointer data)
{
  g_autofree Errand *errand = data;

  sw_document_clear(&errand->document);
  g_free(errand->path);
  g_free(errand->form);
  g_free(errand->saved_text);
  g_clear_pointer(&errand->changes, g_variant_unref);
  g_clear_error(&errand->error);
}

static Errand *make_errand(SwDraft *self, const char *path)
{
  Errand *errand = g_new0(Errand, 1);

  errand->turn = self->turn;
  errand->document = (SwDocument){sw_job_copy(self->choices.job), g_strdup(self->text)};
  errand->path = g_strdup(path);
  errand->saved_text = g_strdup(self->saved_text);
  return errand;
}

SwChoices *sw_draft_get_choices(SwDraft *self)
{
  return &self->choices;
}

void sw_draft_note_change(SwDraft *self)
{
  g_signal_emit(self, changed_signal, 0);
}

void sw_draft_note_source_change(SwDraft *self)
{
  g_signal_emit(self, source_signal, 0);
  sw_draft_note_change(self);
}

const char *sw_draft_get_text(SwDraft *self)
{
  return self->text;
}

gboolean sw_draft_has_unsaved_text(SwDraft *self)
{
  return !g_str_equal(self->text, self->saved_text);
}

void sw_draft_set_text(SwDraft *self, const char *text)
{
  if (!sw_set_string(&self->text, text))
    return;
  sw_job_set_text(self->choices.job, sw_draft_has_unsaved_text(self) ? text : NULL);
  sw_draft_note_source_change(self);
}

GVariant *sw_draft_get_changes(SwDraft *self)
{
  const SwJob *job = self->choices.job, *original = self->choices.original;
  g_auto(GStrv) names = sw_job_list_values(job);
  GVariantBuilder changes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{ss}"));
  const char *size = sw_job_get(job, "size");

  if (size && g_strcmp0(size, sw_job_get(original, "size")) != 0)
    g_variant_builder_add(&changes, "{ss}", SIZE_KEY, size);
  for (char **name = names; *name; name++) {
    const char *value = sw_job_get_value(job, *name);

    if (g_strcmp0(value, sw_job_get_value(original, *name)) != 0 &&
        g_utf8_validate(value, -1, NULL))
      g_variant_builder_add(&changes, "{ss}", *name, value);
  }
  return g_variant_builder_end(&changes);
}

static void apply_changes(SwJob *job, GVariant *changes)
{
  GVariantIter iter;

  g_variant_iter_init(&iter, changes);
  for (const char *name, *value; g_variant_iter_next(&iter, "{&s&s}", &name, &value);)
    if (g_str_equal(name, SIZE_KEY))
      sw_job_set(job, "size", value);
    else
      sw_job_set_value(job, name, value);
}

static void take_job(SwDraft *self, const SwJob *job, GVariant *changes)
{
  g_clear_pointer(&self->choices.original, sw_job_free);
  g_clear_pointer(&self->choices.job, sw_job_free);
  self->choices.original = sw_job_copy(job);
  self->choices.job = sw_job_copy(job);
  if (changes)
    apply_changes(self->choices.job, changes);
}

static void take_document(SwDraft *self, const SwDocument *document, GVariant *changes)
{
  take_job(self, document->job, changes);
  sw_set_string(&self->text, document->text);
  sw_set_string(&self->saved_text, document->text);
  g_signal_emit(self, replaced_signal, 0);
  sw_draft_note_source_change(self);
}

static void finish_opening(gpointer owner, gpointer data)
{
  SwDraft *self = owner;
  const Errand *errand = data;

  if (errand->turn != self->turn)
    return;
  if (!errand->error)
    take_document(self, &errand->document, errand->changes);
  else if (!errand->changes)
    g_signal_emit(self, failed_signal, 0, errand->error->message);
}

static void open_files(gpointer data)
{
  Errand *errand = data;

  sw_document_open(&errand->document, errand->path, &errand->error);
}

void sw_draft_open(SwDraft *self, const char *name, GVariant *changes)
{
  static const SwTaskFuncs funcs = {NULL, open_files, finish_opening, free_errand};
  Errand *errand = make_errand(self, name);

  errand->turn = ++self->turn;
  errand->changes = changes ? g_variant_ref_sink(changes) : NULL;
  sw_task_run(&funcs, self, errand);
}

static void create_files(gpointer data)
{
  Errand *errand = data;

  if (!sw_document_complete_path(&errand->path, &errand->error))
    return;
  if (errand->form) {
    sw_document_clear(&errand->document);
    sw_document_create_from_template(&errand->document, errand->form, errand->path, &errand->error);
  } else {
    sw_document_create(&errand->document, errand->path, &errand->error);
  }
}

void sw_draft_create(SwDraft *self, const char *form, const char *path)
{
  static const SwTaskFuncs funcs = {NULL, create_files, finish_opening, free_errand};
  Errand *errand = make_errand(self, path);

  errand->turn = ++self->turn;
  errand->form = g_strdup(form);
  sw_task_run(&funcs, self, errand);
}

static void save_files(gpointer data)
{
  Errand *errand = data;
  SwDocument *document = &errand->document;

  if (!g_str_equal(document->text, errand->saved_text) &&
      !sw_document_save_source(document, &errand->saved_text, &errand->error))
    return;
  if (errand->path && sw_document_complete_path(&errand->path, &errand->error) &&
      sw_job_save(document->job, errand->path, &errand->error))
    sw_document_open(document, errand->path, &errand->error);
}

static void finish_saving(gpointer owner, gpointer data)
{
  SwDraft *self = owner;
  const Errand *errand = data;

  if (errand->turn == self->turn) {
    sw_set_string(&self->saved_text, errand->saved_text);
    if (errand->path && !errand->error)
      take_job(self, errand->document.job, NULL);
    sw_job_set_text(self->choices.job, sw_draft_has_unsaved_text(self) ? self->text : NULL);
    if (errand->path && !errand->error)
      g_signal_emit(self, replaced_signal, 0);
    sw_draft_note_change(self);
  }
  if (errand->error)
    g_signal_emit(self, failed_signal, 0, errand->error->message);
  else
    g_signal_emit(self, saved_signal, 0);
}

void sw_draft_save(SwDraft *self, const char *job_path)
{
  static const SwTaskFuncs funcs = {NULL, save_files, finish_saving, free_errand};

  sw_task_run(&funcs, self, make_errand(self, job_path));
}

static void read_source(gpointer data)
{
  SwDocument *document = &((Errand *)data)->document;

  g_free(document->text);
  document->text = sw_job_read_text(document->job, NULL);
}

static void finish_reloading(gpointer owner, gpointer data)
{
  SwDraft *self = owner;
  const Errand *errand = data;

  if (errand->turn != self->turn || !errand->document.text || sw_draft_has_unsaved_text(self) ||
      !g_str_equal(self->saved_text, errand->saved_text))
    return;
  sw_set_string(&self->saved_text, errand->document.text);
  sw_draft_set_text(self, errand->document.text);
}

void sw_draft_reload(SwDraft *self)
{
  static const SwTaskFuncs funcs = {NULL, read_source, finish_reloading, free_errand};

  if (!sw_draft_has_unsaved_text(self))
    sw_task_run(&funcs, self, make_errand(self, NULL));
}

static void sw_draft_finalize(GObject *object)
{
  SwDraft *self = SW_DRAFT(object);

  sw_choices_clear(&self->choices);
  g_free(self->text);
  g_free(self->saved_text);
  G_OBJECT_CLASS(sw_draft_parent_class)->finalize(object);
}

static void sw_draft_class_init(SwDraftClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_draft_finalize;
  replaced_signal = sw_signal_new(klass, "replaced");
  source_signal = sw_signal_new(klass, "source-changed");
  changed_signal = sw_signal_new(klass, "changed");
  saved_signal = sw_signal_new(klass, "saved");
  failed_signal = g_signal_new("failed", SW_TYPE_DRAFT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void sw_draft_init(SwDraft *self)
{
  g_auto(GStrv) builtins = sw_job_list_builtins();
  g_auto(SwDocument) first = {0};

  sw_document_open(&first, builtins[0], NULL);
  take_document(self, &first, NULL);
}
