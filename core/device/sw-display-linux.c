#include "device/sw-linux.h"

#include <gmodule.h>

static gboolean answer(SwDevice *device, SwAnswer has_display, char *source)
{
  device->has_display = has_display;
  device->display_source = source;
  return TRUE;
}

static gboolean file_says(const char *folder, const char *name, const char *value)
{
  g_autofree char *text = sw_sysfs_read(folder, name);
  return g_strcmp0(text, value) == 0;
}

/* A monitor that sleeps is connected but not enabled, and one whose cable was pulled may still be
 * drawn on: either counts. A card with no connectors in DRM may have some that DRM is not told of.
 */
static gboolean ask_connectors(SwDevice *device, const SwCard *card)
{
  if (!card->folder || card->is_ambiguous)
    return FALSE;
  g_auto(GStrv) connectors = card->is_on_chip ? sw_sysfs_find("/sys/class/drm", "card*-*")
                                              : sw_sysfs_find(card->folder, "drm/card*/card*-*");
  for (char **path = connectors; *path; path++) {
    g_autofree char *name = g_path_get_basename(*path);
    if (!strstr(name, "-Writeback-") &&
        (file_says(*path, "status", "connected") || file_says(*path, "enabled", "enabled")))
      return answer(device, SW_ANSWER_YES, g_strdup_printf(_("a monitor is on %s"), name));
  }
  return *connectors && answer(device, SW_ANSWER_NO, g_strdup(_("no connector has a monitor")));
}

/* NVIDIA's management library comes with its driver. Every call returns 0 for success. */
static gboolean ask_nvml(SwDevice *device)
{
  int (*init)(void);
  int (*shut_down)(void);
  int (*find)(const char *address, void **card);
  int (*get_display_active)(void *card, int *active);

  GModule *module = g_module_open("libnvidia-ml.so.1", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (!module)
    return FALSE;
  g_module_make_resident(module);
  if (!g_module_symbol(module, "nvmlInit_v2", (gpointer *)&init) ||
      !g_module_symbol(module, "nvmlShutdown", (gpointer *)&shut_down) ||
      !g_module_symbol(module, "nvmlDeviceGetHandleByPciBusId_v2", (gpointer *)&find) ||
      !g_module_symbol(module, "nvmlDeviceGetDisplayActive", (gpointer *)&get_display_active) ||
      init() != 0)
    return FALSE;

  void *card = NULL;
  int active = 0;
  gboolean answered =
      find(device->pci_address, &card) == 0 && get_display_active(card, &active) == 0;
  shut_down();
  return answered && answer(device, active ? SW_ANSWER_YES : SW_ANSWER_NO,
                            g_strdup(_("NVIDIA’s management library says so")));
}

void sw_display_detect(SwDevice *device, const SwWatchdogClues *clues, const SwCard *card)
{
  gboolean is_nvidia = clues->timeout_flag != SW_ANSWER_UNKNOWN && device->pci_address;
  if (device->kind == SW_DEVICE_CPU)
    answer(device, SW_ANSWER_NO, g_strdup(_("it is a CPU")));
  else if (!ask_connectors(device, card) && !(is_nvidia && ask_nvml(device)))
    answer(device, SW_ANSWER_UNKNOWN, g_strdup(_("the system lists no connectors for it")));
}
