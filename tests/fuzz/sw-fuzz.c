#include "sw-fuzz.h"

#include <glib/gstdio.h>

#include "input/sw-league.h"
#include "job/sw-formula.h"
#include "job/sw-job.h"

#define MOST_ARRAY_BYTES (16 << 20)

char *sw_fuzz_write(const char *scratch, const char *name, const void *data, gsize size_bytes)
{
  char *path = g_build_filename(scratch, name, NULL);

  g_unlink(path);
  g_assert_true(g_file_set_contents_full(path, data, (gssize)size_bytes, G_FILE_SET_CONTENTS_NONE,
                                         0600, NULL));
  return path;
}

gboolean sw_fuzz_check(gboolean succeeded, GError **error)
{
  if (succeeded) {
    g_assert_no_error(*error);
    return TRUE;
  }
  g_assert_nonnull(*error);
  g_assert_error(*error, SW_ERROR, (*error)->code);
  g_assert_true(g_utf8_validate((*error)->message, -1, NULL));
  g_clear_error(error);
  return FALSE;
}

static gboolean feed_array(const char *scratch, const char *name, const guint8 *data,
                           gsize size_bytes)
{
  static const char *const types[] = {"double", "float3", "half", "long", "ulong", "uchar2"};
  g_autofree char *path = sw_fuzz_write(scratch, name, data, size_bytes);
  gboolean is_taken = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
    g_auto(SwArray) array = {0};
    GError *error = NULL;
    SwType type;

    g_assert_true(sw_type_parse(types[i], &type));
    if (!sw_fuzz_check(sw_array_load(&array, path, type, MOST_ARRAY_BYTES, &error), &error))
      continue;
    is_taken = TRUE;
    g_assert_cmpuint(g_bytes_get_size(array.bytes), ==, array.count * type.size_bytes);
    g_assert_cmpuint(g_bytes_get_size(array.bytes), <=, MOST_ARRAY_BYTES);
    /* Every byte has to be there to read. */
    g_bytes_hash(array.bytes);
  }
  return is_taken;
}

static gboolean feed_table(const char *scratch, const guint8 *data, gsize size_bytes)
{
  return feed_array(scratch, "table.csv", data, size_bytes);
}

static gboolean feed_npy(const char *scratch, const guint8 *data, gsize size_bytes)
{
  return feed_array(scratch, "array.npy", data, size_bytes);
}

static GHashTable *new_table(GDestroyNotify free_value)
{
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

/* `settings` alternates names and values, and ends with NULL. */
static gboolean feed_reader(const char *reader, const char *setting, const char *path,
                            const char *const *settings)
{
  g_autoptr(GHashTable) values = new_table(g_free);
  g_autoptr(GHashTable) arrays = new_table((GDestroyNotify)g_bytes_unref);
  g_autoptr(GHashTable) labels = new_table((GDestroyNotify)g_strfreev);
  g_autoptr(GHashTable) texts = new_table(g_free);
  SwReading reading = {0, values, arrays, texts, labels, texts, texts};
  GError *error = NULL;
  GHashTableIter iter;
  gpointer names;

  sw_reading_put(values, setting, "@%s", path);
  for (; *settings; settings += 2)
    sw_reading_put(values, settings[0], "%s", settings[1]);
  if (!sw_fuzz_check(sw_reader_find(reader)->read(&reading, &error), &error))
    return FALSE;
  for (g_hash_table_iter_init(&iter, labels); g_hash_table_iter_next(&iter, NULL, &names);)
    for (char **name = names; *name; name++)
      g_assert_true(g_utf8_validate(*name, -1, NULL));
  return TRUE;
}

static gboolean feed_graph(const char *scratch, const guint8 *data, gsize size_bytes)
{
  g_autofree char *path = sw_fuzz_write(scratch, "graph.txt", data, size_bytes);

  return feed_reader("graph", "graph", path,
                     (const char *const[]){"from", "1", "to", "2", "directed",
                                           size_bytes % 2 ? "true" : "false", NULL});
}

static gboolean feed_distances(const char *scratch, const guint8 *data, gsize size_bytes)
{
  const char *name = size_bytes > 0 && data[0] == '<' ? "league.xml" : "league.txt";
  g_autofree char *path = sw_fuzz_write(scratch, name, data, size_bytes);

  return feed_reader(sw_league_reader.name, "distances", path, (const char *const[]){NULL});
}

static gboolean look_up(const SwFormula *formula, const char *function, const char *name,
                        SwFigure *figure, GError **error)
{
  *figure = (SwFigure){function ? G_MAXINT64 : 7, 7};
  return TRUE;
}

static void evaluate(const char *text)
{
  for (int is_real = 0; is_real < 2; is_real++) {
    GError *error = NULL;
    SwFigure figure;

    sw_fuzz_check(sw_formula_evaluate(&(SwFormula){"It", is_real, look_up}, text, &figure, &error),
                  &error);
  }
}

/* No file that the job names is opened. */
static gboolean feed_job(const char *scratch, const guint8 *data, gsize size_bytes)
{
  g_autofree char *path = sw_fuzz_write(scratch, "given.job", data, size_bytes);
  GError *error = NULL;
  g_autoptr(SwJob) job = sw_job_open(path, &error);

  if (!sw_fuzz_check(job != NULL, &error))
    return FALSE;

  g_autoptr(GVariant) sent = g_variant_ref_sink(sw_job_to_variant(job));
  g_autoptr(SwJob) received = sw_job_from_variant(sent, &error);
  g_assert_no_error(error);

  g_auto(GStrv) names = sw_job_list_values(received);
  for (char **name = names; *name; name++)
    evaluate(sw_job_get_value(job, *name));

  /* What can be saved can be opened again. */
  if (sw_fuzz_check(sw_job_save(job, path, &error), &error)) {
    g_autoptr(SwJob) saved = sw_job_open(path, &error);
    g_assert_no_error(error);
    g_assert_nonnull(saved);
  }
  return TRUE;
}

const SwFuzzTarget sw_fuzz_targets[] = {
    {"distances", feed_distances},
    {"folder", sw_fuzz_folder},
    {"graph", feed_graph},
    {"job", feed_job},
    {"npy", feed_npy},
    {"table", feed_table},
    {NULL},
};
