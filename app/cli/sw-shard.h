#pragma once

#include "base/sw-error.h"

/* In a folder's or file's name, stands for the shard's number. */
#define SW_SHARD_MARK "{shard}"

typedef struct {
  guint index;
  guint count;
} SwShard;

/* Reads "I/N", or for "auto" what Slurm or an MPI launcher has put in the environment. */
gboolean sw_shard_parse(const char *text, SwShard *shard, GError **error);

/* Replaces the marks in `*path`, which may be NULL. */
void sw_shard_expand(SwShard shard, char **path);
