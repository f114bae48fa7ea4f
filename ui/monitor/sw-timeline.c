#include "monitor/sw-timeline.h"

#include "model/sw-history.h"
#include "model/sw-object.h"
#include "model/sw-task.h"

#define LEAST_SPAN_S 0.002

struct _SwTimeline {
  GObject parent;
  SwWatch *watch;
  SwHistory *history;
  SwLoader *loader;
  GtkAdjustment *range;
  SwSummary *view;
  GArray *totals; /* SwBin */
  char *problem;
  guint64 n_slices; /* asked for so far */
  guint bins;
  gboolean is_zoomed;
  gboolean is_moving; /* the range is being set here, with its view at hand */
};

G_DEFINE_FINAL_TYPE(SwTimeline, sw_timeline, G_TYPE_OBJECT)

static guint changed_signal;

typedef struct {
  SwHistory *history;
  guint64 n_slices;
  guint bins;
  double from_s;
  double span_s; /* 0: the whole run */
  gboolean follows;
  double start_s; /* of the whole run, without the time spent compiling */
  double end_s;
  SwSummary *view;
  GArray *totals;
  GError *error;
} Load;

static gboolean is_following(SwTimeline *self)
{
  double span_s = gtk_adjustment_get_page_size(self->range);

  return self->is_zoomed && gtk_adjustment_get_value(self->range) + span_s * 1.001 >=
                                gtk_adjustment_get_upper(self->range);
}

static gpointer prepare(gpointer owner)
{
  SwTimeline *self = owner;

  if (!self->history)
    return NULL;

  Load load = {.history = sw_history_ref(self->history),
               .n_slices = self->n_slices,
               .bins = self->bins,
               .from_s = gtk_adjustment_get_value(self->range),
               .span_s = self->is_zoomed ? gtk_adjustment_get_page_size(self->range) : 0,
               .follows = is_following(self)};
  return g_memdup2(&load, sizeof load);
}

static void read_slices(gpointer data)
{
  Load *load = data;
  const SwSummary *whole = sw_history_get_whole(load->history);

  if (!sw_history_update(load->history, load->n_slices, &load->error))
    return;
  load->start_s = MIN(whole->start_s, whole->end_s);
  load->end_s = MAX(whole->end_s, load->start_s + LEAST_SPAN_S);

  double span_s = load->span_s > 0 ? load->span_s : load->end_s - load->start_s;
  double from_s = load->follows || load->span_s == 0 ? load->end_s - span_s : load->from_s;
  load->view = sw_history_view(load->history, from_s, from_s + span_s, load->bins, &load->error);

  load->totals = g_array_new(FALSE, TRUE, sizeof(SwBin));
  g_array_set_size(load->totals, whole->lanes->len);
  for (guint lane = 0; lane < whole->lanes->len; lane++)
    for (guint i = 0; i < whole->n_bins; i++)
      sw_bin_join(&g_array_index(load->totals, SwBin, lane), sw_summary_get(whole, lane, i));
}

static void move(SwTimeline *self, double from_s, double span_s, double start_s, double end_s)
{
  self->is_moving = TRUE;
  gtk_adjustment_configure(self->range, MAX(MIN(from_s, end_s - span_s), start_s), start_s, end_s,
                           span_s / 10, span_s, span_s);
  self->is_moving = FALSE;
  g_signal_emit(self, changed_signal, 0);
}

static void take_slices(gpointer owner, gpointer data)
{
  SwTimeline *self = owner;
  Load *load = data;
  double span_s =
      self->is_zoomed ? gtk_adjustment_get_page_size(self->range) : load->end_s - load->start_s;

  sw_set_string(&self->problem, load->error ? load->error->message : NULL);
  g_clear_pointer(&self->view, sw_summary_free);
  if (load->error) {
    g_signal_emit(self, changed_signal, 0);
    return;
  }
  g_clear_pointer(&self->totals, g_array_unref);
  self->view = g_steal_pointer(&load->view);
  self->totals = g_steal_pointer(&load->totals);
  move(self, is_following(self) ? load->end_s : gtk_adjustment_get_value(self->range), span_s,
       load->start_s, load->end_s);
}

static void free_load(gpointer data)
{
  g_autofree Load *load = data;

  sw_history_unref(load->history);
  g_clear_pointer(&load->view, sw_summary_free);
  g_clear_pointer(&load->totals, g_array_unref);
  g_clear_error(&load->error);
}

static void on_progress(SwTimeline *self)
{
  const SwProgress *progress = sw_watch_get_progress(self->watch);

  /* With new slices the signal waits for them, so that figures and charts share one frame. */
  if (!progress->folder || progress->slices == self->n_slices || progress->state != SW_RUN_RUNNING)
    g_signal_emit(self, changed_signal, 0);
  if (!progress->folder || progress->slices == self->n_slices)
    return;
  if (!self->history)
    self->history = sw_history_new(progress->folder);
  self->n_slices = progress->slices;
  sw_loader_request(self->loader);
}

static void on_scrolled(SwTimeline *self)
{
  if (self->is_moving)
    return;
  sw_loader_request(self->loader);
  g_signal_emit(self, changed_signal, 0);
}

static void forget(SwTimeline *self)
{
  if (self->watch)
    g_signal_handlers_disconnect_by_data(self->watch, self);
  g_clear_object(&self->watch);
  g_clear_pointer(&self->history, sw_history_unref);
  g_clear_pointer(&self->view, sw_summary_free);
  g_clear_pointer(&self->totals, g_array_unref);
  g_clear_pointer(&self->problem, g_free);
  self->n_slices = 0;
  self->is_zoomed = FALSE;
}

void sw_timeline_set_watch(SwTimeline *self, SwWatch *watch)
{
  forget(self);
  sw_loader_restart(self->loader);
  g_set_object(&self->watch, watch);
  move(self, 0, 1, 0, 1);
  if (watch) {
    sw_listen(watch, "changed", on_progress, self);
    on_progress(self);
  }
}

SwWatch *sw_timeline_get_watch(SwTimeline *self)
{
  return self->watch;
}

GtkAdjustment *sw_timeline_get_range(SwTimeline *self)
{
  return self->range;
}

const SwSummary *sw_timeline_get_view(SwTimeline *self)
{
  return self->view;
}

const char *sw_timeline_get_problem(SwTimeline *self)
{
  return self->problem;
}

guint sw_timeline_get_n_lanes(SwTimeline *self)
{
  return self->totals ? self->totals->len : 0;
}

SwBin sw_timeline_get_total(SwTimeline *self, guint lane)
{
  return lane < sw_timeline_get_n_lanes(self) ? g_array_index(self->totals, SwBin, lane)
                                              : (SwBin){0};
}

void sw_timeline_set_bins(SwTimeline *self, guint bins)
{
  if (self->bins == MAX(bins, 16))
    return;
  self->bins = MAX(bins, 16);
  sw_loader_request(self->loader);
}

void sw_timeline_show(SwTimeline *self, double from_s, double span_s)
{
  double start_s = gtk_adjustment_get_lower(self->range);
  double end_s = gtk_adjustment_get_upper(self->range);

  span_s = MIN(MAX(span_s, LEAST_SPAN_S), end_s - start_s);
  self->is_zoomed = span_s < end_s - start_s;
  move(self, from_s, span_s, start_s, end_s);
  sw_loader_request(self->loader);
}

void sw_timeline_show_all(SwTimeline *self)
{
  sw_timeline_show(self, 0, G_MAXDOUBLE);
}

gboolean sw_timeline_is_zoomed(SwTimeline *self)
{
  return self->is_zoomed;
}

void sw_timeline_zoom(SwTimeline *self, double factor, double place)
{
  double span_s = gtk_adjustment_get_page_size(self->range);
  double new_span_s = MAX(span_s / factor, LEAST_SPAN_S);
  gboolean is_live = self->watch && sw_watch_get_run(self->watch);

  if (place < 0)
    place = is_live && (!self->is_zoomed || is_following(self)) ? 1 : 0.5;
  sw_timeline_show(self, gtk_adjustment_get_value(self->range) + place * (span_s - new_span_s),
                   new_span_s);
}

void sw_timeline_pan(SwTimeline *self, double share)
{
  double span_s = gtk_adjustment_get_page_size(self->range);

  sw_timeline_show(self, gtk_adjustment_get_value(self->range) + share * span_s, span_s);
}

static void sw_timeline_finalize(GObject *object)
{
  SwTimeline *self = SW_TIMELINE(object);

  forget(self);
  sw_loader_free(self->loader);
  g_object_unref(self->range);
  G_OBJECT_CLASS(sw_timeline_parent_class)->finalize(object);
}

static void sw_timeline_class_init(SwTimelineClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_timeline_finalize;
  changed_signal = sw_signal_new(klass, "changed");
}

static void sw_timeline_init(SwTimeline *self)
{
  static const SwTaskFuncs funcs = {prepare, read_slices, take_slices, free_load};

  self->bins = 256;
  self->loader = sw_loader_new(&funcs, self, 30, 0);
  self->range = g_object_ref_sink(gtk_adjustment_new(0, 0, 1, 0.1, 1, 1));
  sw_listen(self->range, "value-changed", on_scrolled, self);
}
