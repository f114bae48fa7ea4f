#include "export/sw-export.h"

#include "base/sw-size.h"
#include "export/sw-chunks.h"
#include "export/sw-output.h"

#define PROGRESS_US 50000
#define SAMPLES 64
#define SAMPLE_ROWS 64

static SwEncoder *make_encoder(SwTable *table, SwExportFormat format, SwInterval rows,
                               GError **error)
{
  if (format == SW_EXPORT_NPY)
    return sw_npy_encoder_new(table, rows.end - rows.first, error);
  return format == SW_EXPORT_TRACE ? sw_trace_encoder_new(table, error) : sw_csv_encoder_new(table);
}

static gboolean find_rows(SwTable *table, const SwExportParams *params, SwInterval *rows,
                          GError **error)
{
  guint64 n_rows = sw_table_get_n_rows(table);

  if (params->first_row > 0 && params->first_row >= n_rows) {
    g_autofree char *count = sw_format_count(n_rows);
    return sw_fail(error, SW_ERROR_INPUT,
                   _("The rows to export start past the end of the table, which has %s."), count);
  }

  guint64 left = n_rows - params->first_row;
  rows->first = params->first_row;
  rows->end = rows->first + (params->n_rows > 0 ? MIN(params->n_rows, left) : left);
  return TRUE;
}

/* From evenly spread samples, through an encoder of its own since one may keep state. */
static gboolean estimate_size(SwTable *table, SwExportFormat format, SwInterval rows,
                              double *size_bytes, GError **error)
{
  g_autoptr(SwEncoder) encoder = make_encoder(table, format, rows, error);
  g_autoptr(GString) text = g_string_new(NULL);
  guint64 stride = MAX(sw_divide_up(rows.end - rows.first, SAMPLES), SAMPLE_ROWS);

  *size_bytes = (double)encoder->header->len;
  for (guint64 first = rows.first, length; first < rows.end; first += length) {
    length = MIN(stride, rows.end - first);

    guint64 n = MIN(length, SAMPLE_ROWS), middle = first + (length - n) / 2;
    if (!sw_chunks_encode(table, encoder, (SwInterval){middle, middle + n},
                          g_string_truncate(text, 0), error))
      return FALSE;
    *size_bytes += (double)text->len * (double)length / (double)n;
  }
  return TRUE;
}

static gboolean check_room(SwTable *table, const SwExportParams *params, const SwEncoder *encoder,
                           SwInterval rows, guint64 free_bytes, GError **error)
{
  double size_bytes = (double)(rows.end - rows.first) * (double)encoder->row_bytes;

  if (free_bytes == G_MAXUINT64 || (encoder->list_growth == 0 && size_bytes < (double)free_bytes))
    return TRUE;
  if (!estimate_size(table, params->format, rows, &size_bytes, error))
    return FALSE;
  if (size_bytes < (double)free_bytes)
    return TRUE;

  g_autofree char *shown = g_filename_display_name(params->path);
  g_autofree char *needed = g_format_size((guint64)MIN(size_bytes, 1e19));
  g_autofree char *available = g_format_size(free_bytes);
  return sw_fail(error, SW_ERROR_DISK_FULL,
                 _("“%s” would take about %s, and its disk has %s free."), shown, needed,
                 available);
}

static gboolean write_rows(SwTable *table, const SwExportParams *params, SwEncoder *encoder,
                           SwInterval rows, SwOutput *output, GError **error)
{
  g_autoptr(SwChunks) chunks = sw_chunks_new(table, encoder, rows);
  guint64 total = rows.end - rows.first;
  gint64 due_us = 0;

  for (guint64 done = 0; done < total;) {
    const SwChunk *chunk = sw_chunks_next(chunks, error);

    if (!chunk ||
        !sw_output_write(output, chunk->text->str, chunk->text->len, params->cancellable, error))
      return FALSE;
    done += chunk->rows;
    if (params->progress && (done == total || g_get_monotonic_time() >= due_us)) {
      params->progress(done, total, params->progress_data);
      due_us = g_get_monotonic_time() + PROGRESS_US;
    }
  }
  return TRUE;
}

gboolean sw_export(SwTable *table, const SwExportParams *params, GError **error)
{
  SwInterval rows;

  if (!find_rows(table, params, &rows, error))
    return FALSE;

  g_autoptr(SwEncoder) encoder = make_encoder(table, params->format, rows, error);
  g_autoptr(SwOutput) output = encoder ? sw_output_open(params->path, error) : NULL;

  return output &&
         check_room(table, params, encoder, rows, sw_output_get_free_bytes(output), error) &&
         sw_output_write(output, encoder->header->str, encoder->header->len, params->cancellable,
                         error) &&
         write_rows(table, params, encoder, rows, output, error) &&
         sw_output_write(output, encoder->footer, strlen(encoder->footer), params->cancellable,
                         error) &&
         sw_output_finish(output, error);
}
