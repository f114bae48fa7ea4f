#include "store/sw-manifest.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "base/sw-size.h"
#include "base/sw-stripes.h"
#include "store/sw-file.h"
#include "store/sw-layout.h"

#define MANIFEST_TYPE "(sssxa" SW_SCHEMA_VARIANT_TYPE "ia{ss}ttbstuu)"

/* With this many rounds each, shares of whole rounds are equal to within 2%. */
#define PLENTY_OF_ROUNDS 64

SwManifest *sw_manifest_new(void)
{
  SwManifest *self = g_new0(SwManifest, 1);

  self->created_s = g_get_real_time() / G_USEC_PER_SEC;
  self->tables = g_ptr_array_new_with_free_func((GDestroyNotify)sw_schema_free);
  self->default_table = -1;
  self->notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  self->n_shards = 1;
  return self;
}

void sw_manifest_free(SwManifest *self)
{
  g_free(self->title);
  g_free(self->description);
  g_free(self->fingerprint);
  g_free(self->indivisible);
  g_ptr_array_unref(self->tables);
  g_hash_table_unref(self->notes);
  g_free(self);
}

gboolean sw_manifest_save(const SwManifest *self, const char *folder, GError **error)
{
  GVariantBuilder tables, notes;
  GHashTableIter iter;
  gpointer name, text;

  g_variant_builder_init(&tables, G_VARIANT_TYPE("a" SW_SCHEMA_VARIANT_TYPE));
  for (guint i = 0; i < self->tables->len; i++)
    g_variant_builder_add_value(&tables, sw_schema_to_variant(self->tables->pdata[i]));
  g_variant_builder_init(&notes, G_VARIANT_TYPE("a{ss}"));
  for (g_hash_table_iter_init(&iter, self->notes); g_hash_table_iter_next(&iter, &name, &text);)
    g_variant_builder_add(&notes, "{@s@s}", sw_sealed_text(name), sw_sealed_text(text));

  GVariant *value = g_variant_new(
      "(@s@s@sxa" SW_SCHEMA_VARIANT_TYPE "ia{ss}ttb@stuu)", sw_sealed_text(self->title),
      sw_sealed_text(self->description), sw_sealed_text(self->fingerprint), self->created_s,
      &tables, self->default_table, &notes, self->items, self->positions, self->is_striped,
      sw_sealed_text(self->indivisible), self->max_results, self->shard, MAX(self->n_shards, 1));
  return sw_sealed_save(folder, SW_NAME_MANIFEST, value, error);
}

static gboolean read_value(SwManifest *self, GVariant *value)
{
  g_autoptr(GVariantIter) tables = NULL;
  g_autoptr(GVariantIter) notes = NULL;
  char *name, *text;

  g_variant_get(value, MANIFEST_TYPE, &self->title, &self->description, &self->fingerprint,
                &self->created_s, &tables, &self->default_table, &notes, &self->items,
                &self->positions, &self->is_striped, &self->indivisible, &self->max_results,
                &self->shard, &self->n_shards);
  if (!*self->indivisible)
    g_clear_pointer(&self->indivisible, g_free);
  while (g_variant_iter_next(notes, "{ss}", &name, &text))
    g_hash_table_insert(self->notes, name, text);
  for (gsize i = g_variant_iter_n_children(tables); i > 0; i--) {
    g_autoptr(GVariant) table = g_variant_iter_next_value(tables);
    SwSchema *schema = sw_schema_from_variant(table);

    if (!schema)
      return FALSE;
    g_ptr_array_add(self->tables, schema);
  }
  return self->default_table >= -1 && self->default_table < (int)self->tables->len &&
         self->shard < self->n_shards &&
         (!self->is_striped || (self->items > 0 && self->items <= SW_SIZE_MAX));
}

SwManifest *sw_manifest_load(const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename(folder, SW_NAME_MANIFEST, NULL);

  if (!sw_manifest_check_exists(folder, error))
    return NULL;

  g_autoptr(GVariant) value = sw_sealed_load(folder, SW_NAME_MANIFEST, MANIFEST_TYPE, error);
  g_autoptr(SwManifest) self = sw_manifest_new();

  if (value && (read_value(self, value) || sw_file_fail_damaged(path, error)))
    return g_steal_pointer(&self);
  return NULL;
}

gboolean sw_manifest_check_exists(const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename(folder, SW_NAME_MANIFEST, NULL);
  g_autofree char *shown = g_filename_display_name(folder);
  GStatBuf info;
  int code = g_stat(path, &info) == 0 ? 0 : errno;

  if (code == 0 && S_ISREG(info.st_mode))
    return TRUE;
  if (code == EACCES)
    return sw_file_fail_read(folder, EACCES, error);
  if (!g_file_test(folder, G_FILE_TEST_EXISTS))
    return sw_fail(error, SW_ERROR_INPUT, _("There is no run folder “%s”."), shown);
  return sw_fail(error, SW_ERROR_INPUT, _("“%s” is not a run folder."), shown);
}

static guint64 get_share_start(const SwManifest *self, guint shard)
{
  guint n_shards = MAX(self->n_shards, 1);
  guint64 unit = self->positions / SW_STRIPES / n_shards >= PLENTY_OF_ROUNDS ? SW_STRIPES : 1;
  guint64 units = self->positions / unit;

  if (shard == n_shards)
    return self->positions;
  return (units / n_shards * shard + MIN(shard, units % n_shards)) * unit;
}

SwInterval sw_manifest_get_share(const SwManifest *self)
{
  return (SwInterval){get_share_start(self, self->shard), get_share_start(self, self->shard + 1)};
}
