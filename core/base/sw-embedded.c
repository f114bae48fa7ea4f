#include "base/sw-embedded.h"

#include "kernels/sw-kernels.h"

#define PREFIX "/org/slicewatch/kernels/"

static GResource *get_resource(void)
{
  static GResource *resource;

  if (g_once_init_enter(&resource)) {
    sw_kernels_register_resource();
    g_once_init_leave(&resource, sw_kernels_get_resource());
  }
  return resource;
}

const char *sw_embedded_get(const char *path)
{
  g_autofree char *full = g_strconcat(PREFIX, path, NULL);
  g_autoptr(GBytes) bytes = g_resource_lookup_data(get_resource(), full, 0, NULL);

  /* An uncompressed resource points into the program's own image, and ends in a NUL. */
  return bytes ? g_bytes_get_data(bytes, NULL) : NULL;
}

GStrv sw_embedded_list(const char *folder)
{
  g_autofree char *full = g_strconcat(PREFIX, folder, NULL);

  return g_resource_enumerate_children(get_resource(), full, 0, NULL);
}
