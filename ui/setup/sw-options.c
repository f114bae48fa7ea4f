#include "setup/sw-options.h"

#include <locale.h>

#include "base/sw-size.h"
#include "input/sw-array.h"
#include "widgets/sw-field.h"
#include "widgets/sw-widget.h"

#define MOST_AMOUNT 1e9

struct _SwOptions {
  GtkBox parent;
  SwDraft *draft;
  GPtrArray *mistakes; /* SwField */
  GtkExpander *expander;
  SwField *slice, *limit, *max_time, *max_results, *defines, *folders;
};

G_DEFINE_FINAL_TYPE(SwOptions, sw_options, GTK_TYPE_BOX)

static void set_problem(SwOptions *self, SwField *field, const char *problem)
{
  g_ptr_array_remove(self->mistakes, field);
  if (problem)
    g_ptr_array_add(self->mistakes, field);
  sw_field_set_problem(field, problem);
}

/* A decimal point is always understood, and so is the locale's own mark. */
static void on_amount_edited(SwOptions *self, SwField *field)
{
  SwChoices *choices = sw_draft_get_choices(self->draft);
  double *amount = field == self->slice   ? &choices->slice_ms
                   : field == self->limit ? &choices->limit_ms
                                          : &choices->max_time_s;
  g_autoptr(GString) text = g_string_new(sw_field_get_text(field));

  g_string_replace(text, localeconv()->decimal_point, ".", 1);
  g_strstrip(text->str);

  gboolean is_valid =
      sw_number_parse(text->str, strlen(text->str), SW_SCALAR_DOUBLE, amount) == SW_NUMBER_OK &&
      *amount > 0 && *amount <= MOST_AMOUNT;
  if (!is_valid)
    *amount = 0;
  set_problem(self, field,
              is_valid || text->len == 0 ? NULL
                                         : _("This must be a number above 0 and at most 1e9."));
  sw_draft_note_change(self->draft);
}

static void on_count_edited(SwOptions *self, SwField *field)
{
  guint64 *count = &sw_draft_get_choices(self->draft)->max_results;
  const char *text = sw_field_get_text(field);
  g_autoptr(GError) error = NULL;

  if (!text || !sw_size_parse(text, _("The number of results"), 1, count, &error))
    *count = 0;
  set_problem(self, field, error ? error->message : NULL);
  sw_draft_note_change(self->draft);
}

/* Words as a shell reads them. NULL, with the field marked, if its quotes do not pair up. */
static GStrv read_words(SwOptions *self, SwField *field)
{
  const char *text = sw_field_get_text(field);
  GStrv words = text ? NULL : g_new0(char *, 1);

  if (text)
    g_shell_parse_argv(text, NULL, &words, NULL);
  set_problem(self, field, words ? NULL : _("A quotation mark is not closed."));
  return words;
}

static void on_defines_edited(SwOptions *self, SwField *field)
{
  SwJob *job = sw_draft_get_choices(self->draft)->job;
  g_auto(GStrv) earlier = sw_job_list_defines(job);
  g_auto(GStrv) words = read_words(self, field);

  for (char **define = earlier; words && *define; define++)
    sw_job_remove_define(job, g_strdelimit(*define, "=", '\0'));
  for (char **word = words; word && *word; word++)
    if (!g_str_equal(*word, "-D"))
      sw_job_add_define(job, *word + (g_str_has_prefix(*word, "-D") ? 2 : 0));
  sw_draft_note_source_change(self->draft);
}

static void on_folders_edited(SwOptions *self, SwField *field)
{
  SwJob *job = sw_draft_get_choices(self->draft)->job;
  g_auto(GStrv) words = read_words(self, field);

  if (words)
    sw_job_clear_include_dirs(job);
  for (char **word = words; word && *word; word++)
    sw_job_add_include_dir(job, *word);
  sw_draft_note_source_change(self->draft);
}

static void show_words(SwOptions *self, SwField *field, GStrv words)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (; *words; words++)
    sw_shell_append_word(text, *words);
  sw_field_set_text(field, text->str);
  set_problem(self, field, NULL);
  gtk_widget_set_visible(GTK_WIDGET(field),
                         !sw_job_has_builtin_source(sw_draft_get_choices(self->draft)->job));
}

static void on_replaced(SwOptions *self)
{
  const SwJob *job = sw_draft_get_choices(self->draft)->job;
  g_auto(GStrv) defines = sw_job_list_defines(job);
  g_auto(GStrv) folders = sw_job_list_include_dirs(job);

  show_words(self, self->defines, defines);
  show_words(self, self->folders, folders);
}

/* The fields end the page, and can be scrolled to only once they have been laid out. */
static gboolean reveal(GtkWidget *field, GdkFrameClock *clock, gpointer self)
{
  GtkAdjustment *down = gtk_scrolled_window_get_vadjustment(
      GTK_SCROLLED_WINDOW(gtk_widget_get_ancestor(self, GTK_TYPE_SCROLLED_WINDOW)));

  if (gtk_widget_get_mapped(field) && (gtk_widget_get_height(field) == 0 ||
                                       gtk_widget_get_height(self) < gtk_widget_get_height(field)))
    return G_SOURCE_CONTINUE;
  gtk_adjustment_set_value(down, gtk_adjustment_get_upper(down));
  return G_SOURCE_REMOVE;
}

static void on_expanded(SwOptions *self)
{
  if (!gtk_expander_get_expanded(self->expander))
    return;
  gtk_widget_grab_focus(GTK_WIDGET(self->slice));
  gtk_widget_add_tick_callback(GTK_WIDGET(self->slice), reveal, self, NULL);
}

void sw_options_attach(SwOptions *self, SwDraft *draft)
{
  double limit_ms = sw_draft_get_choices(draft)->limit_ms;
  g_autofree char *limit = g_strdup_printf("%.15g", limit_ms);

  self->draft = g_object_ref(draft);
  sw_field_set_text(self->limit, limit_ms > 0 ? limit : NULL);
  sw_listen(draft, "replaced", on_replaced, self);
  on_replaced(self);
}

GtkWidget *sw_options_get_mistake(SwOptions *self)
{
  if (self->mistakes->len == 0)
    return NULL;
  gtk_expander_set_expanded(self->expander, TRUE);
  return self->mistakes->pdata[0];
}

static void sw_options_finalize(GObject *object)
{
  g_clear_object(&SW_OPTIONS(object)->draft);
  g_ptr_array_unref(SW_OPTIONS(object)->mistakes);
  G_OBJECT_CLASS(sw_options_parent_class)->finalize(object);
}

static void sw_options_class_init(SwOptionsClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_options_finalize;
  g_type_ensure(SW_TYPE_FIELD);
  sw_template_load(klass, "setup/sw-options.ui");
  sw_template_child(klass, SwOptions, expander);
  sw_template_child(klass, SwOptions, slice);
  sw_template_child(klass, SwOptions, limit);
  sw_template_child(klass, SwOptions, max_time);
  sw_template_child(klass, SwOptions, max_results);
  sw_template_child(klass, SwOptions, defines);
  sw_template_child(klass, SwOptions, folders);
  sw_template_callback(klass, on_expanded);
  sw_template_callback(klass, on_amount_edited);
  sw_template_callback(klass, on_count_edited);
  sw_template_callback(klass, on_defines_edited);
  sw_template_callback(klass, on_folders_edited);
}

static void sw_options_init(SwOptions *self)
{
  self->mistakes = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
}
