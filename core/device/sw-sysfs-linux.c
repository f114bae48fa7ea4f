#include "device/sw-linux.h"

#include <glob.h>

static char *locate(const char *folder, const char *name)
{
  const char *root = g_getenv("SLICEWATCH_SYSROOT");
  return g_strconcat(root ? root : "", folder, "/", name, NULL);
}

char *sw_sysfs_read(const char *folder, const char *name)
{
  g_autofree char *path = locate(folder, name);
  char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    return NULL;
  text[strcspn(text, "\n")] = '\0';
  return text;
}

GStrv sw_sysfs_find(const char *folder, const char *pattern)
{
  g_autofree char *prefix = locate(folder, "");
  g_autoptr(GString) full = g_string_new(NULL);
  for (const char *c = prefix; *c; c++)
    g_string_append_printf(full, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
  g_string_append(full, pattern);

  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  glob_t found;
  if (glob(full->str, 0, NULL, &found) == 0) {
    for (gsize i = 0; i < found.gl_pathc; i++) {
      g_autofree char *path = g_build_filename(folder, found.gl_pathv[i] + strlen(prefix), NULL);
      g_strv_builder_add(paths, path);
    }
  }
  globfree(&found);
  return g_strv_builder_end(paths);
}

static char *read_driver(const char *folder)
{
  g_autofree char *link = locate(folder, "driver");
  g_autofree char *target = g_file_read_link(link, NULL);
  return target ? g_path_get_basename(target) : NULL;
}

/* Without a PCI address, a card is known by its maker. A GPU on a chip has no vendor file. */
static SwCard find_by_vendor(guint vendor_id)
{
  gboolean is_pci_maker = vendor_id == 0x1002 || vendor_id == 0x10de || vendor_id == 0x8086;
  SwCard card = {0};
  g_auto(GStrv) folders = sw_sysfs_find("/sys/class/drm", "renderD*/device");
  for (char **folder = folders; *folder; folder++) {
    g_autofree char *vendor = sw_sysfs_read(*folder, "vendor");
    if (vendor ? g_ascii_strtoull(vendor, NULL, 16) != vendor_id : is_pci_maker)
      continue;
    card.is_ambiguous = card.folder != NULL;
    if (card.is_ambiguous)
      break;
    card.folder = g_strdup(*folder);
    card.is_on_chip = !vendor;
  }
  return card;
}

SwCard sw_card_find(const SwDevice *device, const SwWatchdogClues *clues)
{
  SwCard card = {0};
  if (device->pci_address)
    card.folder = g_build_filename("/sys/bus/pci/devices", device->pci_address, NULL);
  else if (device->kind == SW_DEVICE_GPU)
    card = find_by_vendor(clues->vendor_id);
  card.driver = card.folder ? read_driver(card.folder) : NULL;
  return card;
}

void sw_card_clear(SwCard *self)
{
  g_clear_pointer(&self->folder, g_free);
  g_clear_pointer(&self->driver, g_free);
}
