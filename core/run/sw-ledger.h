#pragma once

#include "runner/sw-channel.h"
#include "store/sw-manifest.h"

/* Who holds which work, and what is done. Every position is always in exactly one place: to do,
 * held by one runner, or done. Pure: it touches no file and no process. */
typedef struct {
  const SwManifest *manifest;
  SwCheckpoint *checkpoint; /* borrowed, and kept up to date */
  GArray *todo;
  GPtrArray *accounts;
  guint n_devices; /* that share the work, counting those whose runners are still starting */
} SwLedger;

/* One runner's, from its start to its end. */
typedef struct {
  GArray *held;      /* SwInterval */
  GArray *snapshots; /* the numbers of the pending snapshots that are its to go on with */
  guint64 want;      /* what it last asked for, which tells its speed */
  SwTally reported;
  SwTally committed;
} SwAccount;

SwLedger *sw_ledger_new(const SwManifest *manifest, SwCheckpoint *checkpoint);
void sw_ledger_free(SwLedger *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SwLedger, sw_ledger_free)

SwAccount *sw_ledger_open(SwLedger *self);

/* Frees the account. What it held is there for others to take. */
void sw_ledger_close(SwLedger *self, SwAccount *account);

/* Empty if there is nothing to give. */
SwWork sw_ledger_lend(SwLedger *self, SwAccount *account, guint64 want);

/* Appends the numbers of the files that no longer count to `replaced`. FALSE, with nothing changed,
 * if the commit claims work that the account does not hold. */
gboolean sw_ledger_commit(SwLedger *self, SwAccount *account, const SwCommitted *commit,
                          GBytes *tail, GArray *replaced);

/* An account so slow that `idle` should take over what it holds; or NULL. */
SwAccount *sw_ledger_find_straggler(const SwLedger *self, const SwAccount *idle);

gboolean sw_ledger_is_complete(const SwLedger *self);

/* Whether the manifest's `max_results` are in. */
gboolean sw_ledger_has_enough(const SwLedger *self);

/* The whole run so far, with what is reported and not yet committed. Its fraction is of this
 * shard, and negative if unknown. */
SwTally sw_ledger_get_tally(const SwLedger *self);
