#include "job/sw-planner.h"

static gboolean settle_flag(SwPlanner *self, GError **error)
{
  const char *until = sw_job_get(self->job, "until"), *going = sw_job_get(self->job, "while");

  if (!until && !going)
    return TRUE;
  if (until && going)
    return sw_fail(error, SW_ERROR_INPUT, _("A job takes “until” or “while”, and not both."));

  const SwBufferDraft *flag = sw_planner_get_buffer(self, until ? until : going,
                                                    until ? _("“until”") : _("“while”"), error);
  if (!flag)
    return FALSE;
  if (!flag->buffer->is_written)
    return sw_fail(error, SW_ERROR_INPUT, _("No stage can write the flag “%s”."),
                   flag->buffer->name);
  self->plan->flag = (int)sw_planner_number_buffer(self, flag);
  self->plan->stops_on_zero = going != NULL;
  return TRUE;
}

static gboolean add_swap(SwPlanner *self, const char *pair, GError **error)
{
  g_auto(GStrv) names = g_strsplit(pair, ",", 3);
  SwBuffer *buffers[2];

  if (g_strv_length(names) != 2)
    return sw_fail(error, SW_ERROR_INPUT, _("“swap” takes pairs of buffers, such as a,b;c,d."));
  for (guint i = 0; i < 2; i++) {
    const SwBufferDraft *draft =
        sw_planner_get_buffer(self, g_strstrip(names[i]), _("“swap”"), error);

    if (!draft)
      return FALSE;

    guint number = sw_planner_number_buffer(self, draft);
    g_array_append_val(self->plan->swaps, number);
    buffers[i] = draft->buffer;
  }
  if (buffers[0] == buffers[1] || buffers[0]->count != buffers[1]->count ||
      memcmp(&buffers[0]->type, &buffers[1]->type, sizeof(SwType)) != 0)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("To be swapped, “%s” and “%s” must be two buffers of one type and count."),
                   names[0], names[1]);
  return TRUE;
}

/* Swaps may form a chain, along which what is written travels. */
static void spread_writes(SwPlan *plan)
{
  const guint *swaps = (const guint *)(gpointer)plan->swaps->data;

  for (guint pass = 0; pass < plan->swaps->len / 2; pass++) {
    for (guint i = 0; i < plan->swaps->len; i += 2) {
      SwBuffer *a = plan->buffers->pdata[swaps[i]], *b = plan->buffers->pdata[swaps[i + 1]];

      a->is_written = b->is_written = a->is_written || b->is_written;
    }
  }
}

gboolean sw_planner_settle_rounds(SwPlanner *self, GError **error)
{
  const char *repeat = sw_job_get(self->job, "repeat"), *swap = sw_job_get(self->job, "swap");
  g_auto(GStrv) pairs = g_strsplit(swap ? swap : "", ";", -1);
  SwPlan *plan = self->plan;

  if (!settle_flag(self, error))
    return FALSE;
  if (plan->form != SW_FORM_PLAIN && (repeat || swap))
    return sw_fail(error, SW_ERROR_INPUT, _("Only a job of plain kernels takes “%s”."),
                   repeat ? "repeat" : "swap");
  if (plan->flag >= 0 && !repeat)
    return sw_fail(error, SW_ERROR_INPUT,
                   _("A job that ends on a flag needs “repeat”, as the most rounds to run."));
  if (repeat && !sw_planner_count(self, NULL, repeat, _("“repeat”"), 1, &plan->repeat, error))
    return FALSE;
  for (char **pair = pairs; *pair; pair++)
    if (*g_strstrip(*pair) && !add_swap(self, *pair, error))
      return FALSE;
  spread_writes(plan);
  return TRUE;
}
