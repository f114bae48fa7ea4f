#pragma once

#include "results/sw-exporter.h"
#include "results/sw-row-cache.h"

/* Asks for a format and a range of the table in `rows`, then hands over to the exporter. */
void sw_export_dialog_present(SwExporter *exporter, SwWatch *watch, const char *table,
                              SwRowCache *rows);
