#include "input/sw-sheet.h"

#include <csv.h>
#include <glib/gstdio.h>

#define SAMPLE_LINES 200
#define SAMPLE_BYTES 4096
#define SHOWN_BYTES 40

struct SwSheet {
  char *name;
  GBytes *bytes;
  const char *start, *at, *end;
  char separator;
  char newline;
  guint64 lines_read;
  guint64 row_line;

  SwCell *cells;
  gsize n_cells, room;
  GStringChunk *unquoted; /* the text of a row that had quotes */
  gboolean row_has_ended;
};

GBytes *sw_input_map(const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_autoptr(GMappedFile) file = NULL;
  GStatBuf status;

  if (g_stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("%s is not an ordinary file."), name);
    return NULL;
  }
  if (g_access(path, R_OK) != 0) {
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("Cannot read %s: %s."), name, g_strerror(errno));
    return NULL;
  }
  file = g_mapped_file_new(path, FALSE, NULL);
  if (!file)
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("Cannot map %s into memory."), name);
  else if (g_mapped_file_get_length(file) == 0)
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT, _("%s is empty."), name);
  else
    return g_mapped_file_get_bytes(file);
  return NULL;
}

static inline gboolean is_blank(char c)
{
  return c == ' ' || c == '\t' || c == '\r';
}

static inline SwCell trim(const char *start, const char *end)
{
  while (start < end && is_blank(*start))
    start++;
  while (start < end && is_blank(end[-1]))
    end--;
  return (SwCell){start, (gsize)(end - start)};
}

static inline const char *find(const char *start, const char *end, char c)
{
  const char *found = memchr(start, c, (gsize)(end - start));

  return found ? found : end;
}

static SwCell take_line(SwSheet *self)
{
  const char *start = self->at, *end = find(start, self->end, self->newline);

  self->at = end + (end < self->end);
  self->lines_read++;
  return (SwCell){start, (gsize)(end - start)};
}

/* A spreadsheet's error values begin like a comment, but passing over one would lose a row. */
static inline gboolean is_remark(SwCell line)
{
  line = trim(line.text, line.text + line.length);
  return line.length == 0 ||
         ((line.text[0] == '#' || line.text[0] == '%') && !sw_cell_is_error(line));
}

static gboolean holds_unquoted(SwCell line, char c)
{
  gboolean is_quoted = FALSE;

  line = trim(line.text, line.text + line.length);
  for (gsize i = 0; i < line.length; i++) {
    is_quoted ^= line.text[i] == '"';
    if (line.text[i] == c && !is_quoted)
      return TRUE;
  }
  return FALSE;
}

/* Half of the lines are enough if the last is among them, since titles may fill the rest. */
static gboolean is_separator(SwSheet *self, char c)
{
  guint lines = 0, holding = 0;
  gboolean last_holds = FALSE;

  for (sw_sheet_rewind(self); self->at < self->end && lines < SAMPLE_LINES;) {
    SwCell line = take_line(self);
    if (is_remark(line))
      continue;
    last_holds = holds_unquoted(line, c);
    holding += (guint)last_holds;
    lines++;
  }
  return 2 * holding + (guint)last_holds > lines;
}

/* Whether some row of plain numbers has a space that cannot be one between thousands. */
static gboolean has_spaced_numbers(const SwSheet *self)
{
  g_autoptr(GRegex) regex =
      g_regex_new("^(?=[-+.0-9eE \\t]*+$).*?[0-9] +(?![0-9]{3}\\b)[-+.0-9]",
                  G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);

  return g_regex_match_full(regex, self->start, MIN(self->end - self->start, SAMPLE_BYTES), 0, 0,
                            NULL, NULL);
}

static char find_separator(SwSheet *self)
{
  for (const char *candidate = "\t;,|"; *candidate; candidate++)
    if (is_separator(self, *candidate))
      return *candidate == '\t' && has_spaced_numbers(self) ? ' ' : *candidate;
  return ' ';
}

SwSheet *sw_sheet_open(const char *path, GError **error)
{
  g_autoptr(SwSheet) self = g_new0(SwSheet, 1);
  gsize length;

  self->name = g_filename_display_name(path);
  self->unquoted = g_string_chunk_new(256);
  if (!(self->bytes = sw_input_map(path, error)))
    return NULL;
  self->start = g_bytes_get_data(self->bytes, &length);
  self->end = self->start + length;
  if (memchr(self->start, 0, MIN(length, SAMPLE_BYTES))) {
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT,
                _("%s is binary or UTF-16; save it as UTF-8 text, such as CSV."), self->name);
    return NULL;
  }
  if (sw_cell_begins_with(sw_sheet_get_text(self), "\xef\xbb\xbf"))
    self->start += 3;
  self->newline = find(self->start, self->end, '\n') + 1 < self->end ||
                          find(self->start, self->end, '\r') + 2 >= self->end
                      ? '\n'
                      : '\r';
  self->separator = find_separator(self);
  sw_sheet_rewind(self);
  return g_steal_pointer(&self);
}

void sw_sheet_free(SwSheet *self)
{
  g_free(self->name);
  g_bytes_unref(self->bytes);
  g_free(self->cells);
  g_string_chunk_free(self->unquoted);
  g_free(self);
}

SwCell sw_sheet_get_text(const SwSheet *self)
{
  return (SwCell){self->start, (gsize)(self->end - self->start)};
}

char sw_sheet_get_separator(const SwSheet *self)
{
  return self->separator;
}

void sw_sheet_set_separator(SwSheet *self, char separator)
{
  self->separator = separator;
}

void sw_sheet_rewind(SwSheet *self)
{
  self->at = self->start;
  self->lines_read = 0;
}

static inline void add_cell(SwSheet *self, SwCell cell)
{
  if (self->n_cells == self->room) {
    self->room = 2 * self->room + 16;
    self->cells = g_renew(SwCell, self->cells, self->room);
  }
  self->cells[self->n_cells++] = cell;
}

static void split_at_blanks(SwSheet *self, const char *at, const char *end)
{
  while (at < end) {
    const char *start = at;
    while (at < end && !is_blank(*at))
      at++;
    if (at > start)
      add_cell(self, (SwCell){start, (gsize)(at - start)});
    else
      at++;
  }
}

static void split_at_separator(SwSheet *self, const char *at, const char *end)
{
  for (;;) {
    const char *stop = find(at, end, self->separator);
    add_cell(self, trim(at, stop));
    if (stop == end)
      return;
    at = stop + 1;
  }
}

static void on_quoted_cell(void *text, size_t length, void *data)
{
  SwSheet *self = data;
  const char *copy = g_string_chunk_insert_len(self->unquoted, length ? text : "", (gssize)length);

  if (length > 0 || self->separator != ' ')
    add_cell(self, trim(copy, copy + length));
}

static void on_quoted_row(int ending, void *data)
{
  ((SwSheet *)data)->row_has_ended = TRUE;
}

/* libcsv takes a byte at a time, so it gets only the rows that need it. */
static gboolean split_with_quotes(SwSheet *self, SwCell line, GError **error)
{
  struct csv_parser parser;

  g_string_chunk_clear(self->unquoted);
  csv_init(&parser, 0);
  csv_set_delim(&parser, (guchar)self->separator);
  for (self->row_has_ended = FALSE;; line = take_line(self)) {
    csv_parse(&parser, line.text, line.length, on_quoted_cell, on_quoted_row, self);
    csv_parse(&parser, "\n", 1, on_quoted_cell, on_quoted_row, self);
    if (self->row_has_ended || self->at == self->end)
      break;
  }
  csv_free(&parser);
  return self->row_has_ended || sw_sheet_fail(self, 0, error, _("a quote is never closed."));
}

gboolean sw_sheet_next(SwSheet *self, SwSheetRow *row, GError **error)
{
  for (self->n_cells = 0; self->n_cells == 0 && self->at < self->end;) {
    SwCell line = take_line(self);

    self->row_line = self->lines_read;
    if (is_remark(line) || (self->row_line == 1 && sw_cell_begins_with(line, "sep=")))
      continue;
    if (memchr(line.text, '"', line.length)) {
      /* How a missing value is written in a table of one column. */
      if (sw_cell_is(trim(line.text, line.text + line.length), "\"\""))
        return sw_sheet_fail(self, 1, error, _("the cell is empty."));
      if (!split_with_quotes(self, line, error))
        return FALSE;
    } else if (self->separator == ' ') {
      split_at_blanks(self, line.text, line.text + line.length);
    } else {
      split_at_separator(self, line.text, line.text + line.length);
    }
    while (self->n_cells > 0 && self->cells[self->n_cells - 1].length == 0)
      self->n_cells--;
  }
  *row = (SwSheetRow){self->cells, self->n_cells, self->row_line};
  return TRUE;
}

gboolean sw_sheet_seek(SwSheet *self, guint rows, SwSheetRow *row, GError **error)
{
  sw_sheet_rewind(self);
  for (guint i = 0; i < rows; i++)
    if (!sw_sheet_next(self, row, error))
      return FALSE;
  return sw_sheet_next(self, row, error);
}

gboolean sw_sheet_fail(const SwSheet *self, gsize column, GError **error, const char *format, ...)
{
  g_autofree char *message = NULL;
  unsigned long line = self->row_line;
  va_list arguments;

  va_start(arguments, format);
  message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (column == 0)
    return sw_fail(error, SW_ERROR_INPUT, _("%s, line %lu: %s"), self->name, line, message);
  return sw_fail(error, SW_ERROR_INPUT, _("%s, line %lu, column %zu: %s"), self->name, line, column,
                 message);
}

char *sw_cell_copy(SwCell cell)
{
  return g_utf8_make_valid(cell.text, (gssize)cell.length);
}

char *sw_cell_show(SwCell cell)
{
  g_autofree char *text = g_utf8_make_valid(cell.text, (gssize)MIN(cell.length, SHOWN_BYTES));

  for (char *at = text; *at; at++)
    if (g_ascii_iscntrl(*at))
      *at = ' ';
  return g_strconcat(text, cell.length > SHOWN_BYTES ? "…" : "", NULL);
}

gboolean sw_cell_is(SwCell cell, const char *word)
{
  return cell.length == strlen(word) && g_ascii_strncasecmp(cell.text, word, cell.length) == 0;
}

gboolean sw_cell_begins_with(SwCell cell, const char *prefix)
{
  return cell.length >= strlen(prefix) && memcmp(cell.text, prefix, strlen(prefix)) == 0;
}

gboolean sw_cell_is_error(SwCell cell)
{
  static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#NUM!",
                                       "#REF!", "#NAME?",  "#NULL!"};

  for (gsize i = 0; i < G_N_ELEMENTS(errors); i++)
    if (sw_cell_begins_with(cell, errors[i]))
      return TRUE;
  return FALSE;
}
