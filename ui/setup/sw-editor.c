#include "setup/sw-editor.h"

#include <gtksourceview/gtksource.h>

#include "model/sw-build-log.h"
#include "widgets/sw-banner.h"
#include "widgets/sw-widget.h"

#define MARK "error"

struct _SwEditor {
  GtkBox parent;
  SwDraft *draft;
  SwCheck *check;
  GtkTextBuffer *buffer;
  gboolean is_loading;
  char *marked_log;
  GtkTextView *view;
  GtkLabel *path;
  SwBanner *banner;
  GtkWidget *copy_button, *notes_panel;
  GtkListBox *notes;
};

G_DEFINE_FINAL_TYPE(SwEditor, sw_editor, GTK_TYPE_BOX)

static char *get_text(SwEditor *self)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds(self->buffer, &start, &end);
  return gtk_text_buffer_get_text(self->buffer, &start, &end, TRUE);
}

static void on_typed(SwEditor *self)
{
  g_autofree char *text = self->is_loading ? NULL : get_text(self);

  if (text)
    sw_draft_set_text(self->draft, text);
}

static void load(SwEditor *self)
{
  const char *text = sw_draft_get_text(self->draft);
  const SwJob *job = sw_draft_get_choices(self->draft)->job;
  gboolean is_builtin = sw_job_has_builtin_source(job);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *shown = get_text(self);
  gboolean is_faithful = g_str_equal(valid, text);
  GtkTextIter start;

  gtk_text_view_set_editable(self->view, !is_builtin && is_faithful);
  gtk_widget_set_visible(self->copy_button, is_builtin);
  sw_label_take(self->path, is_builtin ? NULL : g_filename_display_name(sw_job_get(job, "source")));
  sw_banner_show(self->banner, SW_TONE_INFO,
                 is_builtin ? _("This kernel is built in. To change it, make a copy of your own.")
                 : is_faithful ? NULL
                               : _("This file is not UTF-8. It runs, but cannot be edited here."));
  if (g_str_equal(shown, valid))
    return;
  self->is_loading = TRUE;
  gtk_text_buffer_begin_irreversible_action(self->buffer);
  gtk_text_buffer_set_text(self->buffer, valid, -1);
  gtk_text_buffer_end_irreversible_action(self->buffer);
  gtk_text_buffer_get_start_iter(self->buffer, &start);
  gtk_text_buffer_place_cursor(self->buffer, &start);
  self->is_loading = FALSE;
  g_clear_pointer(&self->marked_log, g_free);
}

static void on_note_activated(SwEditor *self, GtkListBoxRow *row)
{
  GtkTextMark *mark = g_object_get_data(G_OBJECT(row), "mark");
  GtkTextIter place;

  if (!mark)
    return;
  gtk_text_buffer_get_iter_at_mark(self->buffer, &place, mark);
  gtk_text_buffer_place_cursor(self->buffer, &place);
  gtk_text_view_scroll_to_mark(self->view, mark, 0, TRUE, 1, 0.4);
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static GtkSourceMark *mark_line(SwEditor *self, const SwBuildNote *note)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_iter_at_line_offset(self->buffer, &start, (int)note->line - 1,
                                          (int)MAX(note->column, 1) - 1);
  end = start;
  while (!gtk_text_iter_ends_line(&end) && gtk_text_iter_forward_char(&end) &&
         (g_unichar_isalnum(gtk_text_iter_get_char(&end)) || gtk_text_iter_get_char(&end) == '_'))
    ;
  gtk_text_buffer_apply_tag_by_name(self->buffer, MARK, &start, &end);
  return gtk_source_buffer_create_source_mark(GTK_SOURCE_BUFFER(self->buffer), NULL,
                                              note->is_warning ? "warning" : MARK, &start);
}

static void add_note(SwEditor *self, const SwBuildNote *note)
{
  g_autofree char *text =
      note->line ? g_strdup_printf(_("Line %u: %s"), note->line, note->text) : g_strdup(note->text);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0F, "wrap", TRUE, "wrap-mode",
                                  PANGO_WRAP_WORD_CHAR, NULL);
  GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", label, NULL);

  sw_label_show(GTK_LABEL(label), text);
  gtk_widget_add_css_class(label, note->is_warning ? "warning" : "error");
  if (note->line)
    g_object_set_data(G_OBJECT(row), "mark", mark_line(self, note));
  gtk_list_box_append(self->notes, row);
}

static void show_errors(SwEditor *self)
{
  const GError *error = sw_check_get_error(self->check);
  const char *log = g_error_matches(error, SW_ERROR, SW_ERROR_BUILD) ? error->message : "";
  const char *path = sw_job_get(sw_draft_get_choices(self->draft)->job, "source");
  GtkTextIter start, end;

  if (!sw_set_string(&self->marked_log, log))
    return;
  sw_widget_empty(self->notes);
  gtk_text_buffer_get_bounds(self->buffer, &start, &end);
  gtk_text_buffer_remove_tag_by_name(self->buffer, MARK, &start, &end);
  gtk_source_buffer_remove_source_marks(GTK_SOURCE_BUFFER(self->buffer), &start, &end, NULL);

  g_autoptr(GArray) notes = sw_build_log_parse(log, path);
  for (guint i = 0; i < notes->len; i++)
    add_note(self, &g_array_index(notes, SwBuildNote, i));
  if (*log && notes->len == 0)
    add_note(self, &(SwBuildNote){.text = self->marked_log});
  gtk_widget_set_visible(self->notes_panel, *log != '\0');
}

static void follow_style(SwEditor *self)
{
  gboolean is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());

  gtk_source_buffer_set_style_scheme(
      GTK_SOURCE_BUFFER(self->buffer),
      gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(),
                                                 is_dark ? "Adwaita-dark" : "Adwaita"));
}

static void add_mark_style(SwEditor *self, const char *category, GdkRGBA color)
{
  g_autoptr(GtkSourceMarkAttributes) style = gtk_source_mark_attributes_new();

  gtk_source_mark_attributes_set_background(style, &color);
  gtk_source_view_set_mark_attributes(GTK_SOURCE_VIEW(self->view), category, style,
                                      g_str_equal(category, MARK));
}

GtkWidget *sw_editor_new(SwDraft *draft, SwCheck *check)
{
  SwEditor *self = g_object_new(SW_TYPE_EDITOR, NULL);

  self->draft = g_object_ref(draft);
  self->check = g_object_ref(check);
  load(self);
  show_errors(self);
  sw_listen(self->buffer, "changed", on_typed, self);
  sw_listen(draft, "source-changed", load, self);
  sw_listen(check, "changed", show_errors, self);
  return GTK_WIDGET(self);
}

static gboolean sw_editor_grab_focus(GtkWidget *widget)
{
  SwEditor *self = SW_EDITOR(widget);
  GtkListBoxRow *first = gtk_list_box_get_row_at_index(self->notes, 0);

  if (first)
    on_note_activated(self, first);
  return gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static void sw_editor_finalize(GObject *object)
{
  SwEditor *self = SW_EDITOR(object);

  g_clear_object(&self->draft);
  g_clear_object(&self->check);
  g_free(self->marked_log);
  G_OBJECT_CLASS(sw_editor_parent_class)->finalize(object);
}

static void sw_editor_class_init(SwEditorClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_editor_finalize;
  GTK_WIDGET_CLASS(klass)->grab_focus = sw_editor_grab_focus;
  gtk_source_init();
  g_type_ensure(GTK_SOURCE_TYPE_VIEW);
  sw_template_load(klass, "setup/sw-editor.ui");
  sw_template_child(klass, SwEditor, view);
  sw_template_child(klass, SwEditor, path);
  sw_template_child(klass, SwEditor, banner);
  sw_template_child(klass, SwEditor, copy_button);
  sw_template_child(klass, SwEditor, notes_panel);
  sw_template_child(klass, SwEditor, notes);
  sw_template_callback(klass, on_note_activated);
}

static void sw_editor_init(SwEditor *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->buffer = gtk_text_view_get_buffer(self->view);
  gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(self->buffer),
                                 gtk_source_language_manager_get_language(
                                     gtk_source_language_manager_get_default(), "opencl"));
  gtk_text_buffer_create_tag(self->buffer, MARK, "underline", PANGO_UNDERLINE_ERROR, NULL);
  add_mark_style(self, MARK, (GdkRGBA){0.88F, 0.11F, 0.14F, 0.16F});
  add_mark_style(self, "warning", (GdkRGBA){0.9F, 0.65F, 0.04F, 0.16F});
  sw_listen(adw_style_manager_get_default(), "notify::dark", follow_style, self);
  follow_style(self);
}
