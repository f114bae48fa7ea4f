#include "job/sw-job-private.h"

/* File names need not be UTF-8, so everything travels as bytes. */
#define VARIANT_TYPE "(aymaymayaaya(aymaymaymay))"

static void free_entry(gpointer data)
{
  SwJobEntry *entry = data;

  g_free(entry->group);
  g_free(entry->key);
  g_free(entry->value);
  g_free(entry->comment);
  g_free(entry);
}

static guint hash_entry(gconstpointer data)
{
  const SwJobEntry *entry = data;

  return 31 * g_str_hash(entry->group) + (entry->key ? g_str_hash(entry->key) : 0);
}

static gboolean is_same_entry(gconstpointer data_a, gconstpointer data_b)
{
  const SwJobEntry *a = data_a, *b = data_b;

  return g_str_equal(a->group, b->group) && g_strcmp0(a->key, b->key) == 0;
}

SwJob *sw_job_new(const char *origin)
{
  SwJob *self = g_new0(SwJob, 1);

  self->origin = g_strdup(origin);
  self->entries = g_ptr_array_new_with_free_func(free_entry);
  self->index = g_hash_table_new(hash_entry, is_same_entry);
  self->include_dirs = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  return self;
}

void sw_job_free(SwJob *self)
{
  g_free(self->origin);
  g_hash_table_unref(self->index);
  g_ptr_array_unref(self->entries);
  g_ptr_array_unref(self->include_dirs);
  g_free(self->own_size);
  g_free(self->text);
  g_free(self);
}

static SwJobEntry *find_entry(const SwJob *self, const char *group, const char *key)
{
  return g_hash_table_lookup(self->index,
                             &(SwJobEntry){.group = (char *)group, .key = (char *)key});
}

const char *sw_job_lookup(const SwJob *self, const char *group, const char *key)
{
  const SwJobEntry *entry = find_entry(self, group, key);

  return entry ? entry->value : NULL;
}

SwJobEntry *sw_job_put(SwJob *self, const char *group, const char *key, const char *value)
{
  SwJobEntry *entry = find_entry(self, group, key);
  char *copy = g_strdup(value);

  if (!entry) {
    entry = g_new0(SwJobEntry, 1);
    entry->group = g_strdup(group);
    entry->key = g_strdup(key);
    g_ptr_array_add(self->entries, entry);
    g_hash_table_add(self->index, entry);
  }
  g_free(entry->value);
  entry->value = copy;
  return entry;
}

static void set_or_remove(SwJob *self, const char *group, const char *key, const char *value)
{
  SwJobEntry *entry = sw_job_put(self, group, key, value);

  if (!value) {
    g_hash_table_remove(self->index, entry);
    g_ptr_array_remove(self->entries, entry);
  }
}

GPtrArray *sw_job_list_entries(const SwJob *self, const char *group)
{
  GPtrArray *entries = g_ptr_array_new();

  for (guint i = 0; i < self->entries->len; i++) {
    SwJobEntry *entry = self->entries->pdata[i];

    if (entry->key && g_str_equal(entry->group, group))
      g_ptr_array_add(entries, entry);
  }
  return entries;
}

GStrv sw_job_list_groups(const SwJob *self, const char *prefix)
{
  g_autoptr(GStrvBuilder) groups = g_strv_builder_new();

  for (guint i = 0; i < self->entries->len; i++) {
    const SwJobEntry *entry = self->entries->pdata[i];

    if (!entry->key && g_str_has_prefix(entry->group, prefix))
      g_strv_builder_add(groups, entry->group);
  }
  return g_strv_builder_end(groups);
}

int sw_compare_names(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *sw_list_sorted_keys(GHashTable *table)
{
  GPtrArray *keys = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  GHashTableIter iter;

  g_hash_table_iter_init(&iter, table);
  for (gpointer key; g_hash_table_iter_next(&iter, &key, NULL);)
    g_ptr_array_add(keys, key);
  g_ptr_array_sort(keys, sw_compare_names);
  return keys;
}

static GVariant *wrap(const char *text)
{
  return text ? g_variant_new_bytestring(text) : NULL;
}

static char *unwrap(GVariant *bytes)
{
  g_autoptr(GVariant) owned = bytes;

  return owned ? g_variant_dup_bytestring(owned, NULL) : NULL;
}

GVariant *sw_job_to_variant(const SwJob *self)
{
  GVariantBuilder entries;

  g_variant_builder_init(&entries, G_VARIANT_TYPE("a(aymaymaymay)"));
  for (guint i = 0; i < self->entries->len; i++) {
    const SwJobEntry *entry = self->entries->pdata[i];
    g_variant_builder_add(&entries, "(^aym@aym@aym@ay)", entry->group, wrap(entry->key),
                          wrap(entry->value), wrap(entry->comment));
  }
  return g_variant_new("(^aym@aym@ay@aay@a*)", self->origin, wrap(self->own_size), wrap(self->text),
                       g_variant_new_bytestring_array(
                           (const char *const *)self->include_dirs->pdata, self->include_dirs->len),
                       g_variant_builder_end(&entries));
}

SwJob *sw_job_from_variant(GVariant *variant, GError **error)
{
  if (!g_variant_is_of_type(variant, G_VARIANT_TYPE(VARIANT_TYPE))) {
    g_set_error(error, SW_ERROR, SW_ERROR_INPUT,
                _("The job comes from another version of Slicewatch."));
    return NULL;
  }

  SwJob *self = sw_job_new(NULL);
  g_auto(GStrv) folders = NULL;
  g_autoptr(GVariantIter) entries = NULL;
  GVariant *own_size, *text, *key, *value, *comment;

  g_variant_get(variant, "(^aym@aym@ay^aaya(aymaymaymay))", &self->origin, &own_size, &text,
                &folders, &entries);
  self->own_size = unwrap(own_size);
  self->text = unwrap(text);
  for (char **folder = folders; *folder; folder++)
    sw_job_add_include_dir(self, *folder);
  for (char *group;
       g_variant_iter_next(entries, "(^aym@aym@aym@ay)", &group, &key, &value, &comment);) {
    SwJobEntry *entry = g_new(SwJobEntry, 1);

    *entry = (SwJobEntry){group, unwrap(key), unwrap(value), unwrap(comment)};
    g_ptr_array_add(self->entries, entry);
    g_hash_table_add(self->index, entry);
  }
  return self;
}

SwJob *sw_job_copy(const SwJob *self)
{
  g_autoptr(GVariant) variant = g_variant_ref_sink(sw_job_to_variant(self));

  return sw_job_from_variant(variant, NULL);
}

const char *sw_job_get_origin(const SwJob *self)
{
  return self->origin;
}

const char *sw_job_get(const SwJob *self, const char *key)
{
  return sw_job_lookup(self, SW_GROUP_JOB, key);
}

void sw_job_set(SwJob *self, const char *key, const char *value)
{
  gboolean is_path =
      value && g_str_equal(key, "source") && !g_str_has_prefix(value, SW_BUILTIN_PREFIX);
  g_autofree char *path = is_path ? sw_path_make_absolute(value, NULL) : NULL;

  set_or_remove(self, SW_GROUP_JOB, key, is_path ? path : value);
}

const char *sw_job_get_value(const SwJob *self, const char *name)
{
  return sw_job_lookup(self, SW_GROUP_VALUES, name);
}

void sw_job_set_value(SwJob *self, const char *name, const char *value)
{
  g_autofree char *path =
      value && value[0] == '@' && value[1] ? sw_path_make_absolute(value + 1, NULL) : NULL;
  g_autofree char *text = path ? g_strconcat("@", path, NULL) : g_strdup(value);

  set_or_remove(self, SW_GROUP_VALUES, name, text && !path ? g_strstrip(text) : text);
}

static GStrv list_group(const SwJob *self, const char *group, gboolean with_values)
{
  g_autoptr(GPtrArray) entries = sw_job_list_entries(self, group);
  GStrv list = g_new0(char *, entries->len + 1);

  for (guint i = 0; i < entries->len; i++) {
    const SwJobEntry *entry = entries->pdata[i];
    list[i] = g_strjoin("=", entry->key, with_values ? entry->value : NULL, NULL);
  }
  return list;
}

GStrv sw_job_list_values(const SwJob *self)
{
  return list_group(self, SW_GROUP_VALUES, FALSE);
}

const char *sw_job_get_help(const SwJob *self, const char *name)
{
  return sw_job_lookup(self, SW_GROUP_HELP, name);
}

gboolean sw_job_is_optional(const SwJob *self, const char *name)
{
  g_autofree char *group = g_strconcat(SW_GROUP_BUFFER, name, NULL);

  return g_strcmp0(sw_job_lookup(self, group, "optional"), "true") == 0;
}

GStrv sw_job_list_stage_kernels(const SwJob *self)
{
  GStrv groups = sw_job_list_groups(self, SW_GROUP_STAGE);

  for (char **group = groups; *group; group++) {
    g_autofree char *whole = *group;
    const char *kernel = sw_job_lookup(self, whole, "kernel");

    *group = g_strdup(kernel ? kernel : whole + strlen(SW_GROUP_STAGE));
  }
  return groups;
}

void sw_job_add_define(SwJob *self, const char *definition)
{
  const char *equals = strchr(definition, '=');
  g_autofree char *name = g_strndup(definition, strcspn(definition, "="));

  sw_job_put(self, SW_GROUP_DEFINES, g_strstrip(name), equals ? equals + 1 : "1");
}

void sw_job_remove_define(SwJob *self, const char *name)
{
  set_or_remove(self, SW_GROUP_DEFINES, name, NULL);
}

GStrv sw_job_list_defines(const SwJob *self)
{
  return list_group(self, SW_GROUP_DEFINES, TRUE);
}

void sw_job_add_include_dir(SwJob *self, const char *folder)
{
  g_ptr_array_add(self->include_dirs, sw_path_make_absolute(folder, NULL));
}

void sw_job_clear_include_dirs(SwJob *self)
{
  g_ptr_array_set_size(self->include_dirs, 0);
}

GStrv sw_job_list_include_dirs(const SwJob *self)
{
  return self->include_dirs->len ? g_strdupv((char **)self->include_dirs->pdata)
                                 : g_new0(char *, 1);
}
