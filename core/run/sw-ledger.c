#include "run/sw-ledger.h"

#include <math.h>

#include "base/sw-stripes.h"

static void free_account(gpointer data)
{
  SwAccount *account = data;

  g_array_unref(account->held);
  g_array_unref(account->snapshots);
  g_free(account);
}

SwLedger *sw_ledger_new(const SwManifest *manifest, SwCheckpoint *checkpoint)
{
  SwLedger *self = g_new0(SwLedger, 1);

  self->manifest = manifest;
  self->checkpoint = checkpoint;
  if (manifest->items == 0 && checkpoint->items == 0)
    checkpoint->fraction = -1;
  self->accounts = g_ptr_array_new_with_free_func(free_account);
  self->todo = sw_intervals_new();
  sw_intervals_add(self->todo, sw_manifest_get_share(manifest));
  for (guint i = 0; i < checkpoint->done->len; i++)
    sw_intervals_remove(self->todo, g_array_index(checkpoint->done, SwInterval, i));
  return self;
}

void sw_ledger_free(SwLedger *self)
{
  g_ptr_array_unref(self->accounts);
  g_array_unref(self->todo);
  g_free(self);
}

SwAccount *sw_ledger_open(SwLedger *self)
{
  SwAccount *account = g_new0(SwAccount, 1);

  account->held = sw_intervals_new();
  account->snapshots = g_array_new(FALSE, FALSE, sizeof(guint32));
  account->reported = account->committed = (SwTally){.fraction = -1, .score = NAN};
  g_ptr_array_add(self->accounts, account);
  return account;
}

void sw_ledger_close(SwLedger *self, SwAccount *account)
{
  for (guint i = 0; i < account->held->len; i++)
    sw_intervals_add(self->todo, g_array_index(account->held, SwInterval, i));
  g_ptr_array_remove(self->accounts, account);
}

static gboolean is_owned(const SwLedger *self, guint32 number)
{
  for (guint i = 0; i < self->accounts->len; i++) {
    const GArray *snapshots = ((const SwAccount *)self->accounts->pdata[i])->snapshots;
    for (guint k = 0; k < snapshots->len; k++)
      if (g_array_index(snapshots, guint32, k) == number)
        return TRUE;
  }
  return FALSE;
}

static const SwDataFile *find_pending(const SwLedger *self, gboolean unowned)
{
  for (guint i = 0; i < self->checkpoint->files->len; i++) {
    const SwDataFile *file = &g_array_index(self->checkpoint->files, SwDataFile, i);
    if (file->kind == SW_FILE_PENDING && !(unowned && is_owned(self, file->number)))
      return file;
  }
  return NULL;
}

static gboolean advances(const SwLedger *self)
{
  return self->manifest->is_striped && self->manifest->max_results > 0;
}

/* The first window that is not finished. */
static SwInterval get_front(const SwLedger *self)
{
  const GArray *done = self->checkpoint->done;
  SwInterval first = done->len > 0 ? g_array_index(done, SwInterval, 0) : (SwInterval){0};

  return sw_window_find(self->manifest->items, TRUE, first.first == 0 ? first.end : 0).positions;
}

/* Near the end each runner gets half its fair part of what is left, so that all finish together. */
static guint64 size_loan(const SwLedger *self, guint64 want, guint64 left)
{
  double wanted = (double)want * (MAX(self->n_devices, self->accounts->len) - self->accounts->len);

  if (self->n_devices <= 1)
    return left;
  for (guint i = 0; i < self->accounts->len; i++) {
    const SwAccount *account = self->accounts->pdata[i];
    wanted += (double)(account->want ? account->want : want);
  }

  guint64 fair = (guint64)((double)left * (double)want / wanted / 2);
  return CLAMP(fair, MAX(want / 16, 1), want);
}

SwWork sw_ledger_lend(SwLedger *self, SwAccount *account, guint64 want)
{
  const SwDataFile *orphan = find_pending(self, TRUE);
  SwInterval open = advances(self) ? get_front(self) : SW_EVERYTHING;
  guint64 left = sw_intervals_count(self->todo, open);

  account->want = want = MAX(want, 1);
  if (orphan) {
    g_array_append_val(account->snapshots, orphan->number);
    return (SwWork){.snapshot = *orphan};
  }
  if (left == 0 || sw_ledger_has_enough(self))
    return (SwWork){0};

  SwInterval loan = g_array_index(self->todo, SwInterval, 0);
  guint64 end = loan.first + size_loan(self, want, left);
  /* Whole rounds make the best launches. */
  if (self->manifest->is_striped && end - loan.first >= SW_STRIPES)
    end -= end % SW_STRIPES;
  loan.end = MIN(MIN(loan.end, open.end), end);
  sw_intervals_remove(self->todo, loan);
  sw_intervals_add(account->held, loan);
  return (SwWork){.positions = loan};
}

static void drop_file(GArray *files, guint32 number)
{
  for (guint i = files->len; i-- > 0;)
    if (g_array_index(files, SwDataFile, i).number == number)
      g_array_remove_index(files, i);
}

static void put_file(GArray *files, SwDataFile file)
{
  if (file.length_bytes == 0)
    return;
  drop_file(files, file.number);
  g_array_append_val(files, file);
}

/* What `later` adds to `earlier`, for a run that stood at `total`. */
static void add_progress(const SwLedger *self, SwTally *total, const SwTally *earlier,
                         const SwTally *later)
{
  SwInterval share = sw_manifest_get_share(self->manifest);
  double part = (double)(share.end - share.first) / (double)self->manifest->positions;
  guint64 items = MAX(later->items, earlier->items) - earlier->items;
  double gain = later->fraction - MAX(earlier->fraction, 0);

  total->items += items;
  total->results += MAX(later->results, earlier->results) - earlier->results;
  total->score = fmin(total->score, later->score);
  total->is_guess |= later->is_guess;
  if (later->fraction < 0 && self->manifest->items == 0)
    return;
  if (later->fraction < 0)
    gain = self->manifest->is_striped ? (double)items / (double)self->manifest->items : 0;
  total->fraction = CLAMP(MAX(total->fraction, 0) + (part > 0 ? gain / part : 0), 0, 1);
}

static SwTally get_committed(const SwLedger *self)
{
  const SwCheckpoint *checkpoint = self->checkpoint;

  return (SwTally){checkpoint->items, checkpoint->results, checkpoint->fraction, FALSE,
                   checkpoint->score};
}

gboolean sw_ledger_commit(SwLedger *self, SwAccount *account, const SwCommitted *commit,
                          GBytes *tail, GArray *replaced)
{
  SwCheckpoint *checkpoint = self->checkpoint;
  gsize tail_bytes;
  const SwInterval *done = g_bytes_get_data(tail, &tail_bytes);

  if (commit->n_done > tail_bytes / sizeof *done)
    return FALSE;
  for (guint i = 0; i < commit->n_done; i++)
    if (sw_intervals_count(account->held, done[i]) != done[i].end - done[i].first)
      return FALSE;

  for (guint i = 0; i < commit->n_done; i++) {
    sw_intervals_remove(account->held, done[i]);
    sw_intervals_add(checkpoint->done, done[i]);
  }
  for (gsize i = 0; i < (tail_bytes - commit->n_done * sizeof *done) / sizeof(guint32); i++) {
    guint32 number = ((const guint32 *)(done + commit->n_done))[i];
    drop_file(checkpoint->files, number);
    g_array_append_val(replaced, number);
    for (guint k = account->snapshots->len; k-- > 0;)
      if (g_array_index(account->snapshots, guint32, k) == number)
        g_array_remove_index(account->snapshots, k);
  }
  put_file(checkpoint->files, commit->results);
  put_file(checkpoint->files, commit->snapshot);
  if (commit->snapshot.kind == SW_FILE_PENDING)
    g_array_append_val(account->snapshots, commit->snapshot.number);

  SwTally total = get_committed(self);
  add_progress(self, &total, &account->committed, &commit->tally);
  account->committed = commit->tally;
  /* A commit can overtake the report of its own last slices, or follow later ones. */
  if (account->reported.items <= commit->tally.items)
    account->reported = commit->tally;
  checkpoint->items = total.items;
  checkpoint->results = total.results;
  checkpoint->score = total.score;
  checkpoint->fraction = sw_ledger_is_complete(self) ? 1 : total.fraction;
  return TRUE;
}

static gboolean straggles(const SwLedger *self, const SwAccount *account, const SwAccount *idle)
{
  guint64 held = sw_intervals_count(account->held, SW_EVERYTHING);

  if (self->manifest->is_striped)
    return held > 0 && account->want < idle->want / 16 && held < idle->want / 8;
  /* There is no telling how long other forms' positions and snapshots take. */
  return (held > 0 || account->snapshots->len > 0) &&
         account->reported.items < idle->reported.items / 8;
}

SwAccount *sw_ledger_find_straggler(const SwLedger *self, const SwAccount *idle)
{
  if (self->todo->len > 0 || idle->committed.items == 0)
    return NULL;
  for (guint i = 0; i < self->accounts->len; i++)
    if (straggles(self, self->accounts->pdata[i], idle))
      return self->accounts->pdata[i];
  return NULL;
}

gboolean sw_ledger_is_complete(const SwLedger *self)
{
  SwInterval share = sw_manifest_get_share(self->manifest);

  return sw_intervals_count(self->checkpoint->done, share) == share.end - share.first &&
         !find_pending(self, FALSE);
}

gboolean sw_ledger_has_enough(const SwLedger *self)
{
  const SwManifest *manifest = self->manifest;
  const SwCheckpoint *checkpoint = self->checkpoint;

  if (manifest->max_results == 0 || manifest->default_table < 0)
    return FALSE;

  const SwSchema *table = manifest->tables->pdata[manifest->default_table];
  gboolean is_per_item = manifest->is_striped && table->kind == SW_TABLE_INDEXED;
  if ((is_per_item ? checkpoint->items : checkpoint->results) < manifest->max_results)
    return FALSE;
  /* They are the first ones only once their window is finished. */
  return !advances(self) || sw_intervals_count(checkpoint->done, get_front(self)) == 0;
}

SwTally sw_ledger_get_tally(const SwLedger *self)
{
  SwTally total = get_committed(self);

  for (guint i = 0; i < self->accounts->len; i++) {
    const SwAccount *account = self->accounts->pdata[i];
    add_progress(self, &total, &account->committed, &account->reported);
  }
  return total;
}
