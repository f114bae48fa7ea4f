#include "model/sw-watch.h"

#include "model/sw-object.h"
#include "model/sw-task.h"

/* Figures that change faster than this cannot be read. */
#define REFRESH_MS 100

struct _SwWatch {
  GObject parent;
  char *title;
  SwRun *run;
  GSource *wake;
  SwProgress *progress;
  SwManifest *manifest;
  SwCheckpoint *checkpoint; /* once there is no `run` */
  gboolean wants_manifest;
  gint64 refreshed_us;
};

G_DEFINE_FINAL_TYPE(SwWatch, sw_watch, G_TYPE_OBJECT)

static guint changed_signal, ended_signal;

typedef struct {
  char *folder;
  SwManifest *manifest;
} ManifestLoad;

static void load_manifest(gpointer data)
{
  ManifestLoad *load = data;

  load->manifest = sw_manifest_load(load->folder, NULL);
}

static void take_manifest(gpointer owner, gpointer data)
{
  SwWatch *self = owner;

  self->manifest = g_steal_pointer(&((ManifestLoad *)data)->manifest);
  g_signal_emit(self, changed_signal, 0);
}

static void free_manifest_load(gpointer data)
{
  g_autofree ManifestLoad *load = data;

  g_free(load->folder);
  g_clear_pointer(&load->manifest, sw_manifest_free);
}

static void request_manifest(SwWatch *self)
{
  static const SwTaskFuncs funcs = {NULL, load_manifest, take_manifest, free_manifest_load};
  ManifestLoad *load = g_new0(ManifestLoad, 1);

  self->wants_manifest = FALSE;
  load->folder = g_strdup(self->progress->folder);
  sw_task_run(&funcs, self, load);
}

typedef struct {
  SwRun *run;
  GSource *wake; /* outlives the run, whose thread rings it */
} Ending;

static void free_run(gpointer data)
{
  Ending *ending = data;

  sw_run_free(ending->run);
  g_source_unref(ending->wake);
}

static void announce_end(gpointer owner, gpointer data)
{
  g_signal_emit(owner, ended_signal, 0);
}

static void release_run(SwWatch *self, SwWatch *listener)
{
  static const SwTaskFuncs funcs = {NULL, free_run, announce_end, g_free};
  Ending ending = {g_steal_pointer(&self->run), g_steal_pointer(&self->wake)};

  g_source_destroy(ending.wake);
  sw_task_run(&funcs, listener, g_memdup2(&ending, sizeof ending));
  g_application_release(g_application_get_default());
}

static gboolean refresh(gpointer data)
{
  g_autoptr(SwWatch) self = g_object_ref(data);
  gint64 due_us = self->refreshed_us + REFRESH_MS * G_TIME_SPAN_MILLISECOND;

  g_source_set_ready_time(self->wake, -1);

  g_autoptr(SwProgress) progress = sw_run_get_progress(self->run);
  if (progress->state == self->progress->state && g_get_monotonic_time() < due_us) {
    g_source_set_ready_time(self->wake, due_us);
    return G_SOURCE_CONTINUE;
  }
  self->refreshed_us = g_get_monotonic_time();
  sw_progress_free(self->progress);
  self->progress = g_steal_pointer(&progress);
  if (self->wants_manifest && self->progress->folder)
    request_manifest(self);
  if (self->progress->state >= SW_RUN_STOPPED) {
    self->checkpoint = sw_run_get_checkpoint(self->run);
    release_run(self, self);
  }
  g_signal_emit(self, changed_signal, 0);
  return G_SOURCE_CONTINUE;
}

static gboolean dispatch(GSource *source, GSourceFunc callback, gpointer data)
{
  return callback(data);
}

static void ring(gpointer wake)
{
  g_source_set_ready_time(wake, 0);
}

SwWatch *sw_watch_start(const SwRunParams *params, const char *title)
{
  static GSourceFuncs wake_funcs = {.dispatch = dispatch};
  SwWatch *self = g_object_new(SW_TYPE_WATCH, NULL);
  SwRunParams watched = *params;

  self->title = g_strdup(title);
  self->wants_manifest = TRUE;
  self->wake = g_source_new(&wake_funcs, sizeof(GSource));
  g_source_set_callback(self->wake, refresh, self, NULL);
  g_source_attach(self->wake, NULL);

  watched.is_watched = watched.waits_for_room = TRUE;
  watched.changed = ring;
  watched.changed_data = self->wake;
  g_application_hold(g_application_get_default());
  self->run = sw_run_start(&watched);
  self->progress = sw_run_get_progress(self->run);
  return self;
}

SwRunState sw_run_info_get_state(const SwRunInfo *info)
{
  SwOutcome outcome = info->checkpoint->outcome;

  if (info->is_running)
    return SW_RUN_RUNNING;
  return outcome == SW_OUTCOME_COMPLETE ? SW_RUN_COMPLETE
         : outcome == SW_OUTCOME_FAILED ? SW_RUN_FAILED
                                        : SW_RUN_STOPPED;
}

SwWatch *sw_watch_open(const SwRunInfo *info)
{
  SwWatch *self = g_object_new(SW_TYPE_WATCH, NULL);
  const SwCheckpoint *saved = info->checkpoint;
  const char *trouble = saved->damage ? saved->damage : saved->message;

  self->title = g_strdup(info->manifest->title);
  self->checkpoint = sw_checkpoint_copy(saved);
  self->progress = g_new(SwProgress, 1);
  *self->progress = (SwProgress){
      .state = sw_run_info_get_state(info),
      .folder = g_strdup(info->path),
      .error = trouble ? g_error_new_literal(SW_ERROR, SW_ERROR_STORE, trouble) : NULL,
      .notice = info->is_running ? g_strdup(_("Another program is running this job. What it has "
                                              "saved so far is shown."))
                                 : NULL,
      .fraction = saved->fraction,
      .left_s = -1,
      .wall_s = saved->wall_s,
      .items = saved->items,
      .results = saved->results,
      .score = saved->score,
      .slices = saved->slices,
      .longest_slice_ms = saved->longest_slice_ms,
      .restarts = saved->restarts,
      .disk_bytes = info->disk_bytes,
      .lanes = g_array_new(FALSE, FALSE, sizeof(SwLane)),
  };
  request_manifest(self);
  return self;
}

const char *sw_watch_get_title(SwWatch *self)
{
  return self->manifest ? self->manifest->title : self->title;
}

const SwProgress *sw_watch_get_progress(SwWatch *self)
{
  return self->progress;
}

const SwManifest *sw_watch_get_manifest(SwWatch *self)
{
  return self->manifest;
}

const char *sw_watch_get_note(SwWatch *self, const char *name)
{
  return self->manifest ? g_hash_table_lookup(self->manifest->notes, name) : NULL;
}

SwCheckpoint *sw_watch_copy_checkpoint(SwWatch *self)
{
  return self->run ? sw_run_get_checkpoint(self->run) : sw_checkpoint_copy(self->checkpoint);
}

SwRun *sw_watch_get_run(SwWatch *self)
{
  return self->run;
}

gboolean sw_watch_can_resume(SwWatch *self)
{
  return !self->run && self->manifest &&
         (self->progress->state == SW_RUN_STOPPED || self->progress->state == SW_RUN_FAILED);
}

double sw_watch_get_limit_ms(SwWatch *self)
{
  double shortest_ms = 0;

  for (guint i = 0; i < self->progress->lanes->len; i++) {
    double limit_ms = g_array_index(self->progress->lanes, SwLane, i).pace.limit_ms;

    if (limit_ms > 0 && (shortest_ms == 0 || limit_ms < shortest_ms))
      shortest_ms = limit_ms;
  }
  return shortest_ms;
}

char *sw_watch_dup_device_name(SwWatch *self, guint number)
{
  g_autoptr(SwCheckpoint) checkpoint = sw_watch_copy_checkpoint(self);

  return g_strdup(number < checkpoint->devices->len ? checkpoint->devices->pdata[number] : "");
}

static void sw_watch_finalize(GObject *object)
{
  SwWatch *self = SW_WATCH(object);

  if (self->run)
    release_run(self, NULL);
  g_free(self->title);
  sw_progress_free(self->progress);
  g_clear_pointer(&self->manifest, sw_manifest_free);
  g_clear_pointer(&self->checkpoint, sw_checkpoint_free);
  G_OBJECT_CLASS(sw_watch_parent_class)->finalize(object);
}

static void sw_watch_class_init(SwWatchClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = sw_watch_finalize;
  changed_signal = sw_signal_new(klass, "changed");
  ended_signal = sw_signal_new(klass, "ended");
}

static void sw_watch_init(SwWatch *self)
{
}
