#include "model/sw-settings.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>
#include <glib/gstdio.h>

#include "model/sw-resources.h"
#include "sw-config.h"

static GSettings *settings;

/* GLib reads schemas only from a folder. The file can go at once, since it is mapped. */
static GSettingsSchema *load_own_schema(void)
{
  g_autoptr(GBytes) compiled = g_resources_lookup_data(SW_RESOURCES "gschemas.compiled", 0, NULL);
  g_autoptr(GError) error = NULL;
  g_autofree char *folder = g_dir_make_tmp("slicewatch-XXXXXX", &error);
  g_autofree char *path = g_build_filename(folder ? folder : "", "gschemas.compiled", NULL);
  g_autoptr(GSettingsSchemaSource) source = NULL;

  if (!folder ||
      !g_file_set_contents_full(path, g_bytes_get_data(compiled, NULL),
                                (gssize)g_bytes_get_size(compiled), G_FILE_SET_CONTENTS_NONE, 0600,
                                &error) ||
      !(source = g_settings_schema_source_new_from_directory(folder, NULL, TRUE, &error)))
    g_error("The settings' schema is not installed, and cannot be unpacked: %s", error->message);
  g_remove(path);
  g_rmdir(folder);
  return g_settings_schema_source_lookup(source, SW_APP_ID, FALSE);
}

static GSettingsSchema *find_schema(void)
{
  GSettingsSchemaSource *installed = g_settings_schema_source_get_default();
  GSettingsSchema *schema =
      installed ? g_settings_schema_source_lookup(installed, SW_APP_ID, TRUE) : NULL;

  return schema ? schema : load_own_schema();
}

GSettings *sw_settings_get(void)
{
  if (settings)
    return settings;

  g_autoptr(GSettingsSchema) schema = find_schema();
  if (g_application_get_dbus_connection(g_application_get_default()))
    return settings = g_settings_new_full(schema, NULL, NULL);

  /* The usual backend needs the bus. This one waits for the disk, so it writes only at the end. */
  g_autofree char *path =
      g_build_filename(g_get_user_config_dir(), "slicewatch", "settings.ini", NULL);
  g_autoptr(GSettingsBackend) file = g_keyfile_settings_backend_new(path, SW_RESOURCES, "window");
  settings = g_settings_new_full(schema, file, NULL);
  g_settings_delay(settings);
  return settings;
}

void sw_settings_close(void)
{
  if (settings)
    g_settings_apply(settings);
  g_clear_object(&settings);
}
