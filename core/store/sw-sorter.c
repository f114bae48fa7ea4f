#include "store/sw-sorter.h"

/* So many lists are merged at once, each through a buffer of at most 32 kB. More are merged in
 * batches into a scratch file, and the batches then merged. */
#define FAN_IN 2048

struct SwSorter {
  GPtrArray *waiting; /* SwCursor */
  GPtrArray *batches; /* SwCursor into `spill` */
  SwSpill *spill;
};

typedef struct {
  guint64 prefix; /* settles most comparisons without leaving the heap */
  SwCursor *cursor;
  guint place;
} Head;

static GPtrArray *new_cursors(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify)sw_cursor_free);
}

SwSorter *sw_sorter_new(const char *folder)
{
  SwSorter *self = g_new(SwSorter, 1);

  *self = (SwSorter){new_cursors(), new_cursors(), sw_spill_new(folder)};
  return self;
}

void sw_sorter_free(SwSorter *self)
{
  g_ptr_array_unref(self->waiting);
  g_ptr_array_unref(self->batches);
  sw_spill_free(self->spill);
  g_free(self);
}

static inline gboolean is_before(const Head *a, const Head *b)
{
  if (a->prefix != b->prefix)
    return a->prefix < b->prefix;

  int order = sw_key_compare(a->cursor->key, a->cursor->entry.key_bytes, b->cursor->key,
                             b->cursor->entry.key_bytes);
  return order ? order < 0 : a->place < b->place;
}

static void sift_down(Head *heap, guint n, guint at)
{
  Head moving = heap[at];

  for (guint child = 2 * at + 1; child < n; at = child, child = 2 * at + 1) {
    child += child + 1 < n && is_before(&heap[child + 1], &heap[child]);
    if (!is_before(&heap[child], &moving))
      break;
    heap[at] = heap[child];
  }
  heap[at] = moving;
}

static gboolean advance(Head *head, GError **error)
{
  if (!sw_cursor_advance(head->cursor, error))
    return FALSE;
  if (head->cursor->key)
    head->prefix = sw_key_get_prefix(head->cursor->key, head->cursor->entry.key_bytes);
  return TRUE;
}

static gboolean merge(GPtrArray *cursors, SwEntryFunc func, gpointer data, GError **error)
{
  g_autofree Head *heap = g_new(Head, cursors->len + 1);
  guint n = 0;

  for (guint i = 0; i < cursors->len; i++) {
    heap[n] = (Head){0, cursors->pdata[i], i};
    if (!advance(&heap[n], error))
      return FALSE;
    n += heap[n].cursor->key != NULL;
  }
  for (guint i = n / 2; i > 0; i--)
    sift_down(heap, n, i - 1);
  while (n > 0) {
    if (!func(&heap->cursor->entry, heap->cursor->key, data, error) || !advance(heap, error))
      return FALSE;
    if (!heap->cursor->key)
      heap[0] = heap[--n];
    sift_down(heap, n, 0);
  }
  return TRUE;
}

static gboolean put_aside(const SwEntry *entry, const guint8 *key, gpointer spill, GError **error)
{
  return sw_spill_append(spill, entry, sizeof *entry, error) &&
         sw_spill_append(spill, key, entry->key_bytes, error);
}

static gboolean merge_batch(SwSorter *self, GError **error)
{
  guint64 start = sw_spill_get_length(self->spill);

  if (!merge(self->waiting, put_aside, self->spill, error))
    return FALSE;
  g_ptr_array_set_size(self->waiting, 0);
  g_ptr_array_add(self->batches,
                  sw_cursor_new_spilled(self->spill, start, sw_spill_get_length(self->spill)));
  return TRUE;
}

gboolean sw_sorter_add(SwSorter *self, SwCursor *cursor, GError **error)
{
  g_ptr_array_add(self->waiting, cursor);
  return self->waiting->len < FAN_IN || merge_batch(self, error);
}

gboolean sw_sorter_finish(SwSorter *self, SwEntryFunc func, gpointer data, GError **error)
{
  /* The batches hold the earlier lists, so they go in front. Two levels are enough: the second
   * reaches FAN_IN lists only at four million segments. */
  g_ptr_array_extend_and_steal(self->batches, self->waiting);
  self->waiting = new_cursors();
  return merge(self->batches, func, data, error);
}
