#pragma once

#include "export/sw-export.h"
#include "sw-cli.h"
#include "sw-shard.h"

/* The files that a command was asked to write. */
typedef struct {
  GArray *files;     /* SwOutput */
  char *table;       /* the last --table */
  gboolean is_spare; /* no file has followed it */
  guint64 first_row;
  guint64 n_rows; /* 0: to the end */
} SwOutputs;

SwOutputs sw_outputs_make(void);
void sw_outputs_clear(SwOutputs *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwOutputs, sw_outputs_clear)

/* --table, --csv, --npy and --trace. Their callbacks' data is the SwOutputs. */
extern const GOptionEntry sw_output_entries[];

/* Takes "FIRST:END", with either left out. */
gboolean sw_outputs_set_rows(SwOutputs *self, const char *range, GError **error);

/* Puts the shard's number in the names. If `is_shared`, other processes were given the same names,
 * so each must hold the mark. */
gboolean sw_outputs_expand(SwOutputs *self, SwShard shard, gboolean is_shared, GError **error);

/* Once the options are parsed: whether every file can be written. */
gboolean sw_outputs_check_paths(SwOutputs *self, GError **error);

/* Once the run exists: whether it has every table. */
gboolean sw_outputs_check_tables(const SwOutputs *self, const SwManifest *manifest, GError **error);

gboolean sw_outputs_use_stdout(const SwOutputs *self);

/* Appends the options that would ask for the same files again. */
void sw_outputs_append_options(const SwOutputs *self, GString *command);

/* Writes the files, says which are partial, and adds an object for each to `written`. */
gboolean sw_outputs_write(const SwOutputs *self, const char *folder, gboolean is_quiet,
                          JsonArray *written, GError **error);
