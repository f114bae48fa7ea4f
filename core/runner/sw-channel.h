#pragma once

#include "base/sw-intervals.h"
#include "slicer/sw-pace.h"
#include "store/sw-checkpoint.h"

/* The messages between a supervisor and a runner. Both are the same build, which the runner checks,
 * so structs cross as they are. Each message may have a tail of bytes. */

typedef enum {
  /* To the runner. The first message is one of these four; its tail is SW_REQUEST_TYPE. */
  SW_MESSAGE_LIST_DEVICES, /* answered by DEVICES */
  SW_MESSAGE_INSPECT,      /* answered by SIGNATURE */
  SW_MESSAGE_CHECK,        /* `open`; answered by READY, with nothing saved or launched */
  SW_MESSAGE_OPEN,         /* `open`; answered by DEVICES, the runner's own first, then READY */
  SW_MESSAGE_CONTROL,      /* `control` */
  SW_MESSAGE_WORK,         /* `work`, which is empty if there is none */

  /* To the supervisor. */
  SW_MESSAGE_DEVICES,   /* tail: JSON */
  SW_MESSAGE_SIGNATURE, /* tail: a variant */
  SW_MESSAGE_READY,     /* the run folder has its plan and manifest */
  SW_MESSAGE_TAKE,      /* `take` */
  SW_MESSAGE_REPORT,    /* `tally`; tail: SwSlices */
  SW_MESSAGE_LATE,      /* `late` */
  SW_MESSAGE_WROTE,     /* only a sign of life */
  SW_MESSAGE_COMMIT,    /* `commit`; tail: its SwIntervals, then the numbers of replaced files */
  SW_MESSAGE_FAILED,    /* `code`; tail: the message */
} SwMessageKind;

/* The version, the run folder, the ids of the devices, and the job unless the run exists. */
#define SW_REQUEST_TYPE "(sayasmv)"

typedef enum {
  SW_WISH_RUN,
  SW_WISH_PAUSE,
  SW_WISH_STOP,
} SwWish;

typedef struct {
  guint64 max_results;
  guint shard;
  guint n_shards;
  gsize buffer_bytes;
  gboolean is_watched;
  gboolean gives_way; /* a CPU beside a GPU, whose runner must never wait for a core */
} SwOpen;

typedef struct {
  SwWish wish;
  SwPace pace;
} SwControl;

/* Positions that nobody has begun, or else a pending snapshot to go on from. */
typedef struct {
  SwInterval positions;
  SwDataFile snapshot; /* if `positions` is empty */
} SwWork;

static inline gboolean sw_work_is_empty(const SwWork *work)
{
  return work->positions.first == work->positions.end && work->snapshot.kind != SW_FILE_PENDING;
}

/* All that a runner has done since it started. */
typedef struct {
  guint64 items;
  guint64 results;
  double fraction; /* of the whole job; negative if the form reports none */
  gboolean is_guess;
  double score;
} SwTally;

typedef struct {
  SwTally tally;
  SwDataFile results;  /* its length is 0 if there is no such file */
  SwDataFile snapshot; /* likewise */
  guint n_done;
} SwCommitted;

typedef struct {
  SwMessageKind kind;
  guint tail_bytes;
  union {
    SwOpen open;
    SwControl control;
    SwWork work;
    struct {
      guint64 want;
      gboolean waits; /* answer only when there is work */
    } take;
    SwTally tally;
    struct {
      double running_ms;
      gboolean is_smallest;
    } late;
    SwCommitted commit;
    SwError code;
  };
} SwMessage;

/* The runner's end is this descriptor. */
#define SW_CHANNEL_FD 3

typedef struct SwChannel SwChannel;

/* Takes over a stream socket. */
SwChannel *sw_channel_new(int fd, GError **error);
void sw_channel_free(SwChannel *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwChannel, sw_channel_free)

int sw_channel_get_fd(const SwChannel *self);

/* Thread safe. A peer that has gone shows at the next receive, not here. */
void sw_channel_send(SwChannel *self, SwMessage message, const void *tail, gsize tail_bytes);

/* Consumes a floating reference. */
void sw_channel_send_variant(SwChannel *self, SwMessage message, GVariant *tail);
void sw_channel_send_failure(SwChannel *self, const GError *error);

/* Blocks for the next message and returns its tail, which a NUL follows. NULL once the peer has
 * gone or `cancellable`, which may be NULL, is cancelled. One thread at a time. */
GBytes *sw_channel_receive(SwChannel *self, SwMessage *message, GCancellable *cancellable);

/* The error that a FAILED message carries. */
GError *sw_message_get_error(const SwMessage *message, GBytes *tail);
