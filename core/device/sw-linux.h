#pragma once

#include "device/sw-watchdog.h"

/* Shared by the *-linux.c files of this folder. Paths are as on a real system; they are read under
 * $SLICEWATCH_SYSROOT if that is set. */

/* The first line of a file, or NULL. */
char *sw_sysfs_read(const char *folder, const char *name);

/* The paths that match a glob pattern within `folder`, sorted. */
GStrv sw_sysfs_find(const char *folder, const char *pattern);

/* A graphics card as the kernel sees it. */
typedef struct {
  char *folder;          /* the device's folder in sysfs; NULL if it was not found */
  char *driver;          /* the kernel driver, or NULL */
  gboolean is_on_chip;   /* part of a system on a chip, whose screens hang on another device */
  gboolean is_ambiguous; /* one of several alike, of which OpenCL did not say which */
} SwCard;

SwCard sw_card_find(const SwDevice *device, const SwWatchdogClues *clues);
void sw_card_clear(SwCard *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SwCard, sw_card_clear)

/* Fills in `has_display` and `display_source`. */
void sw_display_detect(SwDevice *device, const SwWatchdogClues *clues, const SwCard *card);
